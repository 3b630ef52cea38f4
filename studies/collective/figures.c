/* A collective under every algorithm that its hardware offers. */
#include "studies/collective/study.h"

#include "analysis/figures/parts.h"

enum { CURVE_POINTS = 140 };

/* An algorithm keeps its colour from one figure to the next; those that share one seldom meet. */
static const fc_colour colour_of[FC_ALGORITHMS] = {
    [FC_ALGORITHM_RING] = FC_COLOUR_BLUE,
    [FC_ALGORITHM_TREE] = FC_COLOUR_ORANGE,
    [FC_ALGORITHM_HALVING_DOUBLING] = FC_COLOUR_GREY,
    [FC_ALGORITHM_HIERARCHICAL] = FC_COLOUR_SKY,
    [FC_ALGORITHM_DIRECT] = FC_COLOUR_RED,
    [FC_ALGORITHM_NVLS] = FC_COLOUR_GREEN,
    [FC_ALGORITHM_NVLS_TREE] = FC_COLOUR_GREEN,
    [FC_ALGORITHM_SHARP_LLT] = FC_COLOUR_BLACK,
    [FC_ALGORITHM_SHARP_SAT] = FC_COLOUR_PURPLE,
    [FC_ALGORITHM_NVLS_SHARP] = FC_COLOUR_RED,
    [FC_ALGORITHM_PER_RANK] = FC_COLOUR_ORANGE,
};

/* FC_ABSENT if the algorithm cannot run, or if it is only a name for a choice among others. */
static double time_of(const fc_collective_job *job, fc_algorithm algorithm, double size_bytes) {
    fc_collective_time time;
    const bool runs = fc_collective_job_time(job, algorithm, size_bytes, &time, NULL) == FC_OK &&
                      (algorithm == FC_ALGORITHM_AUTO || algorithm == time.algorithm);
    return runs ? time.time_s : FC_ABSENT;
}

static fc_status build_algorithms(const fc_case *input, const void *answer, fc_figure *figure,
                                  fc_error *error) {
    const fc_collective_result *result = answer;
    fc_collective_job job;
    FC_TRY(fc_collective_job_of(input, &job, error));
    figure->kind = FC_FIGURE_BARS;
    figure->title = fc_figure_text(
        figure, "Time of %s%s%s by algorithm", fc_op_names[job.op],
        result->size_bytes > 0 ? " on " : "",
        result->size_bytes > 0 ? fc_show(result->size_bytes, FC_UNIT_BYTES).text : "");
    figure->subtitle = fc_figure_text(figure, "%s.", fc_figure_cluster(figure, input));
    figure->x = (fc_axis){"Time", .unit = FC_UNIT_SECONDS};
    const size_t chosen = fc_figure_series(figure, (fc_series){.name = "in use"});
    const size_t other = fc_figure_series(figure, (fc_series){.colour = FC_COLOUR_PALE});
    for (size_t i = FC_ALGORITHM_AUTO + 1; i < FC_ALGORITHMS; i++) {
        const fc_algorithm algorithm = (fc_algorithm)i;
        const double time_s = time_of(&job, algorithm, result->size_bytes);
        if (time_s > 0) {
            fc_figure_bar(figure, algorithm == result->time.algorithm ? chosen : other,
                          fc_algorithm_names[algorithm], time_s);
        }
    }
    return FC_OK;
}

/* `bus_factor` turns size / time into bus bandwidth; 0 draws the time itself. */
static void add_curve(fc_figure *figure, const fc_collective_job *job, fc_algorithm algorithm,
                      fc_series look, double bus_factor) {
    size_t series = SIZE_MAX;
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        const double bytes = fc_geometric_step(figure->x.floor, figure->x.ceiling, i, CURVE_POINTS);
        const double time_s = time_of(job, algorithm, bytes);
        if (series == SIZE_MAX && time_s > 0) {
            series = fc_figure_series(figure, look);
        }
        fc_figure_point(
            figure, series,
            (fc_point){bytes, .y = bus_factor > 0 ? bus_factor * bytes / time_s : time_s});
    }
}

