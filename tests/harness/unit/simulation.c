#include "tests/harness/unit/simulation.h"

#include "harness/plan/schedule.h"
#include "harness/results/reader.h"
#include "harness/support/memory.h"

#include <math.h>
#include <stdlib.h>

#define NEAR_NS 32.0
#define FAR_NS 170.0
/* What both locks lose when far. */
#define COMMON_FAR_LOSS 0.9
/* The drift rises for this many trials and then falls, so it nearly always favours one position. */
enum { DRIFT_SLOPE_TRIALS = 101 };

struct host {
    const struct simulation *simulation;
    uint64_t random;
    size_t trials;
    double level;
    bool far;
};

double draw_normal(uint64_t *random)
{
    double radius = sqrt(-2 * log1p(-lb_random_fraction(random)));
    return radius * cos(2 * M_PI * lb_random_fraction(random));
}

static double draw_noise(struct host *host)
{
    double scale = 1;
    if (host->simulation->heavy_tails) {
        double squares = 0;
        for (int i = 0; i < 3; i++)
            squares += pow(draw_normal(&host->random), 2);
        scale = sqrt(3 / squares);
    }
    return host->simulation->noise * scale * draw_normal(&host->random);
}

static double next_log_speed(struct host *host, uint32_t setting, bool is_contender)
{
    const struct simulation *simulation = host->simulation;
    bool rising = host->trials++ / DRIFT_SLOPE_TRIALS % 10 != 0;
    host->level += rising ? simulation->drift / 9 : -simulation->drift;
    host->far ^= lb_random_fraction(&host->random) < simulation->flip_share;
    double log_speed = host->level + draw_noise(host) - host->far * COMMON_FAR_LOSS;
    if (!is_contender)
        return log_speed;
    double ratio = simulation->true_ratio ? simulation->true_ratio(setting) : 1;
    return log_speed + log(ratio) - host->far * simulation->far_loss;
}

static void write_trial(FILE *stream, struct host *host, size_t cell, uint32_t round)
{
    uint32_t setting = (uint32_t)cell / 2;
    uint32_t workers = host->simulation->sweeps_workers ? setting + 1 : 1;
    double share = floor(1e7 * exp(next_log_speed(host, setting, cell % 2)) / workers);
    double transfer_ns = (host->far ? FAR_NS : NEAR_NS) * exp(0.05 * draw_normal(&host->random));
    fprintf(stream,
            "{\"cell\":%zu,\"arm\":%zu,\"primitive\":\"%s\",\"workload\":\"w\",\"workers\":%u,"
            "\"params\":{\"n\":%u},\"primitive_params\":{},\"round\":%u,\"status\":\"ok\","
            "\"seconds\":1,\"operations\":%.0f,\"cpu_ns\":1e9,\"sampled_operations\":%.0f,"
            "\"cpus\":\"0-1\",\"line_transfer_ns\":[%.1f,null],\"worker_operations\":[",
            cell, cell % 2, cell % 2 ? "new" : "old", workers,
            host->simulation->sweeps_workers ? 0 : setting, round, share * workers, share * workers,
            transfer_ns);
    for (uint32_t i = 1; i <= workers; i++)
        fprintf(stream, "%.0f%s", share, i < workers ? "," : "]}\n");
}

const struct analysis *simulate(const struct simulation *simulation)
{
    size_t cells = 2 * (size_t)simulation->settings;
    struct plan plan = {
        .cells = KEEP(struct plan_cell, cells), .cell_count = cells, .seed = simulation->seed};
    for (size_t i = 0; i < cells; i++)
        plan.cells[i].group = i / 2;
    FILE *stream = allocated(tmpfile());
    fprintf(stream,
            "{\"format\":1,\"context\":{},\"compare\":\"primitive\",\"metric\":\"throughput\","
            "\"margin\":0.02,\"plan\":{\"trials\":%zu}}\n",
            cells * simulation->rounds);
    struct host host = {.simulation = simulation, .random = ~simulation->seed};
    size_t *order = KEEP(size_t, cells);
    for (uint32_t round = 0; round < simulation->rounds; round++) {
        schedule_round(&plan, round, order);
        for (size_t i = 0; i < cells; i++)
            write_trial(stream, &host, order[i], round);
    }
    rewind(stream);
    struct error error;
    const struct run_record *run = read_run(stream, "the simulation", &error);
    fclose(stream);
    if (!run) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    return analyse(run);
}
