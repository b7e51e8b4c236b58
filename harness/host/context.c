#include "harness/host/context.h"

#include "arch.h"
#include "build_facts.h"
#include "harness/host/clock.h"
#include "harness/host/cpu_quota.h"
#include "harness/host/hardware_counters.h"
#include "harness/host/identity.h"
#include "harness/host/line_transfer.h"
#include "harness/host/scheduling.h"
#include "harness/host/system_files.h"
#include "harness/support/memory.h"

#include <gnu/libc-version.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#define CLOCK_SOURCE_FOLDER "/sys/devices/system/clocksource/clocksource0/"

static void put_text(struct named_values *context, const char *name, const char *text)
{
    named_set(context, name, text_value(text ? keep_text(text) : NULL));
}

static void put_number(struct named_values *context, const char *name, double number)
{
    named_set(context, name, number_value(number));
}

static const char *configured_preemption(const char *config_path)
{
    static const char *const models[][2] = {
        {"CONFIG_PREEMPT_RT=y", "rt"},     {"CONFIG_PREEMPT_LAZY=y", "lazy"},
        {"CONFIG_PREEMPT=y", "full"},      {"CONFIG_PREEMPT_VOLUNTARY=y", "voluntary"},
        {"CONFIG_PREEMPT_NONE=y", "none"},
    };
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (system_line(config_path, models[i][0]))
            return models[i][1];
    return NULL;
}

/* Only the first source is live, so the source is recorded with the answer. */
static void put_preemption(struct named_values *context, const char *kernel_release)
{
    const char *source = "debugfs";
    const char *model = system_selection("/sys/kernel/debug/sched/preempt");
    const char *boot_line = system_line("/proc/cmdline", "");
    const char *option = boot_line ? strstr(keep_format(" %s", boot_line), " preempt=") : NULL;
    if (!model && option) {
        option += strlen(" preempt=");
        model = keep_format("%.*s", (int)strcspn(option, " "), option);
        source = "boot option";
    }
    const char *configs[] = {"/proc/config.gz", keep_format("/boot/config-%s", kernel_release)};
    for (size_t i = 0; !model && i < COUNT_OF(configs); i++) {
        model = configured_preemption(configs[i]);
        source = "kernel configuration";
    }
    put_text(context, "preemption", model ? model : "unknown");
    put_text(context, "preemption_source", model ? source : NULL);
}

static void put_clock(struct named_values *context)
{
    enum { BATCHES = 9, READS = 1000 };
    double read_ns[BATCHES];

    for (int batch = 0; batch < BATCHES; batch++) {
        int64_t start_ns = lb_now_ns();
        for (int i = 1; i < READS; i++)
            lb_now_ns();
        read_ns[batch] = (double)(lb_now_ns() - start_ns) / READS;
    }

    put_text(context, "clock.source", system_line(CLOCK_SOURCE_FOLDER "current_clocksource", ""));
    put_number(context, "clock.resolution_ns", (double)clock_step_ns());
    put_number(context, "clock.read_ns", round(gsl_stats_median(read_ns, 1, BATCHES)));
}

static void put_huge_pages(struct named_values *context)
{

    put_text(context, "huge_pages.transparent",
             system_selection("/sys/kernel/mm/transparent_hugepage/enabled"));
    put_text(context, "huge_pages.transparent_shared",
             system_selection("/sys/kernel/mm/transparent_hugepage/shmem_enabled"));
    put_number(context, "huge_pages.reserved", system_number("/proc/meminfo", "HugePages_Total:"));
    put_number(context, "huge_pages.size_kb", system_number("/proc/meminfo", "Hugepagesize:"));
}

static void put_processors(struct named_values *context, const struct topology *topology)
{
    put_text(context, "arch", ARCH_NAME);
    put_text(context, "atomics", arch_atomics_name());
    named_set(context, "emulated", flag_value(host_is_emulated()));
    put_text(context, "cpu_model", host_cpu_model(""));
    put_text(context, "machine", system_line("/sys/class/dmi/id/product_name", ""));
    put_number(context, "usable_cpus", topology->usable_count);
    put_text(context, "cpus", cpu_set_text(topology->usable));
    put_number(context, "cores", (double)topology->orders[PIN_CORE].count);
    put_number(context, "numa_nodes",
               hwloc_get_nbobjs_by_type(topology->hwloc, HWLOC_OBJ_NUMANODE));
    put_number(context, "cpu_quota", cpu_quota_of_self().cpus);
    const char *governor_path =
        keep_format("/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor",
                    hwloc_bitmap_first(topology->usable));
    put_text(context, "governor", system_line(governor_path, ""));
    put_text(context, "hypervisor", host_hypervisor(""));
    put_text(context, "hardware_counters_unavailable", hardware_counters_unavailable());
}

static void put_transfers(struct named_values *context, const struct topology *topology)
{
    struct topology_level *levels = NULL;
    size_t count = topology_levels(topology, &levels);
    for (size_t i = 0; i < count; i++)
        put_number(context, keep_format("transfer_ns.%s", levels[i].name),
                   round(line_transfer_between_ns((struct cpu_pair){
                       topology->orders[PIN_COMPACT].cpus[0], levels[i].partner})));
}

/* The first run of several resets the policy. */
static void put_scheduling(struct named_values *context)
{
    static const char *inherited;
    inherited = inherited ?: scheduling_policy();
    put_text(context, "scheduling.inherited_policy", inherited);
    put_number(context, "scheduling.nice", getpriority(PRIO_PROCESS, 0));
}

struct named_values host_context(const struct topology *topology)
{
    struct named_values *context = KEEP(struct named_values, 1);
    struct utsname system = {0};
    uname(&system);
    put_text(context, "host", system.nodename);
    put_processors(context, topology);
    put_text(context, "kernel", system.release);
    put_preemption(context, system.release);
    put_huge_pages(context);
    put_clock(context);
    put_transfers(context, topology);
    put_scheduling(context);
    put_text(context, "libc", keep_format("glibc %s", gnu_get_libc_version()));
    put_text(context, "compiler", BUILD_COMPILER);
    put_text(context, "compiler_flags", BUILD_FLAGS);
    put_text(context, "version", BUILD_VERSION);
    return *context;
}
