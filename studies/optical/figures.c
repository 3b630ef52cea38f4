/* An alternating optical network beside its rivals. */
#include "studies/optical/study.h"

#include "analysis/figures/parts.h"

static const char *setting_text(fc_figure *figure, const fc_case *input,
                                const fc_optical_result *result) {
    return fc_figure_text(figure, "%s GPUs in meshes of %s; %s, with an outage of %s.",
                          fc_show((double)result->gpus, FC_UNIT_COUNT).text,
                          fc_show((double)result->mesh_gpus, FC_UNIT_COUNT).text,
                          fc_preset_of(input->scenario.hardware.optical.preset)->title,
                          fc_show(result->outage_s, FC_UNIT_SECONDS).text);
}

static fc_status build_timeline(const fc_case *input, const void *answer, fc_figure *figure,
                                FC_UNUSED fc_error *error) {
    const fc_optical_result *result = answer;
    figure->kind = FC_FIGURE_BARS;
    figure->title = "One step's traffic, in order";
    figure->subtitle = setting_text(figure, input, result);
    figure->x = (fc_axis){"Time", .unit = FC_UNIT_SECONDS};
    const size_t mesh =
        fc_figure_series(figure, (fc_series){"tensor or expert traffic", .colour = FC_COLOUR_BLUE});
    const size_t rail =
        fc_figure_series(figure, (fc_series){"data-parallel traffic", .colour = FC_COLOUR_GREEN});
    const size_t outage =
        fc_figure_series(figure, (fc_series){"switching outage", .colour = FC_COLOUR_RED});
    const size_t barrier =
        fc_figure_series(figure, (fc_series){"barrier", .colour = FC_COLOUR_PALE});
    for (size_t kind = 0; kind < FC_DESIGNS; kind++) {
        const fc_optical_design *design = &result->design[kind];
        if (!(design->time_s > 0)) {
            continue;
        }
        const size_t row = fc_figure_row(figure, fc_optical_design_labels[kind]);
        const size_t handover = kind == FC_DESIGN_ALTERNATING ? outage : barrier;
        const double handover_s = design->handover_s / FC_SWITCHINGS_PER_STEP;
        fc_figure_stack(figure, mesh, row, design->mesh_s,
                        fc_figure_shown(figure, design->mesh_s, FC_UNIT_SECONDS));
        fc_figure_stack(figure, handover, row, handover_s, NULL);
        fc_figure_stack(figure, rail, row, design->rail_s,
                        fc_figure_shown(figure, design->rail_s, FC_UNIT_SECONDS));
        fc_figure_stack(figure, handover, row, handover_s, NULL);
        fc_figure_stack(
            figure, handover, row, 0,
            fc_figure_text(figure, "%s in all", fc_show(design->time_s, FC_UNIT_SECONDS).text));
    }
    return FC_OK;
}

static fc_status build_outage(const fc_case *input, const void *answer, fc_figure *figure,
                              FC_UNUSED fc_error *error) {
    enum { CURVE_POINTS = 120 };
    const fc_optical_result *result = answer;
    const fc_optical_design *alternating = &result->design[FC_DESIGN_ALTERNATING];
    const double traffic_s = alternating->time_s - alternating->handover_s;
    const double shortest_s = 1e-4 * traffic_s;
    double longest_s = fc_max(traffic_s, result->outage_s);
    for (size_t kind = FC_DESIGN_STATIC; kind < FC_DESIGNS; kind++) {
        longest_s = fc_max(result->design[kind].break_even_s, longest_s);
    }
    figure->title = "The outage at which switching stops paying";
    figure->subtitle = setting_text(figure, input, result);
    figure->x = (fc_axis){"Outage of one switching", FC_UNIT_SECONDS, .is_log = true,
                          .ceiling = 1.5 * longest_s};
    figure->y = (fc_axis){"One step's traffic", .unit = FC_UNIT_SECONDS};
    const double first_s = result->outage_s > 0 ? fc_min(shortest_s, result->outage_s) : shortest_s;
    const size_t curve = fc_figure_series(
        figure, (fc_series){.name = fc_optical_design_labels[FC_DESIGN_ALTERNATING]});
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        const double outage_s = fc_geometric_step(first_s, figure->x.ceiling, i, CURVE_POINTS);
        fc_figure_point(figure, curve,
                        (fc_point){outage_s, .y = traffic_s + FC_SWITCHINGS_PER_STEP * outage_s});
    }
    const size_t ties = fc_figure_series(
        figure, (fc_series){"break-even", FC_STYLE_POINTS, .colour = FC_COLOUR_BLACK});
    for (size_t kind = FC_DESIGN_STATIC; kind < FC_DESIGNS; kind++) {
        const fc_optical_design *rival = &result->design[kind];
        const size_t level =
            fc_figure_series(figure, (fc_series){fc_optical_design_labels[kind], FC_STYLE_DASHES,
                                                 .named_at_end = true});
        fc_figure_point(figure, level, (fc_point){first_s, .y = rival->time_s});
        fc_figure_point(figure, level, (fc_point){figure->x.ceiling, .y = rival->time_s});
        fc_figure_point(
            figure, ties,
            (fc_point){rival->break_even_s, rival->time_s,
                       .label = fc_figure_shown(figure, rival->break_even_s, FC_UNIT_SECONDS)});
    }
    fc_figure_mark(figure, &figure->x, result->outage_s, "this switch");
    return FC_OK;
}

const fc_figure_recipe fc_optical_figures[] = {
    {"timeline", "one step's traffic and switchings, beside the rival designs", build_timeline},
    {"outage", "the traffic's time against the outage, with the break-even points", build_outage},
    {0}};
