#!/bin/bash
# Each condition really holds while the workers run, or the run is refused.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

test_threads_run_every_workload() {
    json --primitive=ttas-isb,lwlock --workload=all --workers=3 --isolation=thread "${brief[@]}"
    holds 'all(.trials[]; .status == "ok" and .params.isolation == "thread")'
    exits 3 --primitive=none --workers=4 --isolation=thread --set=disturb=sleep \
        --set=disturb_chance=0.1 "${ample[@]}"
}

has_threads() {
    has_children 1 && (($(find "/proc/${children[0]}/task" -mindepth 1 -maxdepth 1 | wc -l) > $1))
}

test_threads_share_one_process() {
    start --primitive=futex --workers=5 --isolation=thread --duration=10min
    eventually has_threads 5
    ((${#children[@]} == 1))
    kill -TERM "$coordinator"
    ends 143
}

test_arrivals_limit_the_rate() {
    local began=$EPOCHREALTIME
    json --primitive=futex --workers=4 --rate=20000 --warmup=0 --wait-window=0 "${ample[@]}"
    # However late the workers were, they cannot have served what had not yet been planned.
    holds "[.trials[].operations] | add | . > 0 and . < 1.1 * 20000 * ($EPOCHREALTIME - $began)"
    holds '.cells[0].wait_ns.p50 > 0'
}

# Each operation sleeps for 1 ms, and a hundred arrive in that time.
test_latency_counts_from_the_planned_start() {
    json --primitive=futex --workers=1 --rate=100000 --set=disturb=sleep --set=disturb_chance=1 \
        --set=stall=1ms --duration=200ms --runs=1 --deadline=60s
    holds '.trials[0] | .open_waits > 10000 and .wait_ns.p99 > 150e6'
}

test_a_wait_that_outlasts_its_window_is_counted() {
    json --primitive=futex --workers=3 --set=disturb=sleep --set=disturb_chance=1 --set=stall=1s \
        --warmup=300ms --wait-window=10ms --duration=100ms --runs=1 --deadline=60s
    holds '.trials[0] | .open_waits >= 1 and .wait_ns.max >= 100e6'
}

test_each_disturbance_is_counted() {
    local kind
    for kind in fault yield stall sleep; do
        json --primitive=futex --workers=1 --set=competitors=1 --set=disturb=$kind --set=stall=5us \
            --set=disturb_chance=0.25 --duration=100ms --runs=2 --deadline=60s
        holds 'def total(f): [.trials[] | f] | add;
            total(.disturbances) > 0 and total(.disturbances) <= total(.disturbance_attempts)
            and (total(.disturbance_attempts) - total(.operations) / 4 | fabs)
                < 3 * (total(.operations) | sqrt) + 4'
        case $kind in
        fault) holds 'all(.trials[]; .page_faults >= .disturbances)' ;;
        yield) holds 'all(.trials[]; .context_switches >= .disturbances - 1)' ;;
        esac
    done
}

test_competitors_use_the_cpu() {
    json --primitive=futex --workers=1 --set=competitors=0,2 --compare=competitors "${ample[@]}"
    holds '.cells[0].measures.competitor_cpus == null and .cells[1].measures.competitor_cpus > 0'
}

test_huge_pages_are_verified_or_refused() {
    local kind
    for kind in transparent huge; do
        exits '0|1' --primitive=futex --workers=2 --set=pages=$kind "${brief[@]}" --format=json
        if [[ -s out ]]; then
            holds "all(.trials[]; .page_bytes > $(getconf PAGESIZE))"
        else
            says err 'huge pages'
        fi
    done
    if grep -qs '\[never\]' /sys/kernel/mm/transparent_hugepage/shmem_enabled; then
        refuses "shmem_enabled is 'never'" --set=pages=transparent
    fi
}

test_first_touch_faults_inside_the_window() {
    json --primitive=futex --workers=1 --set=locks=100000 --think=100us --set=prefault=on,off \
        --warmup=0 --wait-window=0 "${ample[@]}"
    holds '.cells[1].page_faults_per_second > 2 * .cells[0].page_faults_per_second'
}

bindings() {
    local child
    for child in "${children[@]}"; do
        sed -n 's/^Cpus_allowed_list:\s*//p' "/proc/$child/status"
    done | sort -n
}

are_bound_to() {
    [[ $(bindings) == "$1" ]]
}

test_workers_are_pinned_within_the_chosen_cpus() {
    local cpus
    cpus=$(allowed_cpus | tail -n 2)
    start --primitive=futex --workers=2x --cpus="$(paste -sd , <<<"$cpus")" --duration=10min
    eventually has_children $((2 * $(wc -l <<<"$cpus")))
    eventually are_bound_to "$(sed p <<<"$cpus")"
    kill -TERM "$coordinator"
    ends 143
    json --primitive=futex --workers=2 --pin=none,compact,scatter,core "${brief[@]}"
    holds '[.cells[].params.pin] == ["none", "compact", "scatter", "core"]'
}

# Fields 19 and 41 of stat are the niceness and the scheduling policy.
check_scheduling() {
    local niceness
    niceness=$(nice -n "$1" nice 2>/dev/null)
    local program=(nice -n "$1" "${program[@]}")
    start --primitive=futex --workers=1 --duration=10min
    eventually has_children 1
    [[ $(cut -d ' ' -f 19,41 "/proc/${children[0]}/stat") == "$niceness 0" ]] ||
        fail "a worker does not have normal scheduling at niceness $niceness"
    kill -TERM "$coordinator"
    ends 143
}

test_an_inherited_policy_is_reset_and_recorded() {
    local program=(chrt --batch 0 nice -n 2 "${program[@]}")
    json --primitive=futex --workers=1 "${brief[@]}"
    says err 'policy, batch, was reset'
    holds '.context.scheduling | .inherited_policy == "batch" and .workers_policy == "other" and .nice >= 2'
}

test_a_trial_records_its_conditions_as_they_were() {
    json --primitive=futex --workers=1,2x --hold=10us --set=numa_memory=first,interleave \
        --set=hardware_counters=off "${ample[@]}"
    holds 'all(.trials[]; .cycles == null and .measures.hold_achieved_ns > 0 and has("memory_nodes"))'
    holds 'all(.cells[]; .oversubscribed == (.workers > 1))'
}

test_workers_keep_normal_scheduling_and_the_users_niceness() {
    check_scheduling 3
    check_scheduling -1
}

run_tests
