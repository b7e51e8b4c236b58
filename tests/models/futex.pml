/* primitives/futex.c. The spin of futex-spin is a run of failed tries, so it is covered too. */
#include "basics.inc"
#include "futex_call.inc"

#define FREE 0
#define HELD 1
#define CONTENDED 2
byte word = FREE;

#define LOCALS bool must_wake

inline try_acquire()
{
    d_step {
        if
        :: word == FREE -> word = HELD; entered = true
        :: else
        fi
    }
}

inline acquire()
{
    try_acquire();
    do
    :: entered -> break
    :: else ->
        d_step { entered = (word == FREE); word = CONTENDED }
        if
        :: entered
        :: else ->
#ifdef SLEEPS_WITHOUT_COMPARING
            futex_wait(true);
#else
            futex_wait(word == CONTENDED);
#endif
#ifdef WOKEN_WAITER_DROPS_THE_MARK
            try_acquire();
#endif
#ifdef WAKING_ADMITS
            entered = true;
#endif
        fi
    od
}

inline release()
{
    d_step { must_wake = (word == CONTENDED); word = FREE }
    if
    :: must_wake -> must_wake = false; futex_wake_one()
    :: else
    fi
}

#include "workers.inc"
