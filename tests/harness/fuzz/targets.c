#include "tests/harness/fuzz/targets.h"

#include "harness/report/content/report.h"
#include "harness/report/formats.h"
#include "harness/results/json_values.h"
#include "harness/results/reader.h"
#include "harness/sources/table.h"
#include "harness/study/design.h"
#include "harness/support/histogram.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <stdlib.h>
#include <string.h>

#define REQUIRE(property) require(property, #property)

static void require(bool holds, const char *property)
{
    if (holds)
        return;
    fprintf(stderr, "this does not hold: %s\n", property);
    abort();
}

static bool refused(const struct error *error)
{
    REQUIRE(*error->message != '\0');
    return false;
}

static bool time_survives_printing(const char *text)
{
    struct error error = {{0}};
    int64_t ns = 0;
    int64_t again_ns = 0;
    if (!parse_time(text, 0, 3600 * NS_PER_S, &ns, &error))
        return refused(&error);
    REQUIRE(parse_time(format_exact_time(ns), 0, 3600 * NS_PER_S, &again_ns, &error));
    REQUIRE(again_ns == ns);
    return true;
}

static bool histogram_survives_saving(const char *text)
{
    struct histogram first = {0};
    struct histogram second = {0};
    if (!histogram_decode(&first, text))
        return false;
    REQUIRE(histogram_decode(&second, keep_block(histogram_encode(&first))));
    REQUIRE(memcmp(&first, &second, sizeof first) == 0);
    return true;
}

bool fuzz_quantities(const char *text, size_t length)
{
    (void)length;
    struct error error;
    struct words items = {0};
    struct words again = {0};
    int64_t whole = 0;
    double real = 0;
    REQUIRE(!parse_integer(text, -5, 1000, &whole, &error) || (whole >= -5 && whole <= 1000));
    REQUIRE(!parse_real(text, 0, 1, &real, &error) || (real >= 0 && real <= 1));
    REQUIRE(!words_split(&items, text, &error) ||
            (words_split(&again, words_join(&items, ","), &error) && again.count == items.count));
    bool is_time = time_survives_printing(text);
    return histogram_survives_saving(text) || is_time;
}

/* The same eight CPUs on every host, so that a failure can be repeated elsewhere. */
static const struct topology *eight_cpus(const char *list, struct error *error)
{
    static const struct topology *all;
    setenv("HWLOC_SYNTHETIC", "pack:2 core:2 pu:2", 1);
    all = all ?: topology_load(NULL, error);
    return list ? topology_load(list, error) : all;
}

static bool plan_arguments_given(struct plan *plan, struct words arguments, struct error *error)
{
    struct request request = request_empty(trial_sources);
    if (!request_replay(&request, &arguments, error))
        return false;
    const struct topology *topology = eight_cpus(request.cpus, error);
    return topology && plan_make(plan, &request, topology, error);
}

bool fuzz_request(const char *text, size_t length)
{
    (void)length;
    struct words lines = {0};
    for (char *rest = keep_text(text); rest && *rest;)
        words_add(&lines, strsep(&rest, "\n"));
    struct error error = {{0}};
    struct plan plan;
    struct plan resumed;
    if (!plan_arguments_given(&plan, lines, &error))
        return refused(&error);
    /* Resuming a run depends on this. */
    REQUIRE(plan_arguments_given(&resumed, plan_arguments(&plan), &error));
    REQUIRE(resumed.cell_count == plan.cell_count && resumed.runs == plan.runs &&
            resumed.seed == plan.seed);
    for (size_t i = 0; i < plan.cell_count; i++) {
        const struct trial_spec *spec = &plan.cells[i].spec;
        REQUIRE(strcmp(identity_key(&plan.cells[i].identity),
                       identity_key(&resumed.cells[i].identity)) == 0);
        REQUIRE(spec->workers >= 1 && spec->workers <= MAX_WORKERS);
        REQUIRE(spec->duration_ns > 0 && spec->deadline_ns > 0 && spec->warmup_ns >= 0);
    }
    return true;
}

static void check_view(const struct analysis *analysis, const struct format *format)
{
    char *view = NULL;
    size_t length = 0;
    FILE *stream = allocated(open_memstream(&view, &length));
    if (strcmp(format->name, "html") == 0) /* figures would start gnuplot for every input */
        render_html(report_of(analysis, WITH_DETAILS), stream);
    else
        show_run(analysis, (struct view){format, format == TEXT_FORMAT}, stream);
    fclose(stream);
    REQUIRE(strlen(view) == length && !strchr(view, '\033'));
    REQUIRE(strcmp(format->name, "html") != 0 || !strstr(view, "<blink"));
    if (strcmp(format->name, "json") == 0) {
        json_t *parsed = json_loads(view, 0, NULL);
        REQUIRE(json_is_object(parsed));
        json_decref(parsed);
    }
    free(view);
}

bool fuzz_records(const char *text, size_t length)
{
    struct error error = {{0}};
    FILE *stream = allocated(fmemopen((char *)text, length, "r"));
    struct run_record *run = read_run(stream, "input", &error);
    fclose(stream);
    if (!run)
        return refused(&error);
    const struct analysis *analysis = analyse(run);
    for (const struct format *format = formats; format->name; format++)
        check_view(analysis, format);
    return true;
}

bool fuzz_study(const char *text, size_t length)
{
    struct error error = {{0}};
    struct request overrides = request_empty(trial_sources);
    struct study_design design = {
        .topology = eight_cpus(NULL, &error),
        .study = study_parse("input.study", text, length, &error),
        .budget_ns = 600 * NS_PER_S,
        .overrides = &overrides,
    };
    if (!design.study || !design_study(&design, &error))
        return refused(&error);
    size_t trials = 0;
    for (size_t i = 0; i < design.plan_count; i++)
        trials += design.plans[i].runs * design.plans[i].cell_count;
    REQUIRE(trials > 0 && trials <= MAX_TRIALS);
    return true;
}
