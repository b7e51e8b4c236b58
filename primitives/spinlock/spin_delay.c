#include "primitives/spinlock/spin_delay.h"

enum { FIRST_SLEEP_US = 1000, LONGEST_SLEEP_US = 1000000, MOST_SLEEPS = 1000 };

void spin_delay_sleep(struct spin_delay *delay, struct lb_lock_context *context)
{
    spin_delay_count(delay, context);
    if (++delay->sleeps > MOST_SLEEPS)
        context->fail(context, "stuck spinlock: still held after 1000 sleeps");
    int32_t sleep_us = delay->next_sleep_us;
    if (sleep_us == 0 || sleep_us > LONGEST_SLEEP_US)
        sleep_us = FIRST_SLEEP_US;
    lb_count(&context->counters->sleeps, 1);
    /* As in PostgreSQL, a sleep that a signal cuts short is not resumed. */
    nanosleep(&(struct timespec){sleep_us / 1000000, sleep_us % 1000000 * 1000L}, NULL);
    double growth_us = sleep_us * lb_random_fraction(&context->random);
    delay->next_sleep_us = sleep_us + (int32_t)(growth_us + 0.5);
}
