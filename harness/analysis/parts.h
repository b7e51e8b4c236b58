/* A run as the parts of a study. A plain run is a study of one nameless part. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_PARTS_H
#define LOCKBENCH_HARNESS_ANALYSIS_PARTS_H

#include "harness/analysis/analysis.h"

struct part {
    const char *name;
    const char *question;   /* or NULL */
    const char *unanswered; /* why this host could not run it, or NULL */
    const char *confirms;   /* the part of which it repeats one comparison, or NULL */
    const char *title;      /* its name, with the conditions that its labels leave out */
    bool interaction;
    bool ranking;
    bool challenge;
    bool supporting;
    /* Only its own cells, groups and comparisons, with the verdicts of the whole run. */
    struct analysis analysis;
};

struct parts {
    struct part *items; /* those that the study declares, then any other that has a plan */
    size_t count;
};

struct parts parts_of(const struct analysis *analysis);

/* What `confirms` is for the part of that name. */
const char *confirmed_part(const struct run_record *run, const char *name);
/* It neither confirms nor only supports another part. */
bool bears_on_answer(const struct run_record *run, const char *part);
/* The distinct labels, in the order of the plan. */
struct words arm_labels_of(const struct analysis *analysis);
struct words setting_labels_of(const struct analysis *analysis);
/* Those that were run: not "none". */
struct words delay_instructions_of(const struct run_record *run);

#endif
