#include "harness/sources/command/extension/pool.h"

#include "primitives/spin_budget.h"
#include "primitives/table.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma weak lb_plugin_primitives

#define RECORD_SPACE_BYTES ((size_t)1 << 30)
enum {
    FIRST_RECORD_LIMIT = 2048,
    RECORDS_TAKEN_BACK = 256,
    THREADS_CHECKED = 8,
    FIRST_HOLDINGS = 8
};

/* All that a fork wipes. The workers' states and the records follow it. */
struct pool {
    struct gate gates[GATE_COUNT];
    _Atomic bool busy;
    _Atomic bool in_use; /* by this process */
    uint32_t thread_count;
    uint32_t thread_cursor;
    uint32_t record_count;
    uint32_t returns; /* of mutexes that had lost their records, and so were alive after all */
    uint32_t hand;
    uint32_t spare_count;
    uint32_t spare[RECORDS_TAKEN_BACK];
    struct thread *threads[MOST_THREADS];
};

struct replacement replacement;
THREAD_LOCAL struct thread *this_thread;

static struct replacement_control *control;
static struct pool *pool;
static size_t pool_bytes;
static struct lb_lock_context common_context;

static _Noreturn void fail(struct lb_lock_context *context, const char *message)
{
    (void)context;
    memcpy(control->common.failure, message, strnlen(message, CONTROL_TEXT_BYTES - 1));
    raise(SIGKILL);
    _exit(1);
}

static void require(bool condition, const char *message)
{
    if (condition)
        return;
    control->common.refused = true;
    fail(NULL, message);
}

static void *map_zeroes(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    require(memory != MAP_FAILED, "the program's address space has no room for the locks");
    return memory;
}

static void lock_pool(void)
{
    while (atomic_exchange_explicit(&pool->busy, true, memory_order_acquire))
        sched_yield();
}

static void unlock_pool(void)
{
    atomic_store_explicit(&pool->busy, false, memory_order_release);
}

static void rejoin_after_fork(void)
{
    join_pool();
}

static void set_up(void)
{
    control = attach();
    if (!control)
        return;
    const struct lb_primitive *const *entry =
        control->in_plugin ? lb_plugin_primitives : builtin_primitives;
    while (entry && *entry && strcmp((*entry)->name, control->primitive) != 0)
        entry++;
    require(entry && *entry, "its plugin could not be loaded into the program");
    struct lb_primitive *primitive = &replacement.primitive;
    memcpy(primitive, *entry, MIN((*entry)->size, sizeof *primitive));
    replacement.lock_offset = lb_round_up(sizeof(struct record), primitive->lock_alignment);
    replacement.record_bytes = lb_round_up(replacement.lock_offset + primitive->lock_size,
                                           MAX(LB_CACHE_LINE, primitive->lock_alignment));
    replacement.number_mask =
        UINT32_MAX >>
        (__builtin_clz((uint32_t)(RECORD_SPACE_BYTES / replacement.record_bytes)) + 1);
    size_t states_offset = lb_round_up(sizeof *pool, LB_SLOT_SPACING);
    size_t state_stride = lb_round_up(primitive->worker_state_size, LB_SLOT_SPACING);
    size_t records_offset = states_offset + MOST_THREADS * state_stride;
    pool = map_zeroes(pool_bytes = records_offset + RECORD_SPACE_BYTES);
    require(madvise(pool, pool_bytes, MADV_WIPEONFORK) == 0, "this kernel lacks MADV_WIPEONFORK");
    madvise(pool, pool_bytes, MADV_DONTDUMP);
    replacement.records = (char *)pool + records_offset;
    replacement.gates = pool->gates;
    common_context = (struct lb_lock_context){.workers = MOST_THREADS,
                                              .params = control->params,
                                              .states = (char *)pool + states_offset,
                                              .state_stride = state_stride,
                                              .fail = fail};
    pthread_atfork(NULL, NULL, rejoin_after_fork);
}

bool is_in_pool(const void *object)
{
    return (uintptr_t)object - (uintptr_t)pool < pool_bytes;
}

/* With the pool locked, since that is when rings are walked. */
static void add_holdings(struct thread *thread, struct holding *fresh, size_t count)
{
    for (struct holding *holding = fresh; holding < fresh + count; holding++) {
        holding->thread = thread;
        holding->next = thread->spare ? thread->spare->next : holding;
        thread->spare = thread->spare ?: holding;
        thread->spare->next = holding;
    }
}

/* A new thread carries on as the worker of one that has ended, if it finds one. */
static struct thread *take_over_worker(void)
{
    uint32_t checks = pool->thread_count == MOST_THREADS ? MOST_THREADS
                                                         : MIN(pool->thread_count, THREADS_CHECKED);
    while (checks-- > 0) {
        struct thread *thread = pool->threads[pool->thread_cursor++ % pool->thread_count];
        if (thread_is_gone(getpid(), thread->id))
            return thread;
    }
    return NULL;
}

static struct thread *new_thread(void)
{
    struct {
        struct thread thread;
        struct holding holdings[FIRST_HOLDINGS];
    } *memory = map_zeroes(sizeof *memory);
    add_holdings(&memory->thread, memory->holdings, FIRST_HOLDINGS);
    memory->thread.ring = memory->holdings;
    return &memory->thread;
}

