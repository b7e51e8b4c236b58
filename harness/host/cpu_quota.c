#include "harness/host/cpu_quota.h"

#include "harness/host/system_files.h"
#include "harness/support/memory.h"
#include "harness/support/text_file.h"
#include "harness/support/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct search {
    const char *mounts_path;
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

/* Where a group is to be found: in a mounted folder, at a path within it. */
struct place {
    bool is_version_2;
    const char *group;
    const char *folder;
    char *path;
};

/* A line reads "ID PARENT DEVICE ROOT FOLDER ... - TYPE SOURCE OPTIONS". A container's root is its
 * own group. */
static bool look_in_mount(void *state, const struct text_line *line, struct error *error)
{
    (void)error;
    struct place *place = state;
    const char *kind = strstr(line->text, place->is_version_2 ? " - cgroup2 " : " - cgroup ");
    if (!kind ||
        (!place->is_version_2 && !strstr(keep_format(",%s,", strrchr(kind, ' ') + 1), ",cpu,")))
        return true;
    char *rest = line->text;
    const char *root = NULL;
    for (int field = 0; field < 4; field++)
        root = strsep(&rest, " ");
    if (!root || !rest)
        return true;
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    bool is_within = strncmp(place->group, root, length) == 0 && strchr("/", place->group[length]);
    place->folder = keep_text(strsep(&rest, " "));
    place->path = keep_text(is_within ? place->group + length : place->group);
    return true;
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
    struct place place = {!*controllers, path,
                          keep_format("%s/%s", search->cgroup_root, controllers), path};
    read_lines_of_path(search->mounts_path, 1 << 20, look_in_mount, &place, error);
    path = place.path;
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        const char *folder = keep_format("%s%s", place.folder, path);
        double cpus = quota_of_group(folder);
        if (cpus > 0 && !(search->tightest.cpus <= cpus))
            search->tightest = (struct cpu_quota){cpus, keep_format("%s/cpu.stat", folder)};
    }
    return true;
}

struct cpu_quota cpu_quota_find(const char *membership_path, const char *mounts_path,
                                const char *cgroup_root)
{
    struct search search = {mounts_path, cgroup_root, {.cpus = NAN}};
    struct error ignored; /* a kernel without control groups has no quota */
    read_lines_of_path(membership_path, 1 << 20, search_hierarchy, &search, &ignored);
    return search.tightest;
}

struct cpu_quota cpu_quota_of_self(void)
{
    return cpu_quota_find("/proc/self/cgroup", "/proc/self/mountinfo", "/sys/fs/cgroup");
}

double cpu_quota_throttled_ns(const struct cpu_quota *quota)
{
    if (!quota->stat_path)
        return 0;
    double version_2_us = system_number(quota->stat_path, "throttled_usec ");
    return isnan(version_2_us) ? system_number(quota->stat_path, "throttled_time ")
                               : version_2_us * 1000;
}
