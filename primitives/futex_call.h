/* Futex calls that work between processes: FUTEX_PRIVATE_FLAG would lose their wake-ups. */
#ifndef LOCKBENCH_PRIMITIVES_FUTEX_CALL_H
#define LOCKBENCH_PRIMITIVES_FUTEX_CALL_H

#include <linux/futex.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Sleeps while the word equals `expected`. It may return early, so callers recheck in a loop. */
static inline void futex_wait(_Atomic uint32_t *word, uint32_t expected)
{
    syscall(SYS_futex, word, FUTEX_WAIT, expected, NULL, NULL, 0);
}

static inline void futex_wake(_Atomic uint32_t *word, int waiters)
{
    syscall(SYS_futex, word, FUTEX_WAKE, waiters, NULL, NULL, 0);
}

#endif
