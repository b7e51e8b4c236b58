#include "harness/run/progress.h"

#include "harness/process/events.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <math.h>
#include <unistd.h>

/* Drawing takes CPU time from the next trial, so it is done seldom. */
#define REDRAW_NS (250 * NS_PER_MS)

void progress_show(double left_ns, const char *format, ...)
{
    static int64_t shown_ns;
    if (lb_now_ns() - shown_ns < REDRAW_NS || !isatty(STDERR_FILENO))
        return;
    shown_ns = lb_now_ns();
    struct scope scope = scope_begin();
    va_list arguments;
    va_start(arguments, format);
    long left_s = lround(ceil(fmax(left_ns, 0) / 1e9));
    events_write(STDERR_FILENO,
                 keep_format("\r%s %ld:%02ld remaining\033[K", keep_vformat(format, arguments),
                             left_s / 60, left_s % 60));
    va_end(arguments);
    scope_end(scope);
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
