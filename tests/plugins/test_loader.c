/* Each fault that the loader must name, made from a sound descriptor by a single change. */
#include "harness/catalog/catalog.h"
#include "harness/catalog/descriptors.h"
#include "harness/catalog/plugins.h"
#include "tests/support/suite.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* This program's loader knows one more field than this file does; see CMakeLists.txt. */
struct later_primitive {
    struct lb_primitive known;
    uint64_t added_later;
};

struct later_workload {
    struct lb_workload known;
    uint64_t added_later;
};

static const struct lb_primitive **exported_primitives;
static const struct lb_workload **exported_workloads;

static struct lb_primitive sound_primitive(void)
{
    struct lb_primitive primitive = *catalog_primitives()[0];
    primitive.name = "guest";
    return primitive;
}

static struct lb_workload sound_workload(void)
{
    struct lb_workload workload = *catalog_workloads()[0];
    workload.name = "guest";
    return workload;
}

static bool is_refused(const struct lb_primitive *primitive, const struct lb_workload *workload,
                       const char *phrase)
{
    struct error error = {{0}};
    exported_primitives[0] = primitive;
    exported_workloads[0] = workload;
    bool loaded = plugins_load(BLANK_PLUGIN, &error);
    exported_primitives[0] = NULL;
    exported_workloads[0] = NULL;
    printf("%s\n", loaded ? "loaded" : error.message);
    return !loaded && strstr(error.message, phrase) && strstr(error.message, "blank.so");
}

#define ASSERT_PRIMITIVE_REFUSED(field, value, phrase)                                             \
    do {                                                                                           \
        struct lb_primitive changed = sound_primitive();                                           \
        changed.field = (value);                                                                   \
        CU_ASSERT(is_refused(&changed, NULL, phrase));                                             \
    } while (0)

#define ASSERT_WORKLOAD_REFUSED(field, value, phrase)                                              \
    do {                                                                                           \
        struct lb_workload changed = sound_workload();                                             \
        changed.field = (value);                                                                   \
        CU_ASSERT(is_refused(NULL, &changed, phrase));                                             \
    } while (0)

#define ASSERT_BOTH_REFUSED(field, value, phrase)                                                  \
    do {                                                                                           \
        ASSERT_PRIMITIVE_REFUSED(field, value, phrase);                                            \
        ASSERT_WORKLOAD_REFUSED(field, value, phrase);                                             \
    } while (0)

#define ASSERT_PARAM_REFUSED(field, value, phrase)                                                 \
    do {                                                                                           \
        struct lb_param list[2] = {sound};                                                         \
        list[0].field = (value);                                                                   \
        ASSERT_BOTH_REFUSED(params, list, phrase);                                                 \
    } while (0)

static void headers_must_fit(void)
{
    CU_ASSERT(is_refused(NULL, NULL, "no descriptors"));
    ASSERT_BOTH_REFUSED(version, 0, "does not begin with LB_");
    ASSERT_BOTH_REFUSED(version, 2, "version 2");
    ASSERT_BOTH_REFUSED(size, 0, "less than");
    ASSERT_BOTH_REFUSED(size, 119, "less than");
    ASSERT_BOTH_REFUSED(size, 4096, "later release");
}

static void names_must_be_plain_and_new(void)
{
    static const char *const bad_names[] = {
        NULL,
        "",
        "all",
        "a,b",
        "a=b",
        "a b",
        "a\n",
        "-a",
        "<b>",
        "Upper",
        "a_name_of_sixty_five_characters_is_one_character_over_the_limit__"};
    for (size_t i = 0; i < sizeof bad_names / sizeof bad_names[0]; i++)
        ASSERT_BOTH_REFUSED(name, bad_names[i], "the name must be");
    ASSERT_BOTH_REFUSED(summary, NULL, "'guest': the summary");
    ASSERT_PRIMITIVE_REFUSED(name, "futex", "already a primitive");
    ASSERT_WORKLOAD_REFUSED(name, "pgss", "already a workload");
}

