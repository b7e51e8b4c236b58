#!/bin/bash
# The answer that opens every view, from made-up runs whose true answers are known.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

# answers LINES [OPTION...]: reports on run.jsonl within so many lines, and keeps the answer apart.
answers() {
    exits '0|3' report run.jsonl "${@:2}"
    sed '/^$/,$d' out >answer
    (($(wc -l <answer) <= 10 && $(wc -l <out) <= $1)) || fail "too long"
    ! grep -n '.\{79\}' out || fail "wider than 78 columns"
}

test_it_says_which_lock_and_by_how_much() {
    made_up run.jsonl '{parts: [{workers: [2], speeds: {a: [4], b: [6]}}]}'
    answers 40
    says answer '^Use b: in throughput it beats a by 50% \(95% interval (49|50)% to (50|51)%\) on short, 2 workers\.'
    answers 40 --metric=cpu
    says answer '^Use b: in CPU time per operation it beats a by 33%'
    json report run.jsonl
    holds '.answer.settings == [{primitive: null, workload: "short", workers: 2, params: {},
           best: ["b"], starving: []}] and (.answer.text | startswith("Use b"))'
}

test_a_range_has_one_unit() {
    made_up run.jsonl '{parts: [{workers: [2, 8], speeds: {a: [4, 4], b: [6, 12], c: [5, 10]}}]}'
    answers 40
    says answer 'beats a by 1\.50 to 3\.0 times in both settings .*, and c by 20% in both'
}

test_it_says_where_that_stops_being_true() {
    made_up run.jsonl '{parts: [{workers: [1, 2, 8], speeds: {a: [4, 5, 4], b: [4, 4, 12]}}]}'
    answers 40
    says answer 'the safest is b: .* by 3\.0 times .* 8 workers\. But on short, 2 workers, a beats it by 25%'
    json report run.jsonl
    holds '[.answer.settings[].best | sort] == [["a", "b"], ["a"], ["b"]]'
}

test_a_tie_and_an_open_comparison_are_told_apart() {
    made_up run.jsonl '{parts: [{workers: [2], speeds: {a: [4], b: [4]}}]}'
    answers 40
    says answer '^Use either: a and b are equivalent, within 2%'
    made_up run.jsonl '{parts: [{workers: [2], noise: 0.05, speeds: {a: [4], b: [4]}}]}'
    answers 40
    says answer '^No winner yet .* Neither is more than [0-9]% faster\. About --budget=[0-9]+(s|min) would settle it'
}

test_many_locks_are_sorted_and_the_tied_and_the_starving_named() {
    made_up fair.jsonl '{parts: [{workers: [2],
        speeds: {slow: [1], greedy: [20], best: [8.02], mid: [4], twin: [8], low: [2]}}]}'
    jq -c 'if .primitive == "greedy" then .worker_operations = [.operations, 0] else . end' \
        fair.jsonl >run.jsonl
    answers 60
    says answer '^Use best: .* twin cannot be told from it\. greedy is ahead only by starving a worker'
    [[ $(awk '/^  [a-z]+ .* M /{ printf "%s ", $1 }' out) == 'greedy best twin mid low slow ' ]]
    json report run.jsonl
    holds '.answer.settings[0] | .best == ["best", "twin"] and .starving == ["greedy"]'
    many_locks run.jsonl 70
    answers 60
}

test_the_ceiling_closes_a_question() {
    made_up plain.jsonl '{parts: [{workers: [2], noise: 0, speeds: {a: [4], b: [4]}}]}'
    jq -c 'if .status then .unshared_ops_per_second = 4.1e6 | .serial_ns = 10 else . end' \
        plain.jsonl >run.jsonl
    answers 40
    says answer 'No lock can gain more than 3% on short, 2 workers: there is hardly any contention'
    jq -c 'if .status then .unshared_ops_per_second = 8e6 | .serial_ns = 240 else . end' \
        plain.jsonl >run.jsonl
    answers 40
    says answer 'more than 5% .* the work inside the lock sets the pace'
    json report run.jsonl
    holds '.cells[0].ceiling_share == 0.96'
}

test_a_lone_lock_gets_its_figures_and_a_command() {
    made_up run.jsonl '{parts: [{workers: [2], noise: 0, speeds: {"ttas-isb": [4]}}]}'
    answers 40
    says out '^ttas-isb ran short at 4\.00 M .* To compare .* --primitive=futex $'
}

test_a_large_study_still_fits() {
    made_up run.jsonl '{study: {question: "Which?"}, parts: [range(8) as $part | {name: "p\($part)",
        workers: [1, 2, 4, 8, 16], noise: 0.04, statuses: {"b\($part)": "stalled"},
        speeds: {"a\($part)": [1, 2, 3, 4, 5], "b\($part)": [5, 4, 3, 2, 1], c: [3, 3, 3, 3, 3]}}]}'
    answers 60
    says answer 'Caution.*unverified'
    hostile_run run.jsonl
    exits 0 report run.jsonl
}

test_each_gate_has_its_own_cases() {
    local case speed noise statuses gate
    for case in 3:0.002:444 5:0.002:000 4:0.002:040 4:0.1:044; do
        IFS=: read -r speed noise statuses <<<"$case"
        made_up run.jsonl "{parts: [{workers: [2], noise: $noise, speeds: {a: [4], b: [$speed]}}]}"
        for gate in slower not-faster maybe-slower; do
            exits "${statuses:0:1}" report run.jsonl --fail-if=$gate
            statuses=${statuses:1}
        done
    done
}

test_runs_of_one_host_are_pooled_and_their_disagreement_shown() {
    local speed
    for speed in 2 4 8; do
        made_up $speed.jsonl "{context: {seed: $speed}, parts: [{workers: [2], speeds: {a: [1], b: [$speed]}}]}"
    done
    made_up other.jsonl '{context: {host: "other"}, parts: [{workers: [2], speeds: {a: [1], b: [99]}}]}'
    exits 0 report {2,4,8,other,2}.jsonl
    says out '^Over 3 runs of one host, b has 4\.00 .* range from 2\.00 to 8\.00, and 1 of their intervals'
    json report {2,4,8,other,2}.jsonl
    holds '.matches[0].pooled | .runs == [0, 1, 2] and .low < 2 and .high > 8'
}

test_a_source_without_waits_shares_or_counters_is_reported() {
    made_up whole.jsonl '{parts: [{workers: [1, 2], speeds: {a: [1, 1], b: [2, 2]}}]}'
    jq -c 'del(.wait_ns, .wait_histogram, .worker_operations, .line_transfer_ns)' whole.jsonl >run.jsonl
    exits 0 report run.jsonl --details
    says out '^Use b'
    never_says out 'fairness|contended|nan'
    json report run.jsonl
    holds 'all(.cells[]; .fairness == null and .caveats == [])'
    exits 0 report run.jsonl --format=html
}

run_tests
