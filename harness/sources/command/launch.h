/* Running the user's command once, with or without a preloaded library. */
#ifndef LOCKBENCH_HARNESS_SOURCES_COMMAND_LAUNCH_H
#define LOCKBENCH_HARNESS_SOURCES_COMMAND_LAUNCH_H

#include "harness/plan/cell.h"
#include "harness/process/program.h"
#include "harness/sources/command/control.h"
#include "harness/support/carried.h"

#define WORKERS_PLACEHOLDER "{workers}"
#define DEFAULT_DEADLINE_NS INT64_C(60000000000)

extern const struct carried_file replacer_library;
extern const struct carried_file profiler_library;

/* A library and its control, as files in memory that last until preload_close. */
struct preload {
    int library_file;
    int control_file;
    int plugin_file;
    struct control *control; /* zeroed; the first member of the library's own structure */
    size_t control_bytes;
};

/* `plugin` may be NULL. It is to be closed whether or not this fails. */
bool preload_open(struct preload *preload, const struct carried_file *library, size_t control_bytes,
                  const char *plugin, struct error *error);
void preload_close(const struct preload *preload);

/* With the placeholder filled in. */
struct words command_of(const struct request *request, uint32_t workers);
bool command_has_placeholder(const struct request *request);
/* Fails if it cannot be started or, where that matters, if it would ignore LD_PRELOAD. */
bool command_check(const struct request *request, bool preloaded, struct error *error);

struct launch {
    const struct request *request;
    const struct topology *topology;
    uint32_t workers;
    int64_t deadline_ns;
    const struct preload *preload; /* or NULL */

    struct program program; /* once it has run */
    const char *failure;    /* how it failed or hung, with its last output; otherwise NULL */
};

/* The request's --prepare, if it has one. */
bool launch_prepare(const struct launch *launch, struct error *error);
/* False if it could not be started, or the library could not do its work in it. */
bool launch_run(struct launch *launch, struct error *error);

#endif
