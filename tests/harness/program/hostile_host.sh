#!/bin/bash
# An ordinary user on a poor host: limits, full disks, closed streams and signals.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/library.sh"

# The leak checker needs a process and files of its own, which these tests take away.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0
small=(--primitive=futex --workers=2 "${brief[@]}")
endless=(--primitive=futex --workers=2 --duration=5ms --runs=100000 --deadline=60s --format=json)

# Limits do not bind root. The copy is for a build folder that nobody else may enter.
as_user=()
if ((EUID == 0)); then
    as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    copy=$(mktemp)
    trap 'rm -f "$copy"' EXIT
    install -m 755 "${program[0]}" "$copy"
    program=("${as_user[@]}" "$copy")
fi

# under COMMAND...: puts a command before the program, for the rest of the test.
under() {
    program=("${as_user[@]}" "$@" "${program[-1]}")
}

kept_its_trials() {
    holds '(.complete | not) and (.trials | length) >= 2'
    exits 0 report run.jsonl --format=json
    holds '(.trials | length) >= 2'
}

# tightened LIMIT MESSAGE: the limit falls in the middle of a run.
tightened() {
    start "${endless[@]}" "${@:3}"
    eventually has_saved 2
    "${as_user[@]}" prlimit --pid "$coordinator" "$1"
    ends 1
    says err "$2"
}

test_one_allowed_cpu() {
    local cpu
    cpu=$(allowed_cpus | tail -n 1)
    under taskset -c "$cpu"
    json --workload=all "${brief[@]}"
    holds ".context.usable_cpus == 1 and all(.trials[]; .status == \"ok\" and .cpus == \"$cpu\")"
    holds '[.cells[].workers] | unique == [1, 4]'
    refuses 'not within the CPUs' --cpus=$((cpu + 1))
}

test_a_limit_on_processes() {
    tightened --nproc=1 'cannot start worker [01]: .*limit on processes'
    kept_its_trials
    under prlimit --nproc=50
    start --primitive=futex --workers=100
    ends 1
    says err 'cannot start worker [0-9]+: .*limit on processes'
    start --primitive=futex --workers=100 --isolation=thread
    ends 1
    says err 'cannot start .*thread.*limit on processes'
}

test_a_limit_on_memory() {
    under prlimit --as=$((200 << 20))
    harness --version >out 2>err || skip "a sanitizer needs more address space than this"
    refuses 'cannot map .* shared memory' --set=locks=1000000 --workers=1
    refuses 'cannot start a thread.*memory' --isolation=thread --workers=5000
    tightened --as=1 'memory' --set=locks=10000
    exits 0 report run.jsonl
}

test_a_limit_on_open_files() {
    local limit refusals=0 plain=("${program[@]}")
    for limit in {4..14}; do
        program=("${plain[@]}")
        under prlimit --nofile="$limit"
        harness --version >out 2>err || continue
        rm -f run.jsonl
        exits '0|1' "${small[@]}" --output=run.jsonl
        if [[ -s err ]]; then
            says err 'Too many open files'
            refusals=$((refusals + 1))
        fi
    done
    ((refusals > 0))
}

# The limit binds the copy in memory too, and the last line is cut short.
test_a_limit_on_file_size() {
    local plain=("${program[@]}")
    under prlimit --fsize=20000
    start "${endless[@]}" --format=text
    ends 1
    says err 'cannot write .*run.jsonl: File too large'
    says out incomplete
    program=("${plain[@]}")
    json report run.jsonl
    kept_its_trials
}

test_a_full_disk() {
    local status=0
    refuses '/dev/full: No space left' --duration=10min --output=/dev/full
    harness "${small[@]}" --output=run.jsonl >/dev/full 2>err || status=$?
    status_is 1 "$status"
    says err 'standard output: No space left'
    has_saved 2
}

test_a_closed_pipe() {
    local status=0
    mkfifo -m 666 pipe
    # The first descriptor is the only reader, and is there so that the second can open.
    exec 3<>pipe
    exec 4>pipe 3<&-
    harness "${small[@]}" --output=run.jsonl >&4 2>err || status=$?
    exec 4>&-
    status_is 141 "$status"
    ! grep -i pipe err || fail "it complained"
    has_saved 2
    start "${endless[@]}" --output=pipe
    head -n 3 pipe >run.jsonl
    ends 1
    says err 'cannot write pipe: Broken pipe'
    kept_its_trials
}

