#!/usr/bin/env bash
# Timing, scoring and containing a command.
# shellcheck disable=SC2016 # the dollars in single quotes are the command's
# shellcheck source=tests/harness/program/library.sh
source "$(dirname "$0")/../harness/program/library.sh"
locks=('--primitive=native,futex')

test_a_score_is_the_last_match_and_has_a_direction() {
    local script='"$0"; echo "rate: 7"; [ -z "$LOCKBENCH_CONTROL" ] && echo "rate: 1,000" || echo "rate: 2,000" >&2'
    json "${locks[@]}" --runs=6 --score='rate: ([\d,]+)' --output=run.jsonl -- sh -c "$script" "$PROGRAMS/known_locks"
    holds '.comparisons[0] | (.ratio - 2 | fabs) < 1e-9 and .verdict == "faster"'
    holds '.answer.settings[0].best == ["futex"]'
    mv out live
    exits 0 report run.jsonl --format=json
    cmp live out
    exits 0 report run.jsonl --dir=folder
    says folder/report.md futex
    json "${locks[@]}" --runs=6 --score='rate: ([0-9,]+)' --lower-is-better -- sh -c "$script" "$PROGRAMS/known_locks"
    holds '.answer.settings[0].best == ["native"]'
}

test_a_repeated_run_can_be_pooled() {
    repeats_alike "${locks[@]}" --runs=1 -- "$PROGRAMS/known_locks"
}

test_workers_are_filled_in_and_prepare_comes_first() {
    json "${locks[@]}" --runs=2 --workers=1,3 --prepare='echo prepare >>log' -- sh -c 'echo "$0" >>log' 'n={workers};$(x)'
    [[ $(paste -d ' ' - - <log | sort | uniq -c | tr -s ' ') == $' 4 prepare n=1;$(x)\n 4 prepare n=3;$(x)' ]] || fail "$(cat log)"
}

test_a_saved_run_resumes() {
    exits 0 "${locks[@]}" --runs=2 --output=run.jsonl -- sh -c 'echo "$0" >>log' 'a, b'
    sed -i '$d' run.jsonl
    exits 0 "${locks[@]}" --runs=2 --output=run.jsonl --resume -- sh -c 'echo "$0" >>log' 'a, b'
    [[ $(grep -cx 'a, b' log) == 5 ]] || fail "$(cat log)"
}

test_no_locks_means_no_winner() {
    json "${locks[@]}" --runs=8 -- true
    holds '.cells[1].replaced_acquisitions == 0 and (.comparisons | all(.verdict == "inconclusive"))'
    holds '.answer.text | test("No winner.*no pthread lock")'
    echo 'int main(void) { return 0; }' | cc -static -x c -o static -
    refuses 'static binary.* no winner' "${locks[@]}" -- ./static
}

test_a_failure_has_its_status_and_last_output() {
    exits 2 "${locks[@]}" --runs=2 -- sh -c 'echo first; echo disk full >&2; exit 3'
    says out 'status 3.*disk full'
    exits 2 "${locks[@]}" --runs=2 --score='rate: ([0-9]+)' -- echo something else
    says out 'no score.*something else'
    exits 2 "${locks[@]}" --runs=1 --deadline=300ms -- sh -c 'echo stuck here; sleep 600'
    says out 'did not finish.*stuck here'
}

is_gone() {
    [[ ! -d /proc/$1 ]]
}

test_nothing_outlives_the_run() {
    local daemon='setsid sh -c "trap \"\" TERM; echo \$\$ >pid; exec sleep 600" & until [ -s pid ]; do sleep 0.01; done' signal
    exits 0 --primitive=futex --runs=1 -- sh -c "$daemon"
    is_gone "$(<pid)"
    for signal in TERM KILL; do
        rm pid
        start --primitive=futex --runs=1 -- sh -c "$daemon; sleep 600"
        eventually test -s pid
        kill -$signal "$coordinator"
        eventually is_gone "$(<pid)"
        ends '143|137'
    done
}

test_refusals() {
    refuses 'does not lock' --primitive=none -- true
    refuses 'not on the PATH' -- 'true --help'
    refuses 'after --' --
    refuses '\{workers\}' --workers=2,4 -- true
    refuses 'regular expression' --score='(' -- true
    refuses 'goes with --score' --lower-is-better -- true
    refuses 'does not apply' --duration=1s -- true
    refuses 'score' --score=x --primitive=futex
    refuses 'hold' --hold=1us -- true
    refuses 'prepare.*status 9' --prepare='exit 9' -- true
}

run_tests
