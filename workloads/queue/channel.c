#include "workloads/queue/channel.h"

#include <string.h>

static uint64_t smaller(uint64_t left, uint64_t right)
{
    return left < right ? left : right;
}

static uint64_t words_left_in_frame(const struct channel_end *end)
{
    return 1 + end->shape.payload_words - end->frame_words_done;
}

/* How much to move at once: the length goes alone, and no piece crosses the end of the ring. */
static uint64_t piece_words(const struct channel_end *end, uint64_t available_words)
{
    if (end->frame_words_done == 0)
        return 1;
    uint64_t contiguous_words = smaller(available_words, end->shape.ring_words - end->ring_index);
    return smaller(contiguous_words, words_left_in_frame(end));
}

static void advance(struct channel_end *end, uint64_t words)
{
    end->frame_words_done += words;
    end->position += words;
    end->ring_index += words;
    if (end->ring_index == end->shape.ring_words)
        end->ring_index = 0;
}

static void finish_frame(struct channel_end *end)
{
    end->frame_words_done = 0;
    end->messages++;
}

enum channel_result channel_send(struct channel_end *sender, const uint64_t *payload)
{
    struct channel *channel = sender->channel;
    while (words_left_in_frame(sender) > 0) {
        /* Pairs with the receiver's release in channel_publish. */
        uint64_t read = atomic_load_explicit(&channel->words_read, memory_order_acquire);
        uint64_t used_words = sender->position - read;
        if (used_words > sender->shape.ring_words)
            return CHANNEL_DAMAGED;
        if (used_words == sender->shape.ring_words) {
            channel_publish(sender, &channel->words_written);
            return CHANNEL_WOULD_BLOCK;
        }

        /* The acquire would suffice, but shm_mq pays for a full barrier before each copy. */
        atomic_thread_fence(memory_order_seq_cst);
        uint64_t words = piece_words(sender, sender->shape.ring_words - used_words);
        uint64_t *piece = &channel->ring[sender->ring_index];
        if (sender->frame_words_done == 0)
            *piece = sender->shape.message_bytes;
        else
            memcpy(piece, &payload[sender->frame_words_done - 1], words * CHANNEL_WORD_BYTES);
        advance(sender, words);
    }
    finish_frame(sender);
    channel_publish(sender, &channel->words_written);
    return CHANNEL_DONE;
}

enum channel_result channel_receive(struct channel_end *receiver, uint64_t *buffer,
                                    const uint64_t **payload)
{
    struct channel *channel = receiver->channel;
    /* Only now, since the caller may have been reading the last message in place. */
    if (receiver->position - receiver->published > receiver->shape.ring_words / 4)
        channel_publish(receiver, &channel->words_read);

    const uint64_t *whole_payload = buffer;
    uint64_t available_words = 0;
    while (words_left_in_frame(receiver) > 0) {
        if (available_words == 0) {
            /* Pairs with the sender's release in channel_publish. */
            uint64_t written = atomic_load_explicit(&channel->words_written, memory_order_acquire);
            available_words = written - receiver->position;
        }
        if (available_words > receiver->shape.ring_words)
            return CHANNEL_DAMAGED;
        if (available_words == 0) {
            channel_publish(receiver, &channel->words_read);
            return CHANNEL_WOULD_BLOCK;
        }

        uint64_t words = piece_words(receiver, available_words);
        const uint64_t *piece = &channel->ring[receiver->ring_index];
        if (receiver->frame_words_done == 0) {
            if (*piece != receiver->shape.message_bytes)
                return CHANNEL_DAMAGED;
        } else if (words == receiver->shape.payload_words) {
            whole_payload = piece;
        } else {
            memcpy(&buffer[receiver->frame_words_done - 1], piece, words * CHANNEL_WORD_BYTES);
        }
        advance(receiver, words);
        available_words -= words;
    }
    finish_frame(receiver);
    *payload = whole_payload;
    return CHANNEL_DONE;
}
