#!/usr/bin/env bash
# Usage: run.sh BUILD-FOLDER [BENCHMARK...]. Measures the harness itself; run nothing else meanwhile.
# The folder is a build with its tests, such as build/test. docs/benchmarks.md has the targets.
# shellcheck disable=SC2016 # the dollars in single quotes are jq's
set -euo pipefail

build=${1:?usage: run.sh BUILD-FOLDER [BENCHMARK...]}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

readonly definitions='
    def places(n): . * pow(10; n) | round / pow(10; n);
    def estimate: "\(.ratio | places(3)) (\(.low | places(3))-\(.high | places(3)))";
    def overall: .comparisons[] | select(.placement == "all");'

harness() {
    "$build/bin/harness" --plugin="$build/tests/benchmarks/yardsticks.so" "$@"
}

query() {
    jq -r "${@:2}" "$definitions $1"
}

inlined() {
    harness --primitive=ttas-isb --workload=inlined,short --workers=1 --runs=200 --format=json |
        query '.trials | group_by(.round) | map(sort_by(.workload) | map(.operations / .seconds)
               | .[1] / .[0] | log) | (add / length) as $mean
               | (map(pow(. - $mean; 2)) | add / (length - 1) / length | sqrt * 1.972) as $half
               | {ratio: ($mean | exp), low: ($mean - $half | exp), high: ($mean + $half | exp)}
               | "short over a hand-inlined loop: \(estimate)"'
}

# Two workers on `short` are so noisy that they need far more rounds to come within 2%.
twin() {
    local setting workload workers rounds
    for setting in 'short 1 1000' 'short 2 8000' 'pgss 1 1000' 'pgss 2 1500'; do
        read -r workload workers rounds <<<"$setting"
        harness --primitive=ttas-isb,ttas-isb-twin --workload="$workload" --workers="$workers" \
            --runs="$rounds" --duration=5ms --format=json |
            query 'overall | "twin, \(.workload), \(.workers) workers: \(estimate), \(.verdict)"'
    done
}

# The time from one trial's start to the next, less the window, with no warm-up or wait window.
overhead() {
    local workers
    for workers in 2 64 256 1024; do
        harness --primitive=ttas-isb --workers="$workers" --runs=$((workers > 2 ? 11 : 201)) \
            --duration=10ms --warmup=0 --wait-window=0 --format=json |
            query '.trials | ((.[-1].started_s - .[0].started_s - (.[:-1] | map(.seconds) | add))
                   / (length - 1) * 1000 | places(1)) as $ms
                   | "a trial of \(.[0].workers) workers beyond its window: \($ms) ms"'
    done
}

# Proportional set sizes, page tables and kernel stacks of the coordinator and all its workers.
memory() {
    local workers coordinator process files
    for workers in 256 1024; do
        "$build/bin/harness" --primitive=ttas-isb --workers="$workers" --runs=1 --duration=60s \
            --warmup=0 --wait-window=1s --rate=1000 >/dev/null 2>&1 &
        coordinator=$!
        sleep 5
        # One reader: starting a program for each worker, among so many, can outlast the trial.
        files=()
        for process in "$coordinator" $(pgrep -P "$coordinator"); do
            files+=("/proc/$process/smaps_rollup" "/proc/$process/status")
        done
        awk -v workers="$workers" '/^(Pss|VmPTE):/ { kb += $2 } /^Threads:/ { kb += 16 * $2 }
            END { printf "a trial of %d workers: %.0f MB\n", workers, kb * 1024 / 1e6 }' "${files[@]}"
        kill "$coordinator"
        wait "$coordinator" || true
    done
}

controls() {
    for _ in $(seq 100); do
        harness --primitive=ttas-isb,ttas-isb --workload=pgss --workers=2 --budget=1s --format=json |
            query overall
    done | query '"of \(length) controls, \(map(select(.low > 1 or .high < 1)) | length) exclude 1"' -s
}

# tally LABEL: of the comparisons on standard input.
tally() {
    query '"\($what), mean ratio \(map(.ratio | log) | add / length | exp | places(3)): slower in \(
           map(select(.verdict == "slower")) | length) of \(length) runs"' -s --arg what "$1"
}

