#include "reports/accuracy_figure.h"

#include <math.h>
#include <string.h>

/* More than these would make a smear, so an even sample is drawn. */
enum { MOST_POINTS = 4000, MOST_RANGES = 150, MOST_GROUPS = 15, MOST_LARGE_POINTS = 400 };

/* Series 0 takes the groups that come too late for the legend, and lies under the others. */
static size_t series_of(fc_figure *figure, const char *group, fc_style style) {
    const char *name = group != NULL && group[0] != '\0' ? group : "measurements";
    if (figure->series_count == 0) {
        fc_figure_series(figure, (fc_series){NULL, style, .colour = FC_COLOUR_PALE});
    }
    for (size_t i = 1; i < figure->series_count; i++) {
        if (strcmp(figure->series[i].name, name) == 0) {
            return i;
        }
    }
    if (figure->series_count > MOST_GROUPS) {
        figure->series[0].name = "other groups";
        return 0;
    }
    const size_t turn = (figure->series_count - 1) % FC_COLOUR_BLACK;
    return fc_figure_series(figure,
                            (fc_series){name, style, .colour = (fc_colour)(FC_COLOUR_BLUE + turn)});
}

static double height_of(double predicted_s, double measured_s, fc_accuracy_view view) {
    return view == FC_ACCURACY_PARITY ? predicted_s : predicted_s / measured_s - 1;
}

void fc_accuracy_figure(const fc_accuracy_point *points, size_t count, fc_accuracy_view view,
                        fc_figure *figure) {
    const size_t stride = 1 + count / MOST_POINTS;
    const size_t range_stride = stride * (1 + count / stride / MOST_RANGES);
    const fc_style style = count > MOST_LARGE_POINTS ? FC_STYLE_SMALL_POINTS : FC_STYLE_POINTS;
    double shortest_s = INFINITY;
    double longest_s = 0;
    size_t drawn = 0;
    bool any_range = false;
    for (size_t i = 0; i < count; i += stride) {
        const fc_accuracy_point *run = &points[i];
        if (!(run->predicted_s > 0 && run->measured_s > 0)) {
            continue;
        }
        fc_point point = {run->measured_s, .y = height_of(run->predicted_s, run->measured_s, view)};
        if (i % range_stride == 0 && run->low_s > 0) {
            point.low = height_of(run->low_s, run->measured_s, view);
            point.high = height_of(run->high_s, run->measured_s, view);
            any_range = true;
        }
        fc_figure_point(figure, series_of(figure, run->group, style), point);
        shortest_s = fc_min(shortest_s, run->measured_s);
        longest_s = fc_max(longest_s, run->measured_s);
        drawn++;
    }
    const size_t exact = fc_figure_series(
        figure, (fc_series){"exact prediction", FC_STYLE_DASHES, .colour = FC_COLOUR_BLACK});
    const double ends_s[] = {shortest_s, longest_s};
    for (size_t i = 0; drawn > 0 && i < FC_COUNT_OF(ends_s); i++) {
        fc_figure_point(figure, exact,
                        (fc_point){ends_s[i], .y = height_of(ends_s[i], ends_s[i], view)});
    }
    figure->title = "Measured against predicted";
    figure->subtitle = fc_figure_text(
        figure, "%s%s measurements.%s%s",
        drawn < count ? fc_figure_text(figure, "%s of ", fc_show((double)drawn, FC_UNIT_COUNT).text)
                      : "",
        fc_show((double)count, FC_UNIT_COUNT).text,
        any_range ? " Whiskers span the forecast's 10th to 90th percentile" : "",
        !any_range              ? ""
        : range_stride > stride ? ", for an even sample."
                                : ".");
    figure->x = (fc_axis){"Measured time", FC_UNIT_SECONDS, .is_log = true};
    figure->y = view == FC_ACCURACY_PARITY
                    ? (fc_axis){"Predicted time", FC_UNIT_SECONDS, .is_log = true}
                    : (fc_axis){"Error of the prediction", .unit = FC_UNIT_FRACTION};
}
