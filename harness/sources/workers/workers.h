/*
 * Trials of a workload in forked processes or their threads. This is also the one header through
 * which another source runs such trials, with members that it starts in a way of its own.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_WORKERS_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_WORKERS_H

#include "harness/host/cpu_quota.h"
#include "harness/plan/source.h"
#include "harness/process/child.h"
#include "harness/sources/workers/member/member.h"

extern const struct source worker_source;

/* What all of a run's trials share. */
struct trial_environment {
    const struct topology *topology;
    struct cpu_quota quota;
    int wakeup_descriptor; /* an eventfd, through which members wake the coordinator */
    double busy_steps_per_ns;
    bool count_hardware;
};

/* For members that live in another program. Each has a client among the coordinator's children. */
struct remote_members {
    void *state;
    int arena_file; /* the trial's memory is this file, mapped at this address */
    void *arena_address;
    bool (*set_up)(void *state, const struct arena *arena, struct lb_findings *findings,
                   struct error *error);
    /* A client's whole life: it lasts as long as its member does. */
    void (*client)(void *state, const struct arena *arena, uint32_t index);
    /* Returns once no member is left: NULL, or what their program said about a death. */
    const char *(*end)(void *state, const struct arena *arena, const struct child *clients);
};

/* A source's `fit`, with the time that it takes to start and stop a member. */
bool workers_fit(struct plan_cell *cell, const struct request *request,
                 const struct topology *topology, int64_t start_ns, int64_t member_start_ns,
                 struct error *error);
bool trial_environment_open(struct trial_environment *environment,
                            const struct source_opening *opening, struct error *error);
void trial_environment_close(const struct trial_environment *environment);
struct trial_spec trial_spec_of(const struct trial_environment *environment,
                                const struct plan_cell *cell, struct trial_order order);
/* A source's `run`: new members on a new mapping, taken through the phases. `remote` may be NULL.
 */
bool trial_run(const struct trial_environment *environment, const struct trial_spec *spec,
               const struct remote_members *remote, struct trial_result *result,
               struct error *error);

#endif
