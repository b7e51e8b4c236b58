# shellcheck shell=bash
# What the program's tests share. A script sources this, defines test_* functions and ends with
# run_tests. Its arguments are the command that runs the program; ONLY=test_name picks one test.
set -u
export LC_ALL=C
program=("$@")
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export fixture=$here/../fixtures/format-1.jsonl

# No assertion is about speed. Deadlines are long, so that a loaded host stalls no trial, and
# `ample` gives enough time that every worker gets some of it.
export brief=(--duration=2ms --runs=2 --deadline=60s)
export ample=(--duration=50ms --runs=4 --deadline=60s)
patience_s=120

fail() {
    echo "$*"
    tail -n 25 out err 2>/dev/null | cut -c 1-400
    exit 1
}

skip() {
    echo "$*"
    exit 77
}

# status_is PATTERN STATUS
status_is() {
    [[ $2 =~ ^($1)$ ]] || fail "exit status $2, not $1"
    ! grep -qsE 'Sanitizer|runtime error' err || fail "a sanitizer objected"
}

harness() {
    timeout --foreground -k 5 "$patience_s" "${program[@]}" "$@"
}

# exits STATUS ARGUMENT...: runs the program into the files `out` and `err`.
exits() {
    local status=0
    harness "${@:2}" >out 2>err || status=$?
    (status_is "$1" "$status") || fail "in: harness ${*:2}"
}

# says FILE PATTERN: an extended regular expression, blind to where lines were wrapped.
says() {
    tr -s '\n ' '  ' <"$1" | grep -E -- "$2" >/dev/null || fail "$1 does not say: $2"
}

# holds [OPTION...] FILTER: `out` is one JSON value, and the filter is true of it.
holds() {
    [[ $(jq "$@" out) == true ]] || fail "not true: ${*: -1}"
}

# json ARGUMENT...: a run that must succeed, in the JSON view.
json() {
    exits 0 --format=json "$@"
}

# refuses PATTERN ARGUMENT...
refuses() {
    exits 1 "${@:2}"
    says err "$1"
    [[ ! -s out ]] || fail "a refusal wrote to standard output"
}

# repeats_alike ARGUMENT...: two runs count as one host and build, so that a report may pool them.
repeats_alike() {
    exits 0 --output=first.jsonl "$@"
    exits 0 --output=second.jsonl "$@"
    json report first.jsonl second.jsonl
    holds '.context_differences == {}'
}

# eventually COMMAND...
eventually() {
    local give_up=$((SECONDS + patience_s))
    until "$@"; do
        ((SECONDS < give_up)) || fail "gave up waiting for: $*"
        sleep 0.01
    done
}

# start ARGUMENT...: runs the program in the background as $coordinator, saving to run.jsonl.
start() {
    rm -f run.jsonl
    "${program[@]}" --output="$PWD/run.jsonl" "$@" >out 2>err &
    coordinator=$!
    trap 'kill -KILL "$coordinator" 2>/dev/null' EXIT
}

has_saved() {
    [[ -f run.jsonl ]] && (($(wc -l <run.jsonl) > $1))
}

# has_children COUNT: also lists them in the array `children`.
has_children() {
    mapfile -t children < <(grep -ls "^PPid:.$coordinator\$" /proc/[0-9]*/status | cut -d / -f 3)
    ((${#children[@]} >= $1))
}

# Workers have their coordinator's command line, which names this test's own folder.
nobody_is_left() {
    ! grep -qsF -f <(echo "$PWD/run.jsonl") /proc/[0-9]*/cmdline
}

# ends STATUS: the program that `start` began, and all of its children, come to an end.
ends() {
    local status=0
    eventually nobody_is_left 2>/dev/null # where the shell remarks on a killed job
    wait "$coordinator" 2>/dev/null || status=$?
    trap - EXIT
    status_is "$1" "$status"
}

# The allowed CPUs, one to a line.
allowed_cpus() {
    local range
    for range in $(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status | tr , ' '); do
        seq "${range%-*}" "${range#*-}"
    done
}

run_tests() {
    local name scratch status failures=0
    scratch=$(mktemp -d)
    chmod 755 "$scratch"
    for name in ${ONLY:-$(compgen -A function test_)}; do
        mkdir -m 777 "$scratch/$name"
        (
            set -eE
            trap 'echo "failed at line $LINENO: $BASH_COMMAND"' ERR
            cd "$scratch/$name"
            "$name"
        )
        status=$?
        case $status in
        0) echo "ok      $name" ;;
        77) echo "skipped $name" ;;
        *) echo "FAILED  $name" && failures=$((failures + 1)) ;;
        esac
    done
    rm -rf "$scratch"
    [[ -n ${name:-} && $failures == 0 ]]
}
