#include "workloads/table.h"

extern const struct lb_workload short_workload;
extern const struct lb_workload pgss_workload;
extern const struct lb_workload queue_workload;

const struct lb_workload *const builtin_workloads[] = {
    &short_workload,
    &pgss_workload,
    &queue_workload,
    NULL,
};
