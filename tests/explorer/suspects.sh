#!/usr/bin/env bash
# The broken locks in locks/, and each with -DFIXED. The argument is explore_source.
# shellcheck source=tests/harness/program/library.sh
source "$(dirname "$0")/../harness/program/library.sh"
locks=$here/../../explorer/locks

declare -A faults=([mcs_early_link]='A deadlock' [missing_fence]='A lost wake-up'
    [narrow_lost_wakeup]='A lost wake-up' [private_futex]='A lost wake-up'
    [readers_one_at_a_time]='Not a shared mode' [relaxed_release]='Too weak an ordering'
    [spurious_wake_owns]='Broken exclusion|Too weak' [ticket_carry]='A deadlock'
    [volatile_release]='Too weak an ordering' [plain_waiter_count]='A data race')

test_each_is_caught_and_its_repair_is_not() {
    local file
    for file in "$locks"/*.c; do
        exits 0 "$file" ''
        says out "^(${faults[$(basename "$file" .c)]})"
        exits 0 "$file" -DFIXED
        says out '^passed'
    done
}

run_tests
