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
export TMPDIR=$scratch/clusters XDG_CACHE_HOME=$scratch/cache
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
    exits 0 study small.study --budget=10s --dir=out
    exits 0 report out/run.jsonl --details
    said 'Server A is PostgreSQL'
    said '--think=[0-9]+us matches this server'
    said 'not transactions a second'
    head -n 1 out/run.jsonl | jq -e '.study.pgbench.A | .clients > 0 and all(.tps[]; length > 0)
                                     and (.tps | keys) == ["off", "on", "planning"]'
    # Figures with a known answer: a model at half speed, which also reverses the order.
    jq -c '{"postgres-spinlock": 400, "ttas-isb": 200, "postgres-lwlock": 300, lwlock: 300,
            off: 40, on: 20, planning: 10} as $rate
           | if .status then select(.round == 0) | .round = range(3) | .seconds = 1
                             | .operations = $rate[.params.pgss // .primitive] * 1000 + .round
                             | .worker_operations = null | if .params.pgss then .workers = 2 else . end
             elif .study then .context.spinlock_models.A = "ttas-isb" else . end' out/run.jsonl >known.jsonl
    exits 0 report known.jsonl --details
    said 'short 1 0\.50* [^ ]+ no 1\.0* [^ ]+ yes no '
    said "ttas-isb is within 10% of the real spinlock's throughput in 0 of 1 setting"
    said '--think=50us'
    # A file whose rates are only in its header.
    jq -c 'select((.part // .plan.part) != "pgbench")
           | if .study then .study.pgbench.A = {clients: 2, tps: {off: [25000, 25000], on: [9, 9]}}
             else . end' known.jsonl >header.jsonl
    exits 0 report header.jsonl --details
    said '--think=80us'
}

case_spinlock_model() {
    needs_server
    patched_installation blind 'S_LOCK(lock)'
    printf '#undef TAS_SPIN\n#define TAS_SPIN(lock) TAS(lock)\n' >>blind-headers/storage/spin.h
    patched_installation bare 'S_LOCK(lock)'
    printf '%s\n' '#undef TAS_SPIN' '#define TAS_SPIN(lock) (*(lock) ? 1 : TAS(lock))' \
        '#undef SPIN_DELAY' '#define SPIN_DELAY() ((void) 0)' >>bare-headers/storage/spin.h
    exits 0 "${brief[@]}" --pg-config=./blind,./bare --workers=1 --output=run.jsonl \
        --primitive=postgres-spinlock,postgres-spinlock-model
    trials 'map(select(.arm == 1) | .params.server + " " + .primitive) | unique
            == ["A tas-isb", "B ttas-nodelay"]'
}

pgbench=(--workload=pgbench --runs=2 --duration=100ms)

case_pgbench() {
    needs_server
    PGHOST=$scratch/absent PGOPTIONS=--absent=1 exits 0 "${pgbench[@]}" --workers=1,3 \
        --pg-config=pg_config,pg_config --output=run.jsonl
    said 'in TPS'
    said '3 clients'
    said 'B: PostgreSQL'
    said 'The server (never|hardly ever) contended|Locks were contended'
    trials 'length == 8 and all(.status == "ok" and .operations > 0 and .cpu_ns > 0
            and (.worker_operations | length) == .workers and .wait_samples.all == .workers)'
    exits 0 report run.jsonl --metric=cpu --format=json
    jq -e '.compare == "server" and (.answer.text | test("server CPU per transaction"))' said
    head -n 6 run.jsonl >part.jsonl
    exits 0 --resume=part.jsonl --format=json
    jq -e .complete said
    exits 0 "${pgbench[@]}" --workers=1 --pg-config=pg_config,pg_config --output=again.jsonl
    exits 0 report run.jsonl again.jsonl --format=json
    jq -e '.context_differences == {}' said
    # A transaction of known length: the count and the latency must both show it.
    printf '\xef\xbb\xbf\\set pause 0.02\r\nSELECT pg_sleep(:pause);\r\n' >slow.sql
    exits 0 "${pgbench[@]}" --set=script=slow.sql --workers=2 --duration=1s --output=run.jsonl --overwrite
    trials 'all(.operations > 0 and .operations <= 2 * (.seconds / 0.02 + 1) and .wait_ns.p50 > 19e6
            and .wait_samples["Timeout:PgSleep"] > 0)'
    no_cluster || fail "a cluster was left"
}

