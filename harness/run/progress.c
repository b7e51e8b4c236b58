#include "harness/run/progress.h"

#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

/* Drawing takes CPU time from the next trial, so it is done seldom. */
#define REDRAW_NS (250 * NS_PER_MS)

void progress_show(struct progress *progress)
{
    int64_t now_ns = lb_now_ns();
    if (now_ns - progress->shown_ns < REDRAW_NS || !isatty(STDERR_FILENO))
        return;
    progress->shown_ns = now_ns;
    double pace = progress->estimated_done_ns > 0
                      ? (double)(now_ns - progress->started_ns) / progress->estimated_done_ns
                      : 1;
    double left_ns =
        progress->end_ns ? (double)(progress->end_ns - now_ns) : progress->estimated_left_ns * pace;
    long left_s = lround(ceil(fmax(left_ns, 0) / 1e9));
    if (progress->end_ns)
        fprintf(stderr, "\r%s: trial %zu", progress->part, progress->trials_done + 1);
    else
        fprintf(stderr, "\rtrial %zu of %zu", progress->trials_done + 1, progress->trials);
    fprintf(stderr, ", about %ld:%02ld remaining\033[K", left_s / 60, left_s % 60);
}

void progress_clear(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}
