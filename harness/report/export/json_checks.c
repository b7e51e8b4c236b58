#include "harness/report/export/json_checks.h"

#include "harness/results/json_values.h"

void export_checks(const struct check_result *results, size_t count, const char *answer,
                   FILE *stream)
{
    static const char *const statuses[] = {
        [CHECK_PASSED] = "pass", [CHECK_FAILED] = "fail", [CHECK_SKIPPED] = "skip"};
    json_t *checks = json_array();
    for (const struct check_result *result = results; result < results + count; result++) {
        json_t *object = json_object();
        put_text(object, "primitive", result->primitive);
        put_text(object, "name", result->name);
        put_text(object, "status", statuses[result->status]);
        put_text(object, "message", result->message);
        json_object_set_new(object, "settings", named_to_json(&result->settings));
        json_object_set_new(object, "schedule", words_to_json(&result->schedule));
        put_text(object, "replay", result->replay);
        json_array_append_new(checks, object);
    }
    fprintf(stream, "%s\n",
            json_into_text(
                json_pack("{s{so} so}", "answer", "text", text_to_json(answer), "checks", checks)));
}
