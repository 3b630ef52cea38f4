/* Who has the cluster's GPUs. */
#include <math.h>

#include "analysis/figures/parts.h"
#include "studies/load/study.h"

typedef enum { AT_PEAK, OFF_PEAK, ON_AVERAGE } moment;

/* Of runs that take turns, the one with the largest share stands for the moments of a day. */
static bool waits_its_turn(const fc_load_result *result, size_t job) {
    bool waits = false;
    for (size_t other = 0; other < result->job_count; other++) {
        const double more = result->jobs[other].share - result->jobs[job].share;
        waits |= fc_job_set_has(result->shares.in_turn, other) &&
                 (more > 0 || (more == 0 && other < job));
    }
    return waits && fc_job_set_has(result->shares.in_turn, job);
}

static double gpus_at(const fc_load_result *result, size_t job, moment when) {
    const fc_load_row *row = &result->jobs[job];
    if (when == ON_AVERAGE) {
        return row->busy_gpus;
    }
    if (waits_its_turn(result, job)) {
        return 0;
    }
    return when == OFF_PEAK && !fc_is_absent(row->off_peak_gpus) ? row->off_peak_gpus : row->gpus;
}

static void add_moment(const fc_load_result *result, moment when, const char *name,
                       fc_figure *figure) {
    const size_t place = fc_figure_row(figure, name);
    const double paid_gpus = (double)result->costs.paid_gpus;
    const double labelled_gpus = paid_gpus / 20;
    double free_gpus = paid_gpus;
    for (size_t job = 0; job <= result->job_count; job++) {
        const double gpus = job < result->job_count ? gpus_at(result, job, when) : free_gpus;
        free_gpus -= gpus;
        if (round(gpus) > 0) {
            fc_figure_stack(
                figure, job, place, gpus,
                gpus >= labelled_gpus ? fc_figure_shown(figure, round(gpus), FC_UNIT_COUNT) : NULL);
        }
    }
}

static fc_status build_shares(FC_UNUSED const fc_case *input, const void *answer, fc_figure *figure,
                              FC_UNUSED fc_error *error) {
    const fc_load_result *result = answer;
    figure->kind = FC_FIGURE_BARS;
    figure->title = "Who has the GPUs";
    figure->subtitle = fc_figure_text(figure, "%s GPUs; the average is over %s",
                                      fc_figure_shown(figure, result->all.held_gpus, FC_UNIT_COUNT),
                                      fc_figure_shown(figure, result->horizon_days, FC_UNIT_DAYS));
    figure->x = (fc_axis){"GPUs", FC_UNIT_COUNT, .is_log = false};
    for (size_t job = 0; job < result->job_count; job++) {
        fc_figure_series(figure,
                         (fc_series){.name = fc_figure_text(figure, "%s", result->jobs[job].name)});
    }
    fc_figure_series(figure, (fc_series){.name = "idle", .colour = FC_COLOUR_PALE});
    add_moment(result, AT_PEAK, result->night > 0 ? "Held at the peak" : "Held", figure);
    if (result->night > 0) {
        add_moment(result, OFF_PEAK, "Held off peak", figure);
    }
    add_moment(result, ON_AVERAGE, "At work, on average", figure);
    return FC_OK;
}

const fc_figure_recipe fc_load_figures[] = {{"jobs", "who has the GPUs", build_shares}, {0}};
