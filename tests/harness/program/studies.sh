#!/bin/bash
# Studies: their files, their budgets and the folders that they write.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

write_study() {
    cat >mine.study <<'END'
# A comment.
title = Mine
question = Is a futex
question = any better?
primitive = ttas-isb, futex
if-available = no-such-lock
workers = 1
deadline = 60s

[calm]
question = Undisturbed.

[held]
hold = 0, 1us
compare = hold
share = 2
END
}

test_every_built_in_study_can_be_planned_and_copied() {
    local name
    for name in $(harness list --names=studies); do
        [[ $name != postgres* ]] || continue # tests/postgres has those
        json study "$name" --dry-run --budget=10min
        holds '.planned_trials > 0 and .estimated_seconds > 300 and .estimated_seconds < 600'
        jq -c .cells out >built-in
        harness study "$name" --print >copy.study
        json study copy.study --dry-run --budget=10min
        jq -c .cells out | cmp - built-in
    done
    [[ -z $(find . -mindepth 1 -type d) ]] || fail "a dry run made a folder"
}

test_a_study_writes_its_folder_and_never_overwrites_it() {
    write_study
    exits 0 study mine.study --budget=2s --dir=deep/er --seed=7
    says out 'Is a futex any better\?.*harness study mine.study --budget=2s --seed=7'
    cmp out deep/er/summary.txt
    [[ -s deep/er/report.html && -s deep/er/report.md ]]
    json report deep/er/run.jsonl
    holds '.complete and ([.comparisons[] | [.part, .axis]] | unique)
           == [["calm", "primitive"], ["held", "hold"]]'
    cp deep/er/run.jsonl saved
    refuses 'already exists' study mine.study --budget=2s --dir=deep/er
    cmp saved deep/er/run.jsonl
    exits 0 report saved --dir=again
    cmp again/summary.txt deep/er/summary.txt
}

test_a_file_from_windows_plans_the_same() {
    write_study
    json study mine.study --dry-run
    mv out clean
    { printf '\xef\xbb\xbf' && sed 's/$/ \r/' mine.study; } >windows.study
    json study windows.study --dry-run
    cmp clean out
}

test_mistakes_are_named_with_their_line() {
    local line message
    while IFS='|' read -r line message; do
        write_study
        echo "$line" >>mine.study
        refuses "mine.study:$message" study mine.study
    done <<'END'
worker = 2|17: unknown key 'worker'; did you mean 'workers'
just words|17: expected KEY = VALUE
duration = 5|17: --duration
runs = 5|17: .*--budget
[calm]|17: \[calm\] already began on line 10
[no spaces]|17: a part begins
primitive = futx|13: \[held\]: unknown primitive 'futx'; did you mean 'futex'
END
    echo 'primitive = futex' >mine.study
    refuses 'needs a line .question' study mine.study
    refuses "did you mean 'spin-delay'" study spin-dealy
    refuses 'cannot read missing.study' study missing.study
    refuses 'needs a --budget of at least' study tournament --budget=1s
}

test_an_optional_part_that_cannot_run_is_unanswered() {
    write_study
    printf '[never]\noptional = on\nworkload = queue\nrate = 10\n' >>mine.study
    printf '[slow]\noptional = on\nworkers = 4096\n' >>mine.study
    exits 0 study mine.study --budget=3s --dir=folder --details
    says out 'Unanswered on this host: cannot run .* --rate.*Unanswered .* needs a --budget'
}

test_an_interrupted_study_is_reported_and_can_be_finished() {
    write_study
    "${program[@]}" study mine.study --budget=6s --dir=. >out 2>err &
    coordinator=$!
    eventually has_saved 3
    kill -TERM "$coordinator"
    ends 143
    says summary.txt incomplete
    json --resume=run.jsonl
    holds '.complete and ([.cells[].part] | unique) == ["calm", "held"]'
}

test_a_part_about_waiting_spends_no_time_on_one_worker() {
    printf 'question = q\ncontended = on\nprimitive = futex\nworkers = 1, 0.001x, 3\n' >c.study
    json study c.study --dry-run
    holds '[.cells[].workers] == [3]'
}

run_tests
