/* Checks a trial's line and takes from it what the analysis needs. */
#ifndef LOCKBENCH_HARNESS_RESULTS_TRIAL_DECODER_H
#define LOCKBENCH_HARNESS_RESULTS_TRIAL_DECODER_H

#include "harness/results/records.h"

#include <jansson.h>

/* Fills in a cell from the first of its lines. */
bool decode_cell(const json_t *record, struct cell_record *cell, struct error *error);
/* Leaves the trial's line, line_number and cpus to the caller. */
bool decode_trial(const json_t *record, struct cell_record *cell, struct trial_record *trial,
                  struct error *error);

#endif
