/* What a report cannot show, and how its figures came about. */
#include "harness/report/content/phrases.h"
#include "harness/report/content/sections.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

static void add_size(struct document *document, const struct run_record *run)
{
    double cpus = named_number(&run->context, "usable_cpus");
    if (!(cpus >= 1 && cpus <= UINT32_MAX))
        return;
    size_t workers = 0;
    for (size_t i = 0; i < run->cell_count; i++)
        workers = MAX(workers, run->cells[i]->identity.workers);
    const char *consequence =
        cpus == 1 ? "no two workers ever ran at once: it says nothing about contention among CPUs"
                  : keep_format("it says nothing about contention among more than %zu",
                                MIN((size_t)cpus, workers > 0 ? workers : SIZE_MAX));
    if (workers > 0 && (double)workers < cpus)
        consequence = keep_format("the run used at most %s", counted(workers, "worker"));
    document_add(document, BLOCK_BULLET, "It has %s%s, %s %s.%s",
                 counted((size_t)cpus, "usable CPU"),
                 named_number(&run->context, "numa_nodes") == 1 ? " and one NUMA node" : "",
                 workers > 0 && (double)workers < cpus ? "but" : "so", consequence,
                 (double)workers > cpus ? " Settings with more workers than that measure "
                                          "time-sharing and preemption, not a larger machine."
                                        : "");
    double quota = named_number(&run->context, "cpu_quota");
    if (quota < cpus)
        document_add(document, BLOCK_BULLET,
                     "A quota allows the time of only %g CPUs, and can stop a lock's holder.",
                     quota);
}

static void add_architecture(struct document *document, const struct run_record *run)
{
    const char *arch = named_text(&run->context, "arch", NULL);
    if (!arch)
        return;
    struct words delays = delay_instructions_of(run);
    const char *elsewhere = strcmp(arch, "x86_64") == 0    ? "ISB or the atomics of AArch64"
                            : strcmp(arch, "aarch64") == 0 ? "PAUSE or the atomics of x86-64"
                                                           : "other architectures";
    document_add(document, BLOCK_BULLET, "It is %s%s. That says nothing about %s.", arch,
                 delays.count == 0
                     ? ""
                     : keep_format(", and waiters that delay ran %s, whatever a lock's name says",
                                   words_in_prose(&delays, "or")),
                 elsewhere);
}

void add_selection(struct document *document, const struct run_record *run)
{
    if (run->selection)
        document_add(
            document, BLOCK_PARAGRAPH,
            "Chosen after the run: %s. Verdicts are corrected only for the comparisons shown.",
            run->selection);
}

void add_host_limits(struct document *document, const struct analysis *analysis)
{
    const struct run_record *run = analysis->run;
    if (run_was_emulated(run))
        document_add(document, BLOCK_BULLET,
                     "It is emulated: the run shows that the code works, and nothing about speed.");
    add_size(document, run);
    add_architecture(document, run);
    const char *hypervisor = named_text(&run->context, "hypervisor", NULL);
    if (hypervisor)
        document_add(document, BLOCK_BULLET,
                     "It is a virtual machine (%s). The hypervisor can move or stop its CPUs and "
                     "adds to the cost of sleeping and waking, so bare metal may differ.",
                     hypervisor);
    if (analysis->regimes.count > 0)
        document_add(document, BLOCK_BULLET,
                     "The cost of passing a cache line between its CPUs changed during the run, "
                     "and overall ratios mix those placement regimes.");
    struct parts parts = parts_of(analysis);
    for (const struct part *part = parts.items; part < parts.items + parts.count; part++)
        if (part->unanswered && part->analysis.group_count == 0)
            document_add(document, BLOCK_BULLET, "It leaves the part %s unanswered: %s.",
                         part->name, without_full_stop(part->unanswered));
}

void add_limits(struct document *document, const struct analysis *analysis)
{
    document_add(document, BLOCK_HEADING, "What this host cannot show");
    add_host_limits(document, analysis);
    struct words limits = analysis->run->study ? analysis->run->study->limits : (struct words){0};
    if (limits.count == 0)
        words_add(&limits,
                  run_term(analysis->run, "limit",
                           "This is a microbenchmark: it measures a lock under a model of a "
                           "workload, not a whole server."));
    document_add(document, BLOCK_PARAGRAPH, "Limits of the experiment itself:");
    for (size_t i = 0; i < limits.count; i++)
        document_add(document, BLOCK_BULLET, "%s", limits.items[i]);
}

void add_method(struct document *document, const struct analysis *analysis)
{
    const char *usual = "A trial starts fresh workers, warms up, measures one window, and checks "
                        "the workload's invariant.";
    document_add(document, BLOCK_HEADING, "Method");
    document_add(
        document, BLOCK_PARAGRAPH,
        "%s Each round runs the cells that are compared back to back, in a "
        "shuffled order. A ratio is the geometric mean of the rounds' ratios of %s. Its 95%% "
        "interval is Student's on their logarithms, widened for rounds that are alike, for the "
        "errors of counting and of the clock, and for states of the host that outlast a run.%s",
        analysis->run->cell_count == 0
            ? usual
            : workload_term(analysis->run, analysis->run->cells[0]->identity.workload, "trial",
                            usual),
        analysis->run->metric->phrase,
        analysis->run->plans->sequential ? " Settled comparisons stopped early, and the intervals "
                                           "allow for the looks that this took."
                                         : "");
    document_add(document, BLOCK_PARAGRAPH,
                 "A contender is equivalent if its whole interval lies within %g%% of 1. Otherwise "
                 "it wins or loses only if the difference survives the Benjamini-Hochberg "
                 "correction at 5%% over the run's %s. Intervals are not corrected, so one can "
                 "exclude 1 and still be inconclusive. Inconclusive does not mean equal. The "
                 "largest gain and loss are picked from many, and tend to overstate.",
                 analysis->run->margin * 100, counted(analysis->comparison_count, "comparison"));
}
