#!/bin/bash
# Result files: saving, interrupting, resuming, and what damage and mail do to them.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

plan=('--primitive=ttas-isb,futex' --workers=2 --duration=10ms --runs=20 --deadline=60s)

# Stopping it first makes sure that the signal finds the run unfinished.
interrupt_with() {
    start "${plan[@]}" --format=json
    eventually has_saved 2
    kill -STOP "$coordinator"
    ! has_saved 38 || skip "the run was over before this script got a CPU"
    kill "-$1" "$coordinator"
    kill -CONT "$coordinator" 2>/dev/null || true
}

check_report_and_resume() {
    head -n "$(wc -l <run.jsonl)" run.jsonl >before
    exits 0 report run.jsonl
    says out incomplete
    json report run.jsonl
    holds "(.complete | not) and (.trials | length) == $(wc -l <before) - 1"
    json --resume=run.jsonl
    holds '.complete and ([.trials[] | [.round, .arm]] | sort) == [range(20) | [., 0], [., 1]]'
    cmp -n "$(wc -c <before)" before run.jsonl
}

test_an_interrupted_run_is_shown_and_can_be_finished() {
    interrupt_with INT
    ends 130
    says err 'interrupted by SIGINT.*--resume='
    holds '(.complete | not) and (.trials | length) >= 2'
    check_report_and_resume
}

test_a_killed_run_can_be_finished() {
    interrupt_with KILL
    ends 137
    check_report_and_resume
}

test_a_half_written_line_is_run_again_in_the_same_order() {
    json "${plan[@]}" --duration=100us --output=whole.jsonl
    head -n 7 whole.jsonl | head -c -50 >run.jsonl
    check_report_and_resume
    holds "[.trials[].cell] == $(jq -sc '[.[1:][].cell]' whole.jsonl)"
    cp run.jsonl before
    json --resume=run.jsonl
    cmp before run.jsonl
}

test_a_repeated_run_can_be_pooled() {
    repeats_alike --primitive=futex,mcs --workers=1 --think=100ns "${brief[@]}"
}

test_unlike_runs_are_never_pooled() {
    head -n 5 "$fixture" >run.jsonl
    refuses 'never pooled' --resume=run.jsonl
    refuses 'not run with --workers=7' --resume=run.jsonl --workers=7
    head -n 5 "$fixture" | cmp run.jsonl
    cat "$fixture" "$fixture" >twice.jsonl
    refuses 'twice.jsonl:26: a second header' report twice.jsonl
}

# However early the signal comes, there is either no file or one that can be read and resumed.
test_an_early_signal_leaves_no_empty_file() {
    local signal
    for signal in TERM TERM TERM HUP; do
        start --primitive=futex --workers=1 --duration=10min
        until [[ -e run.jsonl ]]; do kill -0 "$coordinator"; done
        kill "-$signal" "$coordinator"
        ends '129|143'
        exits 0 report run.jsonl
    done
}

holds_signals() {
    grep -qE '^SigBlk:.*[4-7c-f]...$' "/proc/$coordinator/status"
}

test_a_stalled_pipe_does_not_block_an_interrupt() {
    mkfifo unopened full
    start --primitive=futex --workers=1 --output=unopened
    eventually holds_signals
    kill -TERM "$coordinator"
    ends 143
    exec 7<>full
    dd if=/dev/zero of=full bs=1 count=10M oflag=nonblock 2>/dev/null || true
    start --primitive=futex --workers=1 --output=full
    eventually holds_signals
    kill -TERM "$coordinator"
    ends 143
}

test_a_file_is_never_overwritten_unasked() {
    echo precious >run.jsonl
    refuses 'already exists' --output=run.jsonl
    refuses 'not the header' --resume=run.jsonl
    says run.jsonl '^precious $'
    json --primitive=futex --workers=1 "${brief[@]}" --output=run.jsonl --overwrite
    (($(wc -l <run.jsonl) == 3))
}

