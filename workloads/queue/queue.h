/* What the files of the queue workload share: its memory, and the jobs that its descriptor names.
 */
#ifndef LOCKBENCH_WORKLOADS_QUEUE_QUEUE_H
#define LOCKBENCH_WORKLOADS_QUEUE_QUEUE_H

#include "workloads/queue/node_channel.h"
#include "workloads/workload.h"

/* The lock under test and the counter that it guards. Both are NULL where no lock is taken. */
struct queue_guard {
    void *lock;
    uint64_t *counter;
};

/*
 * A worker's state, wired up by set_up. Worker i sends on queue i, which worker i + 1 receives;
 * the last queue leads back to worker 0, the leader.
 */
struct queue_station {
    struct channel_end inbox;
    struct channel_end outbox;
    struct queue_guard receive_guard;
    struct queue_guard send_guard;
    struct latch *latch;
    const uint64_t *unsent; /* the payload on its way into the outbox, or NULL */
    uint64_t *reassembly;   /* room for a payload that arrives in pieces */
    uint64_t *draft;        /* room for the payload that the leader composes */
    uint64_t sleeps;
    bool reported;
};

/* A payload opens with its message's number. The rest differs by message and by place. */
static inline uint64_t queue_payload_word(uint64_t message, uint64_t word)
{
    return message + word * UINT64_C(0x9e3779b97f4a7c15);
}

/* The step. It returns false only once the trial is stopping, or if a queue is damaged. */
bool queue_hop(struct lb_worker *worker);

void queue_check(const struct lb_trial *trial, const uint64_t *operations,
                 struct lb_findings *findings);

#endif
