/* A line of progress on standard error, if that is a terminal. */
#ifndef LOCKBENCH_HARNESS_RUN_PROGRESS_H
#define LOCKBENCH_HARNESS_RUN_PROGRESS_H

/* The text leads up to the time: "trial 3 of 40, about". */
void progress_show(double left_ns, const char *format, ...) __attribute__((format(printf, 2, 3)));
void progress_clear(void);
/* A line that stays, on a terminal or not. */
void progress_notice(const char *text);

#endif
