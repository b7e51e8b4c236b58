#include "harness/report/plots/chart.h"

#include "harness/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    PANEL_PX = 270,
    LEAST_PANEL_PX = 170,
    LEAST_COLUMN_PX = 300,
    LEFT_PX = 84,
    RIGHT_PX = 16,
    TOP_PX = 2 * LINE_PX + 10,
    BOTTOM_PX = 48,
    KEY_PX = 34, /* of a legend's marker */
    TICK_GAP_PX = 4,
    LONGEST_NAME = 52,
};
/* How far beyond the points an interval may stretch its axis. */
#define WIDEST_STRETCH 2.0

/* Okabe and Ito's colours for colour-blind readers, without the yellow, which is faint on white. */
static const char *const colours[COLOUR_COUNT] = {"#000000", "#d55e00", "#0072b2", "#009e73",
                                                  "#e69f00", "#cc79a7", "#56b4e9"};
/* gnuplot's filled shapes; the number before each is its hollow form. */
static const int shapes[SHAPE_COUNT] = {7, 5, 9, 15, 11, 13};

size_t chart_series(struct chart *chart, const char *label, size_t style)
{
    for (size_t i = 0; i < chart->series_count; i++)
        if (strcmp(chart->series[i].label, label) == 0)
            return i;
    *APPEND(chart->series, chart->series_count) = (struct series){.label = label, .style = style};
    return chart->series_count - 1;
}

void panel_add(struct panel *panel, struct plot_point point)
{
    if (point.series < MAX_SERIES && axis_can_show(&panel->x, point.x) &&
        axis_can_show(&panel->y, point.y))
        *APPEND(panel->points, panel->point_count) = point;
}

static const char *colour_of(const struct series *series)
{
    return series->muted ? "#d0d0d0" : series->colour ?: colours[series->style % COLOUR_COUNT];
}

static const char *marker_of(const struct series *series, bool hollow, double size)
{
    return keep_format("pt %d ps %g lc rgb '%s'", shapes[series->style % SHAPE_COUNT] - hollow,
                       size, colour_of(series));
}

static bool is_shown(const struct chart *chart, size_t series)
{
    return series < MAX_SERIES && !chart->series[series].muted;
}

/* Returns its height. Without a script it only measures. */
static double add_legend(struct script *script, const struct chart *chart)
{
    double width_px = 0;
    for (size_t i = 0; i < chart->series_count; i++)
        if (is_shown(chart, i))
            width_px =
                fmax(width_px, KEY_PX + CHARACTER_PX * (double)character_count(shortened(
                                                           chart->series[i].label, LONGEST_NAME)));
    size_t columns = (size_t)(fmax(1, (figure_width_px() - KEY_PX) / fmax(width_px, KEY_PX)));
    size_t shown = 0;
    double y_px = 0;
    for (size_t i = 0; i < chart->series_count; i++) {
        if (!is_shown(chart, i))
            continue;
        size_t line = shown / columns + 1;
        double x_px = KEY_PX + width_px * (double)(shown++ % columns);
        y_px = (double)line * (LINE_PX + 1);
        if (script)
            script_label(script, shortened(chart->series[i].label, LONGEST_NAME), x_px, y_px,
                         keep_format("left offset 0.4,-0.22 point %s",
                                     marker_of(&chart->series[i], false, 0.8)));
    }
    return y_px + LINE_PX * 0.8;
}

static void settle_axes(struct panel *panel, const struct chart *chart)
{
    for (size_t i = 0; i < panel->point_count; i++) {
        axis_include(&panel->x, panel->points[i].x);
        axis_include(&panel->y, panel->points[i].y);
    }
    if (panel->reference_y != 0)
        axis_include(&panel->y, panel->reference_y);
    const struct plot_axis tight = panel->y;
    for (const struct plot_point *at = panel->points; at && at < panel->points + panel->point_count;
         at++) {
        if (!isnan(at->low)) {
            axis_include(&panel->y, fmax(at->low, tight.low / WIDEST_STRETCH));
            axis_include(&panel->y, fmin(at->high, tight.high * WIDEST_STRETCH));
        }
    }
    axis_settle(&panel->x, chart->dodged ? 0.14 : 0.04);
    axis_settle(&panel->y, 0.06);
}

