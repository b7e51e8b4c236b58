#include "harness/support/quantity.h"

#include "harness/support/memory.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct time_unit {
    const char *name;
    int64_t ns;
};

/* Largest first, and then only read. Micro is the micro sign or the Greek letter. */
static const struct time_unit time_units[] = {
    {"s", NS_PER_S},
    {"ms", NS_PER_MS},
    {"us", NS_PER_US},
    {"ns", 1},
    {"\u00b5s", NS_PER_US},
    {"\u03bcs", NS_PER_US},
    {"sec", NS_PER_S},
    {"second", NS_PER_S},
    {"msec", NS_PER_MS},
    {"usec", NS_PER_US},
    {"nsec", 1},
    {"millisecond", NS_PER_MS},
    {"microsecond", NS_PER_US},
    {"nanosecond", 1},
    {"m", 60 * NS_PER_S},
    {"min", 60 * NS_PER_S},
    {"minute", 60 * NS_PER_S},
    {"h", 3600 * NS_PER_S},
    {"hr", 3600 * NS_PER_S},
    {"hour", 3600 * NS_PER_S},
};

/* A word may be plural. */
static bool is_unit(const char *typed, const char *name)
{
    size_t length = strlen(name);
    return strncasecmp(typed, name, length) == 0 &&
           (!typed[length] ||
            (length > 1 && name[length - 1] != 's' && strcasecmp(typed + length, "s") == 0));
}

/* Returns what follows a leading decimal number, or NULL: strtod also takes "nan" and "0x1". */
static const char *scan_decimal(const char *text, double *value)
{
    char *end = NULL;
    *value = strtod(text, &end);
    if (end == text || (size_t)(end - text) > strspn(text, "0123456789.eE+-"))
        return NULL;
    return end + strspn(end, " ");
}

/* Like scan_decimal, with k, M or G for thousands, millions or billions. */
static const char *scan_count(const char *text, double *value)
{
    static const char multiples[] = "kmg";
    const char *rest = scan_decimal(text, value);
    const char *multiple = rest && *rest ? strchr(multiples, tolower((unsigned char)*rest)) : NULL;
    /* As text, since 1.1 times 1000 is not 1100 in binary. */
    if (multiple)
        *value = strtod(
            keep_format("%.15g", *value * pow(1000, (double)(multiple - multiples + 1))), NULL);
    return multiple ? rest + 1 : rest;
}

bool parse_integer(const char *text, int64_t minimum, int64_t maximum, int64_t *value,
                   struct error *error)
{
    double count = 0;
    const char *rest = scan_count(text, &count);
    if (!rest || *rest || count != round(count))
        return FAIL(error, "'%s' is not a whole number", text);
    /* Plain digits are read again, since a seed has more of them than a double. */
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    bool fits = *end ? fabs(count) <= 0x1p53 : errno != ERANGE;
    if (*end && fits)
        *value = (int64_t)count;
    if (!fits || *value < minimum || *value > maximum)
        return FAIL(error, "%s is out of range: the limits are %" PRId64 " and %" PRId64, text,
                    minimum, maximum);
    return true;
}

bool parse_real(const char *text, double minimum, double maximum, double *value,
                struct error *error)
{
    const char *rest = scan_count(text, value);
    if (!rest || (*rest && strcmp(rest, "%") != 0))
        return FAIL(error, "'%s' is not a number", text);
    if (*rest)
        *value /= 100;
    if (*value < minimum || *value > maximum)
        return FAIL(error, "%s is out of range: the limits are %g and %g", text, minimum, maximum);
    *value += 0.0; /* turns -0 into 0 */
    return true;
}

bool parse_time(const char *text, int64_t minimum_ns, int64_t maximum_ns, int64_t *value_ns,
                struct error *error)
{
    double amount = 0;
    const char *unit = scan_decimal(text, &amount);
    if (!unit)
        return FAIL(error, "'%s' is not a time, such as 250ns or 1.5ms", text);
    int64_t unit_ns = amount == 0 && !*unit;
    for (size_t i = 0; i < COUNT_OF(time_units); i++)
        if (is_unit(unit, time_units[i].name))
            unit_ns = time_units[i].ns;
    if (unit_ns == 0)
        return FAIL(error, "'%s' needs a unit: ns, us, ms, s, min or h", text);
    double ns = amount * (double)unit_ns;
    if (ns < 0 || round(ns) < (double)minimum_ns || round(ns) > (double)maximum_ns)
        return FAIL(error, "%s is out of range: the limits are %s and %s", text,
                    format_exact_time(minimum_ns), format_exact_time(maximum_ns));
    if (ns > 0 && ns < 1)
        return FAIL(error, "%s is less than a nanosecond", text);
    *value_ns = llround(ns);
    return true;
}

const char *format_exact_time(int64_t ns)
{
    if (ns == 0)
        return "0";
    const struct time_unit *unit = time_units;
    while (ns % unit->ns != 0)
        unit++;
    return keep_format("%" PRId64 "%s", ns / unit->ns, unit->name);
}

/* Divides by a thousand for each suffix that it steps over. */
static const char *format_scaled(double value, const char *const *suffixes)
{
    if (!isfinite(value))
        return "-";
    for (; fabs(value) >= 999.5 && suffixes[1]; suffixes++)
        value /= 1000;
    if (fabs(value) < 0.9995)
        return keep_format("%.3g%s", value, *suffixes);
    int decimals = fabs(value) < 9.995 ? 2 : fabs(value) < 99.95;
    return keep_format("%.*f%s", decimals, value, *suffixes);
}

const char *format_number(double value)
{
    if (fabs(value) < 10000 && value == round(value))
        return keep_format("%.0f", value);
    return format_scaled(value, (const char *const[]){"", " k", " M", " G", NULL});
}

const char *format_time(double ns)
{
    if (ns < 999.5 && ns == round(ns))
        return keep_format("%.0f ns", ns);
    return format_scaled(ns, (const char *const[]){" ns", " us", " ms", " s", NULL});
}

const char *format_percent(double share)
{
    if (share > 0 && share < 1e-4)
        return "<0.01%";
    if (share > 0 && share < 0.01)
        return keep_format("%.2f%%", share * 100);
    return format_scaled(share * 100, (const char *const[]){"%", NULL});
}

const char *format_ratio(double ratio)
{
    if (!isfinite(ratio))
        return "-";
    if (ratio < 0.01 || ratio >= 1e5)
        return keep_format("%.2g", ratio);
    return ratio < 9.9995 ? keep_format("%.3f", ratio)
                          : format_scaled(ratio, (const char *const[]){"", NULL});
}
