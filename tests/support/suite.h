/* The main function of every CUnit program. */
#ifndef LOCKBENCH_TESTS_SUPPORT_SUITE_H
#define LOCKBENCH_TESTS_SUPPORT_SUITE_H

#include <CUnit/CUnit.h>
#include <stddef.h>

struct test_case {
    const char *name;
    void (*run)(void);
};

#define TEST_CASE(function)                                                                        \
    {                                                                                              \
        .name = #function, .run = (function)                                                       \
    }

/* Returns the exit status: failure if an assertion failed, or if none was made. */
int run_suite(const char *name, const struct test_case *cases, size_t count);

#define RUN_SUITE(name, cases) run_suite(name, cases, sizeof(cases) / sizeof((cases)[0]))

#endif
