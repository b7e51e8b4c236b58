/*
 * C11's atomics, for one execution.
 *
 * A location keeps its recent values in modification order. A worker may load any of them from the
 * last that it knows of, and may store anywhere after that one, except between an update and the
 * value that it replaced. The order of sequentially consistent accesses is the order of execution.
 *
 * Accesses of different sizes split a word into the pieces that they address. A load of several
 * pieces sees them all as of one moment, and stores to a split word land in the order of execution.
 * An update of one piece also sees the others, since hardware fetches the whole word for it.
 */
#ifndef LOCKBENCH_HARNESS_CHECK_RUNTIME_MEMORY_MODEL_H
#define LOCKBENCH_HARNESS_CHECK_RUNTIME_MEMORY_MODEL_H

#include "harness/check/runtime/shared.h"

enum update { EXCHANGE, ADD, SUBTRACT, AND, OR, XOR, NAND };

void model_reset(void);
/* The running worker's, advanced for a new access. */
const struct clock *next_access(void);
/* As if time had passed: the worker can no longer miss what anyone has done. It orders no data. */
void model_catch_up(unsigned worker);

/* None of these switches workers. The address is shared and aligned, and the size at most 8. */
uint64_t model_load(struct access access, memory_order order);
void model_store(struct access access, uint64_t value, memory_order order);
uint64_t model_update(struct access access, enum update update, uint64_t operand,
                      memory_order order);
bool model_compare_exchange(struct access access, uint64_t *expected, uint64_t desired,
                            const memory_order orders[2], bool weak);
void model_fence(memory_order order);

uint64_t updated(enum update update, uint64_t value, uint64_t operand);
const char *order_name(memory_order order);

#endif
