#!/bin/bash
# The detailed findings of a report, from made-up runs whose true answers are known.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

# study PART_DESCRIPTION PARTS [OPTION...]: reports on a study whose one declared part is "p".
study() {
    made_up run.jsonl "{study: {question: \"Which?\", parts: [{name: \"p\"} + $1]}, parts: [$2]}"
    exits 0 report run.jsonl --details "${@:3}"
}

crossing='{name: "p", workers: [1, 2, 8], speeds: {a: [4, 4, 4], b: [4, 2, 12]}}'

test_it_says_who_wins_where_and_by_how_much() {
    study {} "$crossing"
    says out ' Findings -+ Which\?'
    says out 'Against a, b is faster in 1 of 3 settings, slower in 1 and equivalent in 1\.'
    says out 'wins on short \(8 workers\), with (3\.00|2\.99). times the throughput \(95% interval 2\.99.-3\.0'
    says out 'loses on short \(2 workers\), with 0\.500 times'
    says out 'between 2 and 8 workers, b overtakes a'
    says out 'The headline was not confirmed with long windows'
    ! grep -n '.\{79\}' out || fail "wider than 78 columns"
}

test_lower_is_better_for_waits_and_cpu_time() {
    local metric
    for metric in 'p99:p99 wait' 'cpu:CPU time per operation'; do
        study {} "$crossing" --metric="${metric%:*}"
        says out "b is better in 1 of 3 settings, worse in 1 .* wins on short \(8 workers\), with 0\.333 times the ${metric#*:}"
        says out 'below 1 is better'
    done
}

test_noise_is_inconclusive() {
    study {} '{name: "p", workers: [2], noise: 0.5, speeds: {a: [4], b: [4.1]}}'
    says out 'Inconclusive: the throughput of b cannot yet be told from that of a\. .* rounds would settle it'
    never_says out 'It wins'
}

test_the_interaction_is_a_ratio_of_ratios() {
    study '{interaction: true}' '{name: "p", workers: [2, 8],
        speeds: {a: [1, 1], a1: [2, 2], a2: [3, 3], a12: [6, 1.5]}}'
    says out 'depends on the other in 1 of 2 settings \(independent within 2% in 1\)'
    says out 'on short, 8 workers, .* a12 over a2 is 0\.(500|499) .* ratio of ratios of 0\.250'
    study '{interaction: true}' '{name: "p", workers: [2], speeds: {a: [1], a1: [2], a2: [3], a12: [6]}}'
    says out 'does not depend on the other'
    study '{interaction: true}' '{name: "p", workers: [2], noise: 0.5,
        speeds: {a: [1], a1: [2], a2: [3], a12: [6]}}'
    says out 'depends on the other is not settled'
    study '{interaction: true}' "$crossing"
    says out 'The interaction is unknown'
}

# Placement doubles every arm, and one arm lost a round: only pairing by round keeps 0.25 exact.
test_the_interaction_pairs_by_round() {
    study '{interaction: true}' '{name: "p", workers: [2], noise: 0,
        speeds: {a: [1], a1: [2], a2: [4], a12: [2]}, far_speeds: {a: [2], a1: [8], a2: [8], a12: [8]}}'
    jq -c 'select(.arm != 3 or .round != 0)' run.jsonl >short.jsonl
    exits 0 report short.jsonl --details
    says out 'ratio of ratios of 0\.250 \(0\.250-0\.250\)'
}

test_a_tournament_has_winners_by_regime_and_worst_losses() {
    study '{ranking: true}' '{name: "p", workers: [2, 8], speeds: {a: [8, 1], b: [4, 8], c: [6, 6]},
        far_speeds: {a: [8, 1], b: [4, 8], c: [9, 6]}}'
    says out 'smallest worst loss .* belongs to c, with 0\.750 times .* against b on short, 8 workers'
    says out 'largest belongs to a, with 0\.125 times'
    says out 'short, 2 workers a 8\.00 M c when near a none when far c none'
    study '{ranking: true}' '{name: "p", workers: [2], speeds: {a: [8], b: [4]}}' --metric=p99
    says out 'best p99 wait was measured with a \(in 1\).* largest belongs to b, with 2\.00. times'
}

test_a_broken_lock_never_wins() {
    made_up run.jsonl '{study: {parts: [{name: "p", ranking: true}]}, parts: [{name: "p",
        workers: [2], speeds: {a: [1], b: [2], cheat: [9]}, statuses: {cheat: "violation"}}]}'
    exits 3 report run.jsonl --details
    says out '8 trials of cheat ended in a violation.* measured with b \(in 1\)'
    says out 'cheat 0 0 not ranked failed in 1 setting'
}

test_a_winner_that_depends_on_placement_is_named() {
    study {} '{name: "p", workers: [2], speeds: {a: [1], b: [2]}, far_speeds: {a: [2], b: [1]}}'
    says out 'the winner depends on the placement.* 2\.00. times .*"near", but 0\.500 times .*"far"'
}

