#!/usr/bin/env bash
# harness check as a user runs it.
# shellcheck disable=SC2016 # jq has variables of its own
# shellcheck source=tests/harness/program/library.sh
source "$(dirname "$0")/../harness/program/library.sh"
locks=$here/../../explorer/locks

# lock_with STATEMENT [DECLARATION]: writes lock.c, a sound spinlock that runs it before releasing.
lock_with() {
    cat >lock.c <<END
#include "$locks/suspect.h"
${2:-}
static void acquire(ARGUMENTS) { SPIN_WHILE(atomic_exchange((atomic_uint *)lock, 1)); }
static void release(ARGUMENTS) { $1; atomic_store((atomic_uint *)lock, 0); }
SUSPECT(atomic_uint[2]);
END
}

explored() {
    holds --arg status "$1" --arg pattern "$2" '.checks[] | select(.name == "explore") | .status == $status and (.message | test($pattern))'
}

test_a_failure_has_lines_and_replays() {
    local replay
    exits 3 check --plugin="$locks/missing_fence.c" --format=json
    explored fail '^A lost wake-up'
    holds '.checks[] | select(.name == "explore") | .schedule | length < 12 and any(test("STALE.* at missing_fence.c:11"))'
    jq -c '.checks[] | select(.name == "explore")' out >first
    read -ra replay < <(jq -r .replay first)
    [[ ${replay[-1]} == --seed=* ]]
    exits 3 "${replay[@]:1}"
    jq -c '.checks[] | select(.name == "explore")' out | cmp - first
}

test_a_binary_is_not_explored() {
    cc -O2 -shared -fPIC -I "$here/../../.." -o lock.so "$locks/relaxed_release.c"
    exits 0 check --plugin=lock.so --primitive=suspect
    says out 'memory ordering was not checked: it was given as a binary'
    ! grep -q 'that applies has passed' out
}

test_what_cannot_be_seen_is_named() {
    lock_with 'getppid()'
    json check --plugin=lock.c
    explored skip 'not checked.*a call of getppid \(lock.c:4\)'
    lock_with "__asm__ volatile(\"$([[ $(uname -m) == aarch64 ]] && echo dmb ish || echo mfence)\")"
    json check --plugin=lock.c
    explored skip 'inline assembly, (mfence|dmb ish) \(lock.c:4\)'
}

test_each_worker_has_its_own_thread_locals() {
    lock_with 'if (owner && owner != context->worker + 1) context->fail(context, "mixed"); owner = context->worker + 1' \
        'static __thread unsigned owner;'
    json check --plugin=lock.c
    explored pass 'every schedule with up to'
}

test_the_native_suite_meets_a_wrap_and_stops_at_a_hang() {
    cc -O2 -shared -fPIC -I "$here/../../.." -o lock.so "$locks/ticket_carry.c"
    exits 3 check --plugin=lock.so --format=json
    holds '[.checks[] | select(.status == "fail") | .name] == ["wrapping"]'
    holds '.checks[] | select(.name == "counters") | .message | contains("hung already")'
}

test_a_source_works_in_every_command() {
    cp "$locks"/{relaxed_release.c,suspect.h} .
    local plugin=(--plugin=relaxed_release.c '--cflags=-DFIXED -DNOTE="a b"')
    exits 0 list "${plugin[@]}"
    says out 'suspect'
    json "${plugin[@]}" --primitive=suspect --workers=2 "${brief[@]}" --output=run.jsonl
    holds '.context | (.plugin_flags | test("-O2.*-falign-functions=64.* -DFIXED")) and (.plugins | length) == 1'
    exits 0 "${plugin[@]}" --resume=run.jsonl
    refuses 'same --cflags' --plugin=relaxed_release.c --resume=run.jsonl
    echo 'int added;' >>suspect.h
    refuses 'has changed since' "${plugin[@]}" --resume=run.jsonl
    echo 'int broken = ;' >>suspect.h
    refuses 'does not compile: .*suspect.h:[0-9]+:[0-9]+: error' list "${plugin[@]}"
    refuses 'absent.c: cannot read' list --plugin=absent.c
    refuses 'goes with --plugin' list --cflags=-O3
    refuses 'quote' list --plugin=relaxed_release.c '--cflags=-O2; touch pwned'
}

run_tests
