/* The parts of a pgss trial, for tests that inspect or damage them. */
#ifndef LOCKBENCH_TESTS_WORKLOADS_PGSS_PARTS_H
#define LOCKBENCH_TESTS_WORKLOADS_PGSS_PARTS_H

#include "tests/workloads/rig.h"
#include "workloads/pgss/pgss.h"

#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static const char *const designs[] = {"lock", "atomics", "local", "seqlock"};

static inline struct rig *start_design(const char *design, uint32_t workers, const char *settings)
{
    char all[256];
    snprintf(all, sizeof(all), "update=%s %s", design, settings);
    return rig_start("pgss", workers, NARROW_LOCK, all);
}

static inline struct pgss_shared *shared_of(struct rig *rig)
{
    return rig->trial.shared;
}

static inline struct pgss_table *table_of(struct rig *rig)
{
    return &shared_of(rig)->table;
}

static inline struct pgss_counters *counters_of(struct rig *rig, uint32_t entry)
{
    return &pgss_entry_at(table_of(rig), entry)->counters;
}

#endif
