/*
 * How the coordinator tells backends what to do. A backend is no child of the coordinator, so it
 * shares no private memory with it: only three descriptors, which the server inherits and passes
 * on.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_BACKEND_REQUEST_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_BACKEND_REQUEST_H

#include "harness/sources/workers/member/member.h"

/* The numbers that the descriptors have in the server. */
enum inherited_descriptor { INHERITED_REQUEST = 3, INHERITED_ARENA, INHERITED_WAKEUP };

/* The argument of the SQL function: one of these, or a member's index. */
enum backend_job { JOB_DESCRIBE_LOCK = -2, JOB_SET_UP = -1 };

enum { NAME_BYTES = 64, MOST_SET_UP_MEASURES = 32 };

struct set_up_measure {
    char name[NAME_BYTES];
    double value;
};

struct backend_request {
    /* From the coordinator. A backend replaces the spec's pointers by looking up the names. */
    struct trial_spec spec;
    char lock_name[NAME_BYTES];
    char workload_name[NAME_BYTES];
    void *arena_base;
    size_t arena_bytes;

    /* From JOB_DESCRIBE_LOCK: a patched server may have locks of another size. */
    size_t lock_size;
    size_t lock_alignment;

    /* From JOB_SET_UP. */
    int set_up_errno;
    char violation[MESSAGE_BYTES];
    size_t measure_count;
    struct set_up_measure measures[MOST_SET_UP_MEASURES];
};

#endif
