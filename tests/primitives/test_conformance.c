/*
 * The conformance suite over every built-in lock, or over those named as arguments. With --threads
 * first, the workers are threads, which is what ThreadSanitizer needs.
 */
#include "tests/primitives/rig.h"

#include "harness/catalog/catalog.h"

#include <stdio.h>
#include <string.h>

static enum conformance_isolation isolation = CONFORMANCE_PROCESSES;
static char **chosen_names;

static enum conformance_verdict due_verdict(const struct conformance_check *check,
                                            const struct lb_primitive *primitive)
{
    if (strcmp(check->name, "descriptor") == 0)
        return CONFORMANCE_PASSED;
    if (primitive_unavailable(primitive))
        return CONFORMANCE_SKIPPED;
    if (primitive->capabilities & LB_NO_EXCLUSION)
        return strcmp(check->name, "exclusion") == 0 ? CONFORMANCE_FAILED : CONFORMANCE_SKIPPED;
    bool claimed = !check->claims || (check->claims & primitive->capabilities);
    return claimed ? CONFORMANCE_PASSED : CONFORMANCE_SKIPPED;
}

static void run_every_check(const struct lb_primitive *primitive)
{
    struct conformance_subject subject = {.primitive = primitive, .isolation = isolation};
    int64_t start_ns = lb_now_ns();
    for (const struct conformance_check *check = conformance_checks; check->name; check++)
        CU_ASSERT(ends_as(due_verdict(check, primitive), "", check->name, &subject));
    const char *obstacle = primitive_unavailable(primitive);
    if (obstacle)
        printf("\n    %-20s skipped: %s", primitive->name, obstacle);
    else
        printf("\n    %-20s %.2f s", primitive->name, (double)(lb_now_ns() - start_ns) / 1e9);
}

static void locks_do_what_they_claim(void)
{
    for (char **name = chosen_names; *name; name++)
        run_every_check(builtin(*name));
    if (!*chosen_names)
        for (const struct lb_primitive *const *entry = catalog_primitives(); *entry; entry++)
            run_every_check(*entry);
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
    chosen_names = argv + 1;
    if (argc > 1 && strcmp(argv[1], "--threads") == 0) {
        isolation = CONFORMANCE_THREADS;
        chosen_names++;
    }
    static const struct test_case cases[] = {
        TEST_CASE(locks_do_what_they_claim),
        TEST_CASE(names_are_unique),
    };
    return RUN_SUITE("conformance", cases);
}
