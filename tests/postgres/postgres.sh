#!/bin/bash
# postgres.sh CASE HARNESS: runs in the backends of throwaway clusters, as a user sees them.
set -euo pipefail
harness=$2
scratch=$(mktemp -d /tmp/postgres-test-XXXXXX)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$scratch"' EXIT
# Run as root, the server belongs to another user, who has to reach its folder.
chmod 755 "$scratch"
cd "$scratch"
mkdir -m 755 clusters
export TMPDIR=$scratch/clusters
brief=(--isolation=backend --runs=2 --duration=5ms)

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

needs_server() {
    [[ -f $(pg_config --includedir-server 2>/dev/null)/postgres.h &&
        -x $(pg_config --bindir)/initdb ]] || exit 77
}

# exits STATUS ARGUMENT...: leaves all that the harness printed in the file "said".
exits() {
    local due=$1 status=0
    shift
    PATH=${search_path:-$PATH} "$harness" "$@" >said 2>&1 || status=$?
    [[ $status == "$due" ]] || fail "status $status, not $due, from $*: $(cat said)"
}

said() {
    tr -s ' \n' ' ' <said | grep -qE -- "$1" || fail "no '$1' in: $(cat said)"
}

# trials FILTER: the filter must hold of the array of trials in run.jsonl.
trials() {
    jq -se "map(select(.status)) | $1" run.jsonl >/dev/null ||
        fail "not $1: $(jq -c 'select(.status) | [.primitive, .status, .message]' run.jsonl)"
}

eventually() {
    for _ in {1..1200}; do
        if "$@"; then return; fi
        sleep 0.05
    done
    fail "never: $*"
}

no_cluster() {
    [[ -z $(ls -A clusters) ]]
}

