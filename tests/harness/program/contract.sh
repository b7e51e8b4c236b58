#!/bin/bash
# The JSON view's keys, and figures that must agree with the trials behind them.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

test_every_key_of_the_contract_is_there() {
    json --primitive=ttas-isb,futex --workload=all --workers=1,2 --seed=42 "${brief[@]}"
    holds '.format == 1 and .complete and .context.seed == 42'
    holds '["arch", "cpu_model", "usable_cpus", "kernel", "preemption", "libc", "compiler",
        "compiler_flags", "huge_pages", "cpu_quota", "hypervisor", "clock", "version",
        "command_line"] - (.context | keys) == []'
    holds 'all(.trials[]; ["arm", "primitive", "workload", "workers", "params", "round", "status",
        "primitive_params", "operations", "seconds", "worker_operations", "line_transfer_ns",
        "steal_ns", "throttled_ns"] - keys == [] and (.line_transfer_ns | length) == 2)'
    holds 'all(.cells[]; ["arm", "primitive", "workload", "workers", "params", "delay_instruction",
        "ops_per_second", "wait_ns", "fairness", "cpu_ns_per_op"] - keys == []
        and (.wait_ns | keys) == ["max", "p50", "p99", "p999"]
        and (.params | has("hold") and has("think")))'
    holds 'all(.comparisons[]; ["workload", "workers", "params", "placement", "pairs", "ratio",
        "low", "high"] - keys == [] and .baseline == "ttas-isb" and .contender == "futex"
        and .baseline_arm == 0 and .contender_arm == 1
        and (.verdict | IN("faster", "slower", "equivalent", "inconclusive")))'
    holds '(.trials | length) == 2 * (.cells | length) and all(.trials[]; .status == "ok")'
    holds '([.comparisons[] | select(.placement == "all")] | length) * 2 == (.cells | length)'
    holds '.context.arch as $arch | .cells[0].delay_instruction
        == {x86_64: "pause", aarch64: "isb"}[$arch]'
}

test_rates_are_total_operations_over_one_window() {
    json --primitive=ttas-isb,futex --workers=3 "${ample[@]}"
    holds 'all(.trials[]; (.worker_operations | length == 3) and .seconds >= 0.05
        and (.worker_operations | add) == .operations)'
    holds 'def close(a; b): (a / b - 1 | fabs) < 1e-6;
        def mean(arm): [.trials[] | select(.arm == arm) | ([.operations, 1] | max) / .seconds | log]
            | add / length | exp;
        def jain(arm): [.trials[] | select(.arm == arm and .operations > 0) | .worker_operations
            | add * add / 3 / (map(. * .) | add)] | add / length;
        close(.cells[0].ops_per_second; mean(0)) and close(.cells[1].ops_per_second; mean(1))
        and close(.comparisons[0].ratio; mean(1) / mean(0)) and close(.cells[1].fairness; jain(1))'
    holds 'all(.cells[].wait_ns; [.p50, .p99, .p999, .max] | . == sort)'
}

# A stall makes work of a known least length, which bounds the rate from above on any host.
test_the_warm_up_is_not_counted() {
    json --primitive=futex --workers=2 --set=disturb=sleep --set=disturb_chance=1 --set=stall=1ms \
        --warmup=100ms --duration=20ms --runs=2 --deadline=60s
    holds 'all(.trials[]; .operations <= .seconds * 1000 * 2 + 2)'
}

