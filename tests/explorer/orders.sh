#!/usr/bin/env bash
# Weakens each memory order of our own locks in turn. Every weakening must be found, except those in
# stronger_than_needed.txt, which take long to pass and are only tried with ALL=1.
# shellcheck source=tests/explorer/mutants.sh
source "$(dirname "$0")/mutants.sh"

ordered='memory_order_(acquire|release|acq_rel|seq_cst)|__ATOMIC_(ACQUIRE|RELEASE|ACQ_REL|SEQ_CST)'
by_default='\batomic_(load|store|exchange|fetch_[a-z]+|compare_exchange_(weak|strong))\('

weakenings_of() {
    case $1 in
    memory_order_acq_rel) echo memory_order_acquire memory_order_release ;;
    memory_order_*) echo memory_order_relaxed ;;
    __ATOMIC_*) echo __ATOMIC_RELAXED ;;
    *) echo "relaxed_$1" ;;
    esac
}

# weaken FILE SYMBOL...: a weakening is named by its function, and its place among that function's.
weaken() {
    local line order weaker function last='' place symbol name found wrong=0
    # A lock that failed as it stands would have every weakening found.
    found=$(explore_edited "$2" "$1" '1s,^,/**/,')
    [[ $found == passed ]] || fail "$1 unchanged: $found"
    while IFS=: read -r line order; do
        function=$(head -n "$line" "$root/primitives/$1" | grep -E '^[a-z].*\(' | tail -n 1 | sed -E 's/__attribute__\(\([^)]*\)\)//; s/\(.*//; s/.*[ *]//')
        [[ $function == "$last" ]] || place=0 last=$function
        for weaker in $(weakenings_of "$order"); do
            name="$1 $function $((++place))"
            [[ -n ${ALL:-} ]] || ! grep -q "^$name:" "$root/tests/explorer/stronger_than_needed.txt" || continue
            for symbol in "${@:2}"; do
                found=$(explore_edited "$symbol" "$1" "${line}s/${order/(/\\(}/$weaker/")
                [[ $found == passed ]] || break
            done
            [[ $found != @(error|the explorer|the edit)* ]] || fail "$name: $found"
            grep -q "^$name:" "$root/tests/explorer/stronger_than_needed.txt" && listed=passed || listed=found
            [[ ${found/#[A-Z]*/found} == "$listed" ]] || { echo "$name, line $line, as $weaker: $found" && wrong=1; }
        done
    done < <(grep -noE "$ordered|$by_default" "$root/primitives/$1")
    [[ -n $last && $wrong == 0 ]]
}

test_spinlock() { weaken spinlock/spinlock.h ttas_isb; }
test_backoff() { weaken ttas_backoff.c ttas_backoff; }
test_ticket() { weaken ticket.c ticket; }
test_mcs() { weaken queue/mcs_queue.h mcs_park mcs; }
test_spin_park() { weaken spin_park.h spin_park spin_park_static; }
test_bravo() { weaken lwlock/bravo.c bravo; }
test_clh() { weaken queue/clh.c clh; }
test_hemlock() { weaken queue/hemlock.c hemlock; }
test_reciprocating() { weaken queue/reciprocating.c reciprocating; }
test_qspinlock() { weaken queue/qspinlock.c qspinlock; }
test_malthusian() { weaken queue/malthusian.c malthusian; }
test_cna() { weaken queue/cna.c cna; }
test_cohort() { weaken queue/cohort.c cohort; }
test_futex() { weaken futex.c futex_spin; }
test_lwlock() { weaken lwlock/lwlock.c lwlock; }
test_lwlock_fair() { weaken lwlock/fair.c lwlock_fair; }
test_wait_list() { weaken lwlock/wait_list.c lwlock; }

run_tests
