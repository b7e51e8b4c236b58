/* The sections of a report. Each adds nothing if it has nothing to say. */
#ifndef LOCKBENCH_HARNESS_VIEWS_SECTIONS_H
#define LOCKBENCH_HARNESS_VIEWS_SECTIONS_H

#include "harness/analysis/sweep.h"
#include "harness/views/document.h"

/* The finding in a sentence, and whatever limits it. */
void add_finding(struct document *document, const struct analysis *analysis);
void add_verdicts(struct document *document, const struct analysis *analysis);
void add_sweep(struct document *document, const struct analysis *analysis);
/* Waits, fairness, costs and counters. */
void add_cell_figures(struct document *document, const struct analysis *analysis);
void add_context(struct document *document, const struct analysis *analysis);

#endif