one_second() {
    for _ in $(seq 10); do
        harness --primitive=ttas-isb --workload=pgss --workers=2 --compare=think --think=1us,1.3us \
            --budget=1s --format=json | query overall
    done | tally 'think=1.3us against 1us in one second'
}

# The job in docs/plugins.md, on builds of a lock that add so many steps to each release.
gate() {
    local root steps
    root=$(dirname "$0")/../..
    for steps in 0 "${PLANTED_STEPS:-8}"; do
        cc -O2 -falign-functions=64 -shared -fPIC -I "$root" -DEXTRA_STEPS="$steps" \
            -o "$scratch/new.so" "$root/tests/plugins/tunable_lock.c"
        ((steps)) || cp "$scratch/new.so" "$scratch/old.so"
        for _ in $(seq 10); do
            { "$build/bin/harness" --compare=plugin --plugin="$scratch"/{old,new}.so --workers=1 \
                --budget=20s --fail-if=slower --format=json 2>/dev/null || (($? == 4)); } | query overall
        done | tally "the gate, with $steps steps planted"
    done
}

# Twenty separate runs of each of three pairs, spread over ten minutes.
repeats() {
    local pairs=('ttas-isb,futex pgss' 'ttas-isb,ttas-nodelay short' 'pthread,spin-park pgss')
    local run pair locks workload began=$SECONDS
    for run in $(seq 20); do
        for pair in "${!pairs[@]}"; do
            read -r locks workload <<<"${pairs[pair]}"
            harness --primitive="$locks" --workload="$workload" --workers=2 --runs=30 \
                --output="$scratch/$pair-$run.jsonl" >/dev/null
        done
        sleep $((began + 30 * run > SECONDS ? began + 30 * run - SECONDS : 0))
    done
    for pair in "${!pairs[@]}"; do
        "$build/bin/harness" report "$scratch/$pair"-*.jsonl --format=json |
            query '.matches[].pooled | "\($pair): \(.containing) of \(.runs | length) contain \(estimate)"' \
                --arg pair "${pairs[pair]}"
    done
}

# The large files repeat one real run's trials under new round numbers.
report() {
    local trials
    harness --primitive=ttas-isb,futex,lwlock,pthread,ticket --workload=short,pgss --workers=2,4 \
        --runs=5 --output="$scratch/seed.jsonl" >/dev/null
    for trials in 50000 100000 200000; do
        jq -cs --argjson copies $((trials / 100)) \
            '.[0], (range($copies) as $copy | .[1:][] | .round += 5 * $copy)' \
            "$scratch/seed.jsonl" >"$scratch/large.jsonl"
        command time -o "$scratch/cost" -f "report on $trials trials: %e s, %M KiB" \
            "$build/bin/harness" report "$scratch/large.jsonl" >/dev/null
        cat "$scratch/cost"
    done
}

concurrency_kit() {
    local pair
    for pair in ck-ticket,ticket ck-mcs,mcs ck-fas,ttas-backoff; do
        harness --primitive="$pair" --workers=1,2 --runs=600 --duration=10ms --format=json |
            query 'overall | "\(.contender) over \(.baseline), \(.workers) workers: \(estimate)"'
    done
}

# An uncontended lock and unlock in a program, with so many mutexes used in turn.
replacement() {
    local mutexes
    for mutexes in 1 1000 1000000; do
        harness --primitive=native,pthread --runs=12 --score='([0-9.]+) ns' --lower-is-better \
            --format=json -- "$build/tests/command/known_locks" "$mutexes" |
            query '[.trials | group_by(.arm)[] | map(.score) | sort | .[length / 2]]
                   | "a pair among \($n) mutexes: \(.[0]) ns native, \(.[1]) ns replaced"' --arg n "$mutexes"
    done
}

