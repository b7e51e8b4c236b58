/* Prints all that a plugin compiles in from the first release's headers. */
#include <workloads/workload.h>

#include <stdio.h>

#define VALUE(name) printf("%s %zu\n", #name, (size_t)(name))
#define FIELD(type, field)                                                                         \
    printf("%s.%s at %zu, %zu bytes\n", #type, #field, offsetof(struct type, field),               \
           sizeof(__typeof__(((struct type *)NULL)->field)))

static void print_lock_fields(void)
{
    FIELD(lb_param, name);
    FIELD(lb_param, summary);
    FIELD(lb_param, type);
    FIELD(lb_param, default_text);
    FIELD(lb_param, minimum);
    FIELD(lb_param, maximum);
    FIELD(lb_param, choices);
    FIELD(lb_lock_counters, contended);
    FIELD(lb_lock_counters, spins);
    FIELD(lb_lock_counters, sleeps);
    FIELD(lb_lock_counters, wakeups);
    FIELD(lb_node, bytes);
    FIELD(lb_lock_context, worker);
    FIELD(lb_lock_context, workers);
    FIELD(lb_lock_context, params);
    FIELD(lb_lock_context, state);
    FIELD(lb_lock_context, states);
    FIELD(lb_lock_context, state_stride);
    FIELD(lb_lock_context, counters);
    FIELD(lb_lock_context, spin_budget);
    FIELD(lb_lock_context, random);
    FIELD(lb_lock_context, fail);
    FIELD(lb_primitive, version);
    FIELD(lb_primitive, size);
    FIELD(lb_primitive, name);
    FIELD(lb_primitive, summary);
    FIELD(lb_primitive, capabilities);
    FIELD(lb_primitive, delay_instruction);
    FIELD(lb_primitive, lock_size);
    FIELD(lb_primitive, lock_alignment);
    FIELD(lb_primitive, worker_state_size);
    FIELD(lb_primitive, params);
    FIELD(lb_primitive, unavailable);
    FIELD(lb_primitive, init);
    FIELD(lb_primitive, worker_start);
    FIELD(lb_primitive, worker_finish);
    FIELD(lb_primitive, acquire);
    FIELD(lb_primitive, release);
    FIELD(lb_primitive, try_acquire);
    FIELD(lb_primitive, acquire_shared);
    FIELD(lb_primitive, release_shared);
}

static void print_workload_fields(void)
{
    FIELD(lb_lock_type, primitive);
    FIELD(lb_lock_type, init_context);
    FIELD(lb_trial, workers);
    FIELD(lb_trial, helpers);
    FIELD(lb_trial, threads);
    FIELD(lb_trial, seed);
    FIELD(lb_trial, params);
    FIELD(lb_trial, lock);
    FIELD(lb_trial, outer);
    FIELD(lb_trial, shared);
    FIELD(lb_trial, states);
    FIELD(lb_trial, state_stride);
    FIELD(lb_locker, acquire);
    FIELD(lb_locker, release);
    FIELD(lb_locker, acquire_shared);
    FIELD(lb_locker, release_shared);
    FIELD(lb_locker, try_acquire);
    FIELD(lb_locker, context);
    FIELD(lb_locker, nodes);
    FIELD(lb_locker, acquisitions);
    FIELD(lb_worker, lock);
    FIELD(lb_worker, outer);
    FIELD(lb_worker, hold);
    FIELD(lb_worker, trial);
    FIELD(lb_worker, shared);
    FIELD(lb_worker, state);
    FIELD(lb_worker, index);
    FIELD(lb_worker, random);
    FIELD(lb_worker, stopping);
    FIELD(lb_worker, violation);
    FIELD(lb_worker, fail);
    FIELD(lb_findings, measure);
    FIELD(lb_findings, violation);
    FIELD(lb_workload, version);
    FIELD(lb_workload, size);
    FIELD(lb_workload, name);
    FIELD(lb_workload, summary);
    FIELD(lb_workload, operation);
    FIELD(lb_workload, params);
    FIELD(lb_workload, default_think_ns);
    FIELD(lb_workload, outer_primitive);
    FIELD(lb_workload, interdependent);
    FIELD(lb_workload, refuse);
    FIELD(lb_workload, helpers);
    FIELD(lb_workload, shared_size);
    FIELD(lb_workload, worker_state_size);
    FIELD(lb_workload, set_up);
    FIELD(lb_workload, worker_start);
    FIELD(lb_workload, step);
    FIELD(lb_workload, worker_finish);
    FIELD(lb_workload, check);
    FIELD(lb_workload, repeat);
    FIELD(lb_stretch, phase);
    FIELD(lb_stretch, current);
    FIELD(lb_stretch, operations);
}

int main(void)
{
    print_lock_fields();
    print_workload_fields();
    VALUE(sizeof(struct lb_param));
    VALUE(sizeof(struct lb_locker));
    VALUE(sizeof(struct lb_node));
    VALUE(sizeof(struct lb_stretch));
    VALUE(sizeof(union lb_value));
    VALUE(LB_PRIMITIVE_VERSION);
    VALUE(LB_CACHE_LINE);
    VALUE(LB_SLOT_SPACING);
    VALUE(LB_MAX_LOCK_ALIGNMENT);
    VALUE(LB_NODE_BYTES);
    VALUE(LB_MAX_PARAMS);
    VALUE(LB_WORKLOAD_VERSION);
    VALUE(LB_MAX_HELD);
    VALUE(LB_PARAM_INTEGER);
    VALUE(LB_PARAM_REAL);
    VALUE(LB_PARAM_TIME);
    VALUE(LB_PARAM_CHOICE);
    VALUE(LB_SHARED_MODE);
    VALUE(LB_TRY);
    VALUE(LB_FIFO);
    VALUE(LB_SLEEPS);
    VALUE(LB_COUNTS_CONTENDED);
    VALUE(LB_COUNTS_SPINS);
    VALUE(LB_COUNTS_SLEEPS);
    VALUE(LB_COUNTS_WAKEUPS);
    VALUE(LB_NO_EXCLUSION);
    return 0;
}
