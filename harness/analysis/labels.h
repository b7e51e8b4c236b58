/*
 * The shortest names that tell a run's cells apart: they leave out what never varies, or in a
 * study what never varies within the part.
 *
 *   lock_label      "ttas-isb spins=100"
 *   arm_label       the lock's label, or "hold=1us" when another axis is compared; "#2" marks a
 *                   repeated arm
 *   setting_label   "pgss think=1us": the rest, except for the number of workers
 *   place_label     the same, after the name of its part if another part has such a setting too
 */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_LABELS_H
#define LOCKBENCH_HARNESS_ANALYSIS_LABELS_H

#include "harness/analysis/cell_summary.h"
#include "harness/support/numbering.h"

void label_cells(const struct run_record *run, struct cell_summary *cells);

/* The first set of parameters of each workload or lock, with each value that has varied since made
 * unknown. */
struct steady_params {
    struct numbering owners;
    struct named_values *by_owner;
};

/* Of the cells of one part, or with NULL, of all. */
struct steady_params steady_params_of(const struct run_record *run, const char *part);

/* "think=200ns" */
const char *param_label(const struct run_record *run, struct named_value param);
/* "pgss think=1us, 2 workers" */
const char *group_label(const struct cell_summary *cell);
/* The same, from the place label. */
const char *place_of(const struct cell_summary *cell);
/* "futex on pgss think=1us, 2 workers" */
const char *cell_label(const struct cell_summary *cell);
/* "grid: pgss, 2 workers", or the label alone outside a study. */
const char *label_within_study(const struct cell_record *cell, const char *label);
/* "readers=1, entries=100": fixed within the part, but not in the whole run. Often empty. */
const char *conditions_of_part(const struct run_record *run, const char *part);
bool compares_locks(const struct cell_record *cell);

bool is_oversubscribed(const struct cell_summary *cell);
/* The group's label, for a table: it also says if there were more workers than CPUs. */
const char *group_heading(const struct cell_summary *cell);

#endif
