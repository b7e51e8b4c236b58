#!/bin/bash
# Runs from which a confident number would be wrong.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"
cases=$here/../fixtures/misleading

# carries FILE CAVEAT LETTER [OPTION...]: every view of the comparison has it.
carries() {
    local format
    for format in csv benchstat; do
        exits 0 report "$1" --format=$format "${@:4}"
        says out "$2"
    done
    for format in text markdown html; do
        exits 0 report "$1" --format=$format "${@:4}"
        says out "\[$3\\\\?\]"
    done
    json report "$1" "${@:4}"
    holds "any(.comparisons[0].caveats[]; . == \"$2\")"
}

test_a_collapse_gives_no_ratio() {
    carries "$cases/collapse.jsonl" collapse C
    holds '.comparisons[0] | .pairs == 4 and .ratio == 1 and .verdict == "inconclusive"'
    holds '.answer.text | test("Neither is more than 0.1% .*ttas-isb made no progress in 2 of 6 rounds")'
    holds '.cells[0].ops_per_second == 4e6'
    json report "$cases/collapse.jsonl" --metric=cpu
    holds '.comparisons[0].pairs == 4'
}

test_an_arm_never_wins_on_the_rounds_that_it_survived() {
    made_up whole.jsonl '{parts: [{workers: [1], speeds: {a: [1], b: [2]}}]}'
    jq -c 'if .arm == 1 and .round < 3 then .operations = 0 | .worker_operations = [0] else . end' \
        whole.jsonl >run.jsonl
    json report run.jsonl
    holds '.comparisons[0].verdict == "inconclusive" and .answer.settings[0].best == ["a"]'
}

test_no_verdict_lies_within_the_error_of_counting() {
    carries "$cases/few-operations.jsonl" few_operations F
    holds '.comparisons[0] | .verdict == "inconclusive" and .low < 1 and .high > 1.5'
    holds '.answer.text | test("lengthen the window")'
    made_up run.jsonl '{parts: [{workers: [8], seconds: 0.00001, noise: 0, speeds: {a: [2.4], b: [3.2]}}]}'
    json report run.jsonl
    holds '.comparisons[0].verdict == "inconclusive"'
    made_up run.jsonl '{parts: [{workers: [8], seconds: 0.00001, noise: 0, speeds: {a: [2.4], b: [320]}}]}'
    json report run.jsonl
    holds '.comparisons[0] | .verdict == "faster" and .high / .low > 1.5'
}

test_a_percentile_needs_its_samples() {
    carries "$cases/one-wait.jsonl" few_samples S --metric=p99
    holds '.comparisons[0] | .verdict == "inconclusive" and .ratio == null'
    holds '.cells[0].wait_ns | .p99 == null and .max != null'
}

test_other_programs_mark_the_comparison() {
    carries "$cases/foreign-load.jsonl" foreign_load L
    holds '.answer.text | test("other programs took 50%")'
    json report "$cases/one-wait.jsonl"
    holds '.comparisons[0].caveats == []'
}

test_a_drifting_ratio_widens_the_interval() {
    local order
    made_up whole.jsonl '{parts: [{workers: [1], rounds: 64, noise: 0, speeds: {a: [1], b: [1]}}]}'
    for order in '.round % 2 == 0' '.round < 32'; do
        jq -c "if .arm == 1 then .seconds *= (if $order then 1.1 else 1 / 1.1 end) else . end" whole.jsonl >run.jsonl
        json report run.jsonl
        jq '.comparisons[0] | .high / .low | log' out >>widths
    done
    jq -se '.[1] > 2 * .[0]' widths >/dev/null
}

test_the_floor_is_held_against_every_rival() {
    local case
    # `a` is the hardest rival in every third round, and `b` ten times as fast in the others.
    for case in '1:stays above 0.9 times every rival in 1 of 1' '10:in 0 of 1 setting, and falls below that in 1'; do
        made_up whole.jsonl '{study: {parts: [{name: "p", challenge: true}]}, parts: [{name: "p",
            workers: [1], rounds: 18, speeds: {a: [1.02], b: [0.95], new: [1]}}]}'
        jq -c "if .arm == 1 and .round % 3 > 0 then .seconds /= ${case%%:*} else . end" \
            whole.jsonl >run.jsonl
        exits 0 report run.jsonl
        says out "${case#*:}.* On average it is 0\.98. \(0\.9.*\) times as good as a"
    done
}

run_tests
