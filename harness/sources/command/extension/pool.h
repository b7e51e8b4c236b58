/*
 * The locks that stand in for a program's own, and its threads as their workers.
 *
 * A program's mutex holds only the number of a record here, so a lock of any size fits, and one
 * that touches its memory after a release never touches the program's. Programs free mutexes
 * without saying so. A record that has gone unused is therefore taken back, and its mutex, if it
 * still exists, finds another key in it and gets a new one.
 *
 * A thread names the record in one of its holdings before it checks the key, and until its release
 * has returned. Whoever takes records back marks their keys, makes every thread pass a barrier, and
 * then spares those that are named. So the common path needs no fence.
 *
 * The pool is wiped by a fork, since queues in it would name threads that the child lacks.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_COMMAND_EXTENSION_POOL_H
#define LOCKBENCH_HARNESS_SOURCES_COMMAND_EXTENSION_POOL_H

#include "harness/sources/command/extension/attach.h"

#define KEY_MARK ((uintptr_t)1)

/* The lock follows it. */
struct record {
    _Atomic uintptr_t key;          /* the address of the program's lock */
    struct holding *_Atomic holder; /* unless it is free, or held by readers */
    _Atomic uint16_t writers;       /* of a reader-writer lock: holding or waiting */
    _Atomic uint16_t trying_readers;
    _Atomic bool used; /* since records were last taken back */
};

/* One acquisition, from its start to the end of its release. */
struct holding {
    struct lb_node node;
    struct record *_Atomic record; /* NULL while it is spare */
    struct thread *thread;
    struct holding *next;      /* in its thread's ring */
    struct holding *next_read; /* among those that its thread holds in shared mode */
    void *object;
    enum lock_mode mode;
    uint32_t depth; /* 0 until it is acquired */
};

struct thread {
    struct lb_lock_context context;
    struct holding *ring;
    struct holding *spare; /* a place in its ring, and usually a spare one */
    struct holding *reads;
    struct acquisition_counts *counts;
    struct lb_lock_counters lock_counters;
    int *own_errno; /* a lock may set it, and no pthread function does */
    int32_t spin_budget;
    _Atomic pid_t id;
};

enum { GATE_COUNT = 256 };

/* See condition.c. */
struct gate {
    _Alignas(LB_CACHE_LINE) pthread_mutex_t mutex;
    _Atomic uint32_t waiters;
};

/* Fixed once the process has attached. */
struct replacement {
    struct lb_primitive primitive;
    char *records;
    size_t record_bytes;
    size_t lock_offset;
    uint32_t number_mask;
    struct gate *gates;
};

extern struct replacement replacement;
extern THREAD_LOCAL struct thread *this_thread;

/* The calling thread, once all is set up for it. NULL if nothing is replaced in this process. */
struct thread *join_pool(void);
/* The lock under test may itself be made of pthread objects. */
bool is_in_pool(const void *object);
/* The slow part of `reserve`. NULL if the object is to stay native. */
struct holding *reserve_slowly(void *object, _Atomic uint32_t *number);
/* Takes the holding's lock, or gives the holding up and returns why not. */
int take(struct holding *holding, enum lock_mode mode, struct patience patience);
/* Where in the program's lock the number of its record is kept. */
static inline _Atomic uint32_t *number_in(void *object, enum lock_mode mode)
{
    return mode == MODE_MUTEX ? (_Atomic uint32_t *)&((pthread_mutex_t *)object)->__data.__list
                              : (_Atomic uint32_t *)&((pthread_rwlock_t *)object)->__data.__pad3;
}

static inline struct record *record_at(uint32_t number)
{
    return (struct record *)(replacement.records +
                             (number & replacement.number_mask) * replacement.record_bytes);
}

static inline void *lock_in(struct record *record)
{
    return (char *)record + replacement.lock_offset;
}

static inline void run_operation(lb_lock_operation *operation, struct record *record,
                                 struct holding *holding)
{
    int callers_errno = *this_thread->own_errno;
    operation(lock_in(record), &this_thread->context, &holding->node);
    *this_thread->own_errno = callers_errno;
}

static inline bool try_exclusive(struct record *record, struct holding *holding)
{
    int callers_errno = *this_thread->own_errno;
    bool taken =
        replacement.primitive.try_acquire(lock_in(record), &this_thread->context, &holding->node);
    *this_thread->own_errno = callers_errno;
    return taken;
}

/* Names the object's record in a spare holding. False if the object has none, or may be losing it.
 */
static inline bool name_record(struct holding *holding, void *object, _Atomic uint32_t *number)
{
    struct record *record = record_at(atomic_load_explicit(number, memory_order_acquire));
    atomic_store_explicit(&holding->record, record, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    holding->object = object;
    if (LIKELY(atomic_load_explicit(&record->key, memory_order_acquire) == (uintptr_t)object))
        return true;
    atomic_store_explicit(&holding->record, NULL, memory_order_relaxed);
    return false;
}

static inline struct holding *reserve(void *object, _Atomic uint32_t *number)
{
    struct holding *holding = LIKELY(this_thread) ? this_thread->spare : NULL;
    if (LIKELY(holding && !atomic_load_explicit(&holding->record, memory_order_acquire) &&
               name_record(holding, object, number)))
        return holding;
    return reserve_slowly(object, number);
}

static inline void give_up(struct holding *holding)
{
    holding->depth = 0;
    if (LIKELY(holding->thread == this_thread))
        this_thread->spare = holding;
    atomic_store_explicit(&holding->record, NULL, memory_order_release);
}

/* Of a lock that is held exclusively; otherwise NULL. The thread must have joined. */
static inline struct holding *holder_of(void *object, enum lock_mode mode)
{
    struct record *record =
        record_at(atomic_load_explicit(number_in(object, mode), memory_order_relaxed));
    bool is_its =
        (atomic_load_explicit(&record->key, memory_order_relaxed) & ~KEY_MARK) == (uintptr_t)object;
    return LIKELY(is_its) ? atomic_load_explicit(&record->holder, memory_order_acquire) : NULL;
}

static inline void release_exclusive(struct holding *holding)
{
    struct record *record = atomic_load_explicit(&holding->record, memory_order_relaxed);
    atomic_store_explicit(&record->holder, NULL, memory_order_relaxed);
    run_operation(replacement.primitive.release, record, holding);
    if (holding->mode == MODE_WRITE)
        atomic_fetch_sub(&record->writers, 1);
    give_up(holding);
}

/* Once the lock is the holding's. */
static inline void note_acquired(struct holding *holding, struct record *record,
                                 enum lock_mode mode)
{
    holding->mode = mode;
    holding->depth = 1;
    if (mode == MODE_READ) {
        holding->next_read = this_thread->reads;
        this_thread->reads = holding;
    } else {
        atomic_store_explicit(&record->holder, holding, memory_order_release);
    }
    atomic_store_explicit(&record->used, true, memory_order_relaxed);
    lb_count(&this_thread->counts->replaced, 1);
}

/* Acquires a lock that is not replaced, and counts that. */
int acquire_natively(void *object, enum lock_mode mode, struct patience patience);
/* The same as `take`, after one attempt has failed. */
int take_after_failure(struct holding *holding, enum lock_mode mode, struct patience patience);
bool mutex_is_replaced(pthread_mutex_t *mutex);
/* Within this library the pthread names mean the C library's functions; see own_calls.c. */
int lock_replaced(pthread_mutex_t *mutex);
int unlock_slowly(pthread_mutex_t *mutex);

#endif
