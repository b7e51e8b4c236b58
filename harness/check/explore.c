#include "harness/check/explore.h"

#include "harness/catalog/params.h"
#include "harness/catalog/plugins.h"
#include "harness/process/child.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"
#include "harness/support/source_lines.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

/* For each scenario: about a third of a second. */
enum { EFFORT = 18000000 };
#define DEADLINE_NS (600 * NS_PER_S)

struct job {
    const char *explorer;
    const char *module;
    struct exploration *exploration;
};

struct coverage {
    size_t scenarios;
    unsigned bounds[EXPLORED_WORKERS + 1]; /* the least, by the number of workers; 0 for none */
    uint64_t systematic;
    uint64_t random;
    bool needed_timeout;
    bool used_semaphore;
};

const char *explorable_module(const struct lb_primitive *primitive, struct error *reason)
{
    static const char *built_in;
    const struct plugin *plugin = plugin_defining(primitive);
    if (!plugin)
        return built_in = built_in ?: memory_file(&instrumented_locks, reason);
    if (!plugin->build) {
        error_set(reason, "%s",
                  plugin->is_carried
                      ? "its code is a library's"
                      : "it was given as a binary, and exploring needs --plugin=FILE.c");
        return NULL;
    }
    const char *module = memory_file(NULL, reason);
    if (!module)
        return NULL;
    struct words command =
        WORDS("bash", "-c", carried_text(&instrument_script), instrument_script.path, module);
    words_add_all(&command, &plugin->build->compile);
    words_add(&command, "--");
    words_add(&command, plugin->path);
    return run_with_plugin_headers(command, reason) ? module : NULL;
}

/* A sanitizer in the harness would remark on the coroutines. */
static void run_explorer(void *argument)
{
    const struct job *job = argument;
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    void *explorer = dlopen(job->explorer, RTLD_NOW | RTLD_GLOBAL);
    explore_function *run = explorer ? (explore_function *)dlsym(explorer, "explorer_run") : NULL;
    if (run)
        run(job->module, job->exploration);
    _exit(!run);
}

static bool run_job(struct job *job, struct error *error)
{
    struct child child = {0};
    if (!child_start(&child, SIGKILL, run_explorer, job, error))
        return false;
    child_await(&child, lb_now_ns() + DEADLINE_NS, true);
    children_kill(&child, 1);
    return job->exploration->finished || FAIL(error, "the explorer %s", child_fate(&child));
}

static const char *line_at(const char *module, uintptr_t code)
{
    struct site site = code ? site_at(module, code) : (struct site){0};
    return site.file ? keep_format("%s:%d", basename(site.file), site.line) : "";
}

static const char *sentence_of(const struct job *job)
{
    struct words lines = {0};
    for (size_t i = 0; i < COUNT_OF(job->exploration->places); i++)
        if (*line_at(job->module, job->exploration->places[i]))
            words_add(&lines, line_at(job->module, job->exploration->places[i]));
    return lines.count == 0
               ? keep_text(job->exploration->sentence)
               : keep_format("%s (%s)", job->exploration->sentence, words_in_prose(&lines, "and"));
}

/* A spin shows as one step. */
static struct words schedule_of(const struct job *job)
{
    const struct exploration *found = job->exploration;
    struct words lines = {0};
    unsigned first = found->step_count - MIN(found->step_count, SCHEDULE_STEPS);
    if (first > 0)
        words_add(&lines, keep_format("(%s before these)", counted(first, "step")));
    for (unsigned i = first; i < found->step_count; i++) {
        const struct schedule_step *step = &found->steps[i % SCHEDULE_STEPS];
        const char *place = line_at(job->module, step->code);
        const char *line = keep_format("worker %u %s%s", step->worker, step->text,
                                       *place ? keep_format(" at %s", place) : "");
        if (lines.count == 0 || strcmp(line, lines.items[lines.count - 1]) != 0)
            words_add(&lines, line);
    }
    return lines;
}

