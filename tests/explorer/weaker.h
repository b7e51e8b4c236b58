/* For each operation that is sequentially consistent by default, a relaxed twin. */
#ifndef LOCKBENCH_TESTS_EXPLORER_WEAKER_H
#define LOCKBENCH_TESTS_EXPLORER_WEAKER_H

#include <stdatomic.h>

#define relaxed_atomic_load(...) atomic_load_explicit(__VA_ARGS__, memory_order_relaxed)
#define relaxed_atomic_store(...) atomic_store_explicit(__VA_ARGS__, memory_order_relaxed)
#define relaxed_atomic_exchange(...) atomic_exchange_explicit(__VA_ARGS__, memory_order_relaxed)
#define relaxed_atomic_fetch_add(...) atomic_fetch_add_explicit(__VA_ARGS__, memory_order_relaxed)
#define relaxed_atomic_fetch_sub(...) atomic_fetch_sub_explicit(__VA_ARGS__, memory_order_relaxed)
#define relaxed_atomic_fetch_or(...) atomic_fetch_or_explicit(__VA_ARGS__, memory_order_relaxed)
#define relaxed_atomic_fetch_and(...) atomic_fetch_and_explicit(__VA_ARGS__, memory_order_relaxed)
#define relaxed_atomic_compare_exchange_weak(...)                                                  \
    atomic_compare_exchange_weak_explicit(__VA_ARGS__, memory_order_relaxed, memory_order_relaxed)
#define relaxed_atomic_compare_exchange_strong(...)                                                \
    atomic_compare_exchange_strong_explicit(__VA_ARGS__, memory_order_relaxed, memory_order_relaxed)

#endif
