#include "harness/report/plots/axis.h"

#include "harness/support/memory.h"

#include <math.h>

enum { MOST_TICKS = 6 };
/* A narrower range would blow noise up to fill the panel. */
#define NARROWEST_SPAN 0.1
#define LARGEST_VALUE 1e30

bool axis_can_show(const struct plot_axis *axis, double value)
{
    return value < LARGEST_VALUE && value > (axis->linear ? -LARGEST_VALUE : 1 / LARGEST_VALUE);
}

void axis_include(struct plot_axis *axis, double value)
{
    if (!axis_can_show(axis, value))
        return;
    axis->low = axis->used ? fmin(axis->low, value) : value;
    axis->high = axis->used ? fmax(axis->high, value) : value;
    axis->used = true;
}

const char *axis_tick_text(const struct plot_axis *axis, double value)
{
    for (size_t i = 0; i < axis->tick_count; i++)
        if (axis->ticks[i].value == value)
            return axis->ticks[i].text;
    return "";
}

void axis_add_tick(struct plot_axis *axis, double value, const char *text)
{
    if (!*axis_tick_text(axis, value))
        *APPEND(axis->ticks, axis->tick_count) = (struct tick){value, text};
}

static void add_round_tick(struct plot_axis *axis, double value)
{
    static const char *const suffixes[][4] = {
        [UNIT_COUNT] = {"", " k", " M", " G"}, [UNIT_NS] = {" ns", " \u00b5s", " ms", " s"}};
    size_t step = 0;
    double shown = value;
    for (; axis->unit != UNIT_PLAIN && shown >= 999.9 && step < 3; step++)
        shown /= 1000;
    if (value >= axis->low && value <= axis->high)
        axis_add_tick(axis, value,
                      keep_format("%.5g%s", shown + 0.0,
                                  axis->unit == UNIT_PLAIN ? "" : suffixes[axis->unit][step]));
}

static void add_even_ticks(struct plot_axis *axis)
{
    double least = (axis->high - axis->low) / MOST_TICKS;
    double step = pow(10, floor(log10(least)));
    step *= least <= 2 * step ? 2 : least <= 5 * step ? 5 : 10;
    for (int i = 0; i <= MOST_TICKS; i++)
        add_round_tick(axis, (ceil(axis->low / step) + i) * step);
}

static void add_decade_ticks(struct plot_axis *axis)
{
    double decades = log10(axis->high / axis->low);
    int stride = (int)ceil(decades / MOST_TICKS);
    for (int power = (int)floor(log10(axis->low)); pow(10, power) <= axis->high; power++) {
        if (power % stride == 0)
            add_round_tick(axis, pow(10, power));
        if (decades < 2.2) {
            add_round_tick(axis, 2 * pow(10, power));
            add_round_tick(axis, 5 * pow(10, power));
        }
        if (decades < 1) {
            add_round_tick(axis, 1.5 * pow(10, power));
            add_round_tick(axis, 7 * pow(10, power));
        }
        if (decades < 1 || (decades >= 2.2 && decades < 3))
            add_round_tick(axis, 3 * pow(10, power));
    }
}

static double scaled(const struct plot_axis *axis, double value)
{
    return axis->linear ? value : log(value);
}

void axis_settle(struct plot_axis *axis, double margin)
{
    if (!axis->used)
        axis_include(axis, 1);
    double low = scaled(axis, axis->low);
    double high = scaled(axis, axis->high);
    double span = fmax(high - low, fmax(NARROWEST_SPAN, fabs(high) * 1e-6));
    double reach = span * (0.5 + margin);
    double middle = (low + high) / 2;
    axis->low = axis->linear ? middle - reach : exp(middle - reach);
    axis->high = axis->linear ? middle + reach : exp(middle + reach);
    if (axis->tick_count > 0)
        return;
    if (axis->linear || axis->high / axis->low < 4)
        add_even_ticks(axis);
    else
        add_decade_ticks(axis);
}

double axis_position(const struct plot_axis *axis, double value)
{
    double low = scaled(axis, axis->low);
    return fmin(1, fmax(0, (scaled(axis, value) - low) / (scaled(axis, axis->high) - low)));
}
