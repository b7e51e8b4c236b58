#!/bin/bash
# Every view of a saved run, and of a live one.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

formats=(text markdown csv json benchstat html)

# jq works the figures out again from the trials; 2.570582 is Student's t for six pairs,
# whose interval is the least that a comparison can have.
test_a_format_1_file_still_gives_the_same_answers() {
    json report "$fixture"
    holds '.complete and (.trials | length) == 24 and (.cells | length) == 4'
    holds '. as $run | all(.comparisons[] | select(.placement == "all"); . as $row
        | [$run.trials | map(select(.workers == $row.workers)) | group_by(.round)[] | sort_by(.arm)
           | map(.operations / .seconds) | .[1] / .[0] | log] as $logs
        | ($logs | add / 6) as $mean
        | (2.570582 * ($logs | map(pow(. - $mean; 2)) | add / 5 / 6 | sqrt)) as $half
        | (.ratio / ($mean | exp) - 1 | fabs < 1e-6)
          and ((.high / .low | log) / 2 / $half | . > 0.999999 and . < 1.5))'
}

test_a_format_1_study_still_reads() {
    local format
    for format in "${formats[@]}"; do
        exits 0 report "${fixture%.jsonl}-study.jsonl" --format="$format"
        says out lwlock
    done
}

test_format_1_files_of_a_budget_and_of_each_source_still_read() {
    local expected kind trials ratio verdict
    for expected in 'budget 32 1.339 faster' 'pgbench 8 1.104 inconclusive' 'command 8 0.984 inconclusive'; do
        read -r kind trials ratio verdict <<<"$expected"
        json report "${fixture%.jsonl}-$kind.jsonl"
        holds ".complete and (.trials | length) == $trials
               and (.comparisons[0] | (.ratio - $ratio | fabs) < 0.001 and .verdict == \"$verdict\")"
    done
}

test_a_live_run_and_its_file_print_alike() {
    local format
    for format in "${formats[@]}"; do
        exits 0 --primitive=ttas-isb,futex --workers=2 "${brief[@]}" --format="$format" \
            --output="$format.jsonl"
        mv out live
        exits 0 report "$format.jsonl" --format="$format"
        says out futex
        cmp live out
    done
}

test_text_leads_with_the_finding_and_fits_a_mail() {
    exits 0 report "$fixture"
    sed '/^$/q' out >finding
    says finding 'futex.*\. $'
    ! grep -n '.\{79\}' out || fail "wider than 78 columns"
    exits 0 --primitive=pthread-adaptive,ttas-nodelay,lwlock-fair --workload=pgss,queue \
        --workers=1,3 --think=0,1500ns --set=track_planning=on --set=disturb=fault \
        --set=message_bytes=1000 --duration=1ms --runs=2
    ! grep -n '.\{79\}' out || fail "wider than 78 columns"
}

test_every_view_names_the_delay_instruction() {
    local format
    for format in "${formats[@]}"; do
        exits 0 report "$fixture" --format="$format"
        says out pause
    done
}

test_csv_is_rectangular_and_agrees_with_json() {
    json report "$fixture"
    jq '.comparisons[].ratio' out | xargs printf '%.6f\n' >expected
    exits 0 report "$fixture" --format=csv
    awk -F , 'NR == 1 { width = NF; for (i = 1; i <= NF; i++) if ($i == "ratio") column = i; next }
        NF != width { print "ragged" } $column != "" { printf "%.6f\n", $column }' out >found
    cmp expected found
}

test_markdown_tables_are_rectangular() {
    exits 0 report "$fixture" --format=markdown
    says out '\|---'
    awk -F '|' '!/^\|/ { width = 0; next } !width { width = NF } NF != width { exit 1 }' out
}

test_benchstat_gets_a_line_for_each_trial() {
    exits 0 report "$fixture" --format=benchstat
    (($(grep -cE '^Benchmark[A-Z]\S*\s+[0-9]+(\s+[0-9.e+]+ \S+)+$' out) == 24))
}

test_names_from_a_file_stay_text() {
    local format
    jq -c 'if .primitive == "futex" then .primitive = "=1+1|<b>\u001b[2J" else . end' \
        "$fixture" >run.jsonl
    for format in "${formats[@]}"; do
        exits 0 report run.jsonl --format="$format"
        ! grep -q $'\e' out || fail "$format passes a control character on"
        case $format in
        csv) ! grep -E '(^|,)"?=1' out || fail "a spreadsheet would run this" ;;
        html) ! grep -F '|<b>' out || fail "this is markup" ;;
        markdown) ! grep -E '[^\\]<b>|1\+1\|' out || fail "this is markup" ;;
        esac
    done
}

test_a_throttled_trial_is_marked() {
    jq -c 'if .context then .context.cpu_quota = 0.5 elif .cell == 1 and .round == 2
        then .throttled_ns = 1e6 else . end' "$fixture" >run.jsonl
    json report run.jsonl
    holds '[.cells[].caveats | any(. == "throttled")] == [false, true, false, false]'
    holds '.comparisons[0].caveats | any(. == "throttled")'
    exits 0 report run.jsonl
    says out '[Qq]uota'
}

test_a_trial_without_operations_is_a_collapse() {
    jq -c 'if .cell == 1 and .round == 2 then .operations = 0 | .worker_operations = [0]
        else . end' "$fixture" >run.jsonl
    json report run.jsonl
    holds '.cells[1].collapses == 1 and .comparisons[0].pairs == 5'
    exits 0 report run.jsonl
    says out collapse
}

test_progress_goes_only_to_a_terminal() {
    local run=(--primitive=futex --workers=1 --duration=100ms --runs=5 --deadline=60s)
    exits 0 "${run[@]}"
    [[ ! -s err ]]
    command -v script >/dev/null || skip "there is no script(1) to make a terminal"
    SHELL=$BASH script -qec "$(printf '%q ' "${program[@]}" "${run[@]}") >out" err \
        >/dev/null </dev/null
    says err 'trial [1-5] of 5.* remaining'
    ! grep remaining out || fail "progress went to standard output"
}

test_the_locale_changes_nothing() {
    local format
    localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8" 2>/dev/null || skip "cannot build a locale"
    local german=(env "LOCPATH=$PWD" LC_ALL=de_DE.UTF-8)
    [[ $("${german[@]}" printf %.1f 1) == 1,0 ]]
    for format in "${formats[@]}"; do
        exits 0 report "$fixture" --format="$format" --margin=2.5%
        "${german[@]}" "${program[@]}" report "$fixture" --format="$format" --margin=2.5% | cmp out
    done
    "${german[@]}" "${program[@]}" --dry-run --format=json --hold=1.5us >out
    holds '.cells[0].params.hold == 1500'
}

run_tests
