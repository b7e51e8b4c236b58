/* Several runs in JSON. */
#include "harness/report/export/export.h"
#include "harness/report/export/json_rows.h"
#include "harness/results/json_values.h"

static json_t *pool_to_json(const struct pool *pool, size_t run_count)
{
    if (pool->ratio.count == 0)
        return json_null();
    json_t *members = json_array();
    for (size_t i = 0; i < run_count; i++)
        if (pool->members[i])
            json_array_append_new(members, json_integer((json_int_t)i));
    struct words caveats = caveat_keys(pool->caveats);
    return json_pack(
        "{so so so so so so sI so}", "runs", members, "ratio", number_to_json(pool->ratio.value),
        "low", number_to_json(pool->ratio.low), "high", number_to_json(pool->ratio.high), "lowest",
        number_to_json(pool->lowest), "highest", number_to_json(pool->highest), "containing",
        (json_int_t)pool->containing, "caveats", words_to_json(&caveats));
}

static json_t *match_to_json(const struct match *match, size_t run_count)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < run_count; i++)
        json_array_append_new(rows, match->by_run[i] ? comparison_to_json(match->by_run[i])
                                                     : json_null());
    return json_pack("{ss si ss ss ss so so}", "setting", match->place, "workers",
                     match->first->contender->record->identity.workers, "baseline", match->baseline,
                     "contender", match->contender, "agreement", agreement_names[match->agreement],
                     "by_run", rows, "pooled", pool_to_json(&match->pool, run_count));
}

static json_t *differences_to_json(const struct run_set *runs)
{
    struct context_differences differences = context_differences_of(runs);
    json_t *object = json_object();
    for (size_t i = 0; i < differences.names.count; i++) {
        json_t *values = json_array();
        for (size_t run = 0; run < runs->count; run++)
            json_array_append_new(values, value_to_json(named_get(&differences.by_run[run],
                                                                  differences.names.items[i])));
        json_object_set_new(object, differences.names.items[i], values);
    }
    return object;
}

void print_json_of_runs(const struct run_set *runs, FILE *stream)
{
    struct words files = {0};
    for (size_t i = 0; i < runs->count; i++)
        words_add(&files, runs->items[i]->run->name);
    fprintf(stream, "{\"format\":%d,\n\"files\":%s,\n\"context_differences\":%s,\n\"matches\":[",
            RESULT_FORMAT_VERSION, json_into_text(words_to_json(&files)),
            json_into_text(differences_to_json(runs)));
    struct matches matches = matches_of(runs);
    for (size_t i = 0; i < matches.count; i++)
        fprintf(stream, "%s\n%s", i ? "," : "",
                json_into_text(match_to_json(&matches.items[i], runs->count)));
    fputs("],\n\"runs\":[", stream);
    for (size_t i = 0; i < runs->count; i++) {
        fputs(i ? "," : "", stream);
        print_json(runs->items[i], stream);
    }
    fputs("]}\n", stream);
}
