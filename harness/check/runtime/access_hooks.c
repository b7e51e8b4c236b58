/* ThreadSanitizer's entry points. Each first completes a volatile access, if one is under way. */
#include "harness/check/runtime/hooks.h"

#include <string.h>

enum { ORDER_BITS = 0x7fff, NULL_PAGE_BYTES = 4096 };

static struct {
    struct access access;
    uint64_t latest;
    bool writes;
} unsettled;

static uint64_t peek(struct access access)
{
    uint64_t value = 0;
    memcpy(&value, access.address, access.size);
    return value;
}

static void poke(struct access access, uint64_t value)
{
    memcpy(access.address, &value, access.size);
}

void settle(void)
{
    struct access access = unsettled.access;
    if (!access.address)
        return;
    unsettled.access.address = NULL;
    uint64_t value = peek(access);
    poke(access, unsettled.latest);
    if (unsettled.writes)
        model_store(access, value, memory_order_relaxed);
}

void forget_unsettled(void)
{
    unsettled.access.address = NULL;
}

static bool is_modelled(struct access access, bool writes)
{
    if (!executing)
        return false;
    settle();
    spend(1);
    if (is_shared(access.address))
        return true;
    if ((uintptr_t)access.address < NULL_PAGE_BYTES)
        found(FOUND_FAULT, access.code, NULL, "A crash: worker %u follows a null pointer", self);
    unsigned owner = stack_owner(access.address);
    if (owner != self && (owner < EXPLORED_WORKERS || (writes && !is_private(access.address))))
        found(FOUND_UNSEEN_CODE, access.code, NULL,
              "shared memory outside its lock, nodes and worker state");
    return false;
}

bool begin_atomic(struct access access, bool writes)
{
    if (!is_modelled(access, writes))
        return false;
    if ((uintptr_t)access.address % access.size != 0)
        found(FOUND_FAULT, access.code, NULL,
              "An atomic access to %s is misaligned, which faults on AArch64",
              name_of((uintptr_t)access.address));
    arrive(access.code, access.address);
    return true;
}

void plain_access(struct access access, enum access_kind kind)
{
    if (is_modelled(access, kind == PLAIN_WRITE))
        check_access(access, kind, next_access());
}

/* Older locks use volatile where C11 has relaxed atomics, and hardware treats them alike. */
static void volatile_access(struct access access, bool writes)
{
    if (!begin_atomic(access, writes))
        return;
    uint64_t value = writes ? 0 : model_load(access, memory_order_relaxed);
    word_locations(access.address);
    unsettled = (__typeof__(unsettled)){access, peek(access), writes};
    if (!writes)
        poke(access, value);
}

static memory_order order_of(int order)
{
    return (memory_order)(order & ORDER_BITS);
}

static uint64_t load(struct access access, int order)
{
    return begin_atomic(access, false) ? model_load(access, order_of(order)) : peek(access);
}

static void store(struct access access, uint64_t value, int order)
{
    if (begin_atomic(access, true))
        model_store(access, value, order_of(order));
    else
        poke(access, value);
}

static uint64_t update(struct access access, enum update kind, uint64_t operand, int order)
{
    if (begin_atomic(access, true))
        return model_update(access, kind, operand, order_of(order));
    uint64_t old = peek(access);
    poke(access, updated(kind, old, operand));
    return old;
}

static bool compare_exchange(struct access access, void *expected, uint64_t desired, int order,
                             int failure_order, bool weak)
{
    struct access own = {expected, access.size, access.code};
    plain_access(own, PLAIN_READ);
    uint64_t value = peek(own);
    bool succeeds = false;
    if (begin_atomic(access, true))
        succeeds = model_compare_exchange(
            access, &value, desired, (memory_order[]){order_of(order), order_of(failure_order)},
            weak);
    else if ((succeeds = peek(access) == value))
        poke(access, desired);
    else
        value = peek(access);
    if (!succeeds) {
        plain_access(own, PLAIN_WRITE);
        poke(own, value);
    }
    return succeeds;
}

#define AT(address, bytes) ((struct access){(address), (bytes), CALLER})

