/* The command line, split into a command, its operands and its options. */
#ifndef LOCKBENCH_HARNESS_CLI_INVOCATION_H
#define LOCKBENCH_HARNESS_CLI_INVOCATION_H

#include "harness/analysis/gate.h"
#include "harness/plan/request.h"
#include "harness/report/formats.h"

enum command {
    COMMAND_RUN,
    COMMAND_LIST,
    COMMAND_REPORT,
    COMMAND_STUDY,
    COMMAND_CHECK,
    COMMAND_DOCTOR,
    COMMAND_PROFILE,
    COMMAND_COUNT,
};

struct given_option {
    const char *name;
    const char *value; /* "" for a flag */
    bool shapes_plan;  /* it belongs in a request */
};

struct invocation {
    enum command command;
    struct words operands;
    struct given_option *options;
    size_t option_count;
    const char *command_line;
};

/* --help and --version print and exit here. An option that the command does not take is refused. */
bool invocation_parse(struct invocation *invocation, int argc, char **argv, struct error *error);

/* The last value given, or NULL. */
const char *option_value(const struct invocation *invocation, const char *name);
struct words option_values(const struct invocation *invocation, const char *name);

/* What is to become of a run's results. */
struct presentation {
    struct view view;
    const struct gate *gate; /* or NULL */
};

bool invocation_presentation(const struct invocation *invocation, struct presentation *presentation,
                             struct error *error);
/* The status so far, unless that is EXIT_DONE and the gate objects. */
int gated_status(const struct presentation *presentation, int status,
                 const struct analysis *analysis, struct error *error);
/* Applies every option that shapes a plan. */
bool invocation_request(const struct invocation *invocation, struct request *request,
                        struct error *error);

#endif
