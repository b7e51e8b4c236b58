/*
 * One hop: a worker receives a whole message, verifies it, and takes the lock under test.
 *
 * The leader alternates sending new messages with receiving old ones, and sleeps only when it can
 * do neither. Since it never stops receiving, the ring cannot deadlock. The others forward each
 * message before they receive the next. All progress is kept in the station, so a step can give up
 * at any point, and the ring need not drain when the trial stops.
 */
#include "workloads/guarded_counter.h"
#include "workloads/queue/queue.h"

#include <inttypes.h>

enum turn { TURN_HOPPED, TURN_SENT, TURN_BLOCKED, TURN_DAMAGED };

static void count_under_lock(struct lb_worker *worker, const struct queue_guard *guard)
{
    if (!guard->lock)
        return;
    lb_acquire(&worker->lock, guard->lock, 0);
    increment_across_hold(worker, guard->counter);
    lb_release(&worker->lock, guard->lock, 0);
}

static void report(struct lb_worker *worker, uint64_t message, const char *problem)
{
    struct queue_station *station = worker->state;
    if (!station->reported)
        worker->violation(worker, "message %" PRIu64 " %s", message, problem);
    station->reported = true;
}

static void verify(struct lb_worker *worker, const uint64_t *payload, uint64_t message)
{
    const struct queue_station *station = worker->state;
    if (payload[0] != message)
        report(worker, message, "was due, but another came: it is lost or out of order");
    for (uint64_t word = 1; word < station->inbox.shape.payload_words; word++) {
        if (payload[word] != queue_payload_word(message, word)) {
            report(worker, message, "arrived with the wrong content");
            return;
        }
    }
}

static enum turn try_send(struct lb_worker *worker)
{
    struct queue_station *station = worker->state;
    enum channel_result result = station->outbox.shape.node_count
                                     ? node_channel_send(&station->outbox, station->unsent)
                                     : channel_send(&station->outbox, station->unsent);
    if (result == CHANNEL_WOULD_BLOCK)
        return TURN_BLOCKED;
    if (result == CHANNEL_DAMAGED) {
        report(worker, station->outbox.messages, "cannot be sent: its queue is damaged");
        return TURN_DAMAGED;
    }
    station->unsent = NULL;
    count_under_lock(worker, &station->send_guard);
    return TURN_SENT;
}

static enum turn try_receive(struct lb_worker *worker, const uint64_t **payload)
{
    struct queue_station *station = worker->state;
    uint64_t message = station->inbox.messages;
    enum channel_result result =
        station->inbox.shape.node_count
            ? node_channel_receive(&station->inbox, payload)
            : channel_receive(&station->inbox, station->reassembly, payload);
    if (result == CHANNEL_WOULD_BLOCK)
        return TURN_BLOCKED;
    if (result == CHANNEL_DAMAGED) {
        report(worker, message, "cannot be received: its length or its queue is damaged");
        return TURN_DAMAGED;
    }
    verify(worker, *payload, message);
    count_under_lock(worker, &station->receive_guard);
    return TURN_HOPPED;
}

static enum turn lead(struct lb_worker *worker)
{
    struct queue_station *station = worker->state;
    if (!station->unsent) {
        for (uint64_t word = 0; word < station->outbox.shape.payload_words; word++)
            station->draft[word] = queue_payload_word(station->outbox.messages, word);
        station->unsent = station->draft;
    }

    const uint64_t *payload;
    enum turn sending = try_send(worker);
    enum turn receiving = try_receive(worker, &payload);
    return receiving == TURN_BLOCKED ? sending : receiving;
}

static enum turn follow(struct lb_worker *worker)
{
    struct queue_station *station = worker->state;
    if (station->unsent)
        return try_send(worker);

    enum turn receiving = try_receive(worker, &station->unsent);
    /* If this cannot finish, the next step resumes it. */
    if (receiving == TURN_HOPPED)
        try_send(worker);
    return receiving;
}

bool queue_hop(struct lb_worker *worker)
{
    struct queue_station *station = worker->state;
    for (;;) {
        enum turn turn = worker->index == 0 ? lead(worker) : follow(worker);
        if (turn == TURN_HOPPED)
            return true;
        /* Between a reset of the latch and the next wait, so a neighbour's last call is not lost.
         */
        if (turn == TURN_DAMAGED || lb_stopping(worker))
            return false;
        if (turn == TURN_BLOCKED)
            station->sleeps += latch_wait_and_reset(station->latch);
    }
}
