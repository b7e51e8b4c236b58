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
