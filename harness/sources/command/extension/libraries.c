#include "harness/sources/command/launch.h"
#include "harness/support/carried.h"

CARRY(replacer, REPLACER_LIBRARY)
CARRY(profiler, PROFILER_LIBRARY)

const struct carried_file replacer_library = {"lockbench-replacer", replacer_start, replacer_end};
const struct carried_file profiler_library = {"lockbench-profiler", profiler_start, profiler_end};
