/* Required keys of a record. Each function names the key when it is missing or wrong. */
#ifndef LOCKBENCH_HARNESS_RESULTS_FIELDS_H
#define LOCKBENCH_HARNESS_RESULTS_FIELDS_H

#include "harness/support/error.h"
#include "harness/support/values.h"

#include <jansson.h>
#include <stdint.h>

bool field_count(const json_t *record, const char *key, uint32_t minimum, uint32_t maximum,
                 uint32_t *value, struct error *error);
/* Not negative. An absent or null one is NAN. */
bool field_figure(const json_t *record, const char *key, double *value, struct error *error);
bool field_text(const json_t *record, const char *key, const char **value, struct error *error);
bool field_named(const json_t *record, const char *key, struct named_values *value,
                 struct error *error);
/* `names` ends with NULL. */
bool field_choice(const json_t *record, const char *key, const char *const *names, size_t *position,
                  struct error *error);

#endif
