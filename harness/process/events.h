/*
 * The one place where the harness sleeps: until a time, a signal, the end of a child, or a
 * descriptor. Signals belong to the whole process, and so does this state.
 */
#ifndef LOCKBENCH_HARNESS_PROCESS_EVENTS_H
#define LOCKBENCH_HARNESS_PROCESS_EVENTS_H

#include "harness/support/error.h"

#include <stdint.h>

/* Until events_release_signals, a signal that would end the process only becomes the interrupt. */
bool events_hold_signals(struct error *error);
/* Returns the interrupt, and forgets it. */
int events_release_signals(void);
/* The signal that asked the process to end, as of the last wait, or 0. */
int events_interrupt(void);
/* Whether the process was suspended and continued since events_forget_suspension. */
bool events_suspended(void);
void events_forget_suspension(void);

/* From here on, the end of a child cuts a wait short. */
bool events_watch_children(struct error *error);
/* For a new child, which has signals of its own. */
void events_reset(void);
/* Returns at the first event, or at the given time on the monotonic clock. */
void events_wait(int64_t until_ns);
/* An eventfd is one more event, and is reset. */
void events_wait_or_wakeup(int64_t until_ns, int eventfd);

/* Waits for a slow reader, but not past an interrupt. False, with errno set, unless all is written.
 */
bool events_write(int descriptor, const char *text);

/* "SIGSEGV" */
const char *signal_name(int number);

#endif