# A stalled trial earns a warning, which must not land in a file that took descriptor 2.
test_closed_standard_streams() {
    local status=0 stalling=(--primitive=futex --workers=4 --hold=1s --warmup=100ms --duration=1ms
        --deadline=1ms --runs=1 --format=json --output=run.jsonl --overwrite)
    harness "${stalling[@]}" <&- 2>&- >out
    holds .complete
    json report run.jsonl
    harness "${stalling[@]}" 2>&- >out
    holds .complete
    harness "${stalling[@]}" >&- 2>err || status=$?
    status_is 1 "$status"
    says err 'standard output: Bad file descriptor'
    json report run.jsonl
}

# strike SIGNAL MESSAGE ARGUMENT...: the arguments make one phase of the only trial very long.
strike() {
    start --primitive=futex --workers=2 --runs=1 --format=json --warmup=0 --wait-window=0 \
        --duration=1ms "${@:3}"
    eventually has_children 2
    sleep 0.1
    kill "-$1" "${children[0]}"
    ends 2
    says err "(worker|competitor) [0-9]+ \(process ${children[0]}\) $2"
    holds '.trials[0].status == "crashed" and .cells[0].ops_per_second == null'
}

test_a_worker_killed_or_stopped_under_load() {
    local phase
    for phase in warmup wait-window duration; do
        strike KILL 'was killed by SIGKILL' "--$phase=10min"
        strike STOP 'was stopped by SIGSTOP' "--$phase=10min"
    done
    strike TERM 'was killed by SIGTERM' --duration=10min --workload=queue
    strike KILL 'was killed by SIGKILL' --duration=10min --set=competitors=1
}

test_a_worker_killed_or_stopped_as_the_others_start() {
    local signal
    for signal in KILL STOP; do
        start --primitive=futex --workers=600 --runs=1 --duration=10min
        eventually has_children 1
        kill -$signal "${children[0]}"
        ends 2
        says err "worker [0-9]+ \(process ${children[0]}\) was .* by SIG$signal"
    done
}

# Each worker has a second's work to do after the stop, and they take turns.
test_workers_killed_or_stopped_as_they_finish() {
    local signal
    for signal in KILL STOP; do
        start --primitive=futex --workers=30 --hold=1s --runs=1 --warmup=100ms --duration=1ms \
            --deadline=10min
        eventually has_children 20
        sleep 0.3
        kill -$signal "${children[@]}" 2>/dev/null || true
        ends 2
        says err "worker [0-9]+ .* by SIG$signal"
    done
}

test_the_run_goes_on_after_a_crash() {
    start --primitive=futex --workers=2 --runs=2 --duration=1s --deadline=60s --format=json
    eventually has_children 2
    kill -KILL "${children[0]}" || skip "the trial was over before this script got a CPU"
    ends 2
    holds '.complete and ([.trials[].status] | sort) == ["crashed", "ok"]'
}

test_each_signal_ends_the_run_and_keeps_its_trials() {
    local signal
    under prlimit --core=0 env --default-signal
    for signal in HUP INT QUIT TERM USR1 USR2 ALRM XCPU KILL ABRT VTALRM; do
        start "${endless[@]}"
        eventually has_saved 2
        kill -$signal "$coordinator"
        ends $((128 + $(kill -l $signal)))
        if [[ $signal =~ KILL|ABRT|VTALRM ]]; then
            json report run.jsonl
        else
            says err "interrupted by SIG$signal"
        fi
        kept_its_trials
    done
}

test_no_worker_or_segment_outlives_a_killed_coordinator() {
    start --primitive=ttas-urcu --workers=8 --set=competitors=2 --duration=10min
    eventually has_children 10
    "${as_user[@]}" cat "/proc/${children[0]}/maps" >maps
    says maps 'rw-s .* /dev/zero \(deleted\)'
    ! grep -E '/dev/shm|SYSV' maps || fail "a named segment could be left behind"
    kill -KILL "$coordinator"
    ends 137
}

test_a_hangup_is_ignored_under_nohup() {
    under nohup
    start "${endless[@]}"
    eventually has_saved 1
    kill -HUP "$coordinator"
    eventually has_saved $(($(wc -l <run.jsonl) + 2))
    kill -TERM "$coordinator"
    ends 143
}

is_not_a_child() {
    has_children 1 && [[ ${children[0]} != "$1" ]]
}

test_a_suspended_trial_is_run_again() {
    start --primitive=futex --workers=1 --duration=10min --format=json
    eventually has_children 1
    kill -STOP "$coordinator" "${children[0]}"
    sleep 0.1
    kill -CONT "${children[0]}" "$coordinator"
    eventually is_not_a_child "${children[0]}"
    kill -TERM "$coordinator"
    ends 143
    holds '.trials == []'
}

run_tests
