/* The research report of one run: its question, its answer, and the evidence. */
#ifndef LOCKBENCH_HARNESS_REPORT_CONTENT_REPORT_H
#define LOCKBENCH_HARNESS_REPORT_CONTENT_REPORT_H

#include "harness/analysis/analysis.h"
#include "harness/report/render/document.h"

enum depth {
    IN_BRIEF, /* one screen, fit to paste in a mail */
    WITH_DETAILS,
    WITH_FIGURES, /* if gnuplot cannot draw, a note stands in their place */
};

const struct document *report_of(const struct analysis *analysis, enum depth depth);

#endif
