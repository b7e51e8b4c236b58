#include "harness/run/host_load.h"

#include "harness/host/cpu_time.h"
#include "harness/process/events.h"
#include "harness/support/quantity.h"
#include "primitives/primitive.h"

#include <math.h>

/* Busy time comes in ticks of 10 ms, which take about this long to average out. */
#define RECENT_BUSY_NS (400 * NS_PER_MS)
#define LOOK_NS (100 * NS_PER_MS)
#define BUSY_SHARE 0.2
#define QUIET_CPUS 0.25
#define WAITING_SHARE 0.5

void host_load_note(struct host_load *load, const struct trial_result *result)
{
    double busy_ns = result->tallies[TALLY_HOST_BUSY_NS];
    double foreign_ns = busy_ns - result->tallies[TALLY_OWN_BUSY_NS];
    if (isnan(foreign_ns))
        return;
    double kept = exp(-busy_ns / RECENT_BUSY_NS);
    load->busy_ns = load->busy_ns * kept + busy_ns;
    load->foreign_ns = load->foreign_ns * kept + foreign_ns;
    load->patience_ns += WAITING_SHARE * fmax(result->tallies[TALLY_SECONDS], 0) * 1e9;
}

void host_load_await_quiet(struct host_load *load, const struct topology *topology,
                           int64_t until_ns)
{
    while (load->foreign_ns > BUSY_SHARE * fmax(load->busy_ns, RECENT_BUSY_NS) &&
           load->patience_ns >= LOOK_NS && lb_now_ns() + LOOK_NS < until_ns &&
           !events_interrupt()) {
        double before_ns = cpu_time_read(topology->usable).busy_ns;
        for (int64_t end_ns = lb_now_ns() + LOOK_NS; lb_now_ns() < end_ns && !events_interrupt();)
            events_wait(end_ns);
        load->patience_ns -= LOOK_NS;
        if (cpu_time_read(topology->usable).busy_ns - before_ns < QUIET_CPUS * LOOK_NS)
            load->foreign_ns = 0;
    }
}