static void start_worker(struct thread *thread)
{
    if (pool->thread_count == MOST_THREADS)
        fail(NULL, "more than the limit of 4096 threads use locks at once");
    struct lb_lock_context *context = &thread->context;
    *context = common_context;
    context->random = context->worker = pool->thread_count;
    context->state = lb_lock_state_of(context, context->worker);
    context->counters = &thread->lock_counters;
    context->spin_budget = &thread->spin_budget;
    thread->spin_budget = SPIN_BUDGET_INITIAL;
    thread->counts =
        &control->counts[atomic_fetch_add(&control->common.slots_taken, 1) % COUNT_SLOTS];
    pool->threads[pool->thread_count++] = thread;
    require(!replacement.primitive.worker_start || replacement.primitive.worker_start(context) == 0,
            "its worker_start failed, with 4096 workers");
}

static void spare_named_records(void)
{
    for (uint32_t i = 0; i < pool->thread_count; i++) {
        const struct holding *first = pool->threads[i]->ring;
        const struct holding *holding = first;
        do {
            struct record *record = atomic_load(&holding->record);
            if (record && (atomic_load(&record->key) & KEY_MARK))
                atomic_fetch_and(&record->key, ~KEY_MARK);
        } while ((holding = holding->next) != first);
    }
}

static void take_records_back(void)
{
    uint32_t marked[RECORDS_TAKEN_BACK];
    uint32_t count = 0;
    for (uint32_t step = 0; step < pool->record_count && count < RECORDS_TAKEN_BACK; step++) {
        uint32_t number = pool->hand = pool->hand % pool->record_count + 1;
        struct record *record = record_at(number);
        if (!atomic_exchange(&record->used, false) && !atomic_load(&record->holder)) {
            atomic_fetch_or(&record->key, KEY_MARK);
            marked[count++] = number;
        }
    }
    require(syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
                syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0,
            "this kernel lacks membarrier");
    spare_named_records();
    for (uint32_t i = 0; i < count; i++) {
        if (atomic_load(&record_at(marked[i])->key) & KEY_MARK) {
            atomic_store(&record_at(marked[i])->key, 0);
            pool->spare[pool->spare_count++] = marked[i];
        }
    }
}

/* A record that changes hands is a free lock already, so only a new one is initialised. */
static uint32_t spare_record(void)
{
    bool full =
        pool->record_count >= MIN(FIRST_RECORD_LIMIT + pool->returns, replacement.number_mask);
    for (int pass = 0; full && pass < 2 && pool->spare_count == 0; pass++)
        take_records_back();
    if (full && pool->spare_count > 0)
        return pool->spare[--pool->spare_count];
    if (pool->record_count == replacement.number_mask)
        fail(NULL, "too many locks are held at once");
    pool->returns += full ? RECORDS_TAKEN_BACK : 0;
    void *lock = lock_in(record_at(++pool->record_count));
    require(!replacement.primitive.init || replacement.primitive.init(lock, &common_context) == 0,
            "its init failed, with 4096 workers");
    return pool->record_count;
}

static void assign_record(void *object, _Atomic uint32_t *number)
{
    lock_pool();
    if (atomic_load(&record_at(atomic_load(number))->key) != (uintptr_t)object) {
        pool->returns += atomic_load(number) != 0 && pool->returns < replacement.number_mask;
        uint32_t fresh = spare_record();
        atomic_store(&record_at(fresh)->used, true);
        atomic_store(&record_at(fresh)->key, (uintptr_t)object);
        atomic_store(number, fresh);
    }
    unlock_pool();
}

/* The child of a fork still holds what its one thread held. */
static void retake_locks(struct thread *thread)
{
    struct holding *holding = thread->spare;
    thread->reads = NULL;
    do
        memset(&holding->node, 0, sizeof holding->node);
    while ((holding = holding->next) != thread->spare);
    const struct holding *first = holding;
    do {
        uint32_t depth = holding->depth;
        if (depth == 0)
            continue;
        _Atomic uint32_t *number = number_in(holding->object, holding->mode);
        while (!name_record(holding, holding->object, number))
            assign_record(holding->object, number);
        take(holding, holding->mode, FOR_EVER);
        holding->depth = depth;
    } while ((holding = holding->next) != first);
}

struct thread *join_pool(void)
{
    if (LIKELY(this_thread && atomic_load_explicit(&pool->in_use, memory_order_relaxed)))
        return this_thread;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int callers_errno = errno;
    pthread_once(&once, set_up);
    if (control) {
        struct thread *forked = this_thread;
        lock_pool();
        atomic_store(&pool->in_use, true);
        this_thread = forked ? NULL : take_over_worker();
        if (!this_thread)
            start_worker(this_thread = forked ?: new_thread());
        this_thread->id = gettid();
        getcpu(NULL, &this_thread->context.numa_node);
        this_thread->own_errno = &errno;
        unlock_pool();
        if (forked)
            retake_locks(forked);
    }
    errno = callers_errno;
    return this_thread;
}

static __attribute__((constructor)) void join_at_start(void)
{
    join_pool();
}

static struct holding *spare_holding(struct thread *thread)
{
    size_t count = 1;
    struct holding *holding = thread->spare;
    for (; atomic_load(&holding->record); count++) {
        holding = holding->next;
        if (holding != thread->spare)
            continue;
        lock_pool();
        add_holdings(thread, map_zeroes(count * sizeof *holding), count);
        unlock_pool();
    }
    return thread->spare = holding;
}

struct holding *reserve_slowly(void *object, _Atomic uint32_t *number)
{
    if (is_in_pool(object) || !join_pool())
        return NULL;
    struct holding *holding = spare_holding(this_thread);
    while (!name_record(holding, object, number))
        assign_record(object, number);
    return holding;
}