#define PLAIN_HOOKS(prefix, bytes)                                                                 \
    HOOK(void, prefix##read##bytes, void *address)                                                 \
    {                                                                                              \
        plain_access(AT(address, bytes), PLAIN_READ);                                              \
    }                                                                                              \
    HOOK(void, prefix##write##bytes, void *address)                                                \
    {                                                                                              \
        plain_access(AT(address, bytes), PLAIN_WRITE);                                             \
    }

#define UPDATE_HOOK(bits, name, kind)                                                              \
    HOOK(uint##bits##_t, atomic##bits##_##name, void *address, uint##bits##_t operand, int order)  \
    {                                                                                              \
        return (uint##bits##_t)update(AT(address, (bits) / 8), kind, operand, order);              \
    }

#define COMPARE_HOOK(bits, name, weak)                                                             \
    HOOK(int, atomic##bits##_compare_exchange_##name, void *address, void *expected,               \
         uint##bits##_t desired, int order, int failure_order)                                     \
    {                                                                                              \
        return compare_exchange(AT(address, (bits) / 8), expected, desired, order, failure_order,  \
                                weak);                                                             \
    }

#define SIZED_HOOKS(bytes, bits)                                                                   \
    PLAIN_HOOKS(, bytes)                                                                           \
    PLAIN_HOOKS(unaligned_, bytes)                                                                 \
    HOOK(void, volatile_read##bytes, void *address)                                                \
    {                                                                                              \
        volatile_access(AT(address, bytes), false);                                                \
    }                                                                                              \
    HOOK(void, volatile_write##bytes, void *address)                                               \
    {                                                                                              \
        volatile_access(AT(address, bytes), true);                                                 \
    }                                                                                              \
    HOOK(uint##bits##_t, atomic##bits##_load, void *address, int order)                            \
    {                                                                                              \
        return (uint##bits##_t)load(AT(address, bytes), order);                                    \
    }                                                                                              \
    HOOK(void, atomic##bits##_store, void *address, uint##bits##_t value, int order)               \
    {                                                                                              \
        store(AT(address, bytes), value, order);                                                   \
    }                                                                                              \
    HOOK(uint##bits##_t, atomic##bits##_compare_exchange_val, void *address,                       \
         uint##bits##_t expected, uint##bits##_t desired, int order, int failure_order)            \
    {                                                                                              \
        compare_exchange(AT(address, bytes), &expected, desired, order, failure_order, false);     \
        return expected;                                                                           \
    }                                                                                              \
    COMPARE_HOOK(bits, strong, false)                                                              \
    COMPARE_HOOK(bits, weak, true)                                                                 \
    UPDATE_HOOK(bits, exchange, EXCHANGE)                                                          \
    UPDATE_HOOK(bits, fetch_add, ADD)                                                              \
    UPDATE_HOOK(bits, fetch_sub, SUBTRACT)                                                         \
    UPDATE_HOOK(bits, fetch_and, AND)                                                              \
    UPDATE_HOOK(bits, fetch_or, OR)                                                                \
    UPDATE_HOOK(bits, fetch_xor, XOR)                                                              \
    UPDATE_HOOK(bits, fetch_nand, NAND)

SIZED_HOOKS(1, 8)
SIZED_HOOKS(2, 16)
SIZED_HOOKS(4, 32)
SIZED_HOOKS(8, 64)
PLAIN_HOOKS(, 16)
PLAIN_HOOKS(unaligned_, 16)

HOOK(void, read_range, void *address, size_t bytes)
{
    plain_access(AT(address, bytes), PLAIN_READ);
}

HOOK(void, write_range, void *address, size_t bytes)
{
    plain_access(AT(address, bytes), PLAIN_WRITE);
}

HOOK(void, atomic_thread_fence, int order)
{
    if (!executing)
        return;
    settle();
    /* Only a sequential fence has an effect that depends on who comes first. */
    if (order_of(order) == memory_order_seq_cst)
        arrive(CALLER, NULL);
    STEP(CALLER, "fence (%s)", order_name(order_of(order)));
    model_fence(order_of(order));
}

/* For function entries, signal fences and the like. */
HOOK(void, nothing, void)
{
}

/* Its description follows the call, which therefore never returns. */
HOOK(void, unseen, void)
{
    found(FOUND_UNSEEN_CODE, CALLER, NULL, "%s", (const char *)CALLER);
}
