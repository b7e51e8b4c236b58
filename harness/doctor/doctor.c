#include "harness/doctor/doctor.h"

#include "harness/host/cpu_time.h"
#include "harness/report/content/phrases.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "primitives/delay_instructions.h"
#include "primitives/primitive.h"

#include <math.h>
#include <string.h>

#define SLOW_CLOCK_NS 200
#define NOTICEABLE_LOAD_CPUS 0.1
#define NOTICEABLE_STEAL_SHARE 0.02

struct diagnosis {
    const struct named_values *context;
    struct table *facts;
    struct words advice;
};

double measure_background_cpus(const struct topology *topology)
{
    double before_ns = cpu_time_read(topology->usable).busy_ns;
    int64_t start_ns = lb_now_ns();
    nanosleep(&(struct timespec){.tv_nsec = 500 * NS_PER_MS}, NULL);
    return (cpu_time_read(topology->usable).busy_ns - before_ns) / (double)(lb_now_ns() - start_ns);
}

static void state(struct diagnosis *diagnosis, const char *subject, const char *fact)
{
    table_add_row(diagnosis->facts, WORDS(subject, fact));
}

static void advise_if(struct diagnosis *diagnosis, bool applies, const char *advice)
{
    if (applies)
        words_add(&diagnosis->advice, advice);
}

static void examine_processors(struct diagnosis *diagnosis)
{
    const struct named_values *context = diagnosis->context;
    double cpus = named_number(context, "usable_cpus");
    double quota = named_number(context, "cpu_quota");
    const char *governor = named_text(context, "governor", NULL);
    state(diagnosis, "CPUs",
          keep_format("%.0f usable on %.0f cores: %s", cpus, named_number(context, "cores"),
                      named_text(context, "cpu_model", "unknown")));
    state(diagnosis, "Hypervisor", named_text(context, "hypervisor", "none seen"));
    state(diagnosis, "CPU quota", isnan(quota) ? "none" : keep_format("%g CPUs", quota));
    state(diagnosis, "Governor", governor ? governor : "not exposed");
    state(diagnosis, "Preemption model",
          keep_format("%s (source: %s)", named_text(context, "preemption", "unknown"),
                      named_text(context, "preemption_source", "none")));
    state(diagnosis, "Scheduling",
          keep_format("%s, nice %.0f", named_text(context, "scheduling.inherited_policy", "?"),
                      named_number(context, "scheduling.nice")));
    state(diagnosis, "Hardware counters",
          named_text(context, "hardware_counters_unavailable", "available, for user mode"));
    advise_if(diagnosis, named_get(context, "emulated").integer,
              "This is an emulator, so no figure from here is evidence of speed.");
    advise_if(diagnosis, cpus < 2,
              "With one CPU, workers never spin at the same time. Allow more.");
    advise_if(diagnosis, quota < cpus,
              "The quota will freeze lock holders. Lift it, or narrow --cpus to fit within it.");
    advise_if(diagnosis, governor && strcmp(governor, "performance") != 0,
              "The governor slows CPUs whose workers sleep. Choose 'performance', unless your "
              "servers run like this too.");
}

static void examine_clock(struct diagnosis *diagnosis)
{
    struct named_values clock = named_group(diagnosis->context, "clock");
    state(diagnosis, "Clock",
          keep_format("%s; a reading takes %s; steps of %s",
                      named_text(&clock, "source", "unknown"),
                      format_time(named_number(&clock, "read_ns")),
                      format_time(named_number(&clock, "resolution_ns"))));
    advise_if(diagnosis, named_number(&clock, "read_ns") > SLOW_CLOCK_NS,
              "The clock is slow to read, which inflates short waits. Throughput is unaffected.");
}

static double delay_cost_ns(const struct delay_instruction *delay)
{
    enum { BATCHES = 15, REPEATS = 2000 };
    double least_ns = INFINITY;
    /* One idle WFE can take 100 us. */
    int64_t end_ns = lb_now_ns() + 50 * NS_PER_MS;
    for (int batch = 0; batch < BATCHES && lb_now_ns() < end_ns; batch++) {
        int64_t start_ns = lb_now_ns();
        delay->repeat(REPEATS);
        least_ns = fmin(least_ns, (double)(lb_now_ns() - start_ns) / REPEATS);
    }
    return least_ns;
}

static void examine_delays(struct diagnosis *diagnosis)
{
    for (const struct delay_instruction *delay = delay_instructions; delay->name; delay++) {
        const char *obstacle = delay->unavailable ? delay->unavailable() : NULL;
        state(diagnosis, keep_format("Delay: %s", delay->name),
              obstacle ? obstacle : format_time(delay_cost_ns(delay)));
    }
}

