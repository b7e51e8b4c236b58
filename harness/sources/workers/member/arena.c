#include "harness/sources/workers/member/arena.h"

/* Enough positions to move the lock across cache sets and over a page boundary. */
enum { OFFSET_POSITIONS = 32, MAX_OFFSET_BYTES = OFFSET_POSITIONS * LB_SLOT_SPACING };

static void *carve(struct arena *arena, size_t bytes)
{
    size_t start = arena->bytes;
    arena->bytes += lb_round_up(bytes, LB_SLOT_SPACING);
    return arena->base ? arena->base + start : NULL;
}

static const struct lb_lock_type *describe_lock(struct lock_area *area,
                                                const struct lock_choice *choice)
{
    if (!choice->primitive)
        return NULL;
    area->nodes_offset = lb_round_up(choice->primitive->worker_state_size, LB_SLOT_SPACING);
    area->init_context.params = choice->values;
    area->init_context.state_stride = area->nodes_offset + LB_MAX_HELD * sizeof(struct lb_node);
    area->type = (struct lb_lock_type){choice->primitive, &area->init_context};
    return &area->type;
}

static void carve_lock_area(struct arena *arena, struct lock_area *area)
{
    area->init_context.workers = arena->members;
    area->init_context.states = carve(arena, arena->members * area->init_context.state_stride);
}

void arena_lay_out(struct arena *arena, const struct trial_spec *spec, void *base)
{
    *arena = (struct arena){.spec = spec, .base = base, .wakeup_descriptor = -1};
    const struct lb_workload *workload = spec->workload;
    struct lb_trial *trial = &arena->trial;
    *trial = (struct lb_trial){
        .workers = spec->unshared ? 1 : spec->workers,
        .threads = spec->conditions[CONDITION_ISOLATION].integer == ISOLATION_THREAD,
        .seed = spec->seed,
        .params = spec->workload_values,
        .lock = describe_lock(&arena->lock, &spec->lock),
        .outer = describe_lock(&arena->outer, &spec->outer),
    };
    trial->helpers = workload->helpers ? workload->helpers(trial) : 0;
    arena->members = spec->workers + trial->helpers;
    trial->state_stride = lb_round_up(workload->worker_state_size(trial), LB_SLOT_SPACING);
    size_t shared_bytes = workload->shared_size(trial);
    if (spec->unshared) {
        arena->copy_stride = lb_round_up(shared_bytes, LB_SLOT_SPACING) + LB_SLOT_SPACING;
        shared_bytes = arena->copy_stride * spec->workers;
    }
    trial->workers = spec->workers;

    /* The data comes before anything that a lock sizes, so the arms of a round share its offset. */
    arena->control = carve(arena, sizeof *arena->control);
    uint64_t random = spec->seed;
    arena->offset_bytes = lb_random(&random) % OFFSET_POSITIONS * LB_SLOT_SPACING;
    carve(arena, arena->offset_bytes);
    trial->shared = carve(arena, shared_bytes);
    carve(arena, MAX_OFFSET_BYTES - arena->offset_bytes);
    carve_lock_area(arena, &arena->lock);
    carve_lock_area(arena, &arena->outer);
    arena->common_bytes = arena->bytes;
    trial->states = carve(arena, arena->members * trial->state_stride);
    arena->slots = carve(arena, arena->members * sizeof *arena->slots);
    arena->wait_logs = carve(arena, spec->workers * sizeof *arena->wait_logs);
}

struct lb_trial arena_trial_of(const struct arena *arena, uint32_t member)
{
    struct lb_trial trial = arena->trial;
    if (arena->spec->unshared) {
        trial.workers = 1;
        trial.shared = (char *)trial.shared + member * arena->copy_stride;
        trial.states = lb_state_of(&trial, member);
    }
    return trial;
}