# each_program FUNCTION: calls it with a name and a command that fails if its output is wrong.
each_program() {
    [[ -f $scratch/text ]] || seq 3000000 >"$scratch/text"
    pigz -p 8 -b 32 -1 <"$scratch/text" >"$scratch/text.gz"
    zstd -q -T4 -B1M -3 <"$scratch/text" >"$scratch/text.zst"
    "$1" sysbench bash -c 'sysbench threads --threads=4 --thread-locks=2 --thread-yields=10 \
        --events=4000 --time=0 run | grep -E "number of events: +4000$"'
    "$1" pigz bash -c 'pigz -p 8 -b 32 -1 <"$0" | cmp - "$0.gz"' "$scratch/text"
    "$1" zstd bash -c 'zstd -q -T4 -B1M -3 <"$0" | cmp - "$0.zst"' "$scratch/text"
}

cost_in() {
    harness --primitive=native,pthread --runs=60 --format=json -- "${@:2}" |
        query 'overall | "\($name), replaced with pthread: \(estimate)"' --arg name "$1"
    local profiled plain
    for _ in $(seq 40); do
        profiled=$("$build/bin/harness" profile --format=json -- "${@:2}" | jq .wall_ns)
        plain=$(harness --primitive=native --runs=1 --format=json -- "${@:2}" | jq '.trials[0].seconds')
        echo "[$profiled, $plain]"
    done | query '"\($name), profiled: \(map(.[0] / 1e9 / .[1] | log) | add / length | exp | places(3)) times as long"' \
        -s --arg name "$1"
}

program_costs() {
    each_program cost_in
}

every_lock_in() {
    { "$build/bin/harness" --primitive=all --runs=4 --deadline=3s --format=json -- "${@:2}" || (($? == 2)); } |
        query '(.cells[] | select(.status != "ok") | "\($name), \(.primitive): \(.status)"),
               (overall | select(.low) | "\($name), \(.contender): \(estimate)")' --arg name "$1"
}

programs() {
    each_program every_lock_in
}

# pick WORD...: one of them, into $picked. A subshell would not advance the generator.
pick() {
    shift $((RANDOM % $#))
    picked=$1
}

# random_setting: options, into the array `setting`.
random_setting() {
    local draw words
    pick short short short pgss pgss queue
    setting=(--workload="$picked")
    local draws=('workers 2 2 2 3 4 8 16' 'think 0 20ns 50ns 100ns 150ns 200ns 300ns 500ns 2us')
    case $picked in
    short) draws+=('set=hold 0 0 50ns 200ns 1us' 'set=locks 1 1 2 4 16' 'set=lines 1 1 2 4') ;;
    pgss) draws+=('set=entries 1 1 4 16') ;;
    esac
    for draw in "${draws[@]}"; do
        read -ra words <<<"$draw"
        pick "${words[@]:1}"
        setting+=("--${words[0]}=$picked")
    done
}

# Threads, so that nsync, Abseil and oneTBB take part. Tune with a SEED other than the one reported.
spin_park() {
    local setting number
    for number in $(seq "${SETTINGS:-40}"); do
        # Here, since the pipe's subshell has a generator of its own.
        ((number > 1)) || RANDOM=${SEED:-2026}
        random_setting
        "$build/bin/harness" --primitive="spin-park,ttas-isb,futex-spin,${RIVALS:-all}" "${setting[@]}" \
            --isolation=thread --runs=8 --duration=20ms --format=json 2>/dev/null |
            jq -c --arg setting "${setting[*]}" '{$setting, cells, comparisons}'
    done | tee "${KEEP:-/dev/null}" | jq -rs -f "$(dirname "$0")/spin_park.jq"
}

spin_park_in() {
    harness --primitive=native,spin-park --runs=60 --format=json -- "${@:2}" |
        query 'overall | "\($name), spin-park over native: \(estimate)"' --arg name "$1"
}

spin_park_programs() {
    each_program spin_park_in
    spin_park_in 'sysbench mutex' sysbench mutex --threads=4 --mutex-num=1 --mutex-locks=200000 \
        --mutex-loops=50 run
}

all=(inlined twin overhead memory controls one_second gate repeats report concurrency_kit
    replacement program_costs programs spin_park spin_park_programs)
chosen=("${@:2}")
((${#chosen[@]})) || chosen=("${all[@]}")
for benchmark in "${chosen[@]}"; do
    [[ " ${all[*]} " == *" $benchmark "* ]] || {
        echo "unknown benchmark '$benchmark'; choose from ${all[*]}" >&2
        exit 1
    }
    "$benchmark"
done