static void add_axis(struct script *script, const char *name, const struct plot_axis *axis,
                     double length_px)
{
    fprintf(script->stream, "set %srange [%.9g:%.9g]\n%sset logscale %s\n", name, axis->low,
            axis->high, axis->linear ? "un" : "", name);

    struct words ticks = {0};
    bool *shown = KEEP(bool, axis->tick_count);
    for (size_t i = 0; i < axis->tick_count; i++) {
        const struct tick *tick = &axis->ticks[i];
        double position = axis_position(axis, tick->value);
        shown[i] = position > 0 && position < 1;
        for (size_t j = 0; j < i && shown[i]; j++) {
            double characters =
                (double)(character_count(tick->text) + character_count(axis->ticks[j].text)) / 2;
            shown[i] = !shown[j] ||
                       fabs(position - axis_position(axis, axis->ticks[j].value)) * length_px >=
                           (*name == 'x' ? characters * CHARACTER_PX + TICK_GAP_PX : FONT_PX);
        }
        if (shown[i])
            words_add(&ticks, keep_format("%s %.9g", script_text(script, tick->text), tick->value));
    }
    if (ticks.count == 0)
        fprintf(script->stream, "unset %stics\n", name);
    else
        fprintf(script->stream, "set %stics nomirror out scale 0.5 offset 0,%g (%s)\n", name,
                *name == 'x' ? 0.35 : 0, words_join(&ticks, ","));
}

/* The shade begins half-way between the last count that fits the CPUs and the first that does not.
 */
static void add_marks(struct script *script, const struct panel *panel)
{
    double fits = 0;
    double exceeds = INFINITY;
    for (size_t i = 0; panel->cpus > 0 && i < panel->point_count; i++) {
        double workers = panel->points[i].x;
        fits = workers <= panel->cpus ? fmax(fits, workers) : fits;
        exceeds = workers > panel->cpus ? fmin(exceeds, workers) : exceeds;
    }
    if (isfinite(exceeds))
        fprintf(script->stream,
                "set object rect from graph %.4f,0 to graph 1,1 behind fc rgb '#f3eee2' fs solid "
                "noborder\n"
                "set label %s at graph 1,1 right offset -0.3,0.45 font ',11' tc rgb '#6b5d3a'\n",
                fits > 0 ? axis_position(&panel->x, sqrt(fits * exceeds)) : 0,
                script_text(script, "workers > CPUs"));
    if (panel->reference_y != 0)
        fprintf(script->stream,
                "set arrow from graph 0, first %g rto graph 1,0 nohead back lc rgb '#555555'\n",
                panel->reference_y);
}

static double dodge_of(const struct chart *chart, const struct panel *panel, size_t series)
{
    if (!chart->dodged || !is_shown(chart, series))
        return 0;
    double before = 0;
    double shown = 0;
    for (size_t i = 0; i < chart->series_count; i++) {
        shown += is_shown(chart, i);
        before += is_shown(chart, i) && i < series;
    }
    double room = panel->x.tick_count == 1 ? 0.8 : 0.4 / (double)panel->x.tick_count;
    return (before - (shown - 1) / 2) * fmin(room / shown, panel->x.tick_count == 1 ? 1 : 0.022);
}

static int by_x(const void *left, const void *right)
{
    const struct plot_point *a = left;
    const struct plot_point *b = right;
    return (a->x > b->x) - (a->x < b->x);
}

/* The expression for x, moved by that share of the axis. */
static const char *dodged_x(const struct plot_axis *axis, double dodge)
{
    return dodge == 0     ? "1"
           : axis->linear ? keep_format("($1 + %.6g)", dodge * (axis->high - axis->low))
                          : keep_format("($1 * %.6g)", pow(axis->high / axis->low, dodge));
}

