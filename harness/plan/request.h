/* What a user asks to have run, option by option, before it is checked against a host. */
#ifndef LOCKBENCH_HARNESS_PLAN_REQUEST_H
#define LOCKBENCH_HARNESS_PLAN_REQUEST_H

#include "harness/results/records.h"

/* For a number that the plan is to choose. */
#define AUTOMATIC (-1)

#define LONGEST_BUDGET_NS (INT64_C(86400) * 1000000000)

/* A name and the values to sweep it over. */
struct axis {
    const char *name;
    struct words values;
};

struct source;

struct request {
    const struct source *const *sources; /* that may run its cells; ends with NULL */
    const char *part;                    /* of a study; otherwise NULL */
    const char *confirms;                /* the part whose headline this one repeats, or NULL */
    struct words primitives;
    struct words workloads;
    struct words workers;
    struct axis *settings;
    size_t setting_count;
    const char *compare;
    const struct metric *metric;
    double margin;
    int64_t duration_ns;
    double window_scale; /* of the automatic duration */
    int64_t warmup_ns;
    int64_t wait_window_ns;
    int64_t deadline_ns;
    int64_t runs;
    int64_t budget_ns;
    int64_t default_budget_ns;
    uint32_t fewest_rounds; /* that are run even beyond the budget */
    int64_t seed;
    bool of_first_release; /* it resumes a run that had fewer locks and workers, and no inlining */
    const char *cpus;
    struct words plugins;
    struct words command;   /* among the arguments, each word of it is a "--command=" */
    struct words arguments; /* every option so far, as "--name=value" */
};

struct request request_empty(const struct source *const *sources);
/* `name` is an option without its dashes. A list given twice is joined; otherwise the last wins. */
bool request_set(struct request *request, const char *name, const char *text, struct error *error);
/* Applies options in the form of request->arguments. */
bool request_replay(struct request *request, const struct words *arguments, struct error *error);

/* The values given for an axis, which may be none. */
struct words request_axis(const struct request *request, const char *name);
/* The items of a list option that the request keeps only among its arguments. */
struct words request_values(const struct request *request, const char *name);
struct words request_option_names(void);
/* The one asked for, or else a new one that is short enough to retype. */
uint64_t request_seed(const struct request *request);

/* The last value given for an option, or NULL. */
const char *request_option(const struct request *request, const char *name);
/* Gives a copy of a request lists of its own, so that it can be added to. */
void request_detach(struct request *request);
/* Of an argument: "workers" for "--workers=2", and "scale" for "--set=scale=2". */
const char *argument_subject(const char *argument);

#endif
