/*
 * primitives/spin_park.h. The pace, the asking and the count of releases only decide when an attempt
 * is made, so a spin is one try, which may be given up. A release wakes one sleeper here, not two:
 * among three workers, two would leave nobody to be woken in turn.
 */
#include "basics.inc"
#include "futex_call.inc"

bool held;
bool sleepers;
bool relay;

#define LOCALS bool timed; bool must_wake

inline try_acquire()
{
    d_step { entered = !held; held = true }
}

/* A time limit matters only when it finds the lock free; any other early end is covered as well. */
inline sleep()
{
    atomic {
        if
        :: held && sleepers -> asleep[me] = true
        :: true
        fi
    }
    d_step { !asleep[me] || (timed && !held) -> asleep[me] = false }
}

inline acquire()
{
    try_acquire();
    if
    :: entered
    :: else ->
        do
        :: entered -> break
        :: else ->
#ifdef SLEEPS_WITHOUT_A_LIMIT
            sleepers = true;
#else
            d_step { timed = timed || !sleepers; sleepers = true }
#endif
            sleep();
#ifdef WAKING_ADMITS
            entered = true
#else
            try_acquire()
#endif
        od;
        timed = false;
#ifndef WOKEN_WAITER_WAKES_NOBODY
        relay = true
#endif
    fi
}

/* The store may still be in a store buffer when the flag is read, so either can come first. */
inline release()
{
    if
    :: held = false; must_wake = sleepers || relay
    :: must_wake = sleepers || relay; held = false
    fi;
    if
    :: must_wake -> d_step { must_wake = sleepers || relay; sleepers = false; relay = false }
    :: else
    fi;
    if
    :: must_wake -> must_wake = false; futex_wake_one()
    :: else
    fi
}

#include "workers.inc"
