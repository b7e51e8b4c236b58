# shellcheck shell=bash
# What was made for the first release still works. Everything in frozen/ came from that release.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source=library.sh
source "$(dirname "$0")/library.sh"

frozen=$checkout/tests/plugins/frozen

test_the_interface_has_only_grown() {
    diff <("${program[@]:0:${#program[@]}-1}" "$plugins/frozen_layout") \
        <("${program[@]:0:${#program[@]}-1}" "$plugins/current_layout" | tee out)
    says out 'lb_workload.check at'
}

test_its_plugins_run() {
    examples_work --plugin="$plugins/frozen_examples.so"
}

test_its_studies_can_be_planned() {
    local study
    for study in "$frozen"/studies/*.study; do
        json study "$study" --dry-run
        holds '.planned_trials > 0'
    done
}

test_its_options_and_names_remain() {
    { harness --help && harness list --details; } >out
    local name
    while read -r name; do
        grep -qE -- "(^| )$name([ =[]|\$)" out || fail "$name has gone"
    done <"$frozen/names.txt"
}

test_its_keys_and_columns_remain() {
    local paths='[paths | map(strings) | join(".")] | unique[]'
    json report "$fixture"
    jq -r "$paths" out | sort >keys
    json --primitive=ttas-isb,futex --workload=all --workers=1,2 "${brief[@]}"
    jq -r "$paths" out | sort >live-keys
    [[ -z $(comm -23 "$frozen/keys.txt" keys) ]] || fail "gone: $(comm -23 "$frozen/keys.txt" keys)"
    ! grep -E '^(trials|context)\.[a-z_]+$' "$frozen/keys.txt" | comm -23 - live-keys | grep . ||
        fail "a new run lacks these"
    exits 0 report "$fixture" --format=csv
    [[ $(head -n 1 out) == "$(<"$frozen/columns.csv")"* ]] || fail "the columns have moved"
}

# It asked for all locks at the default counts, and both have grown since. A run is resumed only on
# the host that began it, so the fixture is given this host's facts, and its one CPU.
test_its_interrupted_run_is_finished_as_it_was_planned() {
    local cpu
    cpu=$(allowed_cpus | head -n 1)
    json --primitive=futex --workers=1 --cpus="$cpu" "${brief[@]}"
    jq -c --slurpfile now out --arg cpu "$cpu" 'if .format then
        .context |= with_entries(.value = $now[0].context[.key])
        | .plan.arguments |= map(sub("^--cpus=.*"; "--cpus=\($cpu)")) else . end' \
        "$frozen/interrupted.jsonl" >run.jsonl
    [[ $(jq -r .context.arch out) == x86_64 ]] || skip "it has x86-64's locks"
    json --resume=run.jsonl
    holds '.complete and (.trials | length) == .planned_trials and all(.trials[]; .dispatch != "inlined")'
    holds '([.cells[].workers] | unique) == [1, 4] and ([.cells[].primitive] | unique | length) == 26'
}

run_tests
