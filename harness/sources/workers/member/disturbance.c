#include "harness/sources/workers/member/disturbance.h"

#include "harness/sources/workers/member/busy.h"
#include "harness/support/quantity.h"

#include <errno.h>
#include <math.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FRESH_PAGES = 32 };

static enum disturbance_kind kind_of(const struct disturbance *disturbance)
{
    return (enum disturbance_kind)disturbance->spec->conditions[CONDITION_DISTURB].integer;
}

/* A geometric gap gives every critical section the same chance, for one draw a disturbance. */
static void draw_countdown(struct disturbance *disturbance)
{
    double chance = disturbance->spec->conditions[CONDITION_DISTURB_CHANCE].real;
    double gap = log1p(-lb_random_fraction(&disturbance->random)) / log1p(-chance);
    disturbance->countdown = 1 + (uint64_t)fmin(gap, 0x1p62);
}

int disturbance_start(struct disturbance *disturbance, const struct trial_spec *spec, uint64_t seed)
{
    *disturbance = (struct disturbance){.spec = spec, .random = seed};
    if (kind_of(disturbance) == DISTURB_NONE)
        return 0;
    draw_countdown(disturbance);
    if (kind_of(disturbance) != DISTURB_FAULT)
        return 0;
    disturbance->page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    size_t bytes = FRESH_PAGES * disturbance->page_bytes;
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return errno;
    madvise(pages, bytes, MADV_NOHUGEPAGE);
    disturbance->fresh_pages = pages;
    return 0;
}

static void refresh_pages(struct disturbance *disturbance)
{
    madvise(disturbance->fresh_pages, FRESH_PAGES * disturbance->page_bytes, MADV_DONTNEED);
    disturbance->pages_used = 0;
}

void disturbance_tidy(struct disturbance *disturbance)
{
    if (disturbance->pages_used >= FRESH_PAGES / 2)
        refresh_pages(disturbance);
}

/* Whether it faulted is checked later, against the kernel's count for the whole window. */
static void take_page_fault(struct disturbance *disturbance)
{
    if (disturbance->pages_used == FRESH_PAGES)
        refresh_pages(disturbance);
    size_t offset = disturbance->pages_used++ * disturbance->page_bytes;
    *(volatile char *)(disturbance->fresh_pages + offset) = 1;
}

static long context_switches(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw + usage.ru_nivcsw;
}

static bool yield_cpu(void)
{
    long before = context_switches();
    sched_yield();
    return context_switches() > before;
}

/* The slack is put back, since the locks' own sleeps must stay as a server would have them. */
static bool sleep_for(int64_t ns)
{
    prctl(PR_SET_TIMERSLACK, 1);
    int interrupted = nanosleep(&(struct timespec){ns / NS_PER_S, ns % NS_PER_S}, NULL);
    prctl(PR_SET_TIMERSLACK, 0);
    return !interrupted;
}

void disturbance_strike(struct disturbance *disturbance)
{
    const struct trial_spec *spec = disturbance->spec;
    int64_t length_ns = spec->conditions[CONDITION_STALL].integer;
    uint64_t chain = 0;
    bool had_effect = true;
    if (kind_of(disturbance) == DISTURB_FAULT)
        take_page_fault(disturbance);
    else if (kind_of(disturbance) == DISTURB_YIELD)
        had_effect = yield_cpu();
    else if (kind_of(disturbance) == DISTURB_SLEEP)
        had_effect = sleep_for(length_ns);
    else
        busy_work(busy_steps(length_ns, spec->busy_steps_per_ns), &chain);
    disturbance->attempts++;
    disturbance->effects += had_effect;
    draw_countdown(disturbance);
}

void disturbance_finish(const struct disturbance *disturbance)
{
    if (disturbance->fresh_pages)
        munmap(disturbance->fresh_pages, FRESH_PAGES * disturbance->page_bytes);
}
