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
    sed 's/ /\xc2\xa0/g; s/^/\xc2\xa0/' mine.study | tr '\n' '\r' >pasted.study
    json study pasted.study --dry-run
    cmp clean out
}

test_a_file_in_other_spellings_plans_the_same() {
    printf '%s\n' 'question = Which?' 'primitive = ttas-isb, futex' 'workers = 1, 2, 3' 'rate = 1000000' \
        'contended = on' 'wait-window = 1ms' 'set = prefault=off' >plain.study
    printf '%s\n' 'Question = "Which?"' "PRIMITIVE = 'TTAS_ISB', 'Futex'" 'workers = "1-3"' 'rate = 1,000,000' \
        'Contended = True' 'wait_window = “1 MS”' 'set = Prefault="no"' >typed.study
    json study plain.study --dry-run
    harness study typed.study --dry-run --format=json | cmp - out
}

# The last has 1,280 CPUs. Each line ends with counts that the sweep must take in.
test_every_study_fits_every_host() {
    local shape counts study
    while IFS='|' read -r shape counts; do
        export HWLOC_SYNTHETIC=$shape
        for study in $(harness list --names=studies | grep -v postgres); do
            json study "$study" --dry-run
            says err "$study takes up to"
            holds 'all(.cells[]; .duration_ns >= 20e6 and .runs >= 5)'
        done
        json study spin-delay --dry-run
        holds "[$counts] - [.cells[].workers] == []"
    done <<'END'
pack:1 core:1 pu:1|2, 4
pack:1 core:2 pu:2|2, 4, 16
pack:1 l3:2 core:8 pu:1|2, 4, 8, 16
pack:2 numa:1 l3:2 core:8 pu:2|2, 4, 8, 16, 32, 64
pack:2 numa:1 l3:1 core:96 pu:1|2, 4, 8, 16, 32, 64, 96, 128, 192
pack:8 numa:1 l3:1 core:80 pu:2|2, 16, 128, 160, 640, 1024, 1280
END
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
