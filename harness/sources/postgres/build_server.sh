#!/usr/bin/env bash
# Builds PostgreSQL servers from a source tree, which it only reads. The harness carries this file.
#
#   build_server.sh describe CACHE SOURCE                      prints facts, the first being HOME
#   build_server.sh check HOME SOURCE PATCH                    fails unless the patch applies
#   build_server.sh build HOME SOURCE PATCH VARIANT COPY LABEL prints an installation's folder
#
# PATCH may be "none" and VARIANT "native". Progress goes to descriptor 3. Standard input is
# spin_park.h. Everything is compiled at one path, HOME/work, because the tree's generated headers
# are absolute links; HOME/base keeps the unpatched build from which each variant starts.
set -euo pipefail
unset MAKEFLAGS MAKELEVEL MFLAGS GIT_DIR GIT_WORK_TREE
export GIT_OPTIONAL_LOCKS=0 LC_ALL=C

readonly options=(--prefix=/pgsql --disable-rpath --enable-depend --without-readline --without-zlib
    --without-icu)
readonly folders=(src/port src/common src/timezone src/backend src/include src/backend/snowball
    src/pl/plpgsql src/interfaces/libpq src/fe_utils src/bin/initdb src/bin/pgbench
    contrib/pg_stat_statements)
readonly slow_path=src/backend/storage/lmgr/s_lock.c

say() {
    printf 'harness: %s\n' "$*" >&3
}

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

digest() {
    sha256sum | cut -c 1-64
}

# Of a tree that was built in place, only the sources.
source_files() {
    if [[ -e .git ]]; then
        git ls-files -z --cached --others --exclude-standard
    else
        find . -type f -printf '%P\0'
    fi | grep -zvE '\.(o|a|so|bc|Po)$|\.so\.|(^|/)(objfiles\.txt|config\.(status|log)|header-stamp)$' |
        sort -zu | while IFS= read -rd '' file; do
        [[ ! -f $file ]] || printf '%s\0' "$file"
    done
}

describe() {
    local cache=$1 cc=${CC:-gcc} program hash compiler commit=
    for program in "${cc%% *}" make patch objdump; do
        command -v "$program" >/dev/null || die "building a server needs $program, which is not on the PATH"
    done
    cd "$2"
    hash=$(source_files | xargs -0 sha256sum | digest)
    compiler=$($cc --version | sed -n 1p)
    if [[ -e .git ]] && commit=$(git rev-parse --quiet --verify HEAD); then
        [[ -z $(git status --porcelain) ]] || commit+=' with uncommitted changes'
    fi
    printf '%s\n' "home=$cache/$(printf '%s\n' "$hash" "$compiler" "${options[*]}" "${CC-}" "${CFLAGS-}" \
        "${CPPFLAGS-}" "${LDFLAGS-}" "${COPT-}" "${PROFILE-}" | digest | cut -c 1-16)" "sha256=$hash" \
        "version=$(sed -n "s/^PACKAGE_VERSION='\(.*\)'/\1/p" configure)" "commit=$commit" \
        "compiler=$compiler" "configure=${options[*]}"
}

# Takes the lock, and makes the private copy of the source.
enter_home() {
    mkdir -p "$1/servers"
    cd "$1"
    exec 9>lock
    flock --nonblock 9 || { say "waiting for another build of this source" && flock 9; }
    [[ ! -d source ]] || return 0
    rm -rf copying && mkdir copying
    (cd "$2" && source_files | tar --null --files-from=- --dereference -cf -) |
        tar -C copying --no-same-owner -xf -
    chmod -R u+w copying
    mv copying source
}

# step WHAT COMMAND...: its output goes to $log, and its first complaint into the message.
step() {
    "${@:2}" >>"$log" 2>&1 </dev/null || die "$1: $(grep -m 2 -E \
        "error[: ]|ERROR|FAILED|can't find|undefined reference|Reversed|garbage|malformed|not found" \
        "$log" | cut -c 1-160 | tr '\n' ' ')(the log is $log)"
}

