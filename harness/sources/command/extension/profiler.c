/*
 * The library of `harness profile`. Locks stay native. Each thread counts in a table of its own, so
 * that profiling adds no shared cache line; every wait is timed, and a sample of the holds.
 */
#include "harness/sources/command/extension/attach.h"

#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { LOCKS_ENTERED_AT_A_PLACE = 16, TABLES_CHECKED = 8, NESTED_SAMPLES = 4, OWN_FRAMES = 6 };
#define ANY_PLACE ((uintptr_t)1)

struct hold_sample {
    const void *lock;
    struct profile_entry *entry;
    int64_t acquired_ns;
};

static struct profile_control *control;
static bool can_unwind; /* the first backtrace allocates, so it waits for the constructor */
static THREAD_LOCAL struct {
    struct profile_table *table;
    bool busy; /* what the unwinder locks is not the program's */
    uint64_t random;
    unsigned sampling;
    struct hold_sample samples[NESTED_SAMPLES];
} self;

static void forget_table(void)
{
    self.table = NULL;
    self.sampling = 0;
}

static void set_up(void)
{
    control = attach();
    pthread_atfork(NULL, NULL, forget_table);
}

static void ensure_set_up(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
}

static __attribute__((constructor)) void prepare_unwinder(void)
{
    void *frame = NULL;
    ensure_set_up();
    self.busy = true;
    can_unwind = backtrace(&frame, 1) > 0;
    self.busy = false;
}

static struct profile_table *claim_table(void)
{
    static _Atomic uint32_t cursor;
    ensure_set_up();
    if (!control)
        return NULL;
    int callers_errno = errno;
    uint64_t me = self.random = (uint64_t)getpid() << 32 | (uint64_t)gettid();
    uint32_t count = MIN(atomic_load(&control->common.slots_taken), MOST_THREADS);
    for (uint32_t checks = MIN(count, TABLES_CHECKED); checks > 0 && !self.table; checks--) {
        struct profile_table *table = &control->tables[atomic_fetch_add(&cursor, 1) % count];
        uint64_t owner = atomic_load(&table->owner);
        if (owner && thread_is_gone((pid_t)(owner >> 32), (pid_t)owner) &&
            atomic_compare_exchange_strong(&table->owner, &owner, me))
            self.table = table;
    }
    errno = callers_errno;
    uint32_t fresh = self.table ? MOST_THREADS : atomic_fetch_add(&control->common.slots_taken, 1);
    if (fresh < MOST_THREADS)
        atomic_store(&(self.table = &control->tables[fresh])->owner, me);
    self.busy = !self.table;
    return self.table;
}

/* A dl_iterate_phdr callback, which turns an address into a module and an offset. */
static int locate(struct dl_phdr_info *module, size_t size, void *argument)
{
    (void)size;
    struct code_address *address = argument;
    uint64_t offset = address->offset - module->dlpi_addr;
    bool inside = false;
    for (const ElfW(Phdr) *segment = module->dlpi_phdr;
         segment < module->dlpi_phdr + module->dlpi_phnum; segment++)
        inside |= segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz;
    char path[sizeof control->modules[0]] = "";
    if (!inside || (!*module->dlpi_name && readlink("/proc/self/exe", path, sizeof path - 1) < 0))
        return false;
    memcpy(path, module->dlpi_name, strnlen(module->dlpi_name, sizeof path - 1));
    uint32_t number = 0;
    while (number < MIN(atomic_load(&control->module_count), PROFILE_MODULES) &&
           strcmp(control->modules[number], path) != 0)
        number++;
    if (number == atomic_load(&control->module_count) &&
        (number = atomic_fetch_add(&control->module_count, 1)) < PROFILE_MODULES)
        memcpy(control->modules[number], path, sizeof path);
    *address = (struct code_address){number < PROFILE_MODULES ? number + 1 : 0, offset};
    return true;
}

static __attribute__((noinline)) void note_frames(struct profile_entry *entry, void *caller)
{
    int callers_errno = errno;
    self.busy = true;
    void *frames[OWN_FRAMES + PROFILE_FRAMES];
    int count = can_unwind ? backtrace(frames, OWN_FRAMES + PROFILE_FRAMES) : 0;
    int next = 0;
    while (next < count && frames[next++] != caller)
        continue;
    for (int i = 0; i < PROFILE_FRAMES; i++) {
        entry->frames[i] =
            (struct code_address){.offset = (uintptr_t)(i == 0         ? caller
                                                        : next < count ? frames[next++]
                                                                       : NULL)};
        if (entry->frames[i].offset)
            dl_iterate_phdr(locate, &entry->frames[i]);
    }
    self.busy = false;
    errno = callers_errno;
}

/* The key's entry, or the empty one where it would go. */
static inline struct profile_entry *slot_of(uintptr_t key)
{
    size_t position = key * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    struct profile_entry *entry = NULL;
    do
        entry = &self.table->entries[position++ % PROFILE_ENTRIES];
    while (entry->key != key && entry->key);
    return entry;
}

