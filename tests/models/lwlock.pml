/* primitives/lwlock/lwlock.c. The spin of lwlock-spin is a run of refusals, which change nothing. */
#include "basics.inc"
#include "wait_list.inc"

inline try_acquire()
{
    d_step {
        if
#ifdef WRITER_IGNORES_READERS
        :: writers == 0 ->
#else
        :: admits(mode) ->
#endif
            count_holder(mode, 1); entered = true
        :: else
        fi
    }
}

inline join_waiters()
{
    d_step { lock_list() }
    d_step { has_waiters = true; enqueue() }
    list_locked = false
}

inline leave_waiters()
{
    d_step {
        lock_list();
        if
        :: queued[me] -> dequeue(me)
        :: else -> already_chosen = true
        fi
    }
    d_step { has_waiters = has_waiters && head[WAITERS] != NOBODY }
    list_locked = false;
    if
    :: already_chosen ->
#ifndef CHOSEN_WAITER_LEAVES_WAKING_OFF
        release_ok = true;
#endif
        already_chosen = false;
        sleep()
    :: else
    fi
}

inline acquire()
{
    do
    :: try_acquire();
       if
       :: entered -> break
       :: else
       fi;
       join_waiters();
#ifndef NO_SECOND_ATTEMPT
       try_acquire();
#endif
       if
       :: entered -> leave_waiters(); break
       :: else
       fi;
       sleep();
       release_ok = true
    od;
    skip
}

inline choose_waiters()
{
    cursor = head[WAITERS];
    do
    :: cursor == NOBODY -> break
    :: else ->
        following = next[cursor];
        if
        :: modes[cursor] == SHARED -> choose(cursor)
        :: modes[cursor] == EXCLUSIVE && head[me] == NOBODY -> choose(cursor); break
        :: else
        fi;
        cursor = following
    od;
    cursor = 0;
    following = 0
}

inline wake_waiters()
{
    d_step { lock_list(); choose_waiters() }
    d_step {
        list_locked = false;
        release_ok = (head[me] == NOBODY);
        has_waiters = has_waiters && head[WAITERS] != NOBODY
    }
    wake_chosen()
}

inline release()
{
    d_step {
        count_holder(mode, -1);
        must_wake = (admits(EXCLUSIVE) && has_waiters && release_ok)
    }
    if
    :: must_wake -> must_wake = false; wake_waiters()
    :: else
    fi
}

#include "workers.inc"