static void add_series(struct script *script, struct words *clauses, const struct chart *chart,
                       const struct panel *panel, size_t number)
{
    const struct series *series = &chart->series[number];
    size_t counts[2] = {0}; /* filled, hollow */
    bool has_intervals = false;
    size_t first = script->row_count;
    for (const struct plot_point *at = panel->points; at < panel->points + panel->point_count;
         at++) {
        if (at->series != number)
            continue;
        const struct named_value row[] = {
            {"x", number_value(at->x)},
            {"y", number_value(at->y)},
            {"low", number_value(at->low)},
            {"high", number_value(at->high)},
            {"hollow", integer_value(at->hollow)},
            {"series", text_value(series->label)},
            {"panel", text_value(panel->title)},
            {"x_label", text_value(axis_tick_text(&panel->x, at->x))}};
        script_add_row(script, row, COUNT_OF(row));
        counts[at->hollow]++;
        has_intervals |= !isnan(at->low);
    }
    /* Row 0 is the heading. */
    const char *rows = keep_format("data every ::%zu::%zu using %s", first + 1, script->row_count,
                                   dodged_x(&panel->x, dodge_of(chart, panel, number)));
    if (chart->joined && counts[0] + counts[1] > 1)
        words_add(clauses, keep_format("%s:2 with lines lw %g lc rgb '%s'", rows,
                                       series->muted ? 1 : 1.4, colour_of(series)));
    if (has_intervals && !series->muted)
        words_add(
            clauses,
            keep_format("%s:2:(within($3)):(within($4)) with yerrorbars pt -1 lw 1.4 lc rgb '%s'",
                        rows, colour_of(series)));
    for (int hollow = 0; hollow < 2 && !series->muted; hollow++)
        if (counts[hollow] > 0)
            words_add(clauses, keep_format("%s:($5 == %d ? $2 : NaN) with points %s", rows, hollow,
                                           marker_of(series, hollow, chart->dense ? 0.3 : 0.7)));
}

struct frame {
    double left_px;
    double right_px;
    double top_px;
    double bottom_px;
};

static void add_frame(struct script *script, const struct panel *panel, struct frame frame)
{
    fprintf(script->stream,
            "set margins at screen %.5f, at screen %.5f, at screen %.5f, at screen %.5f\n",
            frame.left_px / figure_width_px(), frame.right_px / figure_width_px(),
            1 - frame.bottom_px / script->height_px, 1 - frame.top_px / script->height_px);
    bool label_reaches_title = CHARACTER_PX * (double)character_count(panel->y.label) >
                               frame.bottom_px - frame.top_px + 2 * LINE_PX;
    double title_px = frame.left_px - LEFT_PX + LINE_PX * (1 + label_reaches_title);
    size_t room = (size_t)((frame.right_px - title_px) / CHARACTER_PX);
    const char *rest = panel->title;
    const char *space = character_count(rest) > room ? memrchr(rest, ' ', room) : NULL;
    if (space) {
        script_label(script, keep_format("%.*s", (int)(space - rest), rest), title_px,
                     frame.top_px - 2 * LINE_PX, "left");
        rest = space + 1;
    }
    script_label(script, shortened(rest, room), title_px, frame.top_px - LINE_PX - 1, "left");
    script_label(script, panel->x.label, (frame.left_px + frame.right_px) / 2,
                 frame.bottom_px + 2 * LINE_PX + 2, "center font ',12' tc rgb '#444444'");
    script_label(script, panel->y.label, frame.left_px - LEFT_PX + LINE_PX,
                 (frame.top_px + frame.bottom_px) / 2,
                 "center rotate by 90 font ',12' tc rgb '#444444'");
    add_axis(script, "x", &panel->x, frame.right_px - frame.left_px);
    add_axis(script, "y", &panel->y, frame.bottom_px - frame.top_px);
}

