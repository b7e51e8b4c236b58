#include "harness/results/statement_rates.h"

#include "harness/support/memory.h"

#include <string.h>

void find_statement_rates(const struct run_record *run, struct study_record *study)
{
    struct pgbench_record *records = NULL;
    size_t count = 0;
    for (size_t i = 0; i < run->cell_count; i++) {
        const struct cell_record *cell = run->cells[i];
        const char *mode_name = named_text(&cell->identity.params, "pgss", NULL);
        if (strcmp(cell->identity.part, STATEMENTS_PART) != 0 || !mode_name)
            continue;
        const char *server = named_text(&cell->identity.params, "server", "A");
        if (count == 0 || strcmp(records[count - 1].server, server) != 0)
            *APPEND(records, count) =
                (struct pgbench_record){.server = server, .clients = cell->identity.workers};
        struct pgbench_mode *mode = APPEND(records[count - 1].modes, records[count - 1].mode_count);
        mode->name = mode_name;
        /* Modes are paired by position, so they end at the first round that has no figure. */
        for (size_t j = 0; j < cell->trial_count && cell->trials[j]->status == TRIAL_OK &&
                           THROUGHPUT->of_trial(cell->trials[j]) > 0;
             j++)
            *APPEND(mode->tps, mode->rounds) = THROUGHPUT->of_trial(cell->trials[j]);
    }
    if (count > 0) {
        study->pgbench = records;
        study->pgbench_count = count;
    }
}
