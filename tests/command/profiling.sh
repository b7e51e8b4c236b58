#!/usr/bin/env bash
# shellcheck source=tests/harness/program/library.sh
source "$(dirname "$0")/../harness/program/library.sh"

test_the_lock_that_is_waited_for_comes_first() {
    local line model
    line=$(grep -n 'the hottest line' "$here/../../command/known_locks.c" | cut -d : -f 1)
    exits 0 profile --format=json -- "$PROGRAMS/known_locks"
    holds ".locks[0].site | test(\"hold_for_long.*known_locks.c:$line\")"
    holds '.locks[0] | .acquisitions == 60 and .contended > 0 and .wait_ns > 2e6 and .hold_ns >= 1.9e6'
    holds '.locks[1] | (.site | contains("never_wait")) and .acquisitions == 1000 and .contended == 0'
    read -ra model < <(jq -r .model_command out)
    exits 0 "${model[@]:1}" --dry-run
    exits 0 profile -- "$PROGRAMS/known_locks"
    says out 'at most .* faster.*hold_for_long.*--workers=3 --hold='
}

test_a_profiled_program_stays_correct() {
    exits 0 profile -- "$PROGRAMS/posix_rules"
    exits 0 profile -- "$PROGRAMS/posix_rules" threads_come_and_go
    exits 0 profile -- sh -c "LD_PRELOAD=\"\$LD_PRELOAD libjemalloc.so.2\" exec '$PROGRAMS/known_locks'"
}

test_without_symbols_a_site_is_an_offset() {
    strip -o stripped "$PROGRAMS/known_locks"
    exits 0 profile --format=json -- ./stripped
    holds '.locks[0].site | test("stripped\\+0x")'
}

test_programs_with_nothing_to_show() {
    exits 0 profile -- true
    says out 'took no pthread lock'
    exits 2 profile -- sh -c 'echo broken; exit 3'
    says err 'status 3.*broken'
}

run_tests
