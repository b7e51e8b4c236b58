#!/bin/bash
# Far more workers than CPUs. Some locks collapse here, and each trial must still end.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

# One command here runs every lock.
patience_s=300

# crowd WORKERS CPUS
crowd() {
    local workload locks
    locks=$(harness list --names=primitives | wc -l)
    for workload in $(harness list --names=workloads); do
        json --primitive=all --workload="$workload" --workers="$1" \
            --cpus="$(allowed_cpus | head -n "$2" | paste -sd ,)" \
            --warmup=5ms --duration=20ms --deadline=50ms --runs=1
        holds "(.trials | length) == $locks and all(.trials[]; .workers == $1)"
        holds 'all(.trials[]; .status == "ok" or (.message | test("^worker [0-9]+.* finish")))'
    done
}

test_every_lock_ends_with_8_workers_on_one_cpu() {
    crowd 8 1
}

test_every_lock_ends_with_256_workers_on_two_cpus() {
    crowd 256 2
}

test_1024_workers() {
    json --primitive=futex --workers=1024 --isolation=process,thread --duration=50ms --runs=1 \
        --deadline=60s
    holds '[.trials[] | [.status, (.worker_operations | length)]] == [["ok", 1024], ["ok", 1024]]'
}

run_tests
