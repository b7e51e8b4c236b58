#include "harness/host/cpu_time.h"

#include "harness/host/system_files.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum column { USER, NICE, SYSTEM, IDLE, IO_WAIT, IRQ, SOFT_IRQ, STEAL, COLUMNS };

struct cpu_time cpu_time_read(hwloc_const_cpuset_t cpus)
{
    FILE *stream = fopen("/proc/stat", "re");
    if (!stream)
        return (struct cpu_time){NAN, NAN};
    double tick_ns = 1e9 / (double)sysconf(_SC_CLK_TCK);
    struct cpu_time total = {0};
    char line[512];
    while (fgets(line, sizeof line, stream) && strncmp(line, "cpu", 3) == 0) {
        char *rest = line + 3;
        if (!isdigit((unsigned char)*rest) ||
            !hwloc_bitmap_isset(cpus, (unsigned)strtoul(rest, &rest, 10)))
            continue;
        for (enum column column = USER; column < COLUMNS; column++) {
            double ns = strtod(rest, &rest) * tick_ns;
            if (column == STEAL)
                total.steal_ns += ns;
            else if (column != IDLE && column != IO_WAIT)
                total.busy_ns += ns;
        }
    }
    fclose(stream);
    return total;
}

double process_cpu_ns(pid_t pid)
{
    clockid_t clock = 0;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return NAN;
    return (double)used.tv_sec * 1e9 + (double)used.tv_nsec;
}

double thread_cpu_ns(pid_t pid, pid_t tid)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/schedstat", pid, tid);
    return system_number(path, "");
}

static double nanoseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e9 + (double)time.tv_usec * 1e3;
}

double family_cpu_ns(void)
{
    struct rusage children = {0};
    getrusage(RUSAGE_CHILDREN, &children);
    return process_cpu_ns(getpid()) + nanoseconds(children.ru_utime) +
           nanoseconds(children.ru_stime);
}
