/*
 * The design of Linux's queued spinlock, in four bytes.
 *
 * The first waiter raises `pending` and watches the word, and so needs no node. Later ones form an
 * MCS queue, whose tail is a worker's number. Its head watches the word too, and leaves the queue
 * before it enters, so a release is one store. Unlike the kernel's, a holder or waiter can be
 * preempted.
 */
#include "primitives/brief_spin.h"

enum { LOCKED = 1, PENDING = 1 << 8, TAIL_SHIFT = 16, HAND_OVER_TURNS = 512 };

/* Every acquiring access to the word pairs with the store in release. */
typedef union {
    _Atomic uint32_t word;
    struct {
        union {
            _Atomic uint16_t locked_and_pending;
            struct {
                _Atomic uint8_t locked;
                _Atomic uint8_t pending;
            };
        };
        _Atomic uint16_t tail; /* a worker's number plus one */
    };
} qspinlock;

struct waiter {
    _Atomic bool is_head;
    struct waiter *_Atomic next;
};

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    return atomic_compare_exchange_strong_explicit(&((qspinlock *)lock)->word, &(uint32_t){0},
                                                   LOCKED, memory_order_acquire,
                                                   memory_order_relaxed);
}

static bool enter_as_pending(qspinlock *lock, struct lb_lock_context *context)
{
    uint32_t word = atomic_load_explicit(&lock->word, memory_order_relaxed);
    /* The pending waiter is about to enter, which leaves its place free. */
    for (int turns = 0; word == PENDING && turns < HAND_OVER_TURNS; turns++) {
        spin_one_turn(context);
        word = atomic_load_explicit(&lock->word, memory_order_relaxed);
    }
    if (word > LOCKED)
        return false;
    word = atomic_fetch_or_explicit(&lock->word, PENDING, memory_order_relaxed);
    if (word > LOCKED) {
        if (!(word & PENDING))
            atomic_store_explicit(&lock->pending, 0, memory_order_relaxed);
        return false;
    }
    while (atomic_load_explicit(&lock->locked, memory_order_acquire))
        spin_one_turn(context);
    atomic_store_explicit(&lock->locked_and_pending, LOCKED, memory_order_relaxed);
    return true;
}

/* Becoming the tail publishes the cleared link, and linking publishes `is_head`. */
static void enter_through_queue(qspinlock *lock, struct lb_lock_context *context)
{
    struct waiter *self = context->state;
    atomic_store_explicit(&self->is_head, false, memory_order_relaxed);
    atomic_store_explicit(&self->next, NULL, memory_order_relaxed);
    uint32_t before = atomic_exchange_explicit(&lock->tail, (uint16_t)(context->worker + 1),
                                               memory_order_acq_rel);
    if (before) {
        atomic_store_explicit(&((struct waiter *)lb_lock_state_of(context, before - 1))->next, self,
                              memory_order_release);
        while (!atomic_load_explicit(&self->is_head, memory_order_acquire))
            spin_one_turn(context);
    }
    uint32_t word = 0;
    while ((word = atomic_load_explicit(&lock->word, memory_order_acquire)) & (LOCKED | PENDING))
        spin_one_turn(context);
    if (word >> TAIL_SHIFT == context->worker + 1 &&
        atomic_compare_exchange_strong_explicit(&lock->word, &word, LOCKED, memory_order_relaxed,
                                                memory_order_relaxed))
        return;
    /* Whoever spoilt that has joined the queue, or is about to. */
    atomic_store_explicit(&lock->locked, LOCKED, memory_order_relaxed);
    struct waiter *next = NULL;
    while (!(next = atomic_load_explicit(&self->next, memory_order_acquire)))
        spin_one_turn(context);
    atomic_store_explicit(&next->is_head, true, memory_order_release);
}

static __attribute__((noinline)) void wait_for_lock(qspinlock *lock,
                                                    struct lb_lock_context *context)
{
    lb_count(&context->counters->contended, 1);
    if (!enter_as_pending(lock, context))
        enter_through_queue(lock, context);
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (__builtin_expect(!try_acquire(lock, context, node), 0))
        wait_for_lock(lock, context);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    atomic_store_explicit(&((qspinlock *)lock)->locked, 0, memory_order_release);
}

const struct lb_primitive qspinlock_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "qspinlock",
    .summary = "the kernel's design: a pending bit, then a queue",
    .capabilities = LB_TRY | LB_FIFO | LB_SAFE_TO_FREE | LB_COUNTS_ALL,
    .delay_instruction = ARCH_DELAY_NAME,
    .lock_size = sizeof(qspinlock),
    .lock_alignment = _Alignof(qspinlock),
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
    .worker_state_size = sizeof(struct waiter),
};

LB_INLINE_LOOP(qspinlock_primitive);
