#!/bin/bash
# The small commands, and everything that is refused before a worker starts.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

fits_a_mail() {
    ! grep -n '.\{79\}' out || fail "wider than 78 columns"
}

test_help_and_version() {
    exits 0 --help
    says out 'Examples:.*Exit status'
    exits 0 --version
    says out '^Lockbench [0-9]+\.[0-9]+'
}

test_list_shows_every_name() {
    local name
    exits 0 list
    fits_a_mail
    for name in none $(harness list --names=primitives) $(harness list --names=workloads); do
        grep -qE "^ *$name " out || fail "$name is not listed"
    done
    says out 'entries=1 .*disturb=none '
}

test_a_dry_run_plans_and_writes_nothing() {
    json --dry-run --primitive=all --workers=1,2x --duration=1min --runs=7 --output=run.jsonl
    holds '.planned_trials == 7 * (.cells | length) and .estimated_seconds > 60 * .planned_trials'
    holds "[.cells[].workers] | unique == [1, 2 * $(allowed_cpus | wc -l)]"
    holds --arg names "$(harness list --names=primitives)" \
        '[.cells[].primitive] | unique == ($names | split("\n") | sort) and all(. != "none")'
    [[ ! -e run.jsonl ]]
    exits 0 --dry-run
    says out 'would take an estimated'
    fits_a_mail
}

test_windows_grow_with_oversubscription() {
    json --dry-run --primitive=futex --workers=1,64 --cpus="$(allowed_cpus | head -n 1)"
    holds '.cells[1].duration_ns > 10 * .cells[0].duration_ns'
}

test_check_passes_a_lock_and_fails_none() {
    exits 0 check --primitive=futex
    says out 'Every check that applies has passed'
    fits_a_mail
    exits 3 check --primitive=none
    says out FAILED
    refuses 'check needs --primitive' check
}

test_doctor_reports_on_the_host() {
    exits 0 doctor
    says out '[Cc]lock'
    says out '[Qq]uota'
    says out '[Pp]reemption'
    fits_a_mail
}

# Each line is a message and the arguments that earn it. The file would come before any fork.
refuses_each() {
    local message arguments
    while IFS='|' read -r message arguments; do
        read -ra arguments <<<"$arguments"
        refuses "$message" "${arguments[@]}" --output=run.jsonl
        [[ ! -e run.jsonl ]] || fail "a run began with ${arguments[*]}"
    done
}

test_a_misspelt_name_gets_the_nearest() {
    refuses_each <<'END'
mean 'ttas-isb'\?|--primitive=futex,ttas-ibs
mean 'ttas-isb', 'ttas-nodelay', .* or 'ttas-backoff'|--primitive=ttas
'maybe'; choose from off, on $|--set=prefault=maybe
'--frobnicate'; see --help|--frobnicate
mean '--workers'\?|--threads=2
mean '--workers'\?|--clients=2
mean '--workers'\?|-j 2
mean '--budget' or '--duration'|--time=5
mean '--primitive'\?|--lock=futex
mean 'pgss'|--workload=pgs
mean '--workers'|--worker=2
mean 'entries'|--workload=pgss --set=entires=2
belongs to pgss|--set=entries=2
mean 'scatter'|--pin=scater
mean 'thread'|--isolation=thraed
mean 'json'|--format=jsno
mean 'p99'|--metric=p90
mean 'hold'|--compare=hodl
mean 'report'|reprot
END
}

# Each line is what was typed, and the plain spelling that must give the same plan.
test_ordinary_spellings_plan_the_same() {
    local typed plain
    while IFS='|' read -r typed plain; do
        read -ra typed <<<"$typed"
        read -ra plain <<<"$plain"
        json --dry-run "${plain[@]}"
        jq -c .cells out >plain
        json --dry-run "${typed[@]}"
        holds --slurpfile plain plain '.cells == $plain[0]'
    done <<'END'
--rate=1,000,000|--rate=1000000
--rate=250,000|--rate=250000
--rate=100k,1.1M|--rate=100000,1100000
--think=1,500ns|--think=1500ns
--think=0,500ns|--think=0 --think=500ns
--workers=1,024|--workers=1024
--workers=2,192|--workers=2 --workers=192
--workers=1-3,2X|--workers=1,2,3,2x
--runs=1,000|--runs=1000
--workload=pgss --set=entries=4,096|--workload=pgss --set=entries=4096
--workload=pgss --set=entries=1,100|--workload=pgss --set=entries=1 --set=entries=100
--Workload=PGSS --SET=Track-Planning=Yes,false|--workload=pgss --set=track_planning=on,off
--primitive=TTAS_ISB,Futex --isolation=Threads|--primitive=ttas-isb,futex --isolation=thread
--primitive=ALL --wait_window=1MS|--primitive=all --wait-window=1ms
--duration=1sec --budget=1h --hold=2microseconds|--duration=1s --budget=60min --hold=2us
--hold=0,1us --compare=HOLD --details=no|--hold=0,1us --compare=hold
END
    exits 0 REPORT "$fixture" --format=markdown
    harness report "$fixture" --format=MD | cmp - out
}

test_digits_that_could_be_one_number_or_two_are_a_question() {
    refuses_each <<'END'
Write 2500 or '2, 500'|--rate=2,500
Write 100200 or '100, 200'|--rate=100,200
Write 2500 or '2, 500'|--workload=pgss --set=entries=2,500
thousands separators|--rate=1,000,2,000
END
    json --dry-run --primitive=futex --workers=1 '--rate=2, 500, 1,000'
    holds '[.cells[].params.rate] == [2, 500, 1000]'
}

test_each_command_has_help_with_only_its_options() {
    local command
    for command in list report study check doctor profile; do
        exits 0 "$command" --help
        says out "^Usage: [^ ]+ \\[OPTION...\\] $command"
        ! grep -e --window-scale out || fail "$command shows the options of a run"
        harness help "$command" | cmp - out
    done
    says out --prepare
}

test_absurd_numbers_are_refused() {
    refuses_each <<'END'
--workers.*out of range|--workers=0
--workers.*out of range|--workers=1,-1
--workers.*not a whole number|--workers=1.5
--workers.*not a number|--workers=x
--workers.*empty item|--workers=1,,2
--runs.*out of range|--runs=0
--seed.*out of range|--seed=99999999999999999999
--duration.*needs a unit|--duration=5
--duration.*out of range|--duration=0
hold.*out of range|--hold=-1ns
think.*not a time|--think=nan
rate.*not a number|--rate=inf
--margin.*out of range|--margin=5
read_share.*out of range|--set=read_share=2
NAME=VALUE|--set=lines
--cpus.*not within|--cpus=99999
END
}

test_contradictions_are_refused() {
    refuses_each <<'END'
two or more values|--compare=hold
different operations|--workload=short,pgss --compare=workload
wait for one another|--workload=queue --rate=1000
needs a wait window|--metric=p99 --wait-window=0
does not apply to|list
unexpected argument|run extra
END
}

test_limits_are_refused_at_once() {
    local many
    many=$(seq -s , 1 1000)
    refuses_each <<END
limits are 1 and 16384|--workers=16385
16384|--workers=16385x
limits are .* and 3600s|--duration=61min
limit of 1000000 trials|--runs=1000000
limit is 20000 cells|--workers=$many --set=lines=$many --set=locks=$many
days, and the limit is 30|--duration=60min --runs=1000
limit is 4096 MiB|--primitive=futex --workers=1000 --duration=1ms --runs=900000
half of this host's memory|--workload=queue --workers=16384 --set=ring_bytes=67108864
END
}

run_tests
