/*
 * A byte ring between one sender and one receiver, after PostgreSQL's shm_mq. It needs no lock.
 *
 * A frame is an 8-byte length and a payload padded to 8, so everything here is counted in 8-byte
 * words. Frames may wrap or exceed the ring. Neither end ever waits: a call that cannot finish
 * remembers how far it got, and the peer sets the caller's latch when it is worth calling again.
 */
#ifndef LOCKBENCH_WORKLOADS_QUEUE_CHANNEL_H
#define LOCKBENCH_WORKLOADS_QUEUE_CHANNEL_H

#include "workloads/queue/latch.h"

#define CHANNEL_WORD_BYTES sizeof(uint64_t)

/* The unused bytes keep shm_mq's offsets: both counters and the first word share a cache line. */
struct channel {
    unsigned char unused_before[24];
    _Atomic uint64_t words_read;    /* written by the receiver alone */
    _Atomic uint64_t words_written; /* written by the sender alone */
    unsigned char unused_after[16];
    uint64_t ring[];
};

_Static_assert(offsetof(struct channel, ring) == 56, "the header is as wide as shm_mq's");

struct channel_shape {
    uint64_t ring_words;
    uint64_t message_bytes;
    uint64_t payload_words;
    uint64_t node_count; /* 0 for a byte ring; see node_channel.h */
};

/* One end's private progress. It starts as zeros, apart from the first three fields. */
struct channel_end {
    union {
        struct channel *channel;
        struct node_channel *nodes;
    };
    struct latch *peer;
    struct channel_shape shape;
    uint64_t messages;         /* finished */
    uint64_t frame_words_done; /* of the unfinished one */
    uint64_t position;         /* words passed since the start */
    uint64_t published;        /* the position that the peer was last told */
    uint64_t ring_index;       /* the position modulo ring_words */
};

enum channel_result {
    CHANNEL_DONE,
    CHANNEL_WOULD_BLOCK,
    CHANNEL_DAMAGED, /* the peer's counter or a frame's length is impossible */
};

/* Tells the peer how far this end has got, unless it knows. */
static inline void channel_publish(struct channel_end *end, _Atomic uint64_t *counter)
{
    if (end->published == end->position)
        return;
    end->published = end->position;
    /* Pairs with the peer's acquiring load: this end has finished with all that it passed. */
    atomic_store_explicit(counter, end->position, memory_order_release);
    latch_set(end->peer);
}

/* Until it is done, call it again with the same payload. Every message is flushed. */
enum channel_result channel_send(struct channel_end *sender, const uint64_t *payload);

/*
 * Until it is done, call it again with the same buffer, of payload_words. Then *payload points into
 * the ring, or at the buffer if the message came in pieces, and is valid until the next call.
 */
enum channel_result channel_receive(struct channel_end *receiver, uint64_t *buffer,
                                    const uint64_t **payload);

#endif