# Sets `server` and `backend` once a backend of this test's cluster is a worker in a trial.
worker_is_running() {
    server=$(head -n 1 clusters/*/data/postmaster.pid 2>/dev/null) && [[ $server ]] || return
    backend=$(ps -o pid=,cputimes=,args= --ppid "$server" |
        awk '$2 >= 1 && /SELECT/ { print $1; exit }')
    [[ $backend ]]
}

# patched_installation NAME CODE: the same server, whose headers take a spinlock with that code.
patched_installation() {
    cp -r "$(pg_config --includedir-server)" "$1-headers"
    printf '#undef SpinLockAcquire\n#define SpinLockAcquire(lock) %s\n' "$2" \
        >>"$1-headers/storage/spin.h"
    printf '#!/bin/sh\npg_config "$@" | sed "3s|.*|%s|"\n' "$scratch/$1-headers" >"$1"
    chmod +x "$1"
}

case_backends() {
    needs_server
    # A copy in a private folder, and variables that name a cluster which is not ours.
    mkdir -m 700 private
    cp "$harness" private/harness
    PGHOST=$scratch/absent PGDATA=$scratch/absent PGOPTIONS=--absent=1 harness=private/harness \
        exits 0 "${brief[@]}" --workload=short,pgss,queue --workers=3 --output=run.jsonl \
        --primitive=postgres-spinlock,ttas-isb,postgres-lwlock,lwlock
    trials 'length == 24 and all(.status == "ok" and .params.isolation == "backend")'
    trials 'group_by(.cell) | all(map(.operations) | add > 0)'
    trials 'all(select(.workload == "short") | .measures.lock_stride_bytes > 0)'
    # With one worker nothing waits, so the server must give back the budget that it was given.
    exits 3 "${brief[@]}" --primitive=postgres-spinlock,none --workers=1,4 --hold=1us \
        --duration=100ms --output=run.jsonl --overwrite
    trials 'all(select(.workers == 1) | .status == "ok" and .spin_budget == 100)'
    trials 'map(select(.status == "violation").primitive) | unique == ["none"]'
    no_cluster || fail "a cluster was left"
}

case_installations() {
    needs_server
    patched_installation unlocked '((void)(lock))'
    exits 3 "${brief[@]}" --pg-config=pg_config,./unlocked --primitive=postgres-spinlock \
        --compare=server --workers=4 --hold=1us --duration=100ms --output=run.jsonl
    trials 'map(select(.params.server == "A").status) == ["ok", "ok"]'
    trials 'any(.params.server == "B" and .status == "violation")'
    no_cluster || fail "a cluster was left"
}

case_failures() {
    needs_server
    patched_installation crashing 'raise(SIGKILL)'
    patched_installation hanging 'for (;;) pg_usleep(1000)'
    sed -i '1i #include <signal.h>' crashing-headers/storage/spin.h
    exits 2 "${brief[@]}" --pg-config=./crashing,./hanging --workers=2 --deadline=1s \
        --primitive=postgres-spinlock,lwlock --output=run.jsonl
    trials 'map(select(.primitive == "postgres-spinlock") | .params.server + " " + .status) | sort
            == ["A crashed", "A crashed", "B stalled", "B stalled"]'
    trials 'map(select(.primitive == "lwlock").status) == ["ok", "ok", "ok", "ok"]'
    no_cluster || fail "a cluster was left"
}

case_clean_up() {
    needs_server
    for ending in "TERM coordinator" "KILL coordinator" "KILL server"; do
        "$harness" --isolation=backend --primitive=postgres-lwlock --workers=1 --runs=1 \
            --duration=100s >said 2>&1 &
        coordinator=$!
        eventually worker_is_running
        [[ $(ps -o uid= -p "$server") -ne 0 ]] || fail "the server runs as root"
        [[ -z $(sed -n 6p clusters/*/data/postmaster.pid) ]] || fail "it listens on a network"
        read -r _ segment < <(sed -n 7p clusters/*/data/postmaster.pid)
        victim=${ending#* }
        kill "-${ending% *}" "${!victim}"
        wait "$coordinator" && fail "$ending went unnoticed"
        eventually no_cluster
        if ps -o stat= -p "$server,$backend" | grep -qv Z; then fail "$ending left a process"; fi
        if awk -v id="$segment" '$2 == id' /proc/sysvipc/shm | grep .; then
            fail "$ending left a segment"
        fi
    done
}

case_study() {
    needs_server
    printf '%s\n' 'question = Alike?' 'pgbench = on' 'isolation = backend' 'workers = 1' \
        'primitive = postgres-spinlock, ttas-isb, postgres-lwlock, lwlock' >small.study
    exits 0 study small.study --budget=4s --dir=out
    exits 0 report out/run.jsonl --details
    said 'Server A is PostgreSQL'
    said "ttas-isb is within 10% of the real spinlock's throughput in [01] of 1 setting"
    said '--think=[0-9]+us matches this server'
    said 'not transactions a second'
    # Figures with a known answer: a model at half speed, which also reverses the order.
    jq -c '{"postgres-spinlock": 400, "ttas-isb": 200, "postgres-lwlock": 300, lwlock: 300} as $rate
           | if .status then select(.round == 0) | .round = range(3) | .seconds = 1
                             | .operations = $rate[.primitive] * 1000 + .round
                             | .worker_operations = [.operations]
             elif .study then .study.pgbench.A |= (.clients = 2 | .tps.on = [40000, 40000])
             else . end' out/run.jsonl >known.jsonl
    exits 0 report known.jsonl --details
    said 'short 1 0\.50* [^ ]+ no 1\.0* [^ ]+ yes no '
    said '--think=50us'
}

case_absent() {
    search_path=$scratch exits 1 study postgres
    said 'install PostgreSQL with its server headers'
    search_path=$scratch exits 0 study all --dry-run --budget=10min
    said 'leaving out postgres: .*install PostgreSQL'
    exits 1 --isolation=backend --pg-config=./absent
    said 'cannot run ./absent as'
    exits 1 --primitive=postgres-lwlock
    said 'with --isolation=backend'
    exits 1 --pg-config=pg_config
    said 'goes with --isolation=backend'
    exits 0 list
    said 'postgres-spinlock .*postgres-lwlock '
    exits 0 --primitive=all --dry-run
    if grep postgres- said; then fail "'all' has the server's locks"; fi
}

"case_$1"