# The script divides by zero unless the server is as it was asked to be.
case_pgbench_settings() {
    needs_server
    local cpu
    cpu=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
    printf '%s\n' "SELECT 1 / (current_setting('pg_stat_statements.track_planning', true) = 'on' IS TRUE
        AND current_setting('work_mem') = '7MB' AND count(*) = 2
        AND pg_read_file('/proc/self/status') ~ 'allowed_list.\s*$cpu\n')::int FROM pgbench_branches;" >check.sql
    exits 2 "${pgbench[@]}" --set=script=check.sql --set=scale=2 --set=protocol=prepared --workers=1 \
        --set=work_mem=7MB --set=pgss=off,on,planning --compare=pgss --server-cpus="$cpu" --output=run.jsonl
    trials 'all((.status == "ok") == (.params.pgss == "planning")) and length == 6'
    trials 'all(select(.status != "ok").message | test("division by zero.*the log is /"))'
    grep -q 'division by zero' "$XDG_CACHE_HOME"/lockbench/logs/*.log
    exits 0 "${pgbench[@]}" --set=script=tpcb-like --workers=4 --duration=500ms --output=run.jsonl --overwrite
    trials 'any(.[].wait_samples | keys[]; startswith("Lock:"))'
    exits 1 "${pgbench[@]}" --set=huge_page=on
    said 'unrecognized configuration parameter "huge_page".*the log is /'
    no_cluster || fail "a cluster was left"
}

case_pgbench_crash() {
    needs_server
    # shellcheck disable=SC2016 # for the backend's shell
    echo 'COPY (SELECT 1) TO PROGRAM $$kill -KILL $PPID$$;' >crash.sql
    exits 2 "${pgbench[@]}" --set=script=select-only,crash.sql --compare=script --workers=1 --output=run.jsonl
    trials 'map(.params.script + " " + .status) | sort
            == ["crash.sql crashed", "crash.sql crashed", "select-only ok", "select-only ok"]'
    said 'terminated by signal 9.*the log is /'
    no_cluster || fail "a cluster was left"
}

case_pgbench_refusals() {
    needs_server
    mkdir -p source/src/include/storage
    touch source/src/include/storage/s_lock.h
    echo 'echo "configure: error: no luck"; exit 1' >source/configure
    printf '%s\n' '--- a/configure' '+++ b/configure' '@@ -1 +1 @@' '-absent' '+new' >stale.patch
    CC='absent-cc -m64' exits 1 "${pgbench[@]}" --pg-source=source
    said 'needs absent-cc, which is not on the PATH'
    local arguments message
    while IFS='|' read -r arguments message; do
        # shellcheck disable=SC2086 # several arguments
        exits 1 "${pgbench[@]}" $arguments
        said "$message"
    done <<'END'
--set=listen_addresses=localhost|has to stay private
--set=scael=2|did you mean 'scale'
--set=script=tpcb|cannot read a file 'tpcb'
--think=1us|applies to the models
--primitive=tas-isb,ttas-isb|--pg-source=DIR builds one
--patch=stale.patch|needs the source
--pg-source=.|is not the top of a PostgreSQL
--pg-source=source --primitive=mcs|can be built only with
--pg-source=source --primitive=ttas-isb --set=sleep=off|with the default 'sleep'
--pg-source=source --patch=absent.patch|cannot read absent.patch
--pg-source=source --patch=source/configure|is not a patch
--pg-source=source --patch=stale.patch|stale.patch does not apply: Hunk #1 FAILED.*the log is /
--pg-source=source|configure failed: configure: error: no luck.*the log is /
END
    exits 1 study postgres-patch
    said 'it needs --patch, --pg-config or --pg-source'
    exits 1 study spin-delay --pg-config=/nonexistent
    said 'means nothing to any part'
    exits 0 study postgres-patch --pg-source=source --dry-run --workers=3 --set=scale=5
    said 'ttas-nodelay pgbench 3 .*scale=5.*ttas-nodelay pgss 3 '
}

case_patch_study() {
    needs_server
    exits 0 study postgres-patch --pg-config=pg_config,pg_config --workers=1,2 --budget=8s --dir=out
    said 'Ratios of TPS'
    grep -q 'pgbench select-only (isb-' out/report.md || fail "no published figures"
    # A model beside it, with known ratios: they agree with one client, and not with two.
    jq -c 'if .status then select(.round == 0) | del(.params.server) | .round = range(8) | .seconds = 1
               | .primitive = ["tas-isb", "ttas-isb"][.arm] | .worker_operations = null
               | (.operations = 1e5 * (1 + .arm) + .round | .wait_samples = {all: 10, "LWLock:WALWrite": .workers}),
                 (.workload = "pgss" | .cell += 4 | del(.wait_samples)
                  | .operations = 1e5 * (1 + .arm * (if .workers == 1 then 1 else -0.5 end)) + .round)
           else (.compare, .plan.compare) = "primitive" | .plan.trials = 64 end' out/run.jsonl >known.jsonl
    exits 0 report known.jsonl
    said 'Model and server agree in 1 of 2 comparisons and disagree in 1'
    said 'slept on one in up to 20(\.0)?% of samples .* mostly on LWLock:WALWrite'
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
