/* Names that can be given as locks, and that only a source can give a meaning. */
#ifndef LOCKBENCH_HARNESS_CATALOG_STAND_INS_H
#define LOCKBENCH_HARNESS_CATALOG_STAND_INS_H

#include "primitives/primitive.h"

extern const struct lb_primitive native_primitive;
extern const struct lb_primitive spinlock_model_primitive;

bool is_stand_in(const struct lb_primitive *primitive);

#endif
