#!/usr/bin/env bash
# Every built-in lock passes, and only those made of a library's code go unexplored. SHARE is 0 or 1.
# shellcheck source=tests/harness/program/library.sh
source "$(dirname "$0")/../harness/program/library.sh"

test_every_second_lock() {
    local name
    for name in $(harness list --names=primitives | awk -v share="$SHARE" 'NR % 2 == share'); do
        json check --primitive="$name"
        holds '.checks[] | select(.name == "explore")
               | (.status == "pass") != (.primitive | test("^(pthread|ck-|ttas-(urcu|wfe)|nsync|abseil|tbb)"))'
    done
}

run_tests
