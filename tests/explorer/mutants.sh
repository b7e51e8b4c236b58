# shellcheck shell=bash
# Our own locks with one edit each, under the explorer alone. The script's argument is explore_source.
# shellcheck source=tests/harness/program/library.sh
source "$(dirname "${BASH_SOURCE[0]}")/../harness/program/library.sh"
root=$(cd "$here/../../.." && pwd)

# explore_edited SYMBOL FILE SED-ARGUMENT...: prints what is found in that lock once the file is edited.
explore_edited() {
    local source
    rm -rf primitives && cp -r "$root/primitives" .
    sed -i -E "${@:3}" "primitives/$2"
    ! cmp -s "primitives/$2" "$root/primitives/$2" || fail "the edit of $2 changes nothing: ${*:3}"
    source=$(grep -rlE --include='*.c' "lb_primitive $1_primitive =|VARIANT\($1," primitives)
    sed -i -E '/LB_PRIMITIVE_HEADER|_COMMON|_VARIANT/,$s/\.name = "/&edited-/; s/BRIEF_SPIN_PARAMS\("[0-9]*"\)/BRIEF_SPIN_PARAMS("2")/
        s/default_text = "(1000|65536|64)"/default_text = "2"/' "$source"
    {
        echo "#include \"$source\""
        [[ $source != */lwlock/* ]] || echo '#include "primitives/lwlock/wait_list.c"'
        # The lock beneath bravo has functions of the same names.
        [[ $1 != bravo ]] || sed -E 's/ ((try_)?acquire|release)(_shared)?([(,])/ beneath_\1\3\4/' primitives/lwlock/lwlock.c
        [[ $source != */spinlock/* ]] || echo '#include "primitives/spinlock/tuned_delay.c"'
        [[ $source != */*lock/* ]] || echo '#include "primitives/spinlock/spin_delay.c"'
        [[ $source != */spinlock/* ]] || echo "#include \"primitives/arch/$(uname -m)/arch.c\""
        echo "LB_EXPORT_PRIMITIVES(&$1_primitive);"
    } >edited.c
    harness edited.c "-w -O0 -fvisibility=hidden -I. -Iprimitives/arch/$(uname -m) -include $root/tests/explorer/weaker.h"
}
