#include "harness/host/topology.h"

#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "harness/support/words.h"

#include <errno.h>
#include <hwloc/linux.h>
#include <string.h>

enum { HIGHEST_CPU_NUMBER = 1 << 20 };

const char *cpu_set_text(hwloc_const_cpuset_t cpus)
{
    char *text = NULL;
    hwloc_bitmap_list_asprintf(&text, cpus);
    return keep_block(text);
}

/* hwloc's own parser takes "3-" as endless and reads "010" as octal. */
static bool parse_cpu_list(const char *list, hwloc_cpuset_t cpus, struct error *error)
{
    struct words ranges = {0};
    if (!words_split(&ranges, list, error))
        return false;
    for (size_t i = 0; i < ranges.count; i++) {
        char *last_text = keep_text(ranges.items[i]);
        const char *first_text = strsep(&last_text, "-");
        int64_t first = 0;
        int64_t last = 0;
        if (!parse_integer(first_text, 0, HIGHEST_CPU_NUMBER, &first, error) ||
            !parse_integer(last_text ? last_text : first_text, first, HIGHEST_CPU_NUMBER, &last,
                           error))
            return FAIL_WITHIN(error, "'%s' is not a CPU or a range of CPUs", ranges.items[i]);
        hwloc_bitmap_set_range(cpus, (unsigned)first, (int)last);
    }
    return true;
}

static bool narrow_to_list(hwloc_cpuset_t usable, const char *list, struct error *error)
{
    hwloc_cpuset_t asked = allocated(hwloc_bitmap_alloc());
    bool ok = parse_cpu_list(list, asked, error);
    if (ok && !hwloc_bitmap_isincluded(asked, usable))
        ok = FAIL(error, "%s is not within the CPUs that this process is allowed, %s", list,
                  cpu_set_text(usable));
    hwloc_bitmap_copy(usable, asked);
    hwloc_bitmap_free(asked);
    return ok || FAIL_WITHIN(error, "--cpus");
}

static void append_cpu(struct cpu_order *order, unsigned cpu)
{
    *APPEND(order->cpus, order->count) = cpu;
}

/* Deals from each child in turn, at every level, so that neighbours in the order lie far apart. */
static struct cpu_order deal_across(hwloc_obj_t object)
{
    struct cpu_order order = {0};
    if (object->type == HWLOC_OBJ_PU)
        append_cpu(&order, object->os_index);
    struct cpu_order *children = KEEP(struct cpu_order, object->arity);
    size_t total = 0;
    for (unsigned i = 0; i < object->arity; i++) {
        children[i] = deal_across(object->children[i]);
        total += children[i].count;
    }
    for (size_t turn = 0; order.count < total; turn++)
        for (unsigned i = 0; i < object->arity; i++)
            if (turn < children[i].count)
                append_cpu(&order, children[i].cpus[turn]);
    return order;
}

static unsigned rank_within_core(hwloc_obj_t unit)
{
    return unit->parent->type == HWLOC_OBJ_CORE ? unit->sibling_rank : 0;
}

static void order_cpus(struct topology *topology)
{
    hwloc_obj_t unit = NULL;
    while ((unit = hwloc_get_next_obj_by_type(topology->hwloc, HWLOC_OBJ_PU, unit))) {
        append_cpu(&topology->orders[PIN_COMPACT], unit->os_index);
        if (rank_within_core(unit) == 0)
            append_cpu(&topology->orders[PIN_CORE], unit->os_index);
    }
    /* Where cores differ in their threads, dealing alone would double up before using them all. */
    struct cpu_order dealt = deal_across(hwloc_get_root_obj(topology->hwloc));
    struct cpu_order *scatter = &topology->orders[PIN_SCATTER];
    for (unsigned rank = 0; scatter->count < dealt.count; rank++)
        for (size_t i = 0; i < dealt.count; i++)
            if (rank_within_core(hwloc_get_pu_obj_by_os_index(topology->hwloc, dealt.cpus[i])) ==
                rank)
                append_cpu(scatter, dealt.cpus[i]);
    topology->orders[PIN_NONE] = *scatter;
    topology->usable_count = (uint32_t)scatter->count;
}

static bool find_usable_cpus(struct topology *topology, const char *cpu_list, struct error *error)
{
    topology->usable = allocated(hwloc_bitmap_alloc());
    if (hwloc_topology_init(&topology->hwloc) != 0 || hwloc_topology_load(topology->hwloc) != 0 ||
        hwloc_get_cpubind(topology->hwloc, topology->usable, HWLOC_CPUBIND_THREAD) != 0)
        return FAIL(error, "cannot read the CPU topology: %s", strerror(errno));
    hwloc_bitmap_and(topology->usable, topology->usable,
                     hwloc_topology_get_allowed_cpuset(topology->hwloc));
    if (cpu_list && !narrow_to_list(topology->usable, cpu_list, error))
        return false;
    if (hwloc_topology_restrict(topology->hwloc, topology->usable,
                                HWLOC_RESTRICT_FLAG_REMOVE_CPULESS) != 0)
        return FAIL(error, "cannot use CPUs %s: %s", cpu_set_text(topology->usable),
                    strerror(errno));
    return true;
}

struct topology *topology_load(const char *cpu_list, struct error *error)
{
    struct topology *topology = KEEP(struct topology, 1);
    if (!find_usable_cpus(topology, cpu_list, error))
        return NULL;
    order_cpus(topology);
    return topology;
}

hwloc_cpuset_t topology_cpus_in_use(const struct topology *topology, enum pin_policy policy,
                                    uint32_t members)
{
    const struct cpu_order *order = &topology->orders[policy];
    hwloc_cpuset_t cpus = allocated(hwloc_bitmap_alloc());
    for (size_t i = 0; i < order->count && (i < members || policy == PIN_NONE); i++)
        hwloc_bitmap_set(cpus, order->cpus[i]);
    return cpus;
}

bool topology_bind(const struct topology *topology, enum pin_policy policy, uint32_t member,
                   pid_t tid, struct error *error)
{
    const struct cpu_order *order = &topology->orders[policy];
    hwloc_cpuset_t asked = allocated(hwloc_bitmap_dup(topology->usable));
    hwloc_cpuset_t given = allocated(hwloc_bitmap_alloc());
    if (policy != PIN_NONE)
        hwloc_bitmap_only(asked, order->cpus[member % order->count]);
    bool ok = true;
    if (hwloc_linux_set_tid_cpubind(topology->hwloc, tid, asked) != 0 ||
        hwloc_linux_get_tid_cpubind(topology->hwloc, tid, given) != 0) {
        const char *cause = strerror(errno);
        ok = FAIL(error, "cannot bind worker %u to CPU %s: %s", member, cpu_set_text(asked), cause);
    } else if (!hwloc_bitmap_isequal(asked, given)) {
        ok = FAIL(error, "worker %u was bound to CPU %s, but may run on %s", member,
                  cpu_set_text(asked), cpu_set_text(given));
    }
    hwloc_bitmap_free(asked);
    hwloc_bitmap_free(given);
    return ok;
}
