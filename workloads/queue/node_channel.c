#include "workloads/queue/node_channel.h"

#include <string.h>

static void pass_node(struct channel_end *end)
{
    end->position = ++end->messages;
    if (++end->ring_index == end->shape.node_count)
        end->ring_index = 0;
}

void node_channel_init(struct node_channel *channel)
{
    __cds_wfcq_init(&channel->head, &channel->tail);
}

enum channel_result node_channel_send(struct channel_end *sender, const uint64_t *payload)
{
    struct node_channel *channel = sender->nodes;
    /* Pairs with the receiver's release in channel_publish. */
    uint64_t freed = atomic_load_explicit(&channel->messages_freed, memory_order_acquire);
    uint64_t used_nodes = sender->position - freed;
    if (used_nodes > sender->shape.node_count)
        return CHANNEL_DAMAGED;
    if (used_nodes == sender->shape.node_count)
        return CHANNEL_WOULD_BLOCK;

    struct message_node *node = node_channel_at(sender, sender->ring_index);
    cds_wfcq_node_init(&node->link);
    node->message_bytes = sender->shape.message_bytes;
    memcpy(node->payload, payload, sender->shape.payload_words * CHANNEL_WORD_BYTES);
    cds_wfcq_enqueue(&channel->head, &channel->tail, &node->link);
    pass_node(sender);
    latch_set(sender->peer);
    return CHANNEL_DONE;
}

enum channel_result node_channel_receive(struct channel_end *receiver, const uint64_t **payload)
{
    struct node_channel *channel = receiver->nodes;
    /* Only now, since the caller has been reading the last message in place. */
    if (receiver->position - receiver->published > receiver->shape.node_count / 4)
        channel_publish(receiver, &channel->messages_freed);

    struct cds_wfcq_node *link = __cds_wfcq_dequeue_nonblocking(&channel->head, &channel->tail);
    /* A half-finished enqueue is as good as none: its sender has yet to set the latch. */
    if (!link || link == CDS_WFCQ_WOULDBLOCK) {
        channel_publish(receiver, &channel->messages_freed);
        return CHANNEL_WOULD_BLOCK;
    }

    /* Read through the pointer that the queue gave: that dependency is what orders the reads. */
    const struct message_node *node = caa_container_of(link, struct message_node, link);
    if (node->message_bytes != receiver->shape.message_bytes)
        return CHANNEL_DAMAGED;
    pass_node(receiver);
    *payload = node->payload;
    return CHANNEL_DONE;
}
