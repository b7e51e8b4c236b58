#include "tests/harness/fuzz/mutation.h"

#include "harness/support/memory.h"
#include "primitives/primitive.h"

#include <string.h>

static const char *const json_values[] = {
    "0",
    "1",
    "2",
    "-1",
    "0.5",
    "1e-300",
    "1e300",
    "4294967295",
    "9223372036854775807",
    "null",
    "true",
    "[]",
    "[{}]",
    "{}",
    "\"\"",
    "\"%s%n\"",
    "\"crashed\"",
    "\"violation\"",
    "\"stalled\"",
    "\"p99\"",
    "\"workers\"",
    "\"hold\"",
    "\"<blink>\\u001b\\n\\u00e9\"",
};

static const char *const typed_values[] = {
    "0",   "1",       "-1",    "1e-9", "1e999",  "16384", "1000000", "9223372036854775807",
    "1ns", "1s",      "60min", "100%", "0.001x", "",      "all",     "none",
    "on",  "workers", "1,1",   "%s%n", "\xff",
};

static bool is_one_of(char byte, const char *bytes)
{
    return byte != '\0' && strchr(bytes, byte);
}

size_t replace_a_value(char *text, size_t length, size_t capacity, uint64_t *random)
{
    bool is_json = length > 0 && *text == '{';
    /* Early bytes are favoured, since a file's header steers the most code. */
    size_t start = lb_random(random) % (length + 1) >> lb_random(random) % 3;
    while (start > 0 && !is_one_of(text[start - 1], is_json ? ":" : "=,"))
        start--;
    size_t end = start;
    for (int depth = 0; end < length && (depth > 0 || !is_one_of(text[end], ",]}\n")); end++)
        depth += is_one_of(text[end], "[{") - is_one_of(text[end], "]}");
    const char *value = is_json ? json_values[lb_random(random) % COUNT_OF(json_values)]
                                : typed_values[lb_random(random) % COUNT_OF(typed_values)];
    size_t size = strlen(value);
    if (length - (end - start) + size > capacity)
        return length;
    memmove(text + start + size, text + end, length - end);
    for (size_t i = 0; i < size; i++)
        text[start + i] = value[i];
    return length - (end - start) + size;
}
