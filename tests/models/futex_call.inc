/* primitives/futex_call.h, and the kernel behind it. */
bool asleep[WORKERS];

/* Whether a wait ends early is settled at its start, so that no later signal can rescue it. */
inline futex_wait(word_is_as_expected)
{
    atomic {
        if
        :: word_is_as_expected -> asleep[me] = true
        :: true
        fi
    }
    !asleep[me]
}

/* The kernel may pick any sleeper. */
inline futex_wake_one()
{
    atomic {
        if
        :: asleep[0] -> asleep[0] = false
        :: asleep[1] -> asleep[1] = false
        :: asleep[2] -> asleep[2] = false
        :: else
        fi
    }
}
