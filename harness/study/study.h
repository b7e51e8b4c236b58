/* A study as its file describes it. docs/studies.md gives the format. */
#ifndef LOCKBENCH_HARNESS_STUDY_STUDY_H
#define LOCKBENCH_HARNESS_STUDY_STUDY_H

#include "harness/plan/request.h"

#include <stdio.h>

enum { MAX_STUDY_BYTES = 1 << 20, MAX_STUDY_PARTS = 100 };

/* Switches of a part. All but the first two tell the report how to read it. */
enum part_switch {
    PART_OPTIONAL,
    PART_CONTENDED,
    PART_INTERACTION,
    PART_RANKING,
    PART_CHALLENGE,
    PART_SUPPORTING,
    PART_SWITCH_COUNT
};
extern const char *const part_switch_names[PART_SWITCH_COUNT + 1];

struct study_part {
    const char *name;
    size_t line_number;
    const char *question;
    double share; /* of the budget, relative to the other parts */
    bool switches[PART_SWITCH_COUNT];
    const char *with;    /* it is part of the study only with this option, or NULL */
    const char *without; /* and only without this one */
    struct words published_workers;
    struct words arguments; /* as in a request */
};

struct study {
    const char *name;
    const char *source; /* what the user named: the file, or a built-in study */
    const char *text;
    const char *title;
    const char *question;
    struct words limits;
    struct words published;
    bool pgbench; /* it has a part that times real statements on each server */
    int64_t default_budget_ns;
    struct study_part *parts;
    size_t part_count;
};

/* NULL, with the line in the message, if it is malformed. */
struct study *study_parse(const char *source, const char *text, size_t length, struct error *error);

#endif
