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

void topology_confine(const struct topology *topology)
{
    hwloc_set_cpubind(topology->hwloc, topology->usable, HWLOC_CPUBIND_THREAD);
}

uint32_t topology_node_of(const struct topology *topology, enum pin_policy policy, uint32_t member)
{
    const struct cpu_order *order = &topology->orders[policy];
    hwloc_obj_t node = NULL;
    while (policy != PIN_NONE &&
           (node = hwloc_get_next_obj_by_type(topology->hwloc, HWLOC_OBJ_NUMANODE, node)))
        if (hwloc_bitmap_isset(node->cpuset, order->cpus[member % order->count]))
            return node->logical_index;
    return 0;
}

hwloc_nodeset_t topology_nodes_for(const struct topology *topology, enum memory_place place)
{
    hwloc_nodeset_t nodes = allocated(hwloc_bitmap_alloc());
    unsigned count = (unsigned)hwloc_get_nbobjs_by_type(topology->hwloc, HWLOC_OBJ_NUMANODE);
    for (unsigned i = 0; i < count && count > 1; i++)
        if (place == MEMORY_INTERLEAVED || (place == MEMORY_FIRST && i == 0) ||
            (place == MEMORY_LAST && i == count - 1))
            hwloc_bitmap_or(nodes, nodes,
                            hwloc_get_obj_by_type(topology->hwloc, HWLOC_OBJ_NUMANODE, i)->nodeset);
    return nodes;
}

/* Containers often forbid it. The default then goes without, and the trial records where it lay. */
bool topology_place_memory(const struct topology *topology, enum memory_place place, void *start,
                           size_t bytes, struct error *error)
{
    hwloc_nodeset_t nodes = topology_nodes_for(topology, place);
    bool placed = hwloc_bitmap_iszero(nodes) ||
                  hwloc_set_area_membind(topology->hwloc, start, bytes, nodes,
                                         place == MEMORY_INTERLEAVED ? HWLOC_MEMBIND_INTERLEAVE
                                                                     : HWLOC_MEMBIND_BIND,
                                         HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_MIGRATE) == 0;
    const char *cause = strerror(errno);
    hwloc_bitmap_free(nodes);
    return placed || place == MEMORY_FIRST ||
           FAIL(error, "cannot choose the NUMA node of shared memory: %s", cause);
}

const char *topology_memory_nodes(const struct topology *topology, const void *start, size_t bytes)
{
    hwloc_nodeset_t nodes = allocated(hwloc_bitmap_alloc());
    bool known = hwloc_get_area_memlocation(topology->hwloc, start, bytes, nodes,
                                            HWLOC_MEMBIND_BYNODESET) == 0 &&
                 !hwloc_bitmap_iszero(nodes);
    const char *text = known ? cpu_set_text(nodes) : NULL;
    hwloc_bitmap_free(nodes);
    return text;
}

static const char *level_name(hwloc_obj_t object)
{
    if (hwloc_obj_type_is_cache(object->type))
        return keep_format("L%u", object->attr->cache.depth);
    if (object->type == HWLOC_OBJ_GROUP)
        return object->memory_arity > 0 ? "node"
                                        : keep_format("group%u", object->attr->group.depth);
    return object->type == HWLOC_OBJ_CORE      ? "core"
           : object->type == HWLOC_OBJ_DIE     ? "die"
           : object->type == HWLOC_OBJ_PACKAGE ? "package"
                                               : "machine";
}

size_t topology_levels(const struct topology *topology, struct topology_level **levels)
{
    size_t count = 0;
    *levels = NULL;
    for (hwloc_obj_t inner = hwloc_get_obj_by_type(topology->hwloc, HWLOC_OBJ_PU, 0); inner->parent;
         inner = inner->parent) {
        int partner = hwloc_bitmap_first(inner->parent->cpuset);
        while (partner >= 0 && hwloc_bitmap_isset(inner->cpuset, (unsigned)partner))
            partner = hwloc_bitmap_next(inner->parent->cpuset, partner);
        if (partner >= 0)
            *APPEND(*levels, count) = (struct topology_level){
                level_name(inner->parent), (unsigned)hwloc_bitmap_weight(inner->parent->cpuset),
                (unsigned)partner};
    }
    return count;
}
