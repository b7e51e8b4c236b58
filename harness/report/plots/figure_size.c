#include "harness/report/plots/figure_size.h"

#include "harness/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_WIDTH_PX = 820, LEAST_WIDTH_PX = 288, LEAST_HEIGHT_PX = 192, MOST_PX = 4800 };

static double width_px = USUAL_WIDTH_PX;
static double height_px;

double figure_width_px(void)
{
    return width_px;
}

double figure_height_px(void)
{
    return height_px;
}

/* Reads a number and any unit, and returns what follows. Without a unit, `unit_px` is left alone.
 */
static const char *scan_length(const char *text, double *amount, double *unit_px)
{
    static const struct {
        const char *name;
        double per_inch;
    } units[] = {{"in", 1}, {"cm", 2.54}, {"mm", 25.4}, {"pt", 72}, {"px", PX_PER_INCH}};
    text += strspn(text, " ");
    size_t digits = strspn(text, "0123456789.");
    char *end = NULL;
    *amount = strtod(keep_format("%.*s", (int)digits, text), &end);
    *amount = *end ? NAN : *amount;
    text += digits + strspn(text + digits, " ");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strncasecmp(text, units[i].name, 2) == 0) {
            *unit_px = PX_PER_INCH / units[i].per_inch;
            return text + 2 + strspn(text + 2, " ");
        }
    }
    return text;
}

bool figure_size_set(const char *text, struct error *error)
{
    double width = 0;
    double height = 0;
    double width_unit_px = 0;
    const char *rest = scan_length(text, &width, &width_unit_px);
    double height_unit_px = width_unit_px > 0 ? width_unit_px : 1;
    bool has_height = *rest == 'x' || *rest == 'X';
    if (has_height)
        rest = scan_length(rest + 1, &height, &height_unit_px);
    width_px = round(width * (width_unit_px > 0 ? width_unit_px : height_unit_px));
    height_px = round(height * height_unit_px);
    if (*rest || !(width > 0))
        return FAIL(error, "'%s' is not a size, such as 3.3x2.4in, 8.5cm or 600x400px", text);
    return (width_px >= LEAST_WIDTH_PX && width_px <= MOST_PX &&
            (!has_height || (height_px >= LEAST_HEIGHT_PX && height_px <= MOST_PX))) ||
           FAIL(error, "%s is out of range: the limits are 3x2in and 50x50in", text);
}
