/* explore_source FILE.c CFLAGS: only the explorer's checks, on the file's first lock. Prints the
 * first fault. */
#include "harness/catalog/params.h"
#include "harness/catalog/plugins.h"
#include "harness/check/explore.h"
#include "harness/support/files.h"

#include <stdio.h>

int main(int count, char **arguments)
{
    struct error error = {"usage: explore_source FILE.c CFLAGS"};
    union lb_value params[LB_MAX_PARAMS];
    plugins_use_cflags(arguments[count - 1]);
    const struct lb_primitive *lock = count == 3 && plugins_load(arguments[1], &error)
                                          ? plugin_at(absolute_path(arguments[1]))->primitives[0]
                                          : NULL;
    const char *module = lock && param_defaults(lock->params, params, &error)
                             ? explorable_module(lock, &error)
                             : NULL;
    if (!module) {
        printf("error: %s\n", error.message);
        return 1;
    }
    for (const struct explored_check *check = explored_checks; check->name; check++) {
        if (check->claims & ~lock->capabilities)
            continue;
        struct check_result result = explore(
            check, &(struct conformance_subject){.primitive = lock, .params = params}, module, 1);
        if (result.status != CHECK_PASSED) {
            puts(result.message);
            return 0;
        }
    }
    puts("passed");
    return 0;
}
