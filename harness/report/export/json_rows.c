#include "harness/report/export/json_rows.h"

#include "harness/support/json_values.h"

static void put_caveats(json_t *object, unsigned caveats)
{
    struct words keys = caveat_keys(caveats);
    json_object_set_new(object, "unverified",
                        json_boolean(caveats & CAVEAT_BIT(CAVEAT_UNVERIFIED)));
    json_object_set_new(object, "caveats", words_to_json(&keys));
}

json_t *cell_to_json(const struct cell_summary *cell)
{
    json_t *object = json_copy(cell->record->identity);
    put_text(object, "delay_instruction", cell->record->delay_instruction);
    put_text(object, "status", trial_status_names[cell->worst_status]);
    put_number(object, "trials", (double)cell->record->trial_count);
    put_number(object, "ops_per_second", cell->ops_per_second.value);
    put_number(object, "ops_per_second_low", cell->ops_per_second.low);
    put_number(object, "ops_per_second_high", cell->ops_per_second.high);
    json_object_set_new(object, "wait_ns", wait_percentiles_to_json(cell->waits));
    put_number(object, "fairness", cell->fairness);
    put_number(object, "cpu_ns_per_op", cell->cpu_ns_per_op);
    for (enum rate rate = 0; rate < RATE_COUNT; rate++)
        put_number(object, rate_definitions[rate].key, cell->rates[rate]);
    put_number(object, "collapses", (double)cell->collapses);
    put_number(object, "moved_trials", (double)cell->moved);
    json_object_set(object, "measures", cell->measures);
    put_caveats(object, cell->caveats);
    return object;
}

static void put_arm(json_t *object, const char *key, const struct cell_record *cell)
{
    json_t *value = cell_axis_value(cell->identity, cell->compare);
    json_object_set(object, key, value ? value : json_null());
}

json_t *comparison_to_json(const struct comparison *comparison)
{
    const struct cell_record *baseline = comparison->baseline->record;
    const struct cell_record *contender = comparison->contender->record;
    json_t *object = json_copy(contender->identity);
    json_object_del(object, "arm");
    json_object_set_new(object, "baseline_primitive_params",
                        json_deep_copy(baseline->primitive_params));
    put_text(object, "axis", contender->compare);
    put_arm(object, "baseline", baseline);
    put_arm(object, "contender", contender);
    put_number(object, "baseline_arm", baseline->arm);
    put_number(object, "contender_arm", contender->arm);
    put_text(object, "placement", placement_name(comparison));
    put_number(object, "pairs", (double)comparison->ratio.count);
    put_number(object, "ratio", comparison->ratio.value);
    put_number(object, "low", comparison->ratio.low);
    put_number(object, "high", comparison->ratio.high);
    put_text(object, "verdict", verdict_names[comparison->verdict]);
    put_number(object, "p_value", comparison->ratio.p_value);
    put_number(object, "adjusted_p_value", comparison->adjusted_p);
    put_number(object, "rounds_needed", comparison->rounds_needed);
    put_caveats(object, comparison->caveats);
    return object;
}
