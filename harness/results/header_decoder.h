/* Checks the header and the plans of a result file, and puts them in its record. */
#ifndef LOCKBENCH_HARNESS_RESULTS_HEADER_DECODER_H
#define LOCKBENCH_HARNESS_RESULTS_HEADER_DECODER_H

#include "harness/results/records.h"

#include <jansson.h>

bool decode_header(const json_t *line, struct run_record *run, struct error *error);
/* A later plan for the same part replaces the earlier one. */
bool decode_plan(const json_t *line, struct run_record *run, struct error *error);

#endif
