#include "harness/cli/commands.h"
#include "harness/doctor/doctor.h"
#include "harness/run/execution.h"
#include "harness/sources/table.h"
#include "harness/support/memory.h"

/* One lock against itself: whatever differs between the two arms is the host's noise. */
static bool plan_control(struct plan *plan, struct request *request,
                         const struct topology *topology, struct error *error)
{
    struct words arguments = WORDS("--primitive=ttas-isb,ttas-isb", "--workload=pgss", "--runs=40",
                                   topology->usable_count > 1 ? "--workers=2" : "--workers=1");
    return request_replay(request, &arguments, error) && plan_make(plan, request, topology, error);
}

int doctor_command(const struct invocation *invocation, struct error *error)
{
    struct request request = request_empty(trial_sources);
    struct plan plan;
    struct execution execution = {.command_line = invocation->command_line};
    if (!invocation_request(invocation, &request, error))
        return EXIT_USAGE;
    execution.topology = topology_load(request.cpus, error);
    if (!execution.topology || !plan_control(&plan, &request, execution.topology, error))
        return EXIT_USAGE;
    double background_cpus = measure_background_cpus(execution.topology);
    bool ok = execute_plan(&execution, &plan, error);
    if (ok && !execution.interrupt)
        render_text(diagnose(execution.topology, analyse(execution.run), background_cpus), stdout);
    return execution_exit_status(&execution, ok, error);
}