# No fuzz: a hunk that lands in the wrong place would be measured under the right name.
apply() {
    local strip=1
    grep -qE '^\+\+\+ (src|contrib)/' "$2" && strip=0
    grep -qE '^(\+\+\+|\*\*\*|rename to) ' "$2" || die "$2 is not a patch: it changes no file"
    step "$2 does not apply" patch -d "$1" -p"$strip" --batch --forward --fuzz=0 \
        --no-backup-if-mismatch --input="$2"
}

check() {
    local log
    enter_home "$1" "$2"
    log=$PWD/apply-$(digest <"$3" | cut -c 1-16).log
    rm -rf checking "$log"
    cp -al source checking # patch replaces files, and so leaves the linked ones alone
    apply checking "$3"
    rm -rf checking "$log"
}

compile() {
    local folder line files=0
    make -C work/src/backend generated-headers || return
    for folder in "${folders[@]}"; do
        make -j "$(nproc)" -C "work/$folder" || return
        done | while IFS= read -r line; do
        printf '%s\n' "$line"
        [[ $line != *' -c -o '* ]] || ((++files % 100)) || say "$files files compiled"
    done
}
install_server() {
    local folder
    rm -rf installing
    for folder in "${folders[@]}"; do
        make -C "work/$folder" install DESTDIR="$PWD/installing" || return
    done
    rm -rf installing/pgsql/include
    sed -n 's/^CFLAGS = //p' work/src/Makefile.global | tr ' ' '\n' | grep -v '^-W' |
        xargs echo "${CPPFLAGS-}" "${COPT-}" "${PROFILE-}" | xargs >"installing/pgsql/cflags"
}

build_base() {
    local log=$PWD/base.log
    [[ ! -d base ]] || return 0
    say "building the unpatched server, which takes a few minutes, once; the log is $log"
    rm -rf work "$log" && cp -a source work
    step "configure failed" env -C work bash ./configure "${options[@]}"
    step "the unpatched source does not build" compile
    mv work base
}

delay_instruction() {
    case ${1#*-}:$(uname -m) in
    nodelay:*) ;;
    isb:x86_64) echo pause ;;
    *) echo "${1#*-}" ;;
    esac
}

edit_slow_path() {
    local retry='TAS(lock)' delay='((void) 0)' instruction
    instruction=$(delay_instruction "$1")
    [[ $1 != ttas-* ]] || retry='(*(lock) ? 1 : TAS(lock))'
    # WFE waits for a write to what the exclusive monitor watches.
    [[ $1 != *-wfe ]] || retry='({ slock_t seen; __asm__ __volatile__("ldxr %w0, %1" : "=r"(seen) : "Q"(*(lock))); seen ? 1 : TAS(lock); })'
    [[ -z $instruction ]] || delay="__asm__ __volatile__(\"${instruction/#sb/.inst 0xd50330ff}\")"
    sed -i "/^#define MIN_SPINS_PER_DELAY/i\\
/* $1, for $(uname -m): how a waiter retries, and what it runs between attempts. */\\
#undef TAS_SPIN\\
#define TAS_SPIN(lock) $retry\\
#undef SPIN_DELAY\\
#define SPIN_DELAY() $delay\\
" "work/$slow_path"
}

edit_for_spin_park() {
    printf '%s\n' "$spin_park" >work/src/include/storage/spin_park.h
    sed -i '0,/^#if defined(__GNUC__) || defined(__INTEL_COMPILER)/s//#if defined(__linux__)\
\/* spin-park: waiters sleep on a futex, and a release wakes them. *\/\
#include "storage\/spin_park.h"\
#define HAS_TEST_AND_SET\
\
typedef uint32 slock_t;\
\
#define TAS(lock) (!spin_park_trylock((spin_park *) (lock)))\
#define S_LOCK(lock) spin_park_lock((spin_park *) (lock))\
#define S_UNLOCK(lock) ((void) spin_park_unlock((spin_park *) (lock)))\
#define S_INIT_LOCK(lock) (*(lock) = 0)\
#define S_LOCK_FREE(lock) (((volatile spin_park *) (lock))->part.state != SPIN_PARK_HELD)\
#define SPIN_DELAY() spin_park_delay()\
\
#elif defined(__GNUC__) || defined(__INTEL_COMPILER)/' work/src/include/storage/s_lock.h
}

