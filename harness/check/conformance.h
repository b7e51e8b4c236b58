/*
 * The conformance suite: whether a lock does what its descriptor claims.
 *
 * A lock's operations run only in child processes, so one that hangs or crashes fails its check and
 * leaves the caller unharmed. The caller must have a single thread.
 */
#ifndef LOCKBENCH_HARNESS_CHECK_CONFORMANCE_H
#define LOCKBENCH_HARNESS_CHECK_CONFORMANCE_H

#include "harness/results/check_result.h"
#include "harness/support/error.h"
#include "primitives/primitive.h"

enum conformance_isolation { CONFORMANCE_PROCESSES, CONFORMANCE_THREADS };

/* All but the primitive may be left zero. */
struct conformance_subject {
    const struct lb_primitive *primitive;
    const union lb_value *params; /* NULL for the defaults */
    enum conformance_isolation isolation;
    int64_t deadline_ns; /* how long one step may take before it counts as hung; 0 for 7 s */
};

struct fixture;

struct conformance_check {
    const char *name;
    const char *summary;
    uint32_t claims;  /* the check applies to a lock with any of these; 0 for every lock */
    uint32_t workers; /* that the script controls */
    bool (*script)(
        struct fixture *fixture); /* NULL if a sound descriptor is all that it asks for */
};

/* Ends with a NULL name. */
extern const struct conformance_check conformance_checks[];

/* NULL for an unknown name. */
const struct conformance_check *conformance_find(const char *name);

/*
 * Unless the check passes, `reason` says why. An unsound descriptor fails every check. A control
 * with LB_NO_EXCLUSION is put through "exclusion", which it should fail, and skips the other
 * scripts.
 */
enum check_status conformance_run(const struct conformance_check *check,
                                  const struct conformance_subject *subject, struct error *reason);

/* Whether that is the reason of a failure in which a worker never came back. */
bool conformance_hung(const struct error *reason);

#endif
