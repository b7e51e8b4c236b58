/* Pinning policies on machines that hwloc makes up, and binding on the real one. */
#include "harness/host/line_transfer.h"
#include "harness/host/topology.h"
#include "harness/plan/worker_counts.h"
#include "harness/support/memory.h"
#include "harness/support/words.h"
#include "tests/support/suite.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct error error;

static const struct topology *machine(const char *description, const char *cpu_list)
{
    setenv("HWLOC_SYNTHETIC", description, 1);
    const struct topology *topology = topology_load(cpu_list, &error);
    unsetenv("HWLOC_SYNTHETIC");
    return topology;
}

static const char *order_text(const struct topology *topology, enum pin_policy policy)
{
    struct words numbers = {0};
    for (size_t i = 0; topology && i < topology->orders[policy].count; i++)
        words_add(&numbers, keep_format("%u", topology->orders[policy].cpus[i]));
    return words_join(&numbers, " ");
}

static void check_orders(const struct topology *topology, const char *compact, const char *core,
                         const char *scatter)
{
    CU_ASSERT_STRING_EQUAL(order_text(topology, PIN_COMPACT), compact);
    CU_ASSERT_STRING_EQUAL(order_text(topology, PIN_CORE), core);
    CU_ASSERT_STRING_EQUAL(order_text(topology, PIN_SCATTER), scatter);
}

static const char *sweep_of(const char *description)
{
    struct words typed = WORDS("4x", "sweep");
    struct words counts = worker_counts(&typed, machine(description, NULL));
    return words_join(&counts, " ");
}

static void a_sweep_doubles_and_takes_in_each_boundary(void)
{
    CU_ASSERT_STRING_EQUAL(sweep_of("core:1 pu:1"), "1 4");
    CU_ASSERT_STRING_EQUAL(sweep_of("pack:2 numa:1 l3:1 core:96 pu:1"),
                           "1 2 4 8 16 32 64 96 128 192 768");
    CU_ASSERT_STRING_EQUAL(sweep_of("pack:2 numa:2 l3:3 core:3 pu:2"),
                           "1 2 4 6 8 16 18 32 36 54 64 72 288");
}

static const char *nodes_for(const struct topology *topology, enum memory_place place)
{
    hwloc_nodeset_t nodes = topology_nodes_for(topology, place);
    const char *text = cpu_set_text(nodes);
    hwloc_bitmap_free(nodes);
    return text;
}

static void workers_and_memory_know_their_nodes(void)
{
    const struct topology *topology = machine("pack:2 numa:2 core:2 pu:1", "2-7");
    CU_ASSERT_EQUAL(topology_node_of(topology, PIN_COMPACT, 1), 0);
    CU_ASSERT_EQUAL(topology_node_of(topology, PIN_COMPACT, 5), 2);
    CU_ASSERT_EQUAL(topology_node_of(topology, PIN_SCATTER, 1), 1);
    CU_ASSERT_STRING_EQUAL(nodes_for(topology, MEMORY_FIRST), "1");
    CU_ASSERT_STRING_EQUAL(nodes_for(topology, MEMORY_LAST), "3");
    CU_ASSERT_STRING_EQUAL(nodes_for(topology, MEMORY_INTERLEAVED), "1-3");
    CU_ASSERT_STRING_EQUAL(nodes_for(topology, MEMORY_BY_TOUCH), "");
    struct topology_level *levels = NULL;
    CU_ASSERT_FATAL(topology_levels(machine("pack:2 l3:2 core:2 pu:2", NULL), &levels) == 4);
    CU_ASSERT_STRING_EQUAL(keep_format("%s %u, %s %u, %s %u", levels[0].name, levels[0].partner,
                                       levels[1].name, levels[1].partner, levels[3].name,
                                       levels[3].partner),
                           "core 1, L3 2, machine 8");
}

static void one_thread_a_core(void)
{
    check_orders(machine("pack:1 l3:2 core:3 pu:1", NULL), "0 1 2 3 4 5", "0 1 2 3 4 5",
                 "0 3 1 4 2 5");
}

static void two_threads_a_core_numbered_as_on_x86(void)
{
    check_orders(machine("pack:2 core:2 pu:2(indexes=0,4,1,5,2,6,3,7)", NULL), "0 4 1 5 2 6 3 7",
                 "0 1 2 3", "0 2 1 3 4 6 5 7");
}

static void four_threads_a_core(void)
{
    check_orders(machine("pack:1 core:2 pu:4", NULL), "0 1 2 3 4 5 6 7", "0 4", "0 4 1 5 2 6 3 7");
}

static void several_memory_nodes(void)
{
    check_orders(machine("pack:2 numa:2 core:2 pu:1", NULL), "0 1 2 3 4 5 6 7", "0 1 2 3 4 5 6 7",
                 "0 4 2 6 1 5 3 7");
}

