#include "harness/catalog/plugins.h"

#include "harness/catalog/catalog.h"
#include "harness/catalog/descriptors.h"
#include "harness/process/program.h"
#include "harness/support/files.h"
#include "harness/support/memory.h"

#include <dlfcn.h>
#include <string.h>

#define SIZE_THROUGH(type, member) (offsetof(type, member) + sizeof(((type *)NULL)->member))

/* How every descriptor of every release begins. */
struct descriptor_header {
    uint32_t version;
    uint32_t size;
};

struct interface {
    const char *header_macro;
    uint32_t version;
    size_t first_size; /* in the first release of this version, so it stays as fields are added */
    size_t size;
};

static const struct interface primitive_interface = {
    "LB_PRIMITIVE_HEADER", LB_PRIMITIVE_VERSION, SIZE_THROUGH(struct lb_primitive, release_shared),
    sizeof(struct lb_primitive)};

static const struct interface workload_interface = {"LB_WORKLOAD_HEADER", LB_WORKLOAD_VERSION,
                                                    SIZE_THROUGH(struct lb_workload, check),
                                                    sizeof(struct lb_workload)};

static struct plugin *plugins;
static size_t plugin_count;
static bool rivals_allowed;
static const char *user_cflags = "";

static bool check_header(struct descriptor_header header, const struct interface *interface,
                         struct error *error)
{
    if (header.version == 0)
        return FAIL(error, "the descriptor does not begin with %s", interface->header_macro);
    if (header.version != interface->version)
        return FAIL(error,
                    "it was built for version %u of the interface, and this harness has version "
                    "%u; rebuild it with this harness's headers",
                    header.version, interface->version);
    if (header.size < interface->first_size)
        return FAIL(error, "the descriptor's size is %u bytes, less than the %zu that %s sets",
                    header.size, interface->first_size, interface->header_macro);
    /* Its code may also read fields that this release does not put in a worker's structures. */
    if (header.size > interface->size)
        return FAIL(error,
                    "it was built for a later release, with a descriptor of %u bytes and not %zu; "
                    "rebuild it with this harness's headers",
                    header.size, interface->size);
    return true;
}

/* A copy of this release's size, in which the fields that the plugin did not know are zero. */
static void *current_copy(const void *descriptor, const struct interface *interface,
                          struct error *error)
{
    struct descriptor_header header;
    memcpy(&header, descriptor, sizeof header);
    if (!check_header(header, interface, error))
        return NULL;
    void *copy = memcpy(keep_array(1, interface->size), descriptor, header.size);
    header.size = (uint32_t)interface->size;
    return memcpy(copy, &header, sizeof header);
}

static const char *name_or_place(const char *name, size_t index)
{
    return name ? keep_format("'%.80s'", name) : keep_format("number %zu", index + 1);
}

void plugins_allow_rivals(void)
{
    rivals_allowed = true;
}

void plugins_use_cflags(const char *cflags)
{
    user_cflags = cflags;
}

const struct plugin *plugin_at(const char *path)
{
    for (size_t i = 0; i < plugin_count; i++)
        if (strcmp(plugins[i].path, path) == 0)
            return &plugins[i];
    return NULL;
}

const struct plugin *plugin_defining(const struct lb_primitive *primitive)
{
    for (size_t i = 0; i < plugin_count; i++)
        if (plugin_primitive(&plugins[i], primitive->name) == primitive)
            return &plugins[i];
    return NULL;
}

const struct lb_primitive *plugin_primitive(const struct plugin *plugin, const char *name)
{
    for (size_t i = 0; plugin && i < plugin->primitive_count; i++)
        if (strcmp(plugin->primitives[i]->name, name) == 0)
            return plugin->primitives[i];
    return NULL;
}

const struct lb_workload *plugin_workload(const struct plugin *plugin, const char *name)
{
    for (size_t i = 0; plugin && i < plugin->workload_count; i++)
        if (strcmp(plugin->workloads[i]->name, name) == 0)
            return plugin->workloads[i];
    return NULL;
}

static bool is_rival(const char *name, bool of_primitive)
{
    for (size_t i = 0; rivals_allowed && i < plugin_count; i++)
        if (of_primitive ? plugin_primitive(&plugins[i], name) != NULL
                         : plugin_workload(&plugins[i], name) != NULL)
            return true;
    return false;
}

