/* Figures of one link. Each curve prepares the link again with one input changed. */
#include "studies/link/study.h"

#include "analysis/figures/parts.h"

enum { CURVE_POINTS = 120 };

static const char *link_title(const fc_link_subject *subject) {
    return fc_preset_of(subject->spec->preset)->title;
}

static const char *route_text(fc_figure *figure, const fc_case *input) {
    const fc_link_subject subject = fc_link_subject_of(&input->scenario);
    return fc_figure_text(figure, "%s, one way through %g switch%s, for a message of %s.",
                          link_title(&subject), subject.route.switches,
                          subject.route.switches == 1 ? "" : "es",
                          fc_show(input->scenario.link_probe.size_bytes, FC_UNIT_BYTES).text);
}

static fc_status build_budget(const fc_case *input, const void *answer, fc_figure *figure,
                              FC_UNUSED fc_error *error) {
    const fc_latency_budget *budget = &((const fc_link_result *)answer)->budget;
    const fc_series logic = {"endpoints and switches", .colour = FC_COLOUR_BLUE};
    const fc_series physical = {"physical layer", .colour = FC_COLOUR_ORANGE};
    const fc_series traffic = {"size, load and errors", .colour = FC_COLOUR_GREEN};
    const fc_figure_part parts[] = {
        {"Endpoints", budget->endpoint_s, logic},
        {"Switches", budget->switch_s, logic},
        {"SerDes", budget->serdes_s, physical},
        {"FEC", budget->fec_s, physical},
        {"Optics", budget->optics_s, physical},
        {"Cables", budget->cable_s, physical},
        {"Serialisation", budget->serialisation_s, traffic},
        {"Queueing", budget->queueing_s, traffic},
        {"Retries", budget->retry_s, traffic},
    };
    figure->title = "Latency budget";
    figure->subtitle = route_text(figure, input);
    figure->x = (fc_axis){"Latency", .unit = FC_UNIT_SECONDS};
    fc_figure_breakdown(figure, parts, FC_COUNT_OF(parts), "Total");
    return FC_OK;
}

static void add_loss_curve(fc_figure *figure, const fc_link *link, fc_fec_kind kind) {
    fc_fec_spec spec = fc_link_with_fec(&link->spec, kind).fec;
    const size_t series = fc_figure_series(figure, (fc_series){.name = fc_fec_names[kind]});
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        spec.errors.ber = fc_geometric_step(figure->x.floor, figure->x.ceiling, i, CURVE_POINTS);
        fc_fec fec;
        if (fc_fec_prepare(&spec, link->spec.rate_bits_per_s, &fec, NULL) == FC_OK) {
            fc_figure_point(
                figure, series,
                (fc_point){spec.errors.ber, .y = fc_fec_frame_loss(&fec, link->packet_bytes)});
        }
    }
}

static fc_status build_fec(const fc_case *input, const void *answer, fc_figure *figure,
                           FC_UNUSED fc_error *error) {
    const fc_link *link = &((const fc_link_result *)answer)->link;
    const fc_link_subject subject = fc_link_subject_of(&input->scenario);
    const fc_fec_spec *fec = &link->spec.fec;
    const double cleanest_ber = 1e-9;
    figure->title = "Packet loss against raw bit error rate, by FEC";
    figure->subtitle = fc_figure_text(
        figure, "%s: a full packet of %s on one cable, with %s.", link_title(&subject),
        fc_show(link->packet_bytes, FC_UNIT_BYTES).text,
        fec->errors.burst_bits > 1
            ? fc_figure_text(figure, "errors in bursts of %g bits", fec->errors.burst_bits)
            : "independent errors");
    figure->x = (fc_axis){"Raw bit error rate", FC_UNIT_PROBABILITY, .is_log = true,
                          .floor = fc_clamp(fec->errors.ber / 10, 1e-16, cleanest_ber),
                          .ceiling = fc_clamp(2 * fec->errors.ber, 1e-2, FC_WORST_BER)};
    figure->y = (fc_axis){"Packet loss", FC_UNIT_PROBABILITY, .is_log = true, .floor = 1e-24};
    for (fc_fec_kind kind = FC_FEC_NONE; kind <= FC_FEC_CUSTOM; kind++) {
        if (kind != FC_FEC_CUSTOM || kind == fec->kind) {
            add_loss_curve(figure, link, kind);
        }
    }
    fc_figure_mark(
        figure, &figure->x, fec->errors.ber,
        fc_figure_text(figure, "this link: %s at %.3g", fc_fec_names[fec->kind], fec->errors.ber));
    return FC_OK;
}

