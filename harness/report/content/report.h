/* The research report of one run: its question, its answer, and the evidence. */
#ifndef LOCKBENCH_HARNESS_REPORT_CONTENT_REPORT_H
#define LOCKBENCH_HARNESS_REPORT_CONTENT_REPORT_H

#include "harness/analysis/analysis.h"
#include "harness/report/render/document.h"

enum illustration { WITHOUT_FIGURES, WITH_FIGURES };

/* If gnuplot cannot draw, a note stands in place of the figures. */
const struct document *full_report_of(const struct analysis *analysis,
                                      enum illustration illustration);
/* Short enough for a mailing list. */
const struct document *summary_of(const struct analysis *analysis);
/* Without figures, and for a plain run without the trappings of a study. */
const struct document *text_report_of(const struct analysis *analysis);

#endif