static void operations_must_be_present(void)
{
    ASSERT_PRIMITIVE_REFUSED(release, NULL, "release");
    ASSERT_WORKLOAD_REFUSED(shared_size, NULL, "shared_size is required");
    ASSERT_WORKLOAD_REFUSED(worker_state_size, NULL, "worker_state_size is required");
    ASSERT_WORKLOAD_REFUSED(set_up, NULL, "set_up is required");
    ASSERT_WORKLOAD_REFUSED(step, NULL, "step is required");
    ASSERT_WORKLOAD_REFUSED(check, NULL, "check is required");
    ASSERT_WORKLOAD_REFUSED(operation, NULL, "one counted step");
    ASSERT_WORKLOAD_REFUSED(default_think_ns, -1, "default_think_ns");
    ASSERT_WORKLOAD_REFUSED(default_think_ns, INT64_MAX, "default_think_ns");
    ASSERT_WORKLOAD_REFUSED(outer_primitive, "lwlok", "did you mean 'lwlock'");
}

static void numbers_must_be_usable(void)
{
    const struct lb_param sound = {"turns", "how many", LB_PARAM_INTEGER, "5", 0, 9, NULL};
    ASSERT_PARAM_REFUSED(name, "a=b", "the name of parameter");
    ASSERT_PARAM_REFUSED(name, "hold", "conditions or axes");
    ASSERT_PARAM_REFUSED(name, "workers", "conditions or axes");
    ASSERT_PARAM_REFUSED(default_text, "10", "bad default");
    ASSERT_PARAM_REFUSED(type, (enum lb_param_type)99, "unknown type");
    ASSERT_PARAM_REFUSED(minimum, 10, "in that order");
    ASSERT_PARAM_REFUSED(minimum, NAN, "in that order");
    ASSERT_PARAM_REFUSED(maximum, INFINITY, "within 2^63");
}

static void choices_must_be_usable(void)
{
    const struct lb_param sound = {"mode", "which", LB_PARAM_CHOICE, "on", 0, 0, LB_OFF_ON};
    ASSERT_PARAM_REFUSED(default_text, "maybe", "bad default");
    ASSERT_PARAM_REFUSED(choices, ((const char *const[]){NULL}), "no choices");
    ASSERT_PARAM_REFUSED(choices, ((const char *const[]){"on", "a,b", NULL}), "the choice \"a,b\"");
    ASSERT_PARAM_REFUSED(choices, ((const char *const[]){"on", "on", NULL}), "twice");
}

static void built_in_workloads_obey_the_same_rules(void)
{
    for (const struct lb_workload *const *entry = catalog_workloads(); *entry; entry++) {
        struct error error = {{0}};
        CU_ASSERT(check_workload_descriptor(*entry, &error));
        fputs(error.message, stdout);
    }
}

/* Last, since a file that has loaded is not read again. */
static void older_descriptors_are_padded_with_zeros(void)
{
    struct later_primitive primitive = {sound_primitive(), UINT64_MAX};
    struct later_workload workload = {sound_workload(), UINT64_MAX};
    workload.known.outer_primitive = "guest";
    exported_primitives[0] = &primitive.known;
    exported_workloads[0] = &workload.known;
    struct error error = {{0}};
    CU_ASSERT(plugins_load(BLANK_PLUGIN, &error));
    CU_ASSERT(plugins_load(BLANK_PLUGIN, &error));
    exported_primitives[0] = NULL;
    exported_workloads[0] = NULL;

    const struct later_primitive *lock = (const void *)catalog_find_primitive("guest", &error);
    const struct later_workload *load = (const void *)catalog_find_workload("guest", &error);
    CU_ASSERT(lock && lock->known.size == sizeof *lock && lock->added_later == 0 &&
              lock->known.release == primitive.known.release);
    CU_ASSERT(load && load->known.size == sizeof *load && load->added_later == 0 &&
              load->known.check == workload.known.check);
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(headers_must_fit),
        TEST_CASE(names_must_be_plain_and_new),
        TEST_CASE(operations_must_be_present),
        TEST_CASE(numbers_must_be_usable),
        TEST_CASE(choices_must_be_usable),
        TEST_CASE(built_in_workloads_obey_the_same_rules),
        TEST_CASE(older_descriptors_are_padded_with_zeros),
    };
    void *blank = dlopen(BLANK_PLUGIN, RTLD_NOW);
    exported_primitives = dlsym(blank, "lb_plugin_primitives");
    exported_workloads = dlsym(blank, "lb_plugin_workloads");
    return RUN_SUITE("plugin loader", cases);
}