static void add_window_curve(fc_figure *figure, fc_link_spec spec, fc_route route) {
    const double longest_m =
        route.switches > 1 ? fc_max(route.edge_cable_m, route.trunk_cable_m) : route.edge_cable_m;
    const size_t series = fc_figure_series(
        figure, (fc_series){.name = fc_figure_text(
                                figure, "%s cable%s", fc_show(longest_m, FC_UNIT_METRES).text,
                                figure->series_count == 0 ? " (this link)" : "")});
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        spec.credits.window_bytes =
            fc_geometric_step(figure->x.floor, figure->x.ceiling, i, CURVE_POINTS);
        fc_link link;
        if (fc_link_prepare(&spec, &link, NULL) == FC_OK) {
            fc_figure_point(figure, series,
                            (fc_point){spec.credits.window_bytes,
                                       .y = fc_link_goodput_bytes_per_s(&link, route)});
        }
    }
}

static fc_status build_credits(const fc_case *input, const void *answer, fc_figure *figure,
                               FC_UNUSED fc_error *error) {
    static const double longer_cables_m[] = {100, 500};
    const fc_link_result *result = answer;
    const fc_link_subject subject = fc_link_subject_of(&input->scenario);
    const double full_bytes = result->full_window_bytes;
    const double given_bytes = subject.spec->credits.window_bytes;
    const double reach = 32;
    figure->title = "Throughput against credit window";
    figure->subtitle =
        fc_figure_text(figure, "%s, one port. A window must cover the credit round trip, here %s.",
                       link_title(&subject), fc_show(result->round_trip_s, FC_UNIT_SECONDS).text);
    figure->x =
        (fc_axis){"Credit window", FC_UNIT_BYTES, .is_log = true,
                  .floor = fc_min(full_bytes / reach, given_bytes > 0 ? given_bytes : full_bytes),
                  .ceiling = fc_max(full_bytes * reach, given_bytes)};
    figure->y = (fc_axis){"Goodput", .unit = FC_UNIT_BYTES_PER_S};
    add_window_curve(figure, *subject.spec, subject.route);
    for (size_t i = 0; i < FC_COUNT_OF(longer_cables_m); i++) {
        const double length_m = longer_cables_m[i];
        if (length_m > fc_max(subject.route.edge_cable_m, subject.route.trunk_cable_m)) {
            add_window_curve(figure, *subject.spec,
                             (fc_route){subject.route.switches, length_m, length_m});
        }
    }
    fc_figure_mark(
        figure, &figure->x, full_bytes,
        fc_figure_text(figure, "full rate from %s", fc_show(full_bytes, FC_UNIT_BYTES).text));
    if (given_bytes > 0) {
        fc_figure_mark(
            figure, &figure->x, given_bytes,
            fc_figure_text(figure, "this link: %s", fc_show(given_bytes, FC_UNIT_BYTES).text));
    }
    return FC_OK;
}

static fc_status build_load(const fc_case *input, const void *answer, fc_figure *figure,
                            FC_UNUSED fc_error *error) {
    const fc_link *given = &((const fc_link_result *)answer)->link;
    const fc_link_subject subject = fc_link_subject_of(&input->scenario);
    const double highest_load = fc_max(0.95 * given->capacity, given->spec.load);
    figure->title = "Latency against load";
    figure->subtitle = route_text(figure, input);
    figure->x = (fc_axis){"Load", .unit = FC_UNIT_FRACTION};
    figure->y = (fc_axis){"Latency", .unit = FC_UNIT_SECONDS};
    const size_t mean = fc_figure_series(figure, (fc_series){.name = "mean"});
    const size_t median = fc_figure_series(figure, (fc_series){"median", .style = FC_STYLE_DASHES});
    const size_t tail = fc_figure_series(figure, (fc_series){.name = "99th percentile"});
    fc_case changed = {.inputs = input->inputs, .scenario = input->scenario};
    fc_hardware_spec *hardware = &changed.scenario.hardware;
    fc_link_spec *spec =
        subject.which == FC_PROBE_SCALE_UP ? &hardware->scale_up.link : &hardware->network.link;
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        spec->load = highest_load * (double)i / (CURVE_POINTS - 1);
        fc_link_result at;
        if (fc_study_run(&fc_link_study, &changed, &at, NULL) == FC_OK) {
            fc_figure_point(figure, mean, (fc_point){spec->load, .y = at.budget.total_s});
            fc_figure_point(figure, median, (fc_point){spec->load, .y = at.latency_p50_s});
            fc_figure_point(figure, tail, (fc_point){spec->load, .y = at.latency_p99_s});
        }
    }
    fc_figure_mark(figure, &figure->x, given->capacity, "saturated");
    if (given->spec.load > 0) {
        fc_figure_mark(figure, &figure->x, given->spec.load, "this link");
    }
    return FC_OK;
}

const fc_figure_recipe fc_link_figures[] = {
    {"budget", "the latency budget", build_budget},
    {"fec", "packet loss against raw bit error rate, for each code", build_fec},
    {"credits", "throughput against credit window", build_credits},
    {"load", "latency against load", build_load},
    {0}};
