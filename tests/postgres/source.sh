#!/bin/bash
# source.sh HARNESS SOURCE: real builds, which take too long for CI. Run nothing else meanwhile.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source-path=SCRIPTDIR
source=$(readlink -f "$2")
set -- "$1"
. "$(dirname "$0")/../harness/program/library.sh"
patience_s=3600
from_source=(--workload=pgbench --pg-source="$source")

# planted STEPS: a patch that counts so far while it holds a statement's spinlock.
planted() {
    local file=contrib/pg_stat_statements/pg_stat_statements.c
    sed "s|^\t*e[a-z]*->counters.rows += rows;|&\n\t\tfor (volatile int step = 0; step < $1; step++);|" \
        "$source/$file" | diff -u --label "a/$file" --label "b/$file" "$source/$file" - || true
}

listing() {
    find "$source" -printf '%p %s %T@\n' | sort | sha256sum
}

test_a_control_is_another_build_and_the_source_is_untouched() {
    local before
    before=$(listing)
    json "${from_source[@]}" --patch=none,none --runs=2
    holds '[.context.machine_code[]] | length == 2 and .[0] != .[1]'
    holds '.context.pg_source | (.sha256 | length) == 64 and (.cflags | test("-O"))'
    [[ $(listing) == "$before" ]] || fail "the source was changed"
    json "${from_source[@]}" --patch=none,none --runs=2
    [[ ! -s err ]] || fail "the second run built something"
}

test_a_planted_slowdown_is_found() {
    planted 20000 >slow.patch
    json "${from_source[@]}" --patch=none,slow.patch --budget=2min
    holds '.comparisons[0] | [.contender, .verdict] == ["slow.patch", "slower"]'
    holds --arg hash "$(sha256sum <slow.patch | cut -c 1-64)" '[.context.patches[]] == [$hash]'
}

test_each_spinlock_is_built_and_saved_as_a_patch_that_applies() {
    json "${from_source[@]}" --primitive=tas-isb,tas-nodelay,ttas-isb,ttas-nodelay,spin-park --runs=2
    holds '[.context.machine_code[]] | unique | length == 5'
    holds 'all(.trials[]; .status == "ok" and .operations > 0)'
    local patch
    for patch in $(jq -r '.context.variant_patches[]' out); do
        patch --dry-run --quiet -d "$source" -p1 <"$patch"
    done
}

test_a_server_that_is_not_what_its_name_says_is_refused() {
    local file=src/backend/storage/lmgr/s_lock.c
    sed 's/while (TAS_SPIN(lock))/while (TAS(lock))/' "$source/$file" |
        diff -u --label "a/$file" --label "b/$file" "$source/$file" - >blind.patch || true
    refuses "should run 'ttas', but its disassembly shows 'tas'" "${from_source[@]}" \
        --patch=blind.patch --primitive=ttas-nodelay,tas-isb
}

test_a_failed_build_gives_its_cause() {
    planted undeclared_limit >broken.patch
    refuses 'broken.patch does not build: .*undeclared_limit.*the log is /' "${from_source[@]}" \
        --patch=broken.patch
}

run_tests
