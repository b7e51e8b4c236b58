#!/usr/bin/env bash
# A program stays correct with its locks replaced.
# shellcheck source=tests/harness/program/library.sh
source "$(dirname "$0")/../harness/program/library.sh"
root=$here/../../..
once=(--runs=1 --deadline=100s)

test_every_lock_keeps_the_rules_of_posix() {
    json --primitive=all "${once[@]}" -- "$PROGRAMS/posix_rules"
    holds '.cells | length > 20 and all(.status == "ok" and (.replaced_acquisitions > 0) == (.primitive != "native"))'
}

test_a_lock_that_does_not_lock_breaks_those_rules() {
    cat >lock.c <<'END'
#include "primitives/primitive.h"
static void pass(void *l, struct lb_lock_context *c, struct lb_node *n) {}
static bool succeed(void *l, struct lb_lock_context *c, struct lb_node *n) { return true; }
static const struct lb_primitive open = {LB_PRIMITIVE_HEADER, .name = "open", .summary = "lets all in",
    .capabilities = LB_TRY, .lock_size = 1, .lock_alignment = 1, .acquire = pass, .release = pass,
    .try_acquire = succeed};
LB_EXPORT_PRIMITIVES(&open);
END
    cc -shared -fPIC -I "$root" -o "a lock:1.so" lock.c
    exits 2 --plugin="a lock:1.so" --primitive=open "${once[@]}" --format=json -- "$PROGRAMS/posix_rules" exclusion
    holds '.trials[0].message | test("status 1.*line [0-9]+:")'
}

test_a_plugin_serves_with_its_parameters() {
    cc -O2 -shared -fPIC -I "$root" -o example.so "$root/docs/examples/example_lock.c"
    json --plugin=example.so --primitive=example-lock "${once[@]}" -- "$PROGRAMS/known_locks"
    holds '.cells[0].replaced_acquisitions == 1060'
    json --primitive=futex-spin --compare=spins --set=spins=1,500 "${once[@]}" -- "$PROGRAMS/known_locks"
    holds '[.cells[].replaced_acquisitions] == [1060, 1060]'
}

test_threads_and_mutexes_come_and_go() {
    local name
    json --primitive=mcs-park,spin-park "${once[@]}" -- "$PROGRAMS/posix_rules" unlocking_for_another
    for name in many_mutexes threads_come_and_go dead_mutexes_cost_nothing; do
        json --primitive=mcs-park,lwlock,pthread "${once[@]}" -- "$PROGRAMS/posix_rules" $name
    done
}

test_special_kinds_stay_native_and_are_counted() {
    json --primitive=native,futex "${once[@]}" -- "$PROGRAMS/posix_rules" kinds_left_native
    holds '.cells[1] | .replaced_acquisitions == 0 and .native_acquisitions == 4'
}

test_only_a_shared_mode_replaces_a_rwlock() {
    json --primitive=lwlock,futex "${once[@]}" -- "$PROGRAMS/posix_rules" readers_and_writers
    holds '.cells | map([.replaced_acquisitions > 400, .native_acquisitions > 400]) == [[true, false], [false, true]]'
}

test_cplusplus() {
    c++ -std=c++17 -O1 -o standard "$root/tests/command/standard_mutex.cc"
    json --primitive=native,mcs-park,lwlock,spin-park "${once[@]}" -- ./standard
    holds '.cells[1:] | all(.replaced_acquisitions >= 4)'
}

test_an_allocator_that_locks_while_starting() {
    json --primitive=mcs-park,spin-park "${once[@]}" -- \
        sh -c "LD_PRELOAD=\"\$LD_PRELOAD libjemalloc.so.2\" exec '$PROGRAMS/known_locks'"
    holds '.cells | all(.replaced_acquisitions > 1070)'
}

run_tests