static void add_panel(struct script *script, const struct chart *chart, struct panel panel,
                      struct frame frame)
{
    if (chart->joined && panel.point_count > 0)
        qsort(panel.points, panel.point_count, sizeof *panel.points, by_x);
    settle_axes(&panel, chart);
    add_frame(script, &panel, frame);
    add_marks(script, &panel);
    struct words clauses = {0};
    words_add(&clauses, "NaN"); /* so that a panel without points is still drawn */
    fprintf(script->stream, "bottom = %.9g\ntop = %.9g\n", panel.y.low, panel.y.high);
    for (int muted = 1; muted >= 0 && panel.point_count > 0; muted--)
        for (size_t i = 0; i < MIN(chart->series_count, MAX_SERIES); i++)
            if (chart->series[i].muted == muted)
                add_series(script, &clauses, chart, &panel, i);
    fprintf(script->stream, "plot %s\nunset label\nunset object\nunset arrow\nunset logscale\n\n",
            words_join(&clauses, ", \\\n     "));
}

static bool shows_a_point(const struct chart *chart)
{
    for (size_t i = 0; i < chart->panel_count; i++)
        for (size_t j = 0; j < chart->panels[i].point_count; j++)
            if (is_shown(chart, chart->panels[i].points[j].series))
                return true;
    return false;
}

void draw_chart(struct figure_list *figures, const struct chart *chart, const char *kind,
                const char *caption)
{
    if (!figure_list_is_open(figures) || !shows_a_point(chart))
        return;
    size_t columns =
        chart->stacked || chart->panel_count == 1 || figure_width_px() < 2 * LEAST_COLUMN_PX ? 1
                                                                                             : 2;
    size_t rows = (chart->panel_count + columns - 1) / columns;
    double legend_px = add_legend(NULL, chart);
    double width_px = figure_width_px() / (double)columns;
    double height_px = chart->panel_count == 1 ? PANEL_PX * 1.4 : PANEL_PX;
    height_px = figure_height_px() > 0
                    ? fmax((figure_height_px() - legend_px) / (double)rows, LEAST_PANEL_PX)
                    : fmin(height_px, 0.75 * width_px);
    struct script script;
    script_begin(&script, legend_px + height_px * (double)rows);
    fputs("set multiplot\nset samples 2\nunset errorbars\nset pointintervalbox 0\n"
          "within(y) = y < bottom ? bottom : y > top ? top : y\n"
          "set border 3 lc rgb '#555555'\nset tics tc rgb '#222222' font ',12'\n"
          "set grid ytics back lt 1 lw 0.6 lc rgb '#e2e2e2'\n",
          script.stream);
    add_legend(&script, chart);
    for (size_t i = 0; i < chart->panel_count; i++) {
        size_t row = i / columns;
        double x_px = width_px * (double)(i % columns);
        double y_px = legend_px + height_px * (double)row;
        add_panel(&script, chart, chart->panels[i],
                  (struct frame){x_px + LEFT_PX, x_px + width_px - RIGHT_PX, y_px + TOP_PX,
                                 y_px + height_px - BOTTOM_PX});
    }
    fputs("unset multiplot\n", script.stream);
    if (chart->series_count > MAX_SERIES)
        caption = keep_format("%s Only the first %d of %zu series are drawn.", caption, MAX_SERIES,
                              chart->series_count);
    figure_list_draw(figures, &script, kind, caption);
}

void draw_chart_by_turns(struct figure_list *figures, struct chart *chart, const char *kind,
                         const char *caption)
{
    size_t count = MIN(chart->series_count, MAX_SERIES);
    size_t turns = (count + COLOUR_COUNT - 1) / COLOUR_COUNT;
    for (size_t turn = 0; turn < turns; turn++) {
        for (size_t i = 0; i < count; i++)
            chart->series[i].muted = i * turns / count != turn;
        draw_chart(figures, chart, kind,
                   turns == 1 ? caption
                              : keep_format("%s Set %zu of %zu; the other sets are in grey.",
                                            caption, turn + 1, turns));
    }
}
