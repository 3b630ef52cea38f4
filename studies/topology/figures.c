/* A fabric by tier, and what it costs. */
#include "studies/topology/study.h"

#include "analysis/figures/parts.h"
#include "studies/topology/audit.h"
#include "topologies/system_sketch.h"

static void add_row(fc_figure *figure, const fc_sketch_row *row) {
    static const fc_colour colours[] = {[FC_ROW_NETWORK] = FC_COLOUR_BLUE,
                                        [FC_ROW_SCALE_UP] = FC_COLOUR_GREEN,
                                        [FC_ROW_GPUS] = FC_COLOUR_GREY,
                                        [FC_ROW_FIBRE] = FC_COLOUR_ORANGE};
    fc_figure_tier(figure, (fc_tier){row->name, row->detail, row->links, row->boxes, row->blocks,
                                     row->wiring, row->peering, row->peers, row->peer_links,
                                     colours[row->kind]});
}

fc_status fc_fabric_figure(const fc_case *input, FC_UNUSED const void *unused, fc_figure *figure,
                           fc_error *error) {
    if (input->system.spec.network.topology.survey != NULL) {
        return fc_audit_wiring_figure(input, NULL, figure, error);
    }
    fc_sketch sketch;
    fc_system_sketch(&input->system, figure->arena, &sketch);
    figure->kind = FC_FIGURE_TIERS;
    figure->title = "The fabric by tier";
    figure->subtitle = fc_figure_text(
        figure, "%s.\nThe boxes show the pattern of wiring; the text gives the counts.",
        fc_figure_cluster(figure, input));
    if (sketch.scale_up.boxes > 0) {
        sketch.scale_up.detail =
            fc_figure_text(figure, "%s\n%s", sketch.scale_up.detail,
                           fc_preset_of(input->system.scale_up.link.spec.preset)->title);
        add_row(figure, &sketch.scale_up);
    }
    figure->gpu_tier = figure->tier_count;
    add_row(figure, &sketch.gpus);
    for (size_t i = 0; i < sketch.row_count; i++) {
        add_row(figure, &sketch.rows[i]);
    }
    return FC_OK;
}

static fc_status build_cost(const fc_case *input, const void *answer, fc_figure *figure,
                            fc_error *error) {
    const fc_parts *parts = &((const fc_topology_result *)answer)->network.parts;
    if (!(parts->cost_usd > 0)) {
        return FC_NO_ANSWER(error, "the network has no parts, or a part has no price");
    }
    fc_figure_part costs[FC_PART_NIC];
    for (size_t kind = 0; kind < FC_COUNT_OF(costs); kind++) {
        const fc_part *part = &parts->part[kind];
        costs[kind] =
            (fc_figure_part){fc_figure_text(figure, "%s (%s)", fc_part_labels[kind],
                                            fc_show((double)part->count, FC_UNIT_COUNT).text),
                             part->count > 0 ? (double)part->count * part->unit_usd : 0,
                             {.colour = FC_COLOUR_BLUE}};
    }
    figure->title = "What the network costs";
    figure->subtitle = fc_figure_text(figure, "%s. NICs are in the price of the servers.",
                                      fc_figure_cluster(figure, input));
    figure->x = (fc_axis){"Purchase price", .unit = FC_UNIT_USD};
    fc_figure_breakdown(figure, costs, FC_COUNT_OF(costs), "Total");
    return FC_OK;
}

const fc_figure_recipe fc_topology_figures[] = {
    {"fabric", "a diagram of the fabric by tier, or of a fabric file with its faults",
     fc_fabric_figure},
    {"cost", "the network's price by part", build_cost},
    {"leaves", "the oversubscription of each leaf of a fabric file", fc_audit_leaves_figure},
    {0}};
