#!/bin/bash
# Several files side by side.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

two_hosts() {
    made_up a.jsonl '{parts: [{workers: [1, 2, 4, 8], speeds: {x: [1, 1, 1, 1], y: [2, 2, 1, 2]}}]}'
    made_up b.jsonl '{context: {kernel: "7.2", huge_pages: {reserved: 9}}, metric: "p99",
        parts: [{workers: [1, 2, 4, 16], speeds: {x: [4, 4, 4, 4], y: [12, 2, 8, 4]}}]}'
}

test_verdicts_agree_and_flip() {
    two_hosts
    exits 0 report a.jsonl b.jsonl
    says out 'Of 3 comparisons that the runs share, the verdicts agree in 1 and flip in 1\. In 1 a difference'
    says out 'On short, 2 workers, y against x is faster in A with (2\.00|1\.99).*, but slower in B with 0\.500'
    says out 'What differs in their contexts -+ A B kernel 6\.1 7\.2 huge_pages.reserved - 9 Verdicts'
    ! grep -n '.\{79\}' out || fail "wider than 78 columns"
    exits 0 report a.jsonl b.jsonl --format=markdown
    says out '\| FLIP \|'
}

test_json_holds_each_run_as_it_is_alone() {
    two_hosts
    json report b.jsonl --metric=throughput
    mv out alone
    json report a.jsonl b.jsonl
    # shellcheck disable=SC2016
    holds --slurpfile alone alone '.runs[1] == $alone[0] and .files == ["a.jsonl", "b.jsonl"]'
    holds '[.matches[].agreement] == ["agree", "flip", "differ", "alone", "alone"]'
    holds '.context_differences.kernel == ["6.1", "7.2"] and all(.matches[].by_run[] | values; .pairs == 8)'
}

test_rows_for_programs_name_their_run() {
    two_hosts
    exits 0 report a.jsonl b.jsonl --format=csv
    [[ $(cut -c 1-2 out | uniq -c | xargs) == '1 ru 8 A: 8 B:' ]] || fail "rows are not told apart"
    exits 0 report a.jsonl b.jsonl --format=benchstat
    says out '^run: A .*Benchmark.* run: B .*Benchmark'
}

test_unlike_settings_are_not_matched() {
    made_up a.jsonl '{parts: [{params: {lines: 1}, workers: [2], speeds: {x: [1], y: [2]}}]}'
    made_up b.jsonl '{parts: [{params: {lines: 8}, workers: [2], speeds: {x: [2], y: [1]}}]}'
    exits 0 report a.jsonl b.jsonl
    says out 'no comparison in common.*short lines=1, y over x.*short lines=8, y over x'
}

test_copies_and_emulation_are_no_second_opinion() {
    two_hosts
    exits 0 report a.jsonl a.jsonl
    says out 'It is a copy of A'
    jq -c 'if .context then .context.emulated = true else . end' b.jsonl >emulated.jsonl
    exits 0 report a.jsonl emulated.jsonl
    says out 'agree in 0 and flip in 0.*It was emulated'
}

test_the_exit_status_is_the_worst() {
    two_hosts
    made_up crashed.jsonl '{parts: [{workers: [2], speeds: {x: [1], y: [1]}, statuses: {y: "crashed"}}]}'
    sed 's/"crashed"/"violation"/' crashed.jsonl >broken.jsonl
    exits 2 report crashed.jsonl a.jsonl
    exits 3 report a.jsonl broken.jsonl crashed.jsonl
    says out 'y ended in a violation'
    refuses 'cannot open missing.jsonl' report a.jsonl missing.jsonl
}

run_tests
