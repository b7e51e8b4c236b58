/* Arms across and settings down, each as a percentage of the best in its setting. */
#include "harness/analysis/sweep.h"
#include "harness/report/plots/plots.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_ROWS = 120,
    ROW_PX = 21,
    LABEL_PX = 110,
    RIGHT_PX = 12,
    WIDEST_COLUMN_PX = 170,
    LONGEST_NAME = 34,
    SCALE_STEPS = 10,
};

struct map {
    struct script script;
    const struct analysis *analysis;
    struct words arms;
    double column_px;
    double y_px; /* the top of the next row */
};

/* Viridis, which also reads in grey. */
static const char *colour_of(double share)
{
    static const double stops[][3] = {
        {68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}};
    size_t last = COUNT_OF(stops) - 1;
    double along = fmin(fmax(share, 0), 0.9999) * (double)last;
    size_t below = (size_t)along;
    long colour = 0;
    for (size_t i = 0; i < 3; i++)
        colour = colour << 8 | lround(stops[below][i] + (stops[below + 1][i] - stops[below][i]) *
                                                            (along - (double)below));
    return keep_format("#%06lx", colour);
}

static void add_box(struct map *map, double x_px, double width_px, double share, const char *text)
{
    struct script *script = &map->script;
    fprintf(script->stream, "set object rect from %s to %s fc rgb '%s' fs solid noborder\n",
            script_place(script, x_px + 0.5, map->y_px + 0.5),
            script_place(script, x_px + width_px - 0.5, map->y_px + ROW_PX - 0.5),
            isnan(share) ? "#dddddd" : colour_of(share));
    script_label(script, text, x_px + width_px / 2, map->y_px + ROW_PX / 2.0,
                 keep_format("center font ',%d' tc rgb '%s'", width_px < 24 ? 9 : 11,
                             share < 0.55 ? "#ffffff" : "#000000"));
}

static void add_row(struct map *map, const struct group *group)
{
    const struct metric *metric = map->analysis->run->metric;
    const struct cell_record *first = group->cells[0]->record;
    if (strcmp(first->compare, "workers") != 0)
        script_label(&map->script, counted(first->identity.workers, "worker"), LABEL_PX - 8,
                     map->y_px + ROW_PX / 2.0, "right font ',12'");
    const struct cell_summary *best = leaders_of(map->analysis, group).best;
    for (size_t i = 0; i < group->cell_count; i++) {
        const struct cell_summary *cell = group->cells[i];
        size_t column = words_find(&map->arms, cell->arm_label);
        double share = best ? advantage(cell->judged.value / best->judged.value, metric) : NAN;
        const char *text = isnan(share)   ? "\u00d7"
                           : share < 0.01 ? "<1"
                                          : keep_format("%.0f", share * 100);
        const struct named_value row[] = {
            {"setting", text_value(cell->setting_label)},
            {"workers", integer_value(cell->record->identity.workers)},
            {"arm", text_value(cell->arm_label)},
            {"share_of_best", number_value(share)}};
        script_add_row(&map->script, row, COUNT_OF(row));
        if (column < map->arms.count)
            add_box(map, LABEL_PX + map->column_px * (double)column, map->column_px, share, text);
    }
    map->y_px += ROW_PX;
}

static void add_rows(struct map *map, const struct words *settings, size_t rows)
{
    for (size_t i = 0; i < settings->count && rows > 1; i++) {
        script_label(&map->script,
                     shortened(settings->items[i], (size_t)(figure_width_px() / CHARACTER_PX)), 8,
                     map->y_px + ROW_PX / 2.0 + 1, "left");
        map->y_px += ROW_PX;
        rows--;
        for (size_t j = 0; j < map->analysis->group_count && rows > 0; j++) {
            const struct group *group = &map->analysis->groups[j];
            if (strcmp(group->cells[0]->setting_label, settings->items[i]) == 0) {
                add_row(map, group);
                rows--;
            }
        }
    }
}

static void add_scale(struct map *map)
{
    map->y_px += ROW_PX / 2.0;
    script_label(&map->script, "% of the best", LABEL_PX - 8, map->y_px + ROW_PX / 2.0,
                 "right font ',12'");
    double box_px = fmin(30, (figure_width_px() - LABEL_PX - RIGHT_PX) / (SCALE_STEPS + 1));
    for (int step = 0; step <= SCALE_STEPS; step++)
        add_box(map, LABEL_PX + box_px * step, box_px, (double)step / SCALE_STEPS,
                keep_format("%d", step * 100 / SCALE_STEPS));
}

void plot_heat_map(struct figure_list *figures, const struct analysis *analysis)
{
    const struct metric *metric = analysis->run->metric;
    const char *meaning =
        metric->higher_is_better
            ? keep_format("%s as a percentage of the best in each row", metric->subject)
            : keep_format("The lowest %s in each row as a percentage of each arm's own",
                          metric->phrase);
    struct map map = {.analysis = analysis, .arms = arm_labels_of(analysis)};
    if (!figure_list_is_open(figures) || map.arms.count < 2)
        return;
    struct words settings = setting_labels_of(analysis);
    size_t rows = settings.count + analysis->group_count;
    bool complete = rows <= MOST_ROWS && map.arms.count <= MAX_SERIES;
    rows = MIN(rows, MOST_ROWS);
    map.arms.count = MIN(map.arms.count, MAX_SERIES);
    map.column_px =
        fmin(WIDEST_COLUMN_PX, (figure_width_px() - LABEL_PX - RIGHT_PX) / (double)map.arms.count);
    double name_px = 0;
    for (size_t i = 0; i < map.arms.count; i++)
        name_px = fmax(name_px, CHARACTER_PX *
                                    (double)MIN(character_count(map.arms.items[i]), LONGEST_NAME));
    bool upright = name_px > map.column_px;
    map.y_px = ceil(upright ? name_px : LINE_PX) + 10;
    script_begin(&map.script, map.y_px + ROW_PX * (double)(rows + 2));
    for (size_t i = 0; i < map.arms.count; i++)
        script_label(&map.script, shortened(map.arms.items[i], LONGEST_NAME),
                     LABEL_PX + map.column_px * ((double)i + 0.5), map.y_px - (upright ? 2 : 8),
                     upright ? "left rotate by 90 font ',12'" : "center");
    add_rows(&map, &settings, rows);
    add_scale(&map);
    fputs("unset border\nunset tics\nset samples 2\nplot [0:1] [0:1] -1\n", map.script.stream);
    figure_list_draw(
        figures, &map.script, "heat-map",
        keep_format("%s, so 100 is the best, and more is reached only by starving a worker. These "
                    "are estimates without intervals; "
                    "\u00d7 is not ranked.%s",
                    meaning,
                    complete ? "" : " There is room only for the first rows and columns."));
}
