#include "harness/report/plots/gallery.h"

#include "harness/support/memory.h"

bool gallery_is_open(const struct gallery *gallery)
{
    return !*gallery->problem.message;
}

void gallery_draw(struct gallery *gallery, struct script *script, const char *kind,
                  const char *caption)
{
    const char *name = keep_format("%02zu-%s", gallery->count + 1, kind);
    const char *svg = script_run(script, name, &gallery->problem);
    if (!svg)
        return;
    struct figure *figure = KEEP(struct figure, 1);
    *figure =
        (struct figure){name, keep_format("Figure %zu. %s", gallery->count + 1, caption), svg};
    *APPEND(gallery->figures, gallery->count) = figure;
    if (gallery->count == MAX_FIGURES)
        error_set(&gallery->problem, "a report holds at most %d", MAX_FIGURES);
}

size_t gallery_style(struct gallery *gallery, const char *name)
{
    words_add_once(&gallery->styled, name);
    return words_find(&gallery->styled, name);
}
