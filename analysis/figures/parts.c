#include "analysis/figures/parts.h"

#include <math.h>

#include "core/text.h"
#include "scenario/gpu_name.h"

const char *fc_figure_shown(fc_figure *figure, double value, fc_unit unit) {
    return fc_figure_text(figure, "%s", fc_show(value, unit).text);
}

const char *fc_figure_lower(fc_figure *figure, const char *words) {
    char *text = fc_arena_copy(figure->arena, words);
    return text != NULL ? fc_text_lower_first(text) : "";
}

const char *fc_figure_cluster(fc_figure *figure, const fc_case *input) {
    const fc_system *system = &input->system;
    const fc_fabric_spec *network = &system->spec.network;
    const char *text =
        fc_figure_text(figure, "%s x %s", fc_show((double)system->gpus, FC_UNIT_COUNT).text,
                       fc_gpu_title(&system->spec.gpu).text);
    if (!system->network.is_built) {
        return text;
    }
    text = fc_figure_text(figure, "%s, %s, %s", text, fc_preset_of(network->link.preset)->title,
                          fc_topology_names[system->network.kind]);
    if (network->topology.oversubscription > 1) {
        text = fc_figure_text(figure, "%s at %g:1", text, network->topology.oversubscription);
    }
    return fc_figure_text(figure, "%s%s", text,
                          network->reduction.use == FC_REDUCTION_ON ? ", SHARP on" : "");
}

fc_status fc_column_axis(const fc_column *column, fc_axis *axis, fc_error *error) {
    if (column->field.type != FC_TYPE_REAL && column->field.type != FC_TYPE_COUNT) {
        return FC_REFUSE(error, "%s is not a number, so it cannot be plotted", column->name);
    }
    *axis = (fc_axis){column->label != NULL ? column->label : column->name, .unit = column->unit};
    return FC_OK;
}

void fc_figure_bar(fc_figure *figure, size_t series, const char *name, double value) {
    const bool absent = fc_is_absent(value);
    fc_figure_span(
        figure, series,
        (fc_span){fc_figure_row(figure, name), 0, absent ? 0 : value,
                  absent ? "no answer" : fc_figure_shown(figure, value, figure->x.unit)});
}

void fc_figure_breakdown(fc_figure *figure, const fc_figure_part *parts, size_t count,
                         const char *sum_name) {
    const double least_share = 1e-4;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += parts[i].value;
    }
    figure->kind = FC_FIGURE_BARS;
    double start = 0;
    for (const fc_figure_part *part = parts; part < parts + count; part++) {
        if (part->value > least_share * sum) {
            const char *label =
                fc_figure_text(figure, "%s (%.1f%%)", fc_show(part->value, figure->x.unit).text,
                               100 * part->value / sum);
            fc_figure_span(
                figure, fc_figure_series_like(figure, part->kind),
                (fc_span){fc_figure_row(figure, part->name), start, start + part->value, label});
        }
        start += part->value;
    }
    fc_figure_bar(figure, fc_figure_series(figure, (fc_series){.colour = FC_COLOUR_GREY}), sum_name,
                  sum);
}

double fc_geometric_step(double low, double high, size_t index, size_t count) {
    return low * pow(high / low, (double)index / (double)(count - 1));
}
