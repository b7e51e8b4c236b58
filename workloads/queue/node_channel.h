/*
 * The same service as channel.h, on liburcu's wait-free concurrent queue: one node for a message.
 *
 * The head is the kind without a mutex, which would be private to a process, and only non-blocking
 * calls are made. The queue itself has no bound, so the sender owns a fixed set of nodes and uses
 * them in turn. The receiver frees them as a ring's receiver frees bytes, by publishing a count.
 * A channel_end's position and ring_index count nodes here.
 */
#ifndef LOCKBENCH_WORKLOADS_QUEUE_NODE_CHANNEL_H
#define LOCKBENCH_WORKLOADS_QUEUE_NODE_CHANNEL_H

#include "workloads/queue/channel.h"

#include <urcu/wfcqueue.h>

struct message_node {
    struct cds_wfcq_node link;
    uint64_t message_bytes;
    uint64_t payload[];
};

/* liburcu advises keeping the head and the tail on different cache lines. */
struct node_channel {
    _Alignas(LB_SLOT_SPACING) struct __cds_wfcq_head head;
    _Alignas(LB_SLOT_SPACING) struct cds_wfcq_tail tail;
    _Alignas(LB_SLOT_SPACING) _Atomic uint64_t messages_freed; /* written by the receiver alone */
    _Alignas(LB_SLOT_SPACING) unsigned char nodes[];
};

static inline size_t node_stride_bytes(struct channel_shape shape)
{
    return sizeof(struct message_node) + shape.payload_words * CHANNEL_WORD_BYTES;
}

static inline size_t node_channel_bytes(struct channel_shape shape)
{
    return sizeof(struct node_channel) + shape.node_count * node_stride_bytes(shape);
}

static inline struct message_node *node_channel_at(const struct channel_end *end, uint64_t index)
{
    return (struct message_node *)&end->nodes->nodes[index * node_stride_bytes(end->shape)];
}

void node_channel_init(struct node_channel *channel);

enum channel_result node_channel_send(struct channel_end *sender, const uint64_t *payload);

/* When it is done, *payload points into a node, and is valid until the next call. */
enum channel_result node_channel_receive(struct channel_end *receiver, const uint64_t **payload);

#endif
