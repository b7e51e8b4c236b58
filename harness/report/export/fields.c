#include "harness/report/export/fields.h"
#include "harness/analysis/labels.h"

void add_cell_fields(struct named_values *fields, const struct cell_summary *cell)
{
    named_set(fields, "delay_instruction", text_value(cell->record->delay_instruction));
    named_set(fields, "status", text_value(trial_status_names[cell->worst_status]));
    named_set(fields, "trials", number_value((double)cell->record->trial_count));
    named_set(fields, "ops_per_second", number_value(cell->ops_per_second.value));
    named_set(fields, "ops_per_second_low", number_value(cell->ops_per_second.low));
    named_set(fields, "ops_per_second_high", number_value(cell->ops_per_second.high));
    named_set(fields, "fairness", number_value(cell->fairness));
    named_set(fields, "cpu_ns_per_op", number_value(cell->cpu_ns_per_op));
    for (enum rate rate = 0; rate < RATE_COUNT; rate++)
        named_set(fields, rate_definitions[rate].key, number_value(cell->rates[rate]));
    named_set(fields, "op_p99_ns", number_value(cell->operation_p99_ns));
    named_set(fields, "ceiling_share", number_value(ceiling_share(cell)));
    named_set(fields, "replaced_acquisitions", number_value(cell->replaced_acquisitions));
    named_set(fields, "native_acquisitions", number_value(cell->native_acquisitions));
    named_set(fields, "oversubscribed", flag_value(is_oversubscribed(cell)));
    named_set(fields, "collapses", number_value((double)cell->collapses));
    named_set(fields, "moved_trials", number_value((double)cell->moved));
}

void add_comparison_fields(struct named_values *fields, const struct comparison *comparison)
{
    const struct cell_identity *baseline = &comparison->baseline->record->identity;
    const struct cell_identity *contender = &comparison->contender->record->identity;
    const char *axis = comparison->contender->record->compare;
    named_set(fields, "axis", text_value(axis));
    named_set(fields, "baseline", identity_axis_value(baseline, axis));
    named_set(fields, "contender", identity_axis_value(contender, axis));
    named_set(fields, "baseline_arm", integer_value(baseline->arm));
    named_set(fields, "contender_arm", integer_value(contender->arm));
    named_set(fields, "placement", text_value(placement_name(comparison)));
    named_set(fields, "pairs", number_value((double)comparison->ratio.count));
    named_set(fields, "ratio", number_value(comparison->ratio.value));
    named_set(fields, "low", number_value(comparison->ratio.low));
    named_set(fields, "high", number_value(comparison->ratio.high));
    named_set(fields, "verdict", text_value(verdict_names[comparison->verdict]));
    named_set(fields, "p_value", number_value(comparison->ratio.p_value));
    named_set(fields, "adjusted_p_value", number_value(comparison->adjusted_p));
    named_set(fields, "rounds_needed", number_value(comparison->rounds_needed));
}