static void examine_transfers(struct diagnosis *diagnosis, const struct topology *topology,
                              const struct regimes *regimes)
{
    enum { LONGEST_BAR = 24 };
    struct named_values times = named_group(diagnosis->context, "transfer_ns");
    struct topology_level *levels = NULL;
    size_t count = topology_levels(topology, &levels);
    double longest_ns = 1;
    for (size_t i = 0; i < count; i++)
        longest_ns = fmax(longest_ns, named_number(&times, levels[i].name));
    for (size_t i = 0; i < count; i++) {
        double ns = named_number(&times, levels[i].name);
        char *bar = memset(KEEP(char, LONGEST_BAR + 1), '#',
                           (size_t)ceil(LONGEST_BAR * fmax(ns, 0) / longest_ns));
        state(diagnosis, keep_format("Transfer within %s", levels[i].name),
              keep_format("%s %s (%u CPUs)", bar, format_time(ns), levels[i].cpu_count));
    }
    for (size_t i = 0; regimes->count > 0 && i < regimes->sets[0].count; i++) {
        const struct regime *regime = &regimes->sets[0].items[i];
        state(diagnosis, keep_format("Regime: %s", regime->name),
              keep_format("%s, before %s", format_time(regime->median_ns),
                          counted(regime->trials, "trial")));
    }
    advise_if(diagnosis, regimes->count > 0,
              "The host moves these CPUs closer and further apart. Read the verdicts per regime, "
              "or use bare metal.");
}

static void examine_load(struct diagnosis *diagnosis, const struct run_record *run,
                         double background_cpus)
{
    double steal_ns = 0;
    double wanted_ns = 0;
    for (size_t i = 0; i < run->trial_count; i++) {
        steal_ns += run->trials[i]->tallies[TALLY_STEAL_NS];
        wanted_ns += run->trials[i]->tallies[TALLY_SECONDS] * 1e9 * run->cells[0]->identity.workers;
    }
    state(diagnosis, "Background load", keep_format("%.2f CPUs", background_cpus));
    state(diagnosis, "Steal time", format_percent(steal_ns / wanted_ns));
    advise_if(diagnosis, background_cpus > NOTICEABLE_LOAD_CPUS,
              "Other work is running. Stop it, or choose idle CPUs with --cpus.");
    advise_if(diagnosis, steal_ns / wanted_ns > NOTICEABLE_STEAL_SHARE,
              "The hypervisor gives these CPUs to other guests, which stalls lock holders.");
}

/* Returns the opening sentence. */
static const char *examine_control(struct diagnosis *diagnosis, const struct analysis *control)
{
    const struct estimate *ratio = &control->comparisons[0]->ratio;
    double half_width = sqrt(ratio->high / ratio->low) - 1;
    double margin = control->run->margin;
    state(diagnosis, "Same against same",
          keep_format("%s (%s), from %s", format_ratio(ratio->value), interval_phrase(ratio),
                      counted(ratio->count, "pair")));
    advise_if(diagnosis, ratio->low > 1 || ratio->high < 1,
              "The lock differed from itself. Chance does that one time in twenty; if it repeats, "
              "trust no verdict from this host.");
    advise_if(diagnosis, half_width > margin,
              keep_format("To resolve %g%%, ask for about --runs=%.0f.", margin * 100,
                          ceil((double)ratio->count * pow(half_width / margin, 2))));
    return keep_format("In %s, this host measures a ratio to within %s.",
                       counted(ratio->count, "round"), format_percent(half_width));
}

const struct document *diagnose(const struct topology *topology, const struct analysis *control,
                                double background_cpus)
{
    struct document *document = KEEP(struct document, 1);
    struct document facts = {0};
    struct diagnosis diagnosis = {.context = &control->run->context,
                                  .facts =
                                      document_add_table(&facts, "l", WORDS("Check", "Found"))};
    examine_processors(&diagnosis);
    examine_clock(&diagnosis);
    examine_delays(&diagnosis);
    examine_transfers(&diagnosis, topology, &control->regimes);
    examine_load(&diagnosis, control->run, background_cpus);
    document_add(document, BLOCK_PARAGRAPH, "%s", examine_control(&diagnosis, control));
    *APPEND(document->blocks, document->block_count) = facts.blocks[0];
    document_add(document, BLOCK_HEADING, "Advice");
    advise_if(&diagnosis, diagnosis.advice.count == 0, "None: nothing here stands in the way.");
    for (size_t i = 0; i < diagnosis.advice.count; i++)
        document_add(document, BLOCK_BULLET, "%s", diagnosis.advice.items[i]);
    return document;
}