# make_variant NAME FILE: edits the tree, and saves the edit as a patch.
make_variant() {
    local file files=("$slow_path" src/include/storage/{s_lock.h,spin_park.h})
    rm -rf before && mkdir before
    (cd work && cp --parents "${files[@]::2}" ../before)
    if [[ $1 == spin-park ]]; then edit_for_spin_park; else edit_slow_path "$1"; fi
    for file in "${files[@]}"; do
        [[ ! -f work/$file ]] ||
            diff -uN --label "a/$file" --label "b/$file" "before/$file" "work/$file" || true
    done >"$2"
}

# Prints "ttas pause", "tas" and so on, from what the server's two waiting functions contain.
spinlock_in() {
    objdump -d --no-show-raw-insn "$1" | awk '
        /^[0-9a-f]+ </ { name = $2 }
        /<spin_park_wait/ { parks = 1 }
        /(call|bl)[ \t].*<s_lock>/ { spins = 1 }
        # On x86-64 the lock is the only byte that is read through a bare pointer.
        name ~ /^<s_lock[.>]/ && /(cmpb|movzbl|mov)[ \t]+(\$0x0,)?(0x0)?\(%r[a-z0-9]+\)/ &&
            ($2 != "mov" || /,%[a-z0-9]+[lb]$/) { reads = 1 }
        # On AArch64 it is a word, which is compared with zero, though not always at once.
        name ~ /^<s_lock[.>]/ && $3 == loaded && ($2 ~ /^cbn?z$/ || $2 $4 == "cmp#0x0") { reads = 1 }
        $3 == loaded || $2 == "bl" { loaded = "nothing" }
        $2 == "ldr" && /w[0-9]+, \[x[0-9]+\]$/ { loaded = $3 }
        # An exclusive load is a read unless it is half of an exchange.
        name ~ /^<s_lock[.>]/ { unpaired += ($2 ~ /^lda?xr$/) - ($2 ~ /^stl?xr$/) }
        name ~ /^<(s_lock|perform_spin_delay)[.>]/ && $2 ~ /^(pause|lfence|isb|yield|wfe|sb)$/ &&
            !seen[$2]++ { delays = delays " " $2 }
        END { print parks && !spins ? "spin park" : (reads || unpaired ? "ttas" : "tas") delays }'
}

verify() {
    local found wanted='spin park'
    [[ $1 == spin-park ]] || wanted=$(xargs <<<"${1%%-*} $(delay_instruction "$1")")
    found=$(spinlock_in installing/pgsql/bin/postgres)
    [[ $found == "$wanted" ]] ||
        die "the server built as $1 should run '$wanted', but its disassembly shows '$found' (the log is $log)"
}

machine_code() {
    local file
    for file in "$1"/bin/postgres "$1"/lib/p*.so; do
        objcopy -O binary -j .text -j .rodata -j .data "$file" code && cat code
    done | digest
}

build() {
    local patch=$3 variant=$4 copy=$5 label=$6 server log spin_park
    spin_park=$(cat)
    enter_home "$1" "$2"
    server=$PWD/servers/$({
        [[ $patch == none ]] || cat "$patch"
        [[ $variant != spin-park ]] || echo "$spin_park"
        echo "$variant $copy"
        declare -f edit_slow_path edit_for_spin_park
    } | digest | cut -c 1-16)
    log=$server.log
    if [[ ! -d $server ]]; then
        build_base
        say "building $label"
        rm -rf work "$log" && cp -a base work
        [[ $patch == none ]] || apply work "$patch"
        [[ $variant == native ]] || make_variant "$variant" variant.patch
        # The first object of the link, so every later function moves.
        ((copy == 0)) || echo "__asm__(\".pushsection .text; .skip $((copy * 1072)); .popsection\");" \
            >>work/src/backend/access/brin/brin.c
        step "$label does not build" compile
        step "$label cannot be installed" install_server
        [[ $variant == native ]] || { verify "$variant" && mv variant.patch "installing/pgsql/$variant.patch"; }
        machine_code installing/pgsql >installing/pgsql/code.sha256
        mv installing/pgsql "$server"
        rm -rf work
    fi
    echo "$server"
}

# The harness gives this script a process group of its own. A trap waits for a foreground command.
trap 'trap "" TERM; kill 0; exit 143' TERM
"$@" <&0 &
wait $!
