/*
 * What every model shares: three workers that each take the lock any number of times, and the
 * properties. A model includes this file last, having defined these inlines:
 *
 *   acquire()       for the worker `me`, in the mode `mode`; leaves `entered` true
 *   try_acquire()   exclusive; sets `entered` if it succeeds
 *   release()
 *
 * and LOCALS, the declarations of any other variables that they use.
 *
 * A worker may stop for good whenever it does not hold the lock, so nobody can be relied on to make
 * up for a lost wake-up. That leaves a worker blocked, as a deadlock does: an "invalid end state".
 * A loop that spins on a condition is written as a wait for it, so it too counts as blocked.
 */
byte writers_inside;
byte readers_inside;

inline critical_section()
{
    d_step {
        entered = false;
        assert(writers_inside == 0);
        if
        :: mode == EXCLUSIVE -> assert(readers_inside == 0); writers_inside++
        :: else -> readers_inside++
        fi;
        check_order()
    }
    d_step {
        if
        :: mode == EXCLUSIVE -> writers_inside--
        :: else -> readers_inside--
        fi
    }
}

active [WORKERS] proctype worker()
{
    bool entered;
    LOCALS;
    do
    :: if
       :: acquire()
#ifdef HAS_SHARED_MODE
       :: mode = SHARED; acquire()
#endif
       :: try_acquire()
       fi;
       if
       :: entered -> critical_section(); release(); mode = EXCLUSIVE
       :: else
       fi
    :: break
    od;
end:
    false
}
