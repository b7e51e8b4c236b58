#!/bin/bash
# variants.sh PROCESSOR COMPILER: the check of a built server names each spinlock variant
# rightly, however it was compiled. Nothing is run, so a cross compiler will do.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/../harness/program/library.sh"
processor=$1 compiler=$2
checkout=$here/../../..
slow_path=work/src/backend/storage/lmgr/s_lock.c

flag_sets=(-O0 -Og -Os -O2 -O3 '-O2 -fno-omit-frame-pointer' '-O2 -fno-pie -no-pie')
declare -A shown=([tas-nodelay]=tas [ttas-nodelay]=ttas)
if [[ $processor == aarch64 ]]; then
    flag_sets+=('-O2 -mno-outline-atomics' '-O2 -march=armv8-a+lse')
    shown+=([tas-isb]='tas isb' [ttas-isb]='ttas isb' [ttas-yield]='ttas yield'
        [ttas-wfe]='ttas wfe' [ttas-sb]='ttas sb')
else
    shown+=([tas-isb]='tas pause' [ttas-isb]='ttas pause' [ttas-lfence]='ttas lfence')
fi

build_server() {
    PATH=$PWD/bin:$PATH bash "$checkout/harness/sources/postgres/build_server.sh" "$@" </dev/null
}

test_each_variant_is_recognised_under_each_set_of_flags() {
    local variant flags found
    mkdir -p bin "${slow_path%/*}"
    ln -s "$(command -v "$("$compiler" -print-prog-name=objdump)")" bin/objdump
    printf '#!/bin/sh\necho %s\n' "$processor" >bin/uname
    chmod +x bin/uname
    for variant in "${!shown[@]}"; do
        cp "$checkout/tests/postgres/slow_path.c" $slow_path
        build_server edit_slow_path "$variant"
        for flags in "${flag_sets[@]}"; do
            # shellcheck disable=SC2086 # several flags
            "$compiler" $flags -o server $slow_path
            found=$(build_server spinlock_in server)
            [[ $found == "${shown[$variant]}" ]] || fail "$variant with $flags is shown as '$found'"
        done
    done
}

run_tests
