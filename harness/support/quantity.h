/* Numbers and times, as typed and as shown. The program never leaves the C locale. */
#ifndef LOCKBENCH_HARNESS_SUPPORT_QUANTITY_H
#define LOCKBENCH_HARNESS_SUPPORT_QUANTITY_H

#include "harness/support/error.h"

#include <stdint.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

/* Limits are inclusive. Numbers may end in k, M or G, and units have any letter case. */
bool parse_integer(const char *text, int64_t minimum, int64_t maximum, int64_t *value,
                   struct error *error);
/* Also takes a percentage: "5%" is 0.05. */
bool parse_real(const char *text, double minimum, double maximum, double *value,
                struct error *error);
bool parse_time(const char *text, int64_t minimum_ns, int64_t maximum_ns, int64_t *value_ns,
                struct error *error);

/* Exactly, in a form that parse_time reads: "1500ns". */
const char *format_exact_time(int64_t ns);

/* These round to three digits, and give "-" for NAN, which stands for "not measured". */
const char *format_number(double value);  /* "0.0123", "45.6", "7.89 M" */
const char *format_time(double ns);       /* "1.50 us" */
const char *format_percent(double share); /* "12.3%" */
const char *format_ratio(double ratio);   /* "0.987", "1.012", "12.3" */

#endif