static void sparse_numbers(void)
{
    check_orders(machine("pack:1 core:2 pu:2(indexes=3,70,1500,5000)", NULL), "3 70 1500 5000",
                 "3 1500", "3 1500 70 5000");
}

/* CPU 1 is left without its sibling, so the second package has more cores than the first. */
static void a_ragged_allowed_set_fills_cores_before_siblings(void)
{
    check_orders(machine("pack:2 core:3 pu:2", "1-3,6-11"), "1 2 3 6 7 8 9 10 11", "1 2 6 8 10",
                 "1 6 2 8 10 3 7 9 11");
}

static int weight_in_use(const struct topology *topology, enum pin_policy policy, uint32_t members)
{
    hwloc_cpuset_t cpus = topology_cpus_in_use(topology, policy, members);
    int weight = hwloc_bitmap_weight(cpus);
    hwloc_bitmap_free(cpus);
    return weight;
}

static void four_thousand_cpus(void)
{
    const struct topology *topology = machine("pack:8 numa:4 core:64 pu:2", NULL);
    CU_ASSERT_EQUAL_FATAL(topology ? topology->usable_count : 0, 4096);
    CU_ASSERT_EQUAL(weight_in_use(topology, PIN_COMPACT, 5000), 4096);
    CU_ASSERT_EQUAL(weight_in_use(topology, PIN_SCATTER, 4096), 4096);
    CU_ASSERT_EQUAL(weight_in_use(topology, PIN_CORE, 4096), 2048);
    CU_ASSERT_EQUAL(weight_in_use(topology, PIN_SCATTER, 3), 3);
    CU_ASSERT_EQUAL(weight_in_use(topology, PIN_NONE, 3), 4096);
    const unsigned *scattered = topology->orders[PIN_SCATTER].cpus;
    uint32_t nodes = 0;
    for (int i = 0; i < 32; i++)
        nodes |= 1U << scattered[i] / 128;
    CU_ASSERT_EQUAL(nodes, UINT32_MAX);
    for (unsigned i = 0; i < 4096; i++)
        CU_ASSERT_EQUAL(scattered[i] % 2, i / 2048);
    struct cpu_pair pairs[MAX_PROBED_PAIRS];
    CU_ASSERT_EQUAL(line_transfer_pairs(topology->usable, pairs), MAX_PROBED_PAIRS);
    CU_ASSERT_EQUAL(pairs[MAX_PROBED_PAIRS - 1].second, 4095);
}

static void bad_cpu_lists_are_refused(void)
{
    static const char *const lists[] = {"8", "0-8", "3-", "-3", "3-1", "1,,2", "0x1", "1-2-3"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        CU_ASSERT_PTR_NULL(machine("core:8 pu:1", lists[i]));
        CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "--cpus"));
    }
}

static void binding_really_moves_the_thread(void)
{
    const struct topology *topology = allocated(topology_load(NULL, &error));
    const struct cpu_order *order = &topology->orders[PIN_COMPACT];
    for (uint32_t member = 0; member <= order->count; member++) {
        CU_ASSERT(topology_bind(topology, PIN_COMPACT, member, gettid(), &error));
        CU_ASSERT_EQUAL(sched_getcpu(), (int)order->cpus[member % order->count]);
    }
    CU_ASSERT(topology_bind(topology, PIN_NONE, 0, gettid(), &error));
}

static void a_binding_that_fails_is_reported(void)
{
    struct topology topology = *(struct topology *)allocated(topology_load(NULL, &error));
    topology.orders[PIN_COMPACT] = (struct cpu_order){&(unsigned){100000}, 1};
    CU_ASSERT_FALSE(topology_bind(&topology, PIN_COMPACT, 5, gettid(), &error));
    CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "worker 5 to CPU 100000"));
    /* The kernel accepts a set that is partly absent, and only reading it back shows that. */
    hwloc_bitmap_set(topology.usable, 100000);
    CU_ASSERT_FALSE(topology_bind(&topology, PIN_NONE, 5, gettid(), &error));
    CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "but may run on"));
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(a_sweep_doubles_and_takes_in_each_boundary),
        TEST_CASE(workers_and_memory_know_their_nodes),
        TEST_CASE(one_thread_a_core),
        TEST_CASE(two_threads_a_core_numbered_as_on_x86),
        TEST_CASE(four_threads_a_core),
        TEST_CASE(several_memory_nodes),
        TEST_CASE(sparse_numbers),
        TEST_CASE(a_ragged_allowed_set_fills_cores_before_siblings),
        TEST_CASE(four_thousand_cpus),
        TEST_CASE(bad_cpu_lists_are_refused),
        TEST_CASE(binding_really_moves_the_thread),
        TEST_CASE(a_binding_that_fails_is_reported),
    };
    return RUN_SUITE("placement", cases);
}
