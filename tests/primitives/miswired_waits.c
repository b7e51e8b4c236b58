/*
 * The program that test_disassembly.sh reads: every built-in lock, and waiting loops with mistakes
 * that the test has to tell from ttas-isb. It is never run.
 */
#include "primitives/spinlock/spinlock.h"
#include "primitives/table.h"

typedef void wait_function(spinlock *lock);

wait_function wait_with_two_delays, wait_with_delay_compiled_out, wait_reading_once,
    wait_reading_another_word, wait_without_exchange;

/* Each architecture has one of the two, and the other is a trap. */
void wait_with_two_delays(spinlock *lock)
{
    while (!spinlock_retry(lock, SPINLOCK_TTAS)) {
        arch_delay();
        if (lock[1])
            arch_yield();
        else
            arch_lfence();
    }
}

void wait_with_delay_compiled_out(spinlock *lock)
{
    enum { DELAYS = 0 };
    while (!spinlock_retry(lock, SPINLOCK_TTAS))
        if (DELAYS)
            arch_delay();
}

void wait_reading_once(spinlock *lock)
{
    if (!spinlock_retry(lock, SPINLOCK_TTAS))
        do
            arch_delay();
        while (!spinlock_exchange(lock));
}

void wait_reading_another_word(spinlock *lock)
{
    while (lock[1] || !spinlock_exchange(lock))
        arch_delay();
}

void wait_without_exchange(spinlock *lock)
{
    while (*lock)
        arch_delay();
}

int main(void)
{
    return builtin_primitives[0] == NULL;
}
