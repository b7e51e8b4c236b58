#include "harness/sources/workers/member/busy.h"

#include "harness/host/clock.h"
#include "primitives/primitive.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLE_STEPS = 100000, SAMPLES = 15, CLOCK_STEPS_IN_SAMPLE = 20, LONG_SAMPLE_NS = 1000000 };

/* Each step waits for the last, so latency sets the pace, not fetching or a sibling thread. */
__attribute__((noinline)) void busy_work(uint64_t steps, uint64_t *chain)
{
    uint64_t value = *chain;
    while (steps-- > 0)
        value = value * value + 1;
    *(volatile uint64_t *)chain = value;
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* A coarse clock needs longer samples. */
double busy_measure_ns(uint64_t steps)
{
    uint64_t calls = SAMPLE_STEPS / (steps + 1) + 1;
    int64_t shortest_ns = CLOCK_STEPS_IN_SAMPLE * clock_step_ns();
    size_t count =
        steps > 10 * (uint64_t)SAMPLE_STEPS || shortest_ns > LONG_SAMPLE_NS ? 1 : SAMPLES;
    double samples_ns[SAMPLES];
    uint64_t chain = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t start_ns = lb_now_ns();
        int64_t taken_ns = 0;
        uint64_t made = 0;
        for (; taken_ns < shortest_ns; taken_ns = lb_now_ns() - start_ns)
            for (uint64_t call = 0; call < calls; call++, made++)
                busy_work(steps, &chain);
        samples_ns[i] = (double)taken_ns / (double)made;
    }
    qsort(samples_ns, count, sizeof samples_ns[0], compare_doubles);
    return samples_ns[count / 2];
}

double busy_calibrate(void)
{
    /* The first passes give a frequency governor time to respond. */
    double shortest_ns = INFINITY;
    for (int pass = 0; pass < 5; pass++)
        shortest_ns = fmin(shortest_ns, busy_measure_ns(SAMPLE_STEPS));
    return SAMPLE_STEPS / shortest_ns;
}

uint64_t busy_steps(int64_t ns, double steps_per_ns)
{
    return ns == 0 ? 0 : (uint64_t)fmax(1, round((double)ns * steps_per_ns));
}

double busy_sample_ns(uint64_t steps)
{
    enum { BRIEF_STEPS = 10000, BRIEF_SAMPLES = 3 };
    uint64_t each = steps < BRIEF_STEPS ? steps : BRIEF_STEPS;
    uint64_t calls = BRIEF_STEPS / each;
    uint64_t chain = 0;
    double samples_ns[BRIEF_SAMPLES];
    for (int i = 0; i < BRIEF_SAMPLES; i++) {
        int64_t start_ns = lb_now_ns();
        for (uint64_t call = 0; call < calls; call++)
            busy_work(each, &chain);
        samples_ns[i] = (double)elapsed_ns(start_ns) / (double)(calls * each) * (double)steps;
    }
    qsort(samples_ns, BRIEF_SAMPLES, sizeof samples_ns[0], compare_doubles);
    return samples_ns[BRIEF_SAMPLES / 2];
}
