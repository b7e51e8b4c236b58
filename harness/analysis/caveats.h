/* Reasons to be careful with a cell's figures or with a verdict. A set of them is a bit mask. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_CAVEATS_H
#define LOCKBENCH_HARNESS_ANALYSIS_CAVEATS_H

#include "harness/support/words.h"

#define POOR_FAIRNESS 0.8
#define LITTLE_CONTENTION 0.001
#define NOTICEABLE_FOREIGN_SHARE 0.2

struct cell_summary;
struct comparison;

struct caveat {
    const char *key;
    char letter;
    bool inherited;      /* a cell passes it on to every verdict that rests on the cell */
    const char *warning; /* beside a figure in a sentence, or NULL */
    const char *meaning;
    /* One of these detects it. */
    bool (*in_cell)(const struct cell_summary *cell);
    bool (*in_comparison)(const struct comparison *comparison);
    /* Optional. Whether a comparison that has it is left without the verdict that it would get. */
    bool (*withholds)(const struct comparison *comparison);
    /* Optional. What befell a cell that has it, to follow the cell's name. */
    const char *(*explain)(const struct cell_summary *cell);
};

/* Ends with a NULL key. */
extern const struct caveat caveat_table[];
#define CAVEAT_BIT(caveat) (1U << ((caveat)-caveat_table))

unsigned caveats_of_cell(const struct cell_summary *cell);
/* Once it has its verdict. */
unsigned caveats_of_comparison(const struct comparison *comparison);
bool verdict_is_withheld(const struct comparison *comparison);
unsigned inherited_caveats(unsigned caveats);
bool has_caveat(unsigned caveats, const char *key);
struct words caveat_keys(unsigned caveats);
struct words caveat_warnings(unsigned caveats);
const char *caveat_letters(unsigned caveats);

#endif
