/* Figures that others published: results.csv, which published.c describes and credits. */
#ifndef LOCKBENCH_HARNESS_REPORT_PUBLISHED_PUBLISHED_H
#define LOCKBENCH_HARNESS_REPORT_PUBLISHED_PUBLISHED_H

#include <stddef.h>

/* Two variants that differ in one thing. */
struct published_pair {
    const char *baseline;
    const char *contender;
};

struct published_ratio {
    const char *source;
    const char *machine; /* "c8g.24xlarge, 96 vCPUs" */
    const char *benchmark;
    const char *setting;
    double processes; /* or clients; NAN if not given */
    double speedup;   /* above 1 if the contender was faster, whatever the unit */
};

struct published_ratios {
    struct published_ratio *items;
    size_t count;
};

/* Ends with a NULL baseline. */
extern const struct published_pair published_pairs[];
/* Wherever both have a figure from one source, machine, benchmark, setting and worker count. */
struct published_ratios published_ratios_of(struct published_pair pair);

/* Both are NULL for an unknown name. */
const char *published_credit(const char *source);
const char *published_note(const char *benchmark);

#endif
