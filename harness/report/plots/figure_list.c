#include "harness/report/plots/figure_list.h"

#include "harness/support/memory.h"

bool figure_list_is_open(const struct figure_list *figures)
{
    return !*figures->problem.message;
}

void figure_list_draw(struct figure_list *figures, struct script *script, const char *kind,
                      const char *caption)
{
    struct figure *figure = KEEP(struct figure, 1);
    figure->name = keep_format("%02zu-%s", figures->count + 1, kind);
    figure->caption = keep_format("Figure %zu. %s", figures->count + 1, caption);
    if (!script_run(script, figure, &figures->problem))
        return;
    *APPEND(figures->items, figures->count) = figure;
    if (figures->count == MAX_FIGURES)
        error_set(&figures->problem, "a report holds at most %d", MAX_FIGURES);
}

size_t figure_list_style(struct figure_list *figures, const char *name)
{
    words_add_once(&figures->styled, name);
    return words_find(&figures->styled, name);
}
