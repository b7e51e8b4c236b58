/* A plugin whose tables the loader's test fills in. The headers would make them read-only. */
const struct lb_primitive *lb_plugin_primitives[3];
const struct lb_workload *lb_plugin_workloads[3];