/* NULL once the table is so many eighths full. */
static struct profile_entry *enter(uintptr_t key, bool is_place, void *caller, uint32_t eighths)
{
    struct profile_entry *entry = slot_of(key);
    if (entry->key)
        return entry;
    if (self.table->used >= PROFILE_ENTRIES / 8 * eighths)
        return NULL;
    self.table->used++;
    entry->key = key;
    entry->is_place = is_place;
    note_frames(entry, key == ANY_PLACE ? NULL : caller);
    return entry;
}

/* A place that takes ever new locks is counted as one, except for those that are contended. */
static struct profile_entry *entry_for(const void *lock, void *caller, bool contended)
{
    struct profile_entry *place =
        enter((uintptr_t)caller, true, caller, 7) ?: enter(ANY_PLACE, true, caller, 8) ?: slot_of(ANY_PLACE);
    if (!contended && place->locks_entered >= LOCKS_ENTERED_AT_A_PLACE)
        return place;
    place->locks_entered++;
    return enter((uintptr_t)lock, false, caller, contended ? 6 : 4) ?: place;
}

static void add_sample(struct time_samples *samples, int64_t ns)
{
    uint64_t position = samples->count < PROFILE_SAMPLES
                            ? samples->count++
                            : lb_random(&self.random) % PROFILE_SAMPLES;
    samples->ns[position] = (float)ns;
}

/* Ever more seldom, so that every acquisition is as likely to be among those kept. */
static void begin_hold_sample(struct profile_entry *entry, const void *lock)
{
    entry->next_sample = entry->acquisitions + 1 +
                         lb_random(&self.random) % (2 * entry->acquisitions / PROFILE_SAMPLES + 1);
    self.sampling -= self.sampling == NESTED_SAMPLES;
    self.samples[self.sampling++] = (struct hold_sample){lock, entry, lb_now_ns()};
}

static struct profile_entry *end_hold_sample(const void *lock)
{
    for (unsigned i = self.sampling; i-- > 0;) {
        struct hold_sample sample = self.samples[i];
        if (sample.lock != lock)
            continue;
        add_sample(&sample.entry->holds, lb_now_ns() - sample.acquired_ns);
        self.samples[i] = self.samples[--self.sampling];
        return sample.entry;
    }
    return NULL;
}

static inline __attribute__((always_inline)) int acquire(void *lock, enum lock_mode mode,
                                                         struct patience patience)
{
    if (!LIKELY(!self.busy && (self.table || claim_table())))
        return real_acquire(lock, mode, patience);
    void *caller = __builtin_return_address(0);
    struct profile_entry *entry = slot_of((uintptr_t)lock);
    entry = LIKELY(entry->key) ? entry : entry_for(lock, caller, false);
    if (!LIKELY(entry->released_ns == 0)) {
        add_sample(&entry->betweens, lb_now_ns() - entry->released_ns);
        entry->released_ns = 0;
    }
    int result =
        mode == MODE_MUTEX ? real.mutex_trylock(lock) : real_acquire(lock, mode, NOT_AT_ALL);
    if (result == EBUSY && !patience.none) {
        entry = entry->is_place ? entry_for(lock, caller, true) : entry;
        /* The place that waits most often is the likeliest to be seen last. */
        if ((entry->contended & (entry->contended + 1)) == 0 && !entry->is_place)
            note_frames(entry, caller);
        int64_t began_ns = lb_now_ns();
        result = real_acquire(lock, mode, patience);
        entry->wait_ns += lb_now_ns() - began_ns;
        entry->contended += result == 0;
    }
    if ((result == 0 || result == EOWNERDEAD) && ++entry->acquisitions >= entry->next_sample)
        begin_hold_sample(entry, lock);
    return result;
}

INTERPOSE_MUTEX(acquire);
INTERPOSE_RWLOCK(acquire);

static inline int release(void *lock, enum lock_mode mode)
{
    if (!LIKELY(self.table))
        ensure_set_up();
    struct profile_entry *sampled = LIKELY(self.sampling == 0) ? NULL : end_hold_sample(lock);
    int result = mode == MODE_MUTEX ? real.mutex_unlock(lock) : real.rwlock_unlock(lock);
    if (sampled)
        sampled->released_ns = lb_now_ns();
    return result;
}

INTERPOSED int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    return release(mutex, MODE_MUTEX);
}

INTERPOSED int pthread_rwlock_unlock(pthread_rwlock_t *rwlock)
{
    return release(rwlock, MODE_WRITE);
}

/* Waiting for a condition ends the hold, and is no waiting for the lock. */
static void before_condition(const pthread_mutex_t *mutex)
{
    ensure_set_up();
    end_hold_sample(mutex);
}

INTERPOSED int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    before_condition(mutex);
    return real.cond_wait(condition, mutex);
}

INTERPOSED int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                      const struct timespec *until)
{
    before_condition(mutex);
    return real.cond_timedwait(condition, mutex, until);
}

INTERPOSED int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                      clockid_t clock, const struct timespec *until)
{
    before_condition(mutex);
    return real.cond_clockwait(condition, mutex, clock, until);
}
