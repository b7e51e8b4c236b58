/*
 * PostgreSQL's spinlock: one body for all its variants.
 *
 * The first attempt is always a blind exchange, and the second follows without a delay. The
 * variants differ only from there on: in whether an attempt reads the word before exchanging it
 * (TTAS) or not (TAS), and in the instruction that runs after each failure. Releasing is a store
 * and wakes nobody.
 */
#ifndef LOCKBENCH_PRIMITIVES_SPINLOCK_SPINLOCK_H
#define LOCKBENCH_PRIMITIVES_SPINLOCK_SPINLOCK_H

#include "arch.h"
#include "primitives/spinlock/spin_delay.h"
#include "primitives/spinlock/tuned_delay.h"

typedef _Atomic arch_spinlock_word spinlock; /* 0 free, 1 held */

enum spinlock_attempt {
    SPINLOCK_TAS,
    SPINLOCK_TTAS,
    SPINLOCK_TTAS_ARMED, /* leaves the exclusive monitor watching the lock, as WFE needs */
};

/* Pairs with the store in spinlock_unlock. */
static inline bool spinlock_exchange(spinlock *lock)
{
    return atomic_exchange_explicit(lock, 1, memory_order_acquire) == 0;
}

static inline void spinlock_unlock(spinlock *lock)
{
    atomic_store_explicit(lock, 0, memory_order_release);
}

static inline bool spinlock_retry(spinlock *lock, enum spinlock_attempt attempt)
{
    if (attempt == SPINLOCK_TTAS_ARMED) {
        /* A lost exchange may disarm the monitor, so a failure always ends with the read. */
        while (arch_load_exclusive(lock) == 0)
            if (spinlock_exchange(lock))
                return true;
        return false;
    }
    /* The read only filters: the exchange does the ordering. */
    if (attempt == SPINLOCK_TTAS && atomic_load_explicit(lock, memory_order_relaxed) != 0)
        return false;
    return spinlock_exchange(lock);
}

/* PostgreSQL's own loop. It reads no parameters. */
static inline __attribute__((always_inline)) void spinlock_wait(spinlock *lock,
                                                                struct lb_lock_context *context,
                                                                enum spinlock_attempt attempt,
                                                                void (*delay_instruction)(void))
{
    struct spin_delay delay = {0};
    lb_count(&context->counters->contended, 1);
    while (!spinlock_retry(lock, attempt)) {
        delay_instruction();
        spin_delay_spend(&delay, context);
    }
    spin_delay_finish(&delay, context);
}

/* The loop for every other setting of the parameters. */
static inline __attribute__((always_inline)) void
spinlock_tuned_wait(spinlock *lock, struct lb_lock_context *context, enum spinlock_attempt attempt,
                    void (*delay_instruction)(void))
{
    struct tuned_delay delay = tuned_delay_start(context);
    lb_count(&context->counters->contended, 1);
    while (!spinlock_retry(lock, attempt)) {
        delay_instruction();
        tuned_delay_spend(&delay, context);
    }
    tuned_delay_finish(&delay, context);
}

static inline void spinlock_no_delay(void)
{
}

static inline void spinlock_release(void *lock, struct lb_lock_context *context,
                                    struct lb_node *node)
{
    (void)context, (void)node;
    spinlock_unlock(lock);
}

static inline bool spinlock_try_acquire(void *lock, struct lb_lock_context *context,
                                        struct lb_node *node)
{
    (void)context, (void)node;
    return spinlock_exchange(lock);
}

#define SPINLOCK_COMMON                                                                            \
    LB_PRIMITIVE_HEADER, .capabilities = LB_TRY | LB_SAFE_TO_FREE | LB_SLEEPS | LB_COUNTS_ALL,     \
                         .lock_size = sizeof(spinlock), .lock_alignment = sizeof(spinlock),        \
                         .params = spinlock_params, .release = spinlock_release,                   \
                         .try_acquire = spinlock_try_acquire

/*
 * Defines the descriptor SYMBOL_primitive. The loops are functions of their own, SYMBOL_wait and
 * SYMBOL_tuned_wait, as in PostgreSQL; that is also where a test looks for the instructions.
 */
#define SPINLOCK_VARIANT(symbol, attempt, delay_function, ...)                                     \
    static __attribute__((noinline)) void symbol##_tuned_wait(spinlock *lock,                      \
                                                              struct lb_lock_context *context)     \
    {                                                                                              \
        spinlock_tuned_wait(lock, context, attempt, delay_function);                               \
    }                                                                                              \
    static __attribute__((noinline)) void symbol##_wait(spinlock *lock,                            \
                                                        struct lb_lock_context *context)           \
    {                                                                                              \
        if (__builtin_expect(spinlock_is_tuned(context->params), 0))                               \
            symbol##_tuned_wait(lock, context);                                                    \
        else                                                                                       \
            spinlock_wait(lock, context, attempt, delay_function);                                 \
    }                                                                                              \
    static void symbol##_acquire(void *lock, struct lb_lock_context *context,                      \
                                 struct lb_node *node)                                             \
    {                                                                                              \
        (void)node;                                                                                \
        if (__builtin_expect(!spinlock_exchange(lock), 0))                                         \
            symbol##_wait(lock, context);                                                          \
    }                                                                                              \
    const struct lb_primitive symbol##_primitive = {SPINLOCK_COMMON, .acquire = symbol##_acquire,  \
                                                    __VA_ARGS__};                                  \
    LB_INLINE_LOOP(symbol##_primitive)

#endif
