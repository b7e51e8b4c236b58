/* The memory that the harness shares with a preloaded library, in every process of a command.
 * Counts are made in place, so they survive exec and any kind of death. */
#ifndef LOCKBENCH_HARNESS_SOURCES_COMMAND_CONTROL_H
#define LOCKBENCH_HARNESS_SOURCES_COMMAND_CONTROL_H

#include "primitives/primitive.h"

#define CONTROL_VARIABLE "LOCKBENCH_CONTROL"

enum { MOST_THREADS = 4096, COUNT_SLOTS = 65536, CONTROL_TEXT_BYTES = 256 };

struct control {
    _Atomic uint32_t processes; /* that loaded the library */
    _Atomic uint32_t slots_taken;
    bool refused; /* the failure is that the lock cannot serve at all */
    char failure[CONTROL_TEXT_BYTES];
};

/* One thread's. */
struct acquisition_counts {
    _Alignas(2 * LB_CACHE_LINE) _Atomic uint64_t replaced;
    _Atomic uint64_t contended;
    _Atomic uint64_t left_native;
};

struct replacement_control {
    struct control common;
    char primitive[CONTROL_TEXT_BYTES];
    bool in_plugin;
    union lb_value params[LB_MAX_PARAMS];
    struct acquisition_counts counts[COUNT_SLOTS];
};

enum { PROFILE_ENTRIES = 512, PROFILE_SAMPLES = 48, PROFILE_FRAMES = 8, PROFILE_MODULES = 256 };

struct code_address {
    uint32_t module_plus_one;
    uint64_t offset;
};

/* A uniform sample of all the times. */
struct time_samples {
    uint32_t count;
    float ns[PROFILE_SAMPLES];
};

/* What one thread saw of one lock, or of all the further locks taken at one place. */
struct profile_entry {
    uintptr_t key;
    uint64_t acquisitions;
    uint64_t next_sample;
    int64_t released_ns; /* while the time to the next acquisition is being sampled */
    uint64_t contended;
    int64_t wait_ns;
    bool is_place;
    uint32_t locks_entered; /* of a place: those that got entries of their own */
    struct code_address frames[PROFILE_FRAMES];
    struct time_samples holds;
    struct time_samples betweens;
};

struct profile_table {
    _Atomic uint64_t owner; /* process and thread; a later thread may take it over */
    uint32_t used;
    struct profile_entry entries[PROFILE_ENTRIES];
};

struct profile_control {
    struct control common;
    _Atomic uint32_t module_count;
    char modules[PROFILE_MODULES][4 * CONTROL_TEXT_BYTES];
    struct profile_table tables[MOST_THREADS];
};

#endif
