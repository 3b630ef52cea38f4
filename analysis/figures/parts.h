/* Pieces that the builders of figures share. */
#ifndef FC_ANALYSIS_FIGURES_PARTS_H
#define FC_ANALYSIS_FIGURES_PARTS_H

#include "analysis/study.h"
#include "reports/figure.h"

#define FC_UNUSED __attribute__((unused))

/* fc_show, kept in the figure's memory. */
const char *fc_figure_shown(fc_figure *figure, double value, fc_unit unit);

/* Words for the middle of a sentence. */
const char *fc_figure_lower(fc_figure *figure, const char *words);

/* "1,024 x NVIDIA H100, InfiniBand NDR, rail-optimised fat tree, SHARP on". */
const char *fc_figure_cluster(fc_figure *figure, const fc_case *input);

/* The axis for a column; refuses a column that does not hold numbers. */
fc_status fc_column_axis(const fc_column *column, fc_axis *axis, fc_error *error);

/* A bar from zero in a row of its own, labelled with its value; FC_ABSENT reads "no answer". */
void fc_figure_bar(fc_figure *figure, size_t series, const char *name, double value);

typedef struct {
    const char *name;
    double value;
    fc_series kind; /* parts of one kind share a colour and an entry in the legend */
} fc_figure_part;

/* A waterfall: each part starts where the last ended, and a row for their sum follows. Parts too
 * small to matter are left out. Set the x axis first. */
void fc_figure_breakdown(fc_figure *figure, const fc_figure_part *parts, size_t count,
                         const char *sum_name);

/* The index-th of `count` values spaced evenly in ratio from `low` to `high`. */
double fc_geometric_step(double low, double high, size_t index, size_t count);

#endif
