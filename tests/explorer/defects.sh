#!/usr/bin/env bash
# Defects seeded in the protocols of our own locks.
# shellcheck source=tests/explorer/mutants.sh
source "$(dirname "$0")/mutants.sh"

# finds PATTERN SYMBOL FILE EDIT: the edit sees the whole file as one line.
finds() {
    explore_edited "$2" "$3" -z "$4" >out
    says out "^($1)"
}

admits='Broken exclusion|Too weak'
strands='A lost wake-up|A deadlock'

test_futex() {
    finds "$admits" futex futex.c 's/futex_wait\(word, CONTENDED\);/& return;/'
    finds "$strands" futex futex.c 's/futex_wait\(word, CONTENDED\)/futex_wait(word, atomic_load(word))/'
    finds "$strands" futex futex.c 's/futex_wait\(word, CONTENDED\);/& if (try_acquire(word, NULL, NULL)) return;/'
}

test_lwlock() {
    finds "$admits" lwlock lwlock/wait_list.h 's/\? LW_HOLDERS :/? LW_EXCLUSIVE :/'
    finds "$strands" lwlock lwlock/lwlock.c 's/if \(attempt\(lock, mode\)\) \{/if (false) {/'
    finds "$strands" lwlock lwlock/lwlock.c 's/atomic_fetch_or\(&lock->state, LW_RELEASE_OK\);//'
}

test_lwlock_fair() {
    finds "$admits|$strands" lwlock_fair lwlock/fair.c 's/if \(!lw_admits\(holders, mode\)\)/if (false)/'
    finds "$strands" lwlock_fair lwlock/fair.c 's/state \| LW_HAS_WAITERS\)\);/state)); if (!entered) atomic_fetch_or(\&lock->state, LW_HAS_WAITERS);/'
    finds 'Not FIFO' lwlock_fair lwlock/fair.c 's/return !\(state & LW_HAS_WAITERS\)/return (!(state \& LW_HAS_WAITERS) || (state \& (LW_EXCLUSIVE - 1)))/'
}

test_mcs_park() {
    finds "$admits" mcs_park queue/mcs_queue.h 's/while \(!is_granted\(self, 0\)\);/while (false);/'
    finds "$strands" mcs_park queue/mcs_queue.h 's/!atomic_compare_exchange_strong\(&self->status, &status, PARKED\)/(atomic_store(\&self->status, PARKED), false)/'
    finds "Not FIFO|$strands" mcs_park queue/mcs.c 's/grant_and_wake\(yield_for_successor\(self, context\)/grant_and_wake(successor_of(yield_for_successor(self, context)) ?: successor_of(self)/'
}

test_spin_park() {
    finds "$admits" spin_park spin_park.h 's/seen.word, limit\);/& return true;/'
    finds "$strands" spin_park_static spin_park.h 's/limit = &miss;/;/'
    finds "$strands" spin_park spin_park.h 's/spin_park_raise\(lock, SPIN_PARK_RELAY\);//'
}

test_a_false_claim_of_being_safe_to_free() {
    finds 'Use after release' futex futex.c 's/futex_wake\(word, 1\);/& (void)atomic_load(word);/'
    finds 'Use after release' spin_park_static spin_park.c 's/SPIN_PARK_COMMON\(0\)/SPIN_PARK_COMMON(LB_SAFE_TO_FREE)/'
    finds 'Use after release' lwlock lwlock/wait_list.h 's/LB_SHARED_MODE \| LB_TRY/& | LB_SAFE_TO_FREE/'
}

test_a_false_claim_of_order() {
    finds 'Not FIFO' futex futex.c 's/LB_TRY \|/& LB_FIFO |/'
}

run_tests