static void add_coverage(struct coverage *coverage, const struct exploration *done)
{
    size_t workers = 0;
    while (workers < EXPLORED_WORKERS && done->scenario.scripts[workers])
        workers++;
    coverage->scenarios++;
    coverage->bounds[workers] = MIN(coverage->bounds[workers] ?: done->bound, done->bound);
    coverage->systematic += done->systematic_schedules;
    coverage->random += done->random_schedules;
    coverage->needed_timeout |= done->needed_timeout;
    coverage->used_semaphore |= done->used_semaphore;
}

static const char *coverage_text(const struct explored_check *check,
                                 const struct coverage *coverage)
{
    struct words bounds = {0};
    for (size_t workers = 0; workers <= EXPLORED_WORKERS; workers++)
        if (coverage->bounds[workers])
            words_add(&bounds,
                      bounds.count
                          ? keep_format("%u for %zu", coverage->bounds[workers], workers)
                          : keep_format("%s for %zu workers",
                                        counted(coverage->bounds[workers], "departure"), workers));
    return keep_format(
        "%s, in %s: every schedule with up to %s (%s in all), and %s random ones%s%s",
        check->summary, counted(coverage->scenarios, "scenario"), words_in_prose(&bounds, "and"),
        format_number((double)coverage->systematic), format_number((double)coverage->random),
        coverage->needed_timeout ? ". In some, only a futex's time limit made good a missed wake-up"
                                 : "",
        coverage->used_semaphore ? ". The C library's semaphores were taken on trust" : "");
}

static bool explore_scenarios(const struct explored_check *check,
                              const struct conformance_subject *subject, struct job *job,
                              uint64_t seed, struct coverage *coverage, struct error *error)
{
    for (const struct scenario *scenario = check->scenarios; *scenario->scripts; scenario++) {
        if (scenario->claims & ~subject->primitive->capabilities)
            continue;
        struct exploration *request = job->exploration;
        *request = (struct exploration){.scenario = *scenario,
                                        .in_threads = subject->isolation == CONFORMANCE_THREADS,
                                        .seed = seed,
                                        .effort = EFFORT};
        request->scenario.claims |= check->claims;
        snprintf(request->primitive, sizeof request->primitive, "%s", subject->primitive->name);
        memcpy(request->params, subject->params,
               param_count(subject->primitive->params) * sizeof *request->params);
        if (!run_job(job, error))
            return false;
        if (request->finding != FOUND_NOTHING)
            break;
        add_coverage(coverage, request);
    }
    return true;
}

struct check_result explore(const struct explored_check *check,
                            const struct conformance_subject *subject, const char *module,
                            uint64_t seed)
{
    static const char *explorer;
    struct error error = {"no memory for the explorer"};
    struct coverage coverage = {0};
    explorer = explorer ?: memory_file(&explorer_library, &error);
    struct job job = {explorer, module,
                      mmap(NULL, sizeof *job.exploration, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    struct check_result result = {.name = check->name, .status = CHECK_SKIPPED};
    if (!explorer || job.exploration == MAP_FAILED ||
        !explore_scenarios(check, subject, &job, seed, &coverage, &error)) {
        result.message = keep_text(error.message);
    } else if (job.exploration->finding == FOUND_UNSEEN_CODE) {
        result.message = keep_format("the explorer cannot see into %s", sentence_of(&job));
    } else if (job.exploration->finding == FOUND_FAULT) {
        uint32_t turns = job.exploration->scenario.earlier_turns;
        result.status = CHECK_FAILED;
        result.message =
            keep_format("%s%s.", sentence_of(&job),
                        turns ? keep_format(", after %u earlier acquisitions", turns) : "");
        result.schedule = schedule_of(&job);
    } else {
        result.status = CHECK_PASSED;
        result.message = coverage_text(check, &coverage);
    }
    if (job.exploration != MAP_FAILED)
        munmap(job.exploration, sizeof *job.exploration);
    return result;
}
