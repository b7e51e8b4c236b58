#!/bin/bash
# Runs within a budget, and what a live run adds to its trials. Differences here are a hundredfold.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

one=(--primitive=futex --workers=1 --compare=think --deadline=60s)

test_it_ends_as_soon_as_all_is_settled() {
    json "${one[@]}" --think=0,10us --budget=100s
    holds '.complete and .comparisons[0].verdict == "slower" and .trials[-1].started_s < 50'
    holds '.planned_trials == (.trials | length)'
}

# With no margin, a control can be settled only by chance, which would leave nothing to assert.
test_settled_comparisons_stop_and_open_ones_get_their_time() {
    json "${one[@]}" --think=0,10us,0 --margin=0 --budget=4s --duration=10ms
    holds '[.cells[].trials] as [$baseline, $settled, $open]
           | .comparisons[1].verdict != "inconclusive" or $baseline < 20
             or ($open == $baseline and $settled < $open)'
    holds '.trials[-1].started_s < 4'
}

test_budget_can_be_added_and_an_interrupted_run_finished() {
    start "${one[@]}" --think=0,0 --margin=0 --budget=2s
    eventually has_saved 3
    kill -TERM "$coordinator"
    ends '143|0'
    json --resume=run.jsonl
    holds '.complete and .trials[-1].started_s < 2'
    cp run.jsonl finished
    json --resume=run.jsonl
    cmp finished run.jsonl
    json --resume=run.jsonl --budget=1s
    holds '.complete and (.trials | map([.cell, .round]) | length == (unique | length))'
    cmp -n "$(wc -c <finished)" finished run.jsonl
    jq -se 'map(.plan // empty)[-1] | .sequential and .extensions >= 1' run.jsonl >/dev/null
}

test_a_fixed_design_can_be_given_a_budget() {
    json "${one[@]}" --think=0,10us --runs=2 --output=run.jsonl
    json --resume=run.jsonl --budget=60s
    holds '.complete and .comparisons[0].pairs >= 8 and .comparisons[0].verdict == "slower"'
}

test_a_budget_that_cannot_be_kept_is_refused() {
    refuses 'give one of the two' --budget=1s --runs=3
    refuses 'one round takes about' --budget=1s --duration=2s
}

test_locks_whose_parameters_differ_only_in_their_defaults_compare() {
    json --primitive=ttas-isb,futex-spin --workers=1 "${brief[@]}"
    holds '[.comparisons[].contender] == ["futex-spin"]'
    json --primitive=ttas-isb,futex-spin --workers=1 --set=spins=10,100 "${brief[@]}"
    holds '[.comparisons[] | [.baseline_primitive_params, .primitive_params | .spins]]
           == [[10, 10], [100, 100]]'
}

test_an_offered_rate_that_is_not_reached_is_an_overload() {
    json --primitive=ttas-isb,futex --workers=2 --rate=1e9 --metric=p99 "${ample[@]}"
    holds '.comparisons[0] | .verdict == "inconclusive" and any(.caveats[]; . == "overload")'
    holds '.answer.text | test("achieved only .* of the 1.00 G")'
}

test_an_operation_is_timed_whole() {
    json --primitive=futex --workers=1 --hold=20us --metric=op-p99 "${ample[@]}"
    holds '.cells[0].op_p99_ns > 5000 and all(.trials[]; .op_ns.p50 > 10 * .wait_ns.p50)'
}

# Only work inside the lock is serial, and only the busiest lock's.
test_the_ceiling_knows_its_serial_part() {
    local serial='[.trials[].serial_ns // empty] | min'
    json --primitive=futex --workers=2 --hold=20us "${ample[@]}"
    holds "(${serial/min/max}) > 5000 and .cells[0].ceiling_share > 0"
    json --primitive=futex --workers=2 --think=20us "${ample[@]}"
    holds "($serial) < 2000"
    json --primitive=futex --workers=2 --hold=20us --set=read_share=1 "${ample[@]}"
    holds "($serial) == 0"
    json --primitive=futex --workers=2 --workload=queue "${brief[@]}"
    holds '.cells[0].ceiling_share == null'
}

run_tests