test_long_windows_are_judged_and_not_counted() {
    local case
    for case in '12:0.002:agree with the short' '6:0.002:agree on the verdict, but not on its size' \
        '2:0.002:disagree' '4:0.002:disagree' '12:2:neither confirm nor contradict'; do
        IFS=: read -r speed noise finding <<<"$case"
        study {} "$crossing, {name: \"confirm-1\", confirms: \"p\", seconds: 2, rounds: 3,
            noise: $noise, workers: [8], speeds: {a: [4], b: [$speed]}}"
        says out "Long windows $finding.* In 3 rounds of 2\.00 s, b against a"
        says out 'b is faster in 1 of 3 settings'
        never_says out 'was not confirmed'
    done
    json report run.jsonl
    holds '[.standings[] | .best_gain.part, .worst_loss.part] == ["p", "p"]'
}

test_parts_that_did_not_run_say_why() {
    made_up run.jsonl "{study: {limits: [\"Not a server.\"], command: \"harness study s --seed=7\",
        parts: [{name: \"p\"}, {name: \"huge\", unanswered: \"no huge pages\"}, {name: \"late\"}]},
        parts: [$crossing, $crossing + {name: \"late\", unreached: true}]}"
    exits 0 report run.jsonl --details
    says out 'huge - Unanswered on this host: no huge pages\. \* late - Not reached'
    says out 'cannot show .*leaves the part huge unanswered.*Not a server\.'
    says out 'harness study s --seed=7 $'
}

test_what_a_part_holds_fixed_is_in_its_title() {
    study {} "$crossing + {params: {readers: 0}}, $crossing + {name: \"q\", params: {readers: 1}}"
    says out '\* p, with readers=0 - Against .* \* q, with readers=1 - Against'
}

test_limits_come_from_the_context() {
    made_up run.jsonl "{study: {}, context: {hypervisor: \"KVM\"}, parts: [$crossing]}"
    exits 0 report run.jsonl --details
    says out '2 usable CPUs, so it says nothing about contention among more than 2\..*ran pause.*nothing about ISB.*virtual machine \(KVM\)'
    never_says out emulat
    made_up run.jsonl "{study: {}, context: {arch: \"aarch64\", usable_cpus: 96, emulated: true},
        parts: [$crossing]}"
    exits 0 report run.jsonl --details
    says out 'It is emulated.*96 usable CPUs, but the run used at most 8 workers.*nothing about PAUSE'
    never_says out 'virtual machine|about ISB'
}

test_a_workloads_measures_stand_beside_its_speed() {
    study {} '{name: "p", workers: [2], speeds: {a: [1], b: [2]},
        measures: {a: {torn_reads: 0}, b: {torn_reads: 70}}}'
    says out 'torn_reads.*: 0 with a \((1\.00 M|1000 k) ops/s\) and 70 with b \(2\.00 M ops/s\)'
    study {} '{name: "p", workers: [2], speeds: {a: [3], b: [2], c: [4]},
        measures: {a: {stale_us: 0}, b: {stale_us: 2500}, c: {stale_us: 0}}}'
    says out 'stale_us.*: 2\.50 ms with b \(2\.00 M ops/s\) and 0 with 2 others \(3\.00 M to 4\.00 M ops/s\)'
}

test_a_malformed_description_is_harmless() {
    local description
    for description in '{}' 7 '{parts: 3, limits: {}, title: 1, published: "x"}' \
        '{parts: [null, {}, {name: 1}, {name: "p", question: [], ranking: "x"}, {name: "p"}], limits: [1]}'; do
        made_up run.jsonl "{study: $description, parts: [$crossing, $crossing + {name: \"c\", confirms: \"x\"}]}"
        exits 0 report run.jsonl --details
        says out 'beats a by 3\.0 times'
    done
    head -n 1 run.jsonl >empty.jsonl
    exits 0 report empty.jsonl --format=html
    says out 'Not reached'
}

test_a_crossover_is_listed_once() {
    made_up run.jsonl '{parts: [{workers: [2, 8], speeds: {a: [4, 2], b: [2, 4], c: [1, 1]}}]}'
    exits 0 report run.jsonl --details
    [[ $(grep -c 'b overtakes a' out) == 1 ]] || fail "not once"
}

# The threads themselves give 0.78 with 8 workers, 8.76 with 256, and 7.4 times for reading first.
test_published_ratios_match_their_threads() {
    made_up run.jsonl '{study: {published: ["isb-2025-06", "ttas-2024-10", "pthread-9.1"]}, parts: [{name: "p",
        workers: [2], speeds: {"tas-isb": [1], "ttas-isb": [2], "ttas-nodelay": [3], pthread: [1]}}]}'
    exits 0 report run.jsonl --details --metric=p99
    says out 'ttas-isb over tas-isb .*This host.* short (2\.00|1\.99). .* at 2 Other hardware, a whole server.* 7\.41 at 256'
    says out 'ttas-nodelay over ttas-isb .* short 1\.(50|49).*8\.76 at 257.* 0\.78 at 9;'
    says out 'Remove Instruction Synchronization Barrier.*June 2025'
    says out 'pthread-9\.1 is .* no pair of variants that matches'
    never_says out 'isb-2025-05|tas-nodelay over tas-isb'
    study {} "$crossing"
    never_says out '[Pp]ublished'
}

run_tests
