#include "harness/check/explore.h"

CARRY(explorer, EXPLORER_LIBRARY)
CARRY(locks, LOCKS_LIBRARY)
CARRY(script, INSTRUMENT_SCRIPT)

const struct carried_file explorer_library = {"lockbench-explorer", explorer_start, explorer_end};
const struct carried_file instrumented_locks = {"lockbench-locks", locks_start, locks_end};
const struct carried_file instrument_script = {"instrument.sh", script_start, script_end};
