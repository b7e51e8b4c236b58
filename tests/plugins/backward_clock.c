/* For LD_PRELOAD: one reading in 16 is 3 ms early, as when the CPUs' clocks disagree. */
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { PERIOD = 16, STEP_NS = 3000000 };

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    static _Thread_local unsigned readings;
    int status = (int)syscall(SYS_clock_gettime, clock_id, tp);
    if (clock_id == CLOCK_MONOTONIC && ++readings % PERIOD == 0 && tp->tv_nsec >= STEP_NS)
        tp->tv_nsec -= STEP_NS;
    return status;
}
