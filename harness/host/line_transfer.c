#include "harness/host/line_transfer.h"

#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <sys/param.h>

/* A line's physical address picks its route, and some are twice as long: each batch has its own
 * page. */
enum { BATCHES = 9, ROUND_TRIPS = 32, POLLS_PER_CLOCK_READ = 4096, PAGE_BYTES = 4096 };
#define PATIENCE_NS (20 * NS_PER_MS)

struct rally {
    struct {
        _Alignas(LB_SLOT_SPACING) _Atomic uint32_t stroke;
        char to_another_page[PAGE_BYTES];
    } lines[BATCHES];
    _Alignas(LB_SLOT_SPACING) int64_t give_up_ns;
    double batch_ns[BATCHES];
    bool completed;
};

/* No delay instruction here, since it would be counted as transfer time. */
static bool await_stroke(const struct rally *rally, int batch, uint32_t stroke)
{
    /* Relaxed, here and in the stores: the word carries no other data. */
    for (unsigned polls = 1;
         atomic_load_explicit(&rally->lines[batch].stroke, memory_order_relaxed) != stroke; polls++)
        if (polls % POLLS_PER_CLOCK_READ == 0 && lb_now_ns() > rally->give_up_ns)
            return false;
    return true;
}

static void *serve(void *argument)
{
    struct rally *rally = argument;
    for (int batch = 0; batch < BATCHES; batch++) {
        int64_t start_ns = 0;
        for (uint32_t trip = 0; trip <= ROUND_TRIPS; trip++) {
            if (trip == 1) /* the first trip only fetches the line */
                start_ns = lb_now_ns();
            atomic_store_explicit(&rally->lines[batch].stroke, 2 * trip + 1, memory_order_relaxed);
            if (!await_stroke(rally, batch, 2 * trip + 2))
                return NULL;
        }
        rally->batch_ns[batch] = (double)(lb_now_ns() - start_ns);
    }
    rally->completed = true;
    return NULL;
}

static void *answer(void *argument)
{
    struct rally *rally = argument;
    for (int batch = 0; batch < BATCHES; batch++) {
        for (uint32_t trip = 0; trip <= ROUND_TRIPS; trip++) {
            if (!await_stroke(rally, batch, 2 * trip + 1))
                return NULL;
            atomic_store_explicit(&rally->lines[batch].stroke, 2 * trip + 2, memory_order_relaxed);
        }
    }
    return NULL;
}

static bool start_on(unsigned cpu, pthread_t *thread, void *(*play)(void *), struct rally *rally)
{
    size_t set_bytes = CPU_ALLOC_SIZE(cpu + 1);
    cpu_set_t *set = allocated(CPU_ALLOC(cpu + 1));
    CPU_ZERO_S(set_bytes, set);
    CPU_SET_S(cpu, set_bytes, set);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    bool started = pthread_attr_setaffinity_np(&attributes, set_bytes, set) == 0 &&
                   pthread_create(thread, &attributes, play, rally) == 0;
    pthread_attr_destroy(&attributes);
    CPU_FREE(set);
    return started;
}

double line_transfer_between_ns(struct cpu_pair pair)
{
    /* A player on the caller's own CPU starts last, or it could keep the other from starting. */
    if ((int)pair.first == sched_getcpu())
        pair = (struct cpu_pair){pair.second, pair.first};
    struct rally rally = {.give_up_ns = lb_now_ns() + PATIENCE_NS};
    pthread_t answerer;
    pthread_t server;
    if (!start_on(pair.first, &answerer, answer, &rally))
        return NAN;
    if (start_on(pair.second, &server, serve, &rally))
        pthread_join(server, NULL);
    pthread_join(answerer, NULL);
    return rally.completed ? gsl_stats_median(rally.batch_ns, 1, BATCHES) / (2 * ROUND_TRIPS) : NAN;
}

int line_transfer_pairs(hwloc_const_cpuset_t cpus, struct cpu_pair pairs[MAX_PROBED_PAIRS])
{
    int others = hwloc_bitmap_weight(cpus) - 1;
    int count = MIN(others, MAX_PROBED_PAIRS);
    int first = hwloc_bitmap_first(cpus);
    int partner = first;
    int position = 0;
    for (int i = 0; i < count; i++) {
        for (; position < (i + 1) * others / count; position++)
            partner = hwloc_bitmap_next(cpus, partner);
        pairs[i] = (struct cpu_pair){(unsigned)first, (unsigned)partner};
    }
    return count;
}

double line_transfer_ns(hwloc_const_cpuset_t cpus)
{
    struct cpu_pair pairs[MAX_PROBED_PAIRS];
    int count = line_transfer_pairs(cpus, pairs);
    double sum_ns = 0;
    for (int i = 0; i < count; i++)
        sum_ns += line_transfer_between_ns(pairs[i]);
    return count > 0 ? sum_ns / count : NAN;
}
