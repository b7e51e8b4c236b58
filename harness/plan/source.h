/*
 * A source of trials: what it can vary, and how it runs one cell for one round. Planning and the
 * round loop know sources only through this descriptor; sources/table.c lists them.
 */
#ifndef LOCKBENCH_HARNESS_PLAN_SOURCE_H
#define LOCKBENCH_HARNESS_PLAN_SOURCE_H

#include "harness/plan/cell.h"
#include "harness/results/trial_result.h"

#define CONDITION_BIT(condition) (1U << (condition))

/* What a source is opened for. */
struct source_opening {
    const struct topology *topology;
    const struct plan_cell *const *cells; /* its own, from all of the run's plans */
    size_t cell_count;
    struct named_values *context;             /* of the run; it may add facts */
    const struct named_values *saved_context; /* of the run that is resumed, or NULL */
};

/* What sets one trial of a cell apart from the others. */
struct trial_order {
    uint64_t seed;       /* the same for every cell of a round */
    double spin_budget;  /* as the cell's last trial left it, or NAN */
    double window_scale; /* of the phases that `fit` chose */
    bool without_waits;  /* enough have been timed, and the metric needs none */
    bool with_ceiling;   /* if the source has one: see docs/method.md */
};

/* A source's own word for something, which is saved with the plan. See run_term. */
struct term {
    const char *name;
    const char *text;
};

struct source {
    /* It runs the cells that have this value on this axis. The table's last source has neither. */
    const char *axis;
    const char *value;
    unsigned conditions;        /* that it can vary; any other is left out of its cells */
    const char *const *options; /* optional: those that only some sources take; ends with NULL */

    /*
     * The rest of this group is optional, for a source that brings a workload of its own. That has
     * no functions, and is what `value` names on the axis "workload".
     */
    const struct lb_workload *workload;
    const struct term *terms; /* ends with a NULL name */
    /* Whether its cells keep that setting as it was typed, whatever the workload declares. */
    bool (*takes_text)(const char *name);
    /* Gives a request that uses it its own defaults and axes. */
    bool (*complete)(struct request *request, struct error *error);

    /* Optional. Fails, saying what to install, if that is all that stops such a request. */
    bool (*is_installed)(const struct request *request, struct error *error);
    /* Chooses the cell's phases and estimates its time, or fails with why it cannot run here. */
    bool (*fit)(struct plan_cell *cell, const struct request *request,
                const struct topology *topology, struct error *error);

    /* Returns the state that the next two are given, or NULL. */
    void *(*open)(const struct source_opening *opening, struct error *error);
    /*
     * Called in a scope of its own. A crash or a violation is a result; false means that the host
     * could not run the trial. The result is dropped after an interrupt or a suspension.
     */
    bool (*run)(void *state, const struct plan_cell *cell, struct trial_order order,
                struct trial_result *result, struct error *error);
    void (*close)(void *state);
};

/* Whether any cell of the request falls to that source. */
bool request_uses(const struct request *request, const struct source *source);
/* False for an option that only sources take which the request does not use. */
bool request_takes(const struct request *request, const char *argument, struct error *error);
bool request_is_installed(const struct request *request, struct error *error);
/* Once any plugins are loaded. A name that one of them has taken stays theirs. */
void sources_add_to_catalog(const struct source *const *sources);
/* Whether the cells with that value on the source's axis are its own. */
bool source_runs(const struct source *source, const char *value);

#endif
