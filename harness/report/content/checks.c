#include "harness/report/content/checks.h"

#include "harness/report/render/document.h"
#include "harness/support/memory.h"

#include <string.h>

enum { NAME_COLUMNS = 18, MESSAGE_COLUMNS = 58 };

static void print_wrapped(const char *name, const char *text, FILE *stream)
{
    for (; *text; name = "") {
        size_t length = strlen(text);
        if (length > MESSAGE_COLUMNS) {
            const char *space = memrchr(text, ' ', MESSAGE_COLUMNS + 1);
            length = space ? (size_t)(space - text) : strcspn(text, " ");
        }
        fprintf(stream, "  %-*s%.*s\n", NAME_COLUMNS, name, (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

void print_check(const struct check_result *result, bool is_first, FILE *stream)
{
    static const char *const statuses[] = {
        [CHECK_PASSED] = "ok", [CHECK_FAILED] = "FAILED", [CHECK_SKIPPED] = "skipped"};
    struct words title = WORDS(result->primitive);
    for (size_t i = 0; i < result->settings.count; i++)
        words_add(&title, keep_format("%s=%s", result->settings.items[i].name,
                                      value_text(result->settings.items[i].value)));
    if (is_first)
        fprintf(stream, "%s\n", printable(words_join(&title, " ")));
    print_wrapped(result->name,
                  printable(keep_format("%s: %s", statuses[result->status], result->message)),
                  stream);
    if (result->schedule.count > 0)
        fputs("\n    The shortest schedule found:\n", stream);
    for (size_t i = 0; i < result->schedule.count; i++)
        fprintf(stream, "      %s\n", printable(result->schedule.items[i]));
    if (result->replay)
        fprintf(stream, "    To replay it: %s\n\n", printable(result->replay));
    fflush(stream);
}