static bool add_primitives(struct plugin *plugin, const struct lb_primitive *const *exported,
                           struct error *error)
{
    for (size_t i = 0; exported && exported[i]; i++) {
        struct lb_primitive *copy = current_copy(exported[i], &primitive_interface, error);
        const struct lb_inlined *const *inlined = dlsym(plugin->file, "lb_plugin_inlined");
        for (const struct lb_inlined *entry = inlined ? inlined[0] : NULL;
             copy && entry && entry < inlined[1]; entry++)
            copy->inlined_loop = entry->primitive == exported[i] ? entry->loop : copy->inlined_loop;
        if (!copy || !check_primitive_descriptor(copy, error) ||
            !(is_rival(copy->name, true) || catalog_add_primitive(copy, error)))
            return FAIL_WITHIN(error, "primitive %s", name_or_place(copy ? copy->name : NULL, i));
        *APPEND(plugin->primitives, plugin->primitive_count) = copy;
    }
    return true;
}

static bool add_workloads(struct plugin *plugin, const struct lb_workload *const *exported,
                          struct error *error)
{
    for (size_t i = 0; exported && exported[i]; i++) {
        const struct lb_workload *copy = current_copy(exported[i], &workload_interface, error);
        if (!copy || !check_workload_descriptor(copy, error) ||
            !(is_rival(copy->name, false) || catalog_add_workload(copy, error)))
            return FAIL_WITHIN(error, "workload %s", name_or_place(copy ? copy->name : NULL, i));
        *APPEND(plugin->workloads, plugin->workload_count) = copy;
    }
    return true;
}

/* Primitives come first, since a workload may name one as its outer lock. */
static bool add_exports(struct plugin *plugin, struct error *error)
{
    const struct lb_primitive *const *primitives = dlsym(plugin->file, "lb_plugin_primitives");
    const struct lb_workload *const *workloads = dlsym(plugin->file, "lb_plugin_workloads");
    if (!(primitives && *primitives) && !(workloads && *workloads))
        return FAIL(error, "it has no descriptors; export them with LB_EXPORT_PRIMITIVES or "
                           "LB_EXPORT_WORKLOADS");
    return add_primitives(plugin, primitives, error) && add_workloads(plugin, workloads, error);
}

bool plugins_load(const char *path, struct error *error)
{
    if (!*path)
        return FAIL(error, "a plugin needs a file name");
    struct plugin plugin = {.path = absolute_path(path)};
    if (plugin_at(plugin.path))
        return true;
    if (is_plugin_source(path) && !(plugin.build = plugin_build(plugin.path, user_cflags, error)))
        return FAIL_WITHIN(error, "plugin %s", path);
    /* Without a slash, dlopen would search the system. Lazy binding would fall inside a trial. */
    const char *binary = strchr(path, '/') ? path : keep_format("./%s", path);
    void *file = plugin.file = dlopen(plugin.build ? plugin.build->binary : binary, RTLD_NOW);
    if (!file)
        return FAIL(error, "cannot load %s: %s",
                    plugin.build ? keep_format("the plugin built from %s", path) : "a plugin",
                    dlerror());
    for (size_t i = 0; i < plugin_count; i++)
        if (plugins[i].file == file)
            return true;
    if (!add_exports(&plugin, error))
        return FAIL_WITHIN(error, "plugin %s", path);
    *APPEND(plugins, plugin_count) = plugin;
    return true;
}

bool plugins_load_carried(const char *path, struct error *error)
{
    if (!plugins_load(path, error))
        return false;
    return plugins[plugin_count - 1].is_carried = true;
}

bool plugins_describe(struct named_values *context, struct error *error)
{
    for (size_t i = 0; i < plugin_count; i++) {
        if (plugins[i].is_carried)
            continue;
        const struct plugin_build *build = plugins[i].build;
        const char *hash = build ? build->sha256 : file_sha256(plugins[i].path, error);
        if (build) {
            named_set(context, "plugin_compiler", text_value(build->compiler));
            named_set(context, "plugin_flags", text_value(words_join(&build->compile, " ")));
        }
        if (!hash)
            return false;
        named_set(context, keep_format("plugins.%s", plugins[i].path), text_value(hash));
    }
    return true;
}

bool plugins_match(const struct named_values *saved, const struct named_values *present,
                   struct error *error)
{
    const char *flags = named_text(saved, "plugin_flags", NULL);
    if (flags && strcmp(flags, named_text(present, "plugin_flags", flags)) != 0)
        return FAIL(error, "its plugins were compiled with '%s'; give the same --cflags again",
                    flags);
    struct named_values then = named_group(saved, "plugins");
    struct named_values now = named_group(present, "plugins");
    for (size_t i = 0; i < then.count; i++) {
        const struct value *at_path = named_find(&now, then.items[i].name);
        bool found = false;
        for (size_t j = 0; j < now.count; j++)
            found |= values_equal(then.items[i].value, at_path ? *at_path : now.items[j].value);
        if (!found)
            return FAIL(error, "it was run with --plugin=%s, which %s", then.items[i].name,
                        at_path ? "has changed since" : "must be given again, unchanged");
    }
    return true;
}
