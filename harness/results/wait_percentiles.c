#include "harness/results/wait_percentiles.h"

#include "harness/support/json_values.h"

#include <math.h>

struct wait_percentiles wait_percentiles_of(const struct histogram *waits)
{
    return (struct wait_percentiles){
        .p50_ns = histogram_quantile(waits, 0.5),
        .p99_ns = histogram_quantile(waits, 0.99),
        .p999_ns = histogram_quantile(waits, 0.999),
        .max_ns = histogram_count(waits) > 0 ? (double)waits->max_ns : NAN,
    };
}

json_t *wait_percentiles_to_json(struct wait_percentiles waits)
{
    json_t *object = json_object();
    put_number(object, "p50", waits.p50_ns);
    put_number(object, "p99", waits.p99_ns);
    put_number(object, "p999", waits.p999_ns);
    put_number(object, "max", waits.max_ns);
    return object;
}
