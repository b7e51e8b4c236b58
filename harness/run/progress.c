#include "harness/run/progress.h"

#include "harness/process/events.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <math.h>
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
    const char *place =
        progress->end_ns
            ? keep_format("%s: trial %zu", progress->part, progress->trials_done + 1)
            : keep_format("trial %zu of %zu", progress->trials_done + 1, progress->trials);
    events_write(STDERR_FILENO, keep_format("\r%s, about %ld:%02ld remaining\033[K", place,
                                            left_s / 60, left_s % 60));
}

void progress_clear(void)
{
    if (isatty(STDERR_FILENO))
        events_write(STDERR_FILENO, "\r\033[K");
}

void progress_notice(const char *text)
{
    progress_clear();
    events_write(STDERR_FILENO, keep_format("harness: %s\n", text));
}
