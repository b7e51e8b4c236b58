# shellcheck shell=bash
# What bash offers for a command line that ends at the cursor.
# shellcheck source=library.sh
source "$(dirname "$0")/library.sh"
# shellcheck source=../../harness/packaging/completion.bash
source "$checkout/harness/packaging/completion.bash"

# offered TEXT: puts what is offered after "harness TEXT" in COMPREPLY.
offered() {
    COMP_LINE="harness $1" COMP_POINT=$((8 + ${#1})) COMP_WORDBREAKS=' =:'
    _harness || fail "completion failed"
}

# offers TEXT WORD...: exactly these.
offers() {
    offered "$1"
    [[ ${COMPREPLY[*]} == "${*:2}" ]] || fail "after '$1': ${COMPREPLY[*]}"
}

test_commands_and_options() {
    offers 'rep' report
    offers '--prim' --primitive=
    offers '--dry' --dry-run
    offers 'report ru'
    offers '--output=ru'
}

test_names_come_from_the_program() {
    offers '--primitive=lwlock-f' lwlock-fair
    offers '--primitive lwlock-f' lwlock-fair
    offers '--primitive=futex,ttas-i' futex,ttas-isb
    offers '--workload=pg' pgss
    offers 'study spin-d' spin-delay
    offers "--plugin=$plugins/frozen_examples.so --primitive=exa" example-lock
}

# These lists are written out in the script.
test_fixed_values_are_accepted() {
    local option value
    for option in format isolation metric pin; do
        offered "--$option="
        for value in "${COMPREPLY[@]:?}"; do
            exits 0 --dry-run "--$option=$value"
        done
    done
}

run_tests