test_what_was_not_measured_is_null() {
    json --primitive=pthread,futex --workers=1 --wait-window=0 --duration=2ms --runs=1
    holds '.cells[0].wait_ns.p99 == null and .cells[0].spins_per_acquisition == null'
    holds '.comparisons[0] | .low == null and .high == null and .verdict == "inconclusive"'
    holds '.trials[0].line_transfer_ns == [null, null]'
    holds '.context.hardware_counters_unavailable as $why | all(.trials[];
        (.cycles != null) or (($why // .hardware_counters_unavailable) | length > 0))'
    ! grep -E ':-?(nan|inf)' -i out || fail "the JSON is not strict"
}

test_busy_time_and_the_clock_are_recorded() {
    json --primitive=futex --workers=1 --hold=1us --think=0,20us "${brief[@]}"
    holds '.context | .busy_steps_per_ns > 0 and .clock.resolution_ns > 0
        and (.busy_achieved_ns | keys == ["1us", "20us"] and all(.[]; . > 0))'
    holds '[.cells[].params | [.hold, .think]] == [[1000, 0], [1000, 20000]]'
}

test_a_lock_named_twice_is_two_arms_in_a_seeded_order() {
    local order='[.trials[].arm]' first
    json --primitive=futex,futex --workers=1 --duration=100us --runs=12 --seed=1
    holds '[.cells[].arm] == [0, 1] and (.comparisons[0] | .baseline == .contender)'
    holds '[.trials | group_by(.round)[] | .[0].arm] | unique == [0, 1]'
    first=$(jq -c "$order" out)
    json --primitive=futex,futex --workers=1 --duration=100us --runs=12 --seed=1
    holds "$order == $first"
}

test_comparing_along_a_parameter() {
    json --primitive=futex,lwlock --workload=pgss --workers=2 --set=entries=1,10,100 \
        --compare=entries "${brief[@]}"
    holds '[.comparisons[] | select(.placement == "all") | [.primitive, .baseline, .contender]]
        == [["futex", 1, 10], ["futex", 1, 100], ["lwlock", 1, 10], ["lwlock", 1, 100]]'
    json --primitive=futex --workers=1,3 --compare=workers "${brief[@]}"
    holds '.comparisons[0] | .baseline == 1 and .contender == 3'
    json --primitive=futex --workers=1 --hold=0,1us --compare=hold "${brief[@]}"
    holds '.comparisons[0] | .baseline == 0 and .contender == 1000'
}

test_a_parameter_multiplies_only_its_own_workload() {
    json --primitive=futex --workload=short,pgss --workers=1 --set=entries=1,2 "${brief[@]}"
    holds '[.cells[] | [.workload, .params.entries]] == [["short", null], ["pgss", 1], ["pgss", 2]]'
}

test_the_metric_decides_what_the_ratio_is_of() {
    json --primitive=ttas-isb,futex --workers=1 --metric=cpu "${ample[@]}" --output=run.jsonl
    holds '.metric == "cpu" and (.comparisons[0].ratio * .cells[0].cpu_ns_per_op
        / .cells[1].cpu_ns_per_op - 1 | fabs) < 1e-6'
    json report "$fixture" --metric=p99
    holds '.comparisons[0] as $row | def mean(arm): [.trials[]
            | select(.arm == arm and .workers == $row.workers and .workload == $row.workload)
            | .wait_ns.p99 | log] | add / length | exp;
        .metric == "p99" and ($row.ratio * mean(0) / mean(1) - 1 | fabs) < 1e-6'
}

test_a_missing_lock_is_a_violation_on_every_workload() {
    local workload
    for workload in $(harness list --names=workloads); do
        # A holder that sleeps lets the others in, even on one CPU.
        exits 3 --primitive=futex,none --workload="$workload" --workers=4 --set=disturb=sleep \
            --set=disturb_chance=0.1 "${ample[@]}" --format=json
        says err "none on $workload.*violation"
        holds '.cells[0].status == "ok" and .cells[1].status == "violation"'
        holds '.cells[1].ops_per_second == null and .comparisons[0].ratio == null'
    done
    json --primitive=none --workload=all --workers=1 "${brief[@]}"
}

test_a_trial_that_misses_its_deadline_is_unverified() {
    json --primitive=futex,lwlock --workers=8 --hold=1s --warmup=200ms --duration=1ms --runs=1 \
        --deadline=1ms
    says err 'stalled: worker [0-9]+ .*did not finish within'
    holds 'all(.trials[]; .status == "stalled") and all(.cells[], .comparisons[]; .unverified)'
}

run_tests
