/* Names as people type them: in any letter case, and with '_' or '-'. */
#ifndef LOCKBENCH_HARNESS_SUPPORT_NAMES_H
#define LOCKBENCH_HARNESS_SUPPORT_NAMES_H

#include "harness/support/words.h"

bool names_match(const char *a, const char *b);
/* The valid name that is meant, by those rules or as "yes" means "on". Otherwise what was typed. */
const char *name_among(const struct words *valid, const char *typed);
/* Finds it, or fails with the names that it begins or is near. `kind` is what the names name. */
bool name_choose(const struct words *valid, const char *kind, const char *typed, size_t *position,
                 struct error *error);

#endif
