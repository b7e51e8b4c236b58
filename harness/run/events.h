/* The one place where the coordinator sleeps: until a time, a signal or the members' doorbell. */
#ifndef LOCKBENCH_HARNESS_RUN_EVENTS_H
#define LOCKBENCH_HARNESS_RUN_EVENTS_H

#include "harness/support/error.h"

#include <signal.h>
#include <stdint.h>

struct events {
    int signals;
    int doorbell;
    sigset_t mask_before;
    int interrupt;  /* the signal that asked the run to end, or 0 */
    bool continued; /* the coordinator was suspended; the caller clears this */
};

/* Until events_close, signals that would end the process only set `interrupt`. */
bool events_open(struct events *events, struct error *error);
void events_close(struct events *events);

/* Returns at the first event, or at the given time on the monotonic clock. */
void events_wait(struct events *events, int64_t until_ns);

/* "SIGSEGV" */
const char *signal_name(int number);

#endif
