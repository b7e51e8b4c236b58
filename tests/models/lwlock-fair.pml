/* primitives/lwlock/fair.c. */
#include "basics.inc"
#include "wait_list.inc"

#ifdef READERS_JOIN_READERS
#define open_to(wanted) ((!has_waiters || readers > 0) && admits(wanted))
#else
#define open_to(wanted) (!has_waiters && admits(wanted))
#endif

inline enter_if_open()
{
    if
    :: open_to(mode) -> count_holder(mode, 1); entered = true; arrive()
    :: else
    fi
}

inline try_acquire()
{
    d_step { enter_if_open() }
}

inline raise_flag_unless_entered()
{
    if
    :: entered
    :: else -> has_waiters = true; arrive()
    fi
}

inline wait_for_lock()
{
    d_step { lock_list() }
#ifdef RAISES_THE_FLAG_LATE
    d_step { enter_if_open() }
    d_step { raise_flag_unless_entered() }
#else
    d_step { enter_if_open(); raise_flag_unless_entered() }
#endif
    if
    :: entered -> list_locked = false
    :: else -> d_step { enqueue() } list_locked = false; sleep(); entered = true
    fi
}

inline acquire()
{
    try_acquire();
    if
    :: entered
    :: else -> wait_for_lock()
    fi
}

/* One writer, or the unbroken run of readers at the head. */
inline choose_waiters()
{
    do
    :: cursor = head[WAITERS];
       if
       :: cursor == NOBODY -> break
#ifndef HANDS_TO_EVERYBODY
       :: cursor != NOBODY && head[me] != NOBODY &&
              (modes[cursor] == EXCLUSIVE || modes[head[me]] == EXCLUSIVE) -> break
#endif
       :: else -> choose(cursor)
       fi
    od;
    cursor = 0
}

inline hand_over()
{
    d_step { lock_list(); choose_waiters() }
    d_step {
        /* The C code clears the flags by subtracting them. */
        assert(list_locked && has_waiters);
        cursor = head[me];
        do
        :: cursor == NOBODY -> break
        :: else -> count_holder(modes[cursor], 1); cursor = next[cursor]
        od;
        cursor = 0;
        list_locked = false;
        has_waiters = (head[WAITERS] != NOBODY)
    }
    wake_chosen()
}

inline release()
{
    d_step { count_holder(mode, -1); must_wake = (admits(EXCLUSIVE) && has_waiters) }
    if
    :: must_wake -> must_wake = false; hand_over()
    :: else
    fi
}

#include "workers.inc"
