#!/usr/bin/env bash
# Usage: instrument.sh OUTPUT COMPILER FLAG... -- SOURCE.... The harness carries this file.
#
# Builds locks for the explorer. ThreadSanitizer's pass turns every access into a call. Its calls, and
# those that the explorer models, are then renamed in the assembly. Before any other call, and before
# inline assembly that is more than a delay, goes a call that ends the exploration and names it.
set -euo pipefail

output=$1
shift
compile=()
while [[ $1 != -- ]]; do
    compile+=("$1")
    shift
done
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

volatile=(--param=tsan-distinguish-volatile=1)
[[ $("${compile[0]}" --version) != *clang* ]] || volatile=(-mllvm -tsan-distinguish-volatile=1)
count=0
for source; do
    "${compile[@]}" -w -O1 -g -fPIC -fplt -fno-lto -fno-builtin -fno-optimize-sibling-calls -fno-stack-protector \
        -U_FORTIFY_SOURCE -fno-sanitize=all -fsanitize=thread "${volatile[@]}" -S -o "$scratch/$((++count)).s" "$source"
done

# shellcheck disable=SC2016 # awk's dollars
readonly rewrite='
    function unseen(what) {
        gsub(/[^-A-Za-z0-9_ .,;%()]/, " ", what)
        printf "\t%s explorer_unseen\n\t.asciz \"%s\"\n\t.balign 4\n", arm ? "bl" : "call", what > (FILENAME ".s")
    }
    function hook(name) {
        if (name ~ /^__tsan_(init|func_e.*|atomic_signal_fence)$/) return "nothing"
        if (name ~ /^(__tsan_)?mem(cpy|move)$/) return "memmove"
        if (name ~ /^(abort|__assert_fail)$/) return "abort"
        if (name ~ /^__tsan_(atomic(8|16|32|64|_thread)_|(unaligned_)?(read|write)([0-9]|_range)|volatile_(read|write)[1248]$|memset)/) return substr(name, 8)
        if (name ~ /^(syscall|sched_(yield|getcpu)|(nano|u)sleep|clock_gettime|sem_(init|wait|trywait|post)|memset|get[pt]id|pthread_self)$/) return name
    }
    pass == 1 { if ($1 ~ /^[A-Za-z_][A-Za-z0-9_.]*:$/) defined[substr($1, 1, length($1) - 1)]; if ($1 == ".set") defined[substr($2, 1, index($2, ",") - 1)]; next }
    /^[ \t]*(#|\/\/) ?(NO_)?APP/ { inside = $0 !~ /NO_APP/ }
    inside && $0 !~ /^[ \t]*(#|\/\/|$)/ && $1 !~ /^\.(loc|file|cfi|L)/ {
        rest = tolower($0)
        gsub(/pause|yield|isb( sy)?|lfence|rep|nop|\.inst[ \t]+0xd50330ff|[ \t;]/, "", rest)
        if (rest != "") { text = $0; gsub(/^[ \t]+/, "", text); unseen("inline assembly, " text) }
    }
    !inside && $1 ~ /^(callq?|bl)$/ && $2 ~ /^[A-Za-z_]/ {
        name = $2
        sub(/@.*/, "", name)
        if (hook(name) != "" && !(name in defined)) sub(name, "explorer_" hook(name))
        else if (!(name in defined) && name !~ /^(__errno_location|__tls_get_addr|str(error|len|cmp)|getauxval|sysconf|__[a-z]+[sdt][if][0-9])$|^\.|\$local$/) {
            unseen("a call of " name)
            sub(name, "explorer_nothing")
        }
    }
    { print > (FILENAME ".s") }'
[[ $("${compile[0]}" -dumpmachine) == aarch64* ]] && arm=1 || arm=0
awk -v arm="$arm" "$rewrite" pass=1 "$scratch"/*.s pass=2 "$scratch"/*.s
"${compile[0]}" -shared -Wl,-z,relro,-z,now,-Bsymbolic -o "$scratch/module.so" "$scratch"/*.s.s
cat "$scratch/module.so" >"$output"
