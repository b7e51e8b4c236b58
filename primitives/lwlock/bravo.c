/*
 * Dice and Kogan's BRAVO (USENIX ATC 2019), over lwlock.
 *
 * While the lock is biased, a reader only writes the lock's address in a slot of its own, and so
 * shares no line with other readers. A writer takes the lock beneath, ends the bias, and waits for
 * the slots to clear. The bias then stays off for nine times as long as that took. The paper has
 * one table of slots for a process; here each worker's state holds its part.
 *
 * A reader fills its slot and then looks at the bias, and a writer does the reverse. Both are
 * sequentially consistent, so one of them sees the other.
 */
#include "primitives/brief_spin.h"
#include "primitives/lwlock/wait_list.h"

enum { SLOTS = 8, INHIBITION = 9 };

extern const struct lb_primitive lwlock_primitive;

struct bravo {
    struct lwlock beneath;
    _Atomic bool biased;
    int64_t unbiased_until_ns; /* guarded by the lock beneath */
};

typedef void *_Atomic reader_slot;

struct bravo_worker {
    struct lw_waiter beneath;
    _Alignas(128) reader_slot slots[SLOTS];
};

static inline reader_slot *slot_of(const void *lock, const struct lb_lock_context *context,
                                   uint32_t worker)
{
    size_t hash = (uintptr_t)lock * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    return &((struct bravo_worker *)lb_lock_state_of(context, worker))->slots[hash % SLOTS];
}

/* The node remembers the slot, or NULL for a read through the lock beneath. */
static void acquire_shared(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    struct bravo *bravo = lock;
    reader_slot *slot = *(reader_slot **)node = slot_of(lock, context, context->worker);
    if (atomic_load_explicit(&bravo->biased, memory_order_relaxed) &&
        atomic_compare_exchange_strong(slot, &(void *){NULL}, lock)) {
        if (atomic_load(&bravo->biased))
            return;
        atomic_store_explicit(slot, NULL, memory_order_release);
    }
    *(reader_slot **)node = NULL;
    lwlock_primitive.acquire_shared(lock, context, node);
    /* This passes the last writer's work on to readers who skip the lock beneath. */
    if (!atomic_load_explicit(&bravo->biased, memory_order_relaxed) &&
        lb_now_ns() >= bravo->unbiased_until_ns)
        atomic_store_explicit(&bravo->biased, true, memory_order_release);
}

static void release_shared(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (*(reader_slot **)node)
        atomic_store_explicit(*(reader_slot **)node, NULL, memory_order_release);
    else
        lwlock_primitive.release_shared(lock, context, node);
}

/* Unless it may wait, it fails at the first reader, and leaves the bias as it was. */
static __attribute__((noinline)) bool end_bias(struct bravo *bravo, struct lb_lock_context *context,
                                               bool may_wait)
{
    int64_t start_ns = lb_now_ns();
    atomic_store(&bravo->biased, false);
    for (uint32_t worker = 0; worker < context->workers; worker++) {
        while (atomic_load(slot_of(bravo, context, worker)) == bravo) {
            if (!may_wait) {
                atomic_store_explicit(&bravo->biased, true, memory_order_release);
                return false;
            }
            spin_one_turn(context);
        }
    }
    int64_t now_ns = lb_now_ns();
    bravo->unbiased_until_ns = now_ns + INHIBITION * (now_ns - start_ns);
    return true;
}

static inline bool clear_readers(struct bravo *bravo, struct lb_lock_context *context,
                                 bool may_wait)
{
    return !atomic_load_explicit(&bravo->biased, memory_order_relaxed) ||
           end_bias(bravo, context, may_wait);
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    lwlock_primitive.acquire(lock, context, node);
    clear_readers(lock, context, true);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    lwlock_primitive.release(lock, context, node);
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (!lwlock_primitive.try_acquire(lock, context, node))
        return false;
    bool taken = clear_readers(lock, context, false);
    if (!taken)
        release(lock, context, node);
    return taken;
}

const struct lb_primitive bravo_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "bravo",
    .summary = "lwlock, with a way past it for readers",
    .capabilities = LB_SHARED_MODE | LB_TRY | LB_SLEEPS | LB_COUNTS_ALL,
    .delay_instruction = ARCH_DELAY_NAME,
    .lock_size = sizeof(struct bravo),
    .lock_alignment = _Alignof(struct bravo),
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
    .worker_state_size = sizeof(struct bravo_worker),
    .init = lw_init,
    .worker_start = lw_worker_start,
    .acquire_shared = acquire_shared,
    .release_shared = release_shared,
};

LB_INLINE_LOOP(bravo_primitive);
