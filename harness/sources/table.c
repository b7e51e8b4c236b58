#include "harness/sources/table.h"

#include "harness/sources/command/command.h"
#include "harness/sources/postgres/backends.h"
#include "harness/sources/postgres/pgbench.h"
#include "harness/sources/workers/workers.h"

const struct source *const trial_sources[] = {
    &backend_source, &pgbench_source, &command_source, &worker_source, NULL,
};
