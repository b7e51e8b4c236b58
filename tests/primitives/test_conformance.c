/* The native suite over every built-in lock, or over those named as arguments. */
#include "tests/primitives/rig.h"

#include "harness/catalog/catalog.h"
#include "harness/support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char **chosen_names;

static enum check_status due_verdict(const struct conformance_check *check,
                                     const struct lb_primitive *primitive)
{
    if (strcmp(check->name, "descriptor") == 0)
        return CHECK_PASSED;
    if (primitive_unavailable(primitive))
        return CHECK_SKIPPED;
    if (primitive->capabilities & LB_NO_EXCLUSION)
        return strcmp(check->name, "exclusion") == 0 ? CHECK_FAILED : CHECK_SKIPPED;
    bool claimed = !check->claims || (check->claims & primitive->capabilities);
    return claimed ? CHECK_PASSED : CHECK_SKIPPED;
}

static void run_every_check(const struct lb_primitive *primitive, const char *settings)
{
    union lb_value params[LB_MAX_PARAMS];
    apply_settings(primitive, settings, params);
    struct conformance_subject subject = {.primitive = primitive, .params = params};
    int64_t start_ns = lb_now_ns();
    for (const struct conformance_check *check = conformance_checks; check->name; check++)
        CU_ASSERT(ends_as(due_verdict(check, primitive), "", check->name, &subject));
    const char *obstacle = primitive_unavailable(primitive);
    if (obstacle)
        printf("\n    %-20s skipped: %s", primitive->name, obstacle);
    else
        printf("\n    %-20s %.2f s %s", primitive->name, (double)(lb_now_ns() - start_ns) / 1e9,
               settings);
}

static void locks_do_what_they_claim(void)
{
    for (char **name = chosen_names; *name; name++)
        run_every_check(builtin(*name), "");
    if (!*chosen_names)
        for (const struct lb_primitive *const *entry = catalog_primitives(); *entry; entry++)
            run_every_check(*entry, "");
    printf("\n  ");
}

/* The settings that lead to other code than the defaults do. */
static void tuned_locks_do_what_they_claim(void)
{
    run_every_check(builtin("ttas-isb"), "budget=time");
    run_every_check(builtin("tas-isb"), "adaptive=off spins=1");
    run_every_check(builtin("ttas-nodelay"), "sleep=off");
    run_every_check(builtin("mcs-park"), "spins=0");
    run_every_check(builtin("pthread-rwlock"), "prefer=writers");
    printf("\n  ");
}

static void names_are_unique(void)
{
    const struct lb_primitive *const *table = catalog_primitives();
    for (size_t i = 0; table[i]; i++)
        for (size_t j = 0; j < i; j++)
            CU_ASSERT_STRING_NOT_EQUAL(table[i]->name, table[j]->name);
}

int main(int argc, char **argv)
{
    (void)argc;
    chosen_names = argv + 1;
    static const struct test_case cases[] = {
        TEST_CASE(locks_do_what_they_claim),
        TEST_CASE(tuned_locks_do_what_they_claim),
        TEST_CASE(names_are_unique),
    };
    return run_suite("conformance", cases, *chosen_names ? 1 : COUNT_OF(cases));
}
