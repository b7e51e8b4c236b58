#include "harness/cli/commands.h"
#include "harness/process/events.h"
#include "harness/report/content/profile.h"
#include "harness/report/export/json_profile.h"
#include "harness/sources/command/profile.h"
#include "harness/sources/table.h"

#include <string.h>

int profile_program_command(const struct invocation *invocation, struct error *error)
{
    struct request request = request_empty(trial_sources);
    struct presentation presentation;
    if (!invocation_presentation(invocation, &presentation, error) ||
        !invocation_request(invocation, &request, error))
        return EXIT_USAGE;
    const struct format *format = presentation.view.format;
    if (!format->render && strcmp(format->name, "json") != 0) {
        error_set(error, "a profile's --format is text, markdown, html or json");
        return EXIT_USAGE;
    }
    struct program_profile profile;
    bool ok = events_hold_signals(error) && profile_command(&request, &profile, error);
    int interrupt = events_release_signals();
    if (!ok)
        return EXIT_USAGE;
    if (format->render)
        format->render(profile_report(&profile), stdout);
    else
        export_profile(&profile, stdout);
    if (profile.failure)
        error_set(error, "the profile may be incomplete: %s", profile.failure);
    return interrupt ? EXIT_SIGNAL_BASE + interrupt : profile.failure ? EXIT_CRASHED : EXIT_DONE;
}
