/*
 * The final check. Receivers have verified every message that arrived; this accounts for the rest,
 * which may be in a ring, half received, or waiting to be forwarded.
 */
#include "workloads/queue/queue.h"

#include <inttypes.h>

#define WRONG_COUNTERS "its counters do not match the messages sent and received"
#define WRONG_MESSAGE "a message left in it is out of order or has the wrong content"

static uint64_t frame_words(const struct channel_end *end)
{
    return 1 + end->shape.payload_words;
}

static uint64_t expected_position(const struct channel_end *end)
{
    return end->messages * frame_words(end) + end->frame_words_done;
}

static bool counters_agree(const struct channel_end *sender, const struct channel_end *receiver)
{
    uint64_t written = atomic_load(&sender->channel->words_written);
    uint64_t read = atomic_load(&sender->channel->words_read);
    return written == expected_position(sender) && read == receiver->published &&
           receiver->position == expected_position(receiver) && read <= receiver->position &&
           receiver->position <= written && written - read <= sender->shape.ring_words;
}

static uint64_t expected_word(const struct channel_end *end, uint64_t position)
{
    uint64_t word = position % frame_words(end);
    return word == 0 ? end->shape.message_bytes
                     : queue_payload_word(position / frame_words(end), word - 1);
}

static bool unread_words_are_right(const struct channel_end *sender,
                                   const struct channel_end *receiver)
{
    uint64_t written = expected_position(sender);
    for (uint64_t position = receiver->position; position < written; position++) {
        uint64_t word = sender->channel->ring[position % sender->shape.ring_words];
        if (word != expected_word(sender, position))
            return false;
    }
    return true;
}

static bool payload_begins_right(const uint64_t *payload, uint64_t words, uint64_t message)
{
    for (uint64_t word = 0; word < words; word++) {
        if (payload[word] != queue_payload_word(message, word))
            return false;
    }
    return true;
}

static const char *ring_problem(const struct channel_end *sender,
                                const struct channel_end *receiver)
{
    if (!counters_agree(sender, receiver))
        return WRONG_COUNTERS;
    return unread_words_are_right(sender, receiver) ? NULL : WRONG_MESSAGE;
}

/* Follows the links itself, since the library would trust a damaged one. */
static const char *nodes_problem(const struct channel_end *sender,
                                 const struct channel_end *receiver)
{
    const struct node_channel *channel = sender->nodes;
    uint64_t freed = atomic_load(&channel->messages_freed);
    if (freed != receiver->published || freed > receiver->messages ||
        receiver->messages > sender->messages ||
        sender->messages - freed > sender->shape.node_count)
        return WRONG_COUNTERS;

    const struct cds_wfcq_node *last = &channel->head.node;
    for (uint64_t message = receiver->messages; message < sender->messages; message++) {
        const struct message_node *node =
            node_channel_at(sender, message % sender->shape.node_count);
        if (last->next != &node->link || node->message_bytes != sender->shape.message_bytes ||
            !payload_begins_right(node->payload, sender->shape.payload_words, message))
            return WRONG_MESSAGE;
        last = &node->link;
    }
    return last->next || channel->tail.p != last ? "it does not end with the last message sent"
                                                 : NULL;
}

static const char *queue_problem(const struct queue_station *from, const struct queue_station *to)
{
    const struct channel_end *sender = &from->outbox;
    const struct channel_end *receiver = &to->inbox;
    uint64_t reassembled_words = receiver->frame_words_done ? receiver->frame_words_done - 1 : 0;

    const char *problem =
        sender->shape.node_count ? nodes_problem(sender, receiver) : ring_problem(sender, receiver);
    if (problem)
        return problem;
    if (!payload_begins_right(to->reassembly, reassembled_words, receiver->messages))
        return "a half-received message has the wrong content";
    if (from->unsent &&
        !payload_begins_right(from->unsent, sender->shape.payload_words, sender->messages))
        return "a message waiting to enter it has the wrong content";
    return NULL;
}

static void check_station(const struct queue_station *station, uint32_t worker, uint64_t hops,
                          struct lb_findings *findings)
{
    uint64_t received = station->inbox.messages;
    uint64_t passed_on = station->outbox.messages + (station->unsent != NULL);
    if (received != hops)
        findings->violation(findings,
                            "worker %" PRIu32 " counted %" PRIu64 " hops, but received %" PRIu64
                            " messages",
                            worker, hops, received);
    if (worker > 0 && received != passed_on)
        findings->violation(
            findings, "worker %" PRIu32 " received %" PRIu64 " messages, but passed on %" PRIu64,
            worker, received, passed_on);
}

static void check_guard(const struct queue_guard *guard, uint64_t increments,
                        struct lb_findings *findings)
{
    if (*guard->counter != increments)
        findings->violation(findings,
                            "workers made %" PRIu64
                            " increments under a lock, but its counter shows %" PRIu64,
                            increments, *guard->counter);
}

void queue_check(const struct lb_trial *trial, const uint64_t *operations,
                 struct lb_findings *findings)
{
    uint64_t hops = 0;
    uint64_t sleeps = 0;
    for (uint32_t worker = 0; worker < trial->workers; worker++) {
        const struct queue_station *from = lb_state_of(trial, worker);
        const struct queue_station *to = lb_state_of(trial, (worker + 1) % trial->workers);
        check_station(from, worker, operations[worker], findings);
        const char *problem = queue_problem(from, to);
        if (problem)
            findings->violation(findings, "queue %" PRIu32 ": %s", worker, problem);
        if (from->send_guard.lock)
            check_guard(&from->send_guard, from->outbox.messages + to->inbox.messages, findings);
        hops += operations[worker];
        sleeps += from->sleeps;
    }

    /* Only the global lock is taken by receivers and not by senders. */
    const struct queue_station *leader = lb_state_of(trial, 0);
    if (leader->receive_guard.lock && !leader->send_guard.lock)
        check_guard(&leader->receive_guard, hops, findings);
    if (hops > 0)
        findings->measure(findings, "latch_sleeps_per_hop", (double)sleeps / (double)hops);
}
