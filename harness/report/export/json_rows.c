#include "harness/report/export/json_rows.h"

#include "harness/report/export/fields.h"
#include "harness/results/json_values.h"

static void put_caveats(json_t *object, unsigned caveats)
{
    struct words keys = caveat_keys(caveats);
    json_object_set_new(object, "unverified", json_boolean(has_caveat(caveats, "unverified")));
    json_object_set_new(object, "caveats", words_to_json(&keys));
}

json_t *cell_to_json(const struct cell_summary *cell)
{
    struct named_values fields = {0};
    add_cell_fields(&fields, cell);
    json_t *object = identity_to_json(&cell->record->identity);
    json_object_update_new(object, named_to_json(&fields));
    json_object_set_new(object, "wait_ns", percentiles_to_json(cell->waits));
    json_object_set_new(object, "measures", named_to_json(&cell->measures));
    json_t *samples = cell->record->wait_event_count > 0 ? json_object() : json_null();
    for (size_t i = 0; i < cell->record->wait_event_count; i++)
        put_number(samples, cell->record->wait_samples[i].name, cell->record->wait_samples[i].sum);
    json_object_set_new(object, "wait_samples", samples);
    put_caveats(object, cell->caveats);
    return object;
}

json_t *comparison_to_json(const struct comparison *comparison)
{
    struct named_values fields = {0};
    add_comparison_fields(&fields, comparison);
    json_t *object = identity_to_json(&comparison->contender->record->identity);
    json_object_del(object, "arm");
    json_object_set_new(object, "baseline_primitive_params",
                        named_to_json(&comparison->baseline->record->identity.primitive_params));
    json_object_update_new(object, named_to_json(&fields));
    put_caveats(object, comparison->caveats);
    return object;
}
