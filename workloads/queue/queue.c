/*
 * A ring of workers passing messages, after PostgreSQL's test_shm_mq_pipelined: the parameters,
 * the wiring and the descriptor.
 *
 * Stock shm_mq takes no lock for a message. The spinlock timings on pgsql-hackers came from a
 * patched test that could not be found, so the default here, one global lock on every hop, is a
 * reconstruction from how those timings grow with the number of workers.
 */
#include "workloads/queue/queue.h"
#include "workloads/layout.h"

enum { PARAM_RING_BYTES, PARAM_MESSAGE_BYTES, PARAM_LOCKING };
enum locking { LOCKING_GLOBAL, LOCKING_QUEUE, LOCKING_NONE, LOCKING_WFCQ };

static const struct lb_param params[] = {
    [PARAM_RING_BYTES] = {.name = "ring_bytes",
                          .summary = "usable bytes in each queue; a multiple of 8",
                          .type = LB_PARAM_INTEGER,
                          .default_text = "16328",
                          .minimum = 8,
                          .maximum = 1 << 26},
    [PARAM_MESSAGE_BYTES] = {.name = "message_bytes",
                             .summary = "payload of a message; its frame adds 8 and pads to 8",
                             .type = LB_PARAM_INTEGER,
                             .default_text = "8",
                             .minimum = 1,
                             .maximum = 1 << 24},
    [PARAM_LOCKING] = {.name = "locking",
                       .summary =
                           "one lock on every hop (global, a reconstruction), one for each "
                           "queue, none as in stock PostgreSQL, or liburcu's wait-free queue",
                       .type = LB_PARAM_CHOICE,
                       .default_text = "global",
                       .choices = (const char *const[]){"global", "queue", "none", "wfcq", NULL}},
    {.name = NULL},
};

/* Shared memory is one of these for each worker: its latch, a lock, and the queue it sends on. */
struct segment_layout {
    size_t latch_offset;
    size_t lock_offset;
    size_t channel_offset;
    size_t total_bytes;
};

static struct channel_shape shape_of(const struct lb_trial *trial)
{
    uint64_t message_bytes = (uint64_t)trial->params[PARAM_MESSAGE_BYTES].integer;
    struct channel_shape shape = {
        .ring_words = (uint64_t)trial->params[PARAM_RING_BYTES].integer / CHANNEL_WORD_BYTES,
        .message_bytes = message_bytes,
        .payload_words = lb_round_up(message_bytes, CHANNEL_WORD_BYTES) / CHANNEL_WORD_BYTES,
    };
    /* As many messages as the ring would hold. */
    if (trial->params[PARAM_LOCKING].integer == LOCKING_WFCQ)
        shape.node_count = shape.ring_words / (1 + shape.payload_words);
    return shape;
}

static struct segment_layout lay_out(const struct lb_trial *trial)
{
    size_t guard_bytes = offset_behind_lock(trial->lock->primitive) + sizeof(uint64_t);
    struct channel_shape shape = shape_of(trial);
    size_t channel_bytes = shape.node_count
                               ? node_channel_bytes(shape)
                               : sizeof(struct channel) + shape.ring_words * CHANNEL_WORD_BYTES;
    struct segment_layout layout = {0};
    size_t *total = &layout.total_bytes;

    layout.latch_offset = reserve_region(total, sizeof(struct latch));
    layout.lock_offset = reserve_region(total, guard_bytes);
    layout.channel_offset = reserve_region(total, channel_bytes);
    return layout;
}

static const char *refuse(const struct lb_trial *trial)
{
    if ((uint64_t)trial->params[PARAM_RING_BYTES].integer % CHANNEL_WORD_BYTES != 0)
        return "ring_bytes must be a multiple of 8";
    if (trial->params[PARAM_LOCKING].integer == LOCKING_WFCQ && shape_of(trial).node_count == 0)
        return "locking=wfcq passes whole messages, so ring_bytes must be at least message_bytes "
               "plus 8";
    return NULL;
}

static size_t shared_size(const struct lb_trial *trial)
{
    return trial->workers * lay_out(trial).total_bytes;
}

static size_t worker_state_size(const struct lb_trial *trial)
{
    return sizeof(struct queue_station) + 2 * shape_of(trial).payload_words * CHANNEL_WORD_BYTES;
}

static void *in_segment(const struct lb_trial *trial, uint32_t worker, size_t offset_bytes)
{
    return at_offset(trial->shared, worker * lay_out(trial).total_bytes + offset_bytes);
}

static struct queue_guard guard_of(const struct lb_trial *trial, uint32_t queue)
{
    void *lock = in_segment(trial, queue, lay_out(trial).lock_offset);
    return (struct queue_guard){
        .lock = lock,
        .counter = at_offset(lock, offset_behind_lock(trial->lock->primitive)),
    };
}

static struct channel_end end_of(const struct lb_trial *trial, uint32_t queue, uint32_t peer)
{
    struct segment_layout layout = lay_out(trial);
    return (struct channel_end){
        .channel = in_segment(trial, queue, layout.channel_offset),
        .peer = in_segment(trial, peer, layout.latch_offset),
        .shape = shape_of(trial),
    };
}

static void wire_station(const struct lb_trial *trial, uint32_t worker)
{
    uint32_t previous = (worker + trial->workers - 1) % trial->workers;
    uint32_t next = (worker + 1) % trial->workers;
    struct queue_station *station = lb_state_of(trial, worker);

    station->inbox = end_of(trial, previous, previous);
    station->outbox = end_of(trial, worker, next);
    station->latch = in_segment(trial, worker, lay_out(trial).latch_offset);
    station->reassembly = at_offset(station, sizeof(*station));
    station->draft = station->reassembly + shape_of(trial).payload_words;

    int64_t locking = trial->params[PARAM_LOCKING].integer;
    if (locking == LOCKING_GLOBAL) {
        station->receive_guard = guard_of(trial, 0);
    } else if (locking == LOCKING_QUEUE) {
        station->receive_guard = guard_of(trial, previous);
        station->send_guard = guard_of(trial, worker);
    } else if (locking == LOCKING_WFCQ) {
        node_channel_init(station->outbox.nodes);
    }
}

static int set_up(const struct lb_trial *trial, struct lb_findings *findings)
{
    (void)findings;
    for (uint32_t worker = 0; worker < trial->workers; worker++) {
        wire_station(trial, worker);
        int error = lb_init_lock(trial->lock, guard_of(trial, worker).lock);
        if (error)
            return error;
    }
    return 0;
}

/* Some worker is always awake to see the stop, and from it the wake-ups spread round the ring. */
static void worker_finish(struct lb_worker *worker)
{
    const struct queue_station *station = worker->state;
    latch_set(station->inbox.peer);
    latch_set(station->outbox.peer);
}

const struct lb_workload queue_workload = {
    LB_WORKLOAD_HEADER,
    .name = "queue",
    .summary = "pass messages round a ring of shm_mq-style queues, with a lock on every hop",
    .operation = "hop",
    .params = params,
    .interdependent = true,
    .refuse = refuse,
    .shared_size = shared_size,
    .worker_state_size = worker_state_size,
    .set_up = set_up,
    .step = queue_hop,
    .worker_finish = worker_finish,
    .check = queue_check,
};