test_a_bad_path_fails_before_the_first_trial() {
    refuses 'absent/run.jsonl.*No such file' --duration=10min --output=absent/run.jsonl
    refuses 'Is a directory' --duration=10min --output=.
    refuses 'absent.jsonl.*No such file' report absent.jsonl
    refuses 'Is a directory' report .
    mkfifo pipe
    refuses 'not a regular file' --resume=pipe
}

test_two_runs_cannot_share_a_file() {
    start --primitive=futex --workers=1 --duration=10min
    eventually has_children 1
    refuses 'another run is writing' --output=run.jsonl --overwrite
    refuses 'another run is writing' --resume=run.jsonl
    has_saved 0
    kill -TERM "$coordinator"
    ends 143
}

test_two_runs_can_share_a_device() {
    start --primitive=futex --workers=1 --duration=10min --output=/dev/null
    eventually has_children 1
    json --primitive=futex --workers=1 "${brief[@]}" --output=/dev/null
    kill -TERM "$coordinator"
    ends 143
}

# damaged MESSAGE SED_SCRIPT
damaged() {
    sed "$2" "$fixture" >run.jsonl
    refuses "$1" report run.jsonl
}

test_damage_is_named_by_file_and_line() {
    damaged 'run.jsonl:4: damaged line' '4s/.\{30\}$//'
    damaged 'run.jsonl:4: .*does not add up' '4s/"operations":/&1/'
    damaged "run.jsonl:4: .*'seconds'" '4s/"seconds":/&-/'
    damaged "run.jsonl:4: .*'status'" '4s/"ok"/"fine"/'
    damaged "run.jsonl:4: .*'wait_histogram'" '4s/"wait_histogram":"/&x/'
    damaged 'run.jsonl:4: .*other names or settings' '4s/"pgss"/"PGSS"/'
    damaged 'run.jsonl:25: .*other names or settings' '25s/"entries":1/&0/'
    damaged 'run.jsonl:4: a zero byte' '4s/ok/\x00/'
    damaged 'run.jsonl:5: repeats the trial on line 4' 4p
    damaged 'run.jsonl:1: .*not the header' 1d
    damaged 'format 99 is from a later release' '1s/"format":1/"format":99/'
    damaged 'run.jsonl is empty' d
}

test_oversized_files_are_refused() {
    cp "$fixture" run.jsonl
    head -c 2000000 /dev/zero | tr '\0' x >>run.jsonl
    refuses 'run.jsonl:26: .*longer than the limit' report run.jsonl
    truncate -s 5G run.jsonl
    refuses 'larger than the limit' report run.jsonl
    refuses 'larger than the limit' --resume=run.jsonl
}

test_windows_and_mail_change_nothing() {
    local script
    json report "$fixture"
    mv out expected
    for script in 's/$/\r/' '1s/^/\xef\xbb\xbf/' G 's/^/ /; s/$/ \t/' \
        '1s/^/\xef\xbb\xbf\r\n/; s/$/\r\n\r/'; do
        sed "$script" "$fixture" >run.jsonl
        json report run.jsonl
        cmp expected out
    done
    head -c -1 "$fixture" | json report /dev/stdin
    cmp expected out
}

test_the_order_and_layout_of_keys_change_nothing() {
    local file format
    for file in "$here"/../fixtures/*.jsonl; do
        jq -cS . "$file" >sorted.jsonl
        jq 'walk(if type == "object" then to_entries | reverse | from_entries else . end)' "$file" >reversed.jsonl
        for format in csv json benchstat markdown; do
            exits '0|3' report "$file" --format=$format --details
            cmp out <(harness report sorted.jsonl --format=$format --details)
            cmp out <(harness report reversed.jsonl --format=$format --details)
        done
    done
    head -n -1 reversed.jsonl >cut.jsonl
    refuses 'cut.jsonl:[0-9]+: the record that begins here never ends' report cut.jsonl
}

test_keys_from_a_later_release_are_kept() {
    jq -c '.novelty = [1]' "$fixture" >run.jsonl
    json report run.jsonl
    holds '.trials[0].novelty == [1]'
}

run_tests
