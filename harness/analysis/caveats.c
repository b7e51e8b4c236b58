#include "harness/analysis/caveats.h"

#include "harness/support/memory.h"

const struct caveat_text caveat_texts[CAVEAT_COUNT] = {
    [CAVEAT_VIOLATION] = {"violation", 'V', "violation: an invariant broke, so it is not ranked"},
    [CAVEAT_CRASHED] = {"crashed", 'X', "crashed trials, which are left out with their pairs"},
    [CAVEAT_UNVERIFIED] = {"unverified", 'U',
                           "unverified: workers stalled and were killed after the window, so the "
                           "invariant went unchecked"},
    [CAVEAT_COLLAPSE] = {"collapse", 'C',
                         "collapse: a trial completed no operation; it counts as one, so the true "
                         "figure is worse than shown"},
    [CAVEAT_THROTTLED] = {"throttled", 'T', "throttled by a CPU quota in some trials"},
    [CAVEAT_EMULATED] = {"emulated", 'E', "run under emulation: no evidence of speed"},
    [CAVEAT_UNFAIR_WIN] = {"unfair_win", 'f',
                           "the winner was unfair: its Jain's index is below 0.8, or some of its "
                           "workers never ran"},
    [CAVEAT_IDLE_WORKERS] = {"idle_workers", 'i',
                             "in some trials a worker completed no operation in the window"},
    [CAVEAT_NO_CONTENTION] = {"no_contention", 'n', "never reached contention"},
    [CAVEAT_LITTLE_CONTENTION] = {"little_contention", 'l',
                                  "little contention: under 1 acquisition in 1000 had to wait"},
};

struct words caveat_keys(unsigned caveats)
{
    struct words keys = {0};
    for (enum caveat caveat = 0; caveat < CAVEAT_COUNT; caveat++)
        if (caveats & CAVEAT_BIT(caveat))
            words_add(&keys, caveat_texts[caveat].key);
    return keys;
}

const char *caveat_letters(unsigned caveats)
{
    char *letters = KEEP(char, CAVEAT_COUNT + 1);
    size_t length = 0;
    for (enum caveat caveat = 0; caveat < CAVEAT_COUNT; caveat++)
        if (caveats & CAVEAT_BIT(caveat))
            letters[length++] = caveat_texts[caveat].letter;
    return letters;
}
