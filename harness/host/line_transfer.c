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

struct probe {
    struct {
        _Alignas(LB_SLOT_SPACING) _Atomic uint32_t turn;
        char to_another_page[PAGE_BYTES];
    } lines[BATCHES];
    _Alignas(LB_SLOT_SPACING) int64_t give_up_ns;
    double batch_ns[BATCHES];
    bool completed;
};

/* No delay instruction here, since it would be counted as transfer time. */
static bool await_turn(const struct probe *probe, int batch, uint32_t turn)
{
    /* Relaxed, here and in the stores: the word carries no other data. */
    for (unsigned polls = 1;
         atomic_load_explicit(&probe->lines[batch].turn, memory_order_relaxed) != turn; polls++)
        if (polls % POLLS_PER_CLOCK_READ == 0 && lb_now_ns() > probe->give_up_ns)
            return false;
    return true;
}

static void *send_turns(void *argument)
{
    struct probe *probe = argument;
    for (int batch = 0; batch < BATCHES; batch++) {
        int64_t start_ns = 0;
        for (uint32_t trip = 0; trip <= ROUND_TRIPS; trip++) {
            if (trip == 1) /* the first trip only fetches the line */
                start_ns = lb_now_ns();
            atomic_store_explicit(&probe->lines[batch].turn, 2 * trip + 1, memory_order_relaxed);
            if (!await_turn(probe, batch, 2 * trip + 2))
                return NULL;
        }
        probe->batch_ns[batch] = (double)(lb_now_ns() - start_ns);
    }
    probe->completed = true;
    return NULL;
}

static void *return_turns(void *argument)
{
    struct probe *probe = argument;
    for (int batch = 0; batch < BATCHES; batch++) {
        for (uint32_t trip = 0; trip <= ROUND_TRIPS; trip++) {
            if (!await_turn(probe, batch, 2 * trip + 1))
                return NULL;
            atomic_store_explicit(&probe->lines[batch].turn, 2 * trip + 2, memory_order_relaxed);
        }
    }
    return NULL;
}

static bool start_on(unsigned cpu, pthread_t *thread, void *(*side)(void *), struct probe *probe)
{
    size_t set_bytes = CPU_ALLOC_SIZE(cpu + 1);
    cpu_set_t *set = allocated(CPU_ALLOC(cpu + 1));
    CPU_ZERO_S(set_bytes, set);
    CPU_SET_S(cpu, set_bytes, set);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    bool started = pthread_attr_setaffinity_np(&attributes, set_bytes, set) == 0 &&
                   pthread_create(thread, &attributes, side, probe) == 0;
    pthread_attr_destroy(&attributes);
    CPU_FREE(set);
    return started;
}

double line_transfer_between_ns(struct cpu_pair pair)
{
    /* A thread on the caller's own CPU starts last, or it could keep the other from starting. */
    if ((int)pair.first == sched_getcpu())
        pair = (struct cpu_pair){pair.second, pair.first};
    struct probe probe = {.give_up_ns = lb_now_ns() + PATIENCE_NS};
    pthread_t returner;
    pthread_t sender;
    if (!start_on(pair.first, &returner, return_turns, &probe))
        return NAN;
    if (start_on(pair.second, &sender, send_turns, &probe))
        pthread_join(sender, NULL);
    pthread_join(returner, NULL);
    return probe.completed ? gsl_stats_median(probe.batch_ns, 1, BATCHES) / (2 * ROUND_TRIPS) : NAN;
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
