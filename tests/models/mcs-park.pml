/* mcs-park in primitives/mcs.c. Each worker reuses one node, so late wake-ups do occur. */
#include "basics.inc"
#include "futex_call.inc"

#define WAITING 0
#define PARKED 1
#define GRANTED 2
byte tail = NOBODY;
byte next[WORKERS] = NOBODY;
byte status[WORKERS];

/* `neighbour` is the predecessor in acquire, and the successor in release. */
#define LOCALS byte neighbour; bool must_wake

inline try_acquire()
{
    next[me] = NOBODY;
    d_step {
        if
        :: tail == NOBODY -> tail = me; entered = true; arrive()
        :: else
        fi
    }
}

/* The spin only reads, so it is the same as taking the next step later. */
inline spin_then_park()
{
#ifdef PARKS_WITH_A_STORE
    entered = (status[me] == GRANTED);
    if
    :: entered
    :: else -> status[me] = PARKED
    fi;
#else
    d_step {
        if
        :: status[me] == WAITING -> status[me] = PARKED
        :: else -> entered = true
        fi
    }
#endif
    do
    :: entered -> break
    :: else ->
        futex_wait(status[me] == PARKED);
#ifdef WAKING_ADMITS
        entered = true
#else
        entered = (status[me] == GRANTED)
#endif
    od
}

inline acquire()
{
    status[me] = WAITING;
    next[me] = NOBODY;
    d_step { neighbour = tail; tail = me; arrive() }
    if
    :: neighbour == NOBODY -> entered = true
    :: else ->
        d_step { next[neighbour] = me; neighbour = NOBODY }
        spin_then_park()
    fi
}

inline grant_and_wake()
{
    d_step { next[me] != NOBODY -> neighbour = next[me] }
#ifdef GRANTS_TO_THE_TAIL
    neighbour = tail;
#endif
    d_step { must_wake = (status[neighbour] == PARKED); status[neighbour] = GRANTED }
    d_step {
        asleep[neighbour] = asleep[neighbour] && !must_wake;
        must_wake = false;
        neighbour = NOBODY
    }
}

inline release()
{
    if
    :: next[me] == NOBODY ->
        if
        :: d_step { tail == me -> tail = NOBODY }
        :: tail != me -> grant_and_wake()
        fi
    :: else -> grant_and_wake()
    fi
}

#include "workers.inc"