/* Marks the changes of winner that the figure's sizes reach, and notes who wins among them. */
static void mark_crossovers(fc_figure *figure, const fc_crossovers *crossovers,
                            bool wins[FC_ALGORITHMS]) {
    for (size_t i = 0; i < crossovers->count; i++) {
        const fc_crossover *turn = &crossovers->at[i];
        const bool ended = i + 1 < crossovers->count && turn[1].from_bytes <= figure->x.floor;
        if (ended || turn->from_bytes >= figure->x.ceiling) {
            continue;
        }
        wins[turn->algorithm] = true;
        if (i > 0 && turn->from_bytes > figure->x.floor) {
            fc_figure_mark(figure, &figure->x, turn->from_bytes,
                           fc_figure_text(figure, "%s from %s", fc_algorithm_names[turn->algorithm],
                                          fc_show(turn->from_bytes, FC_UNIT_BYTES).text));
        }
    }
}

static fc_status build_curves(const fc_case *input, const fc_collective_result *result,
                              fc_figure *figure, fc_error *error) {
    const double smallest_bytes = 0x1p10;
    const double largest_bytes = 0x1p34;
    if (result->size_bytes == 0) {
        *figure = (fc_figure){.arena = figure->arena};
        return build_algorithms(input, result, figure, error);
    }
    fc_collective_job job;
    FC_TRY(fc_collective_job_of(input, &job, error));
    const double one_token_bytes =
        fc_op_is_moe(job.op) ? result->size_bytes / job.exchange.tokens : 0;
    figure->title =
        fc_figure_text(figure, "%s of %s against size", figure->y.label, fc_op_names[job.op]);
    figure->subtitle = fc_figure_text(figure, "%s. Dashed algorithms never win.",
                                      fc_figure_cluster(figure, input));
    figure->x =
        (fc_axis){"Size", FC_UNIT_BYTES, .is_log = true,
                  .floor = fc_min(fc_max(smallest_bytes, one_token_bytes), result->size_bytes),
                  .ceiling = fc_max(largest_bytes, result->size_bytes)};
    const fc_crossovers crossovers = fc_collective_crossovers(&job, FC_ALGORITHM_AUTO, false);
    bool wins[FC_ALGORITHMS] = {false};
    mark_crossovers(figure, &crossovers, wins);
    const double bus_factor =
        figure->y.unit == FC_UNIT_SECONDS ? 0 : fc_busbw_factor(job.op, result->ranks);
    add_curve(
        figure, &job, FC_ALGORITHM_AUTO,
        (fc_series){"auto: the fastest at each size", FC_STYLE_HALO, .colour = FC_COLOUR_PALE},
        bus_factor);
    for (size_t i = FC_ALGORITHM_AUTO + 1; i < FC_ALGORITHMS; i++) {
        add_curve(figure, &job, (fc_algorithm)i,
                  (fc_series){fc_algorithm_names[i], wins[i] ? FC_STYLE_LINE : FC_STYLE_DASHES,
                              colour_of[i], .named_at_end = true},
                  bus_factor);
    }
    return FC_OK;
}

static fc_status build_bandwidth(const fc_case *input, const void *answer, fc_figure *figure,
                                 fc_error *error) {
    figure->y = (fc_axis){"Bus bandwidth", .unit = FC_UNIT_BYTES_PER_S};
    return build_curves(input, answer, figure, error);
}

static fc_status build_latency(const fc_case *input, const void *answer, fc_figure *figure,
                               fc_error *error) {
    figure->y = (fc_axis){"Time", FC_UNIT_SECONDS, .is_log = true};
    return build_curves(input, answer, figure, error);
}

const fc_figure_recipe fc_collective_figures[] = {
    {"bandwidth", "bus bandwidth against size, with the algorithm crossovers", build_bandwidth},
    {"latency", "time against size, with the algorithm crossovers", build_latency},
    {"algorithms", "the time of each algorithm at the given size", build_algorithms},
    {0}};
