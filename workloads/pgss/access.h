/* Reaching an entry, and keeping it from eviction meanwhile, by the outer lock or by RCU. */
#ifndef LOCKBENCH_WORKLOADS_PGSS_ACCESS_H
#define LOCKBENCH_WORKLOADS_PGSS_ACCESS_H

#include "workloads/pgss/pgss.h"

#include <urcu/urcu-memb.h>

struct pgss_visit {
    struct pgss_entry *entry; /* NULL only if the table is damaged */
    bool exclusive;
};

static inline void pgss_enter_table(struct lb_worker *worker, const struct pgss_shared *shared)
{
    if (__builtin_expect(shared->outer == PGSS_OUTER_LOCK, 1))
        lb_acquire_shared(&worker->outer, shared->outer_lock, 0);
    else if (shared->outer == PGSS_OUTER_RCU)
        urcu_memb_read_lock();
}

static inline void pgss_leave_table(struct lb_worker *worker, const struct pgss_shared *shared)
{
    if (__builtin_expect(shared->outer == PGSS_OUTER_LOCK, 1))
        lb_release_shared(&worker->outer, shared->outer_lock, 0);
    else if (shared->outer == PGSS_OUTER_RCU)
        urcu_memb_read_unlock();
}

/* Finds or makes the entry. The caller holds the outer lock exclusively, outside any RCU read. */
struct pgss_entry *pgss_admit(struct lb_worker *worker, const struct pgss_key *key);

/* After a miss the visit keeps the exclusive lock, as PostgreSQL does while it records. */
static inline struct pgss_visit pgss_begin_visit(struct lb_worker *worker,
                                                 const struct pgss_shared *shared,
                                                 const struct pgss_key *key)
{
    pgss_enter_table(worker, shared);
    struct pgss_entry *entry = pgss_table_find(&shared->table, key);
    if (__builtin_expect(entry != NULL, 1) || !shared->evicts)
        return (struct pgss_visit){.entry = entry};

    pgss_leave_table(worker, shared);
    lb_acquire(&worker->outer, shared->outer_lock, 0);
    return (struct pgss_visit){.entry = pgss_admit(worker, key), .exclusive = true};
}

static inline void pgss_end_visit(struct lb_worker *worker, const struct pgss_shared *shared,
                                  struct pgss_visit visit)
{
    if (visit.exclusive)
        lb_release(&worker->outer, shared->outer_lock, 0);
    else
        pgss_leave_table(worker, shared);
}

#endif
