#include "harness/host/cpu_quota.h"

#include "harness/host/system_files.h"
#include "harness/support/memory.h"
#include "harness/support/text_file.h"
#include "harness/support/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct search {
    const char *cgroup_root;
    struct cpu_quota tightest;
};

/* Not positive where the group sets none. */
static double quota_of_group(const char *folder)
{
    const char *limit = system_line(keep_format("%s/cpu.max", folder), "");
    if (limit) {
        char *period = NULL;
        double allowance = strtod(limit, &period);
        return allowance / strtod(period, NULL);
    }
    return system_number(keep_format("%s/cpu.cfs_quota_us", folder), "") /
           system_number(keep_format("%s/cpu.cfs_period_us", folder), "");
}

/* A line reads "ID:CONTROLLERS:PATH", with no controllers in version 2. */
static bool search_hierarchy(void *state, const struct text_line *line, struct error *error)
{
    struct search *search = state;
    char *path = line->text;
    strsep(&path, ":");
    const char *controllers = strsep(&path, ":");
    struct words names = {0};
    if (!path || (*controllers &&
                  !(words_split(&names, controllers, error) && words_contain(&names, "cpu"))))
        return true;
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        const char *folder = keep_format("%s/%s%s", search->cgroup_root, controllers, path);
        double cpus = quota_of_group(folder);
        if (cpus > 0 && !(search->tightest.cpus <= cpus))
            search->tightest = (struct cpu_quota){cpus, keep_format("%s/cpu.stat", folder)};
    }
    return true;
}

struct cpu_quota cpu_quota_find(const char *membership_path, const char *cgroup_root)
{
    struct search search = {cgroup_root, {.cpus = NAN}};
    struct error ignored; /* a kernel without control groups has no quota */
    read_lines_of_path(membership_path, 1 << 20, search_hierarchy, &search, &ignored);
    return search.tightest;
}

struct cpu_quota cpu_quota_of_self(void)
{
    return cpu_quota_find("/proc/self/cgroup", "/sys/fs/cgroup");
}

double cpu_quota_throttled_ns(const struct cpu_quota *quota)
{
    if (!quota->stat_path)
        return 0;
    double version_2_us = system_number(quota->stat_path, "throttled_usec ");
    return isnan(version_2_us) ? system_number(quota->stat_path, "throttled_time ")
                               : version_2_us * 1000;
}
