/* A fabric by tier, and what it costs. The diagram is a schematic: a few boxes show each tier's
 * pattern of wiring, and the text beside them gives the real counts. */
#include "studies/topology/study.h"

#include <ctype.h>

#include "analysis/figures/parts.h"

enum { DRAWN_GPUS = 4, DRAWN_DOMAINS = 4, DRAWN_PEERS = 8 };

static const fc_peering peering_of[FC_TOPOLOGY_OPTICAL_ALTERNATING + 1] = {
    [FC_TOPOLOGY_DRAGONFLY] = FC_PEERING_GROUPS,
    [FC_TOPOLOGY_TORUS] = FC_PEERING_RING,
    [FC_TOPOLOGY_MESH] = FC_PEERING_LINE,
    [FC_TOPOLOGY_HYPERCUBE] = FC_PEERING_CUBE,
    [FC_TOPOLOGY_RING] = FC_PEERING_RING,
    [FC_TOPOLOGY_FULL_MESH] = FC_PEERING_ALL,
    [FC_TOPOLOGY_OPTICAL_ALTERNATING] = FC_PEERING_ALL,
};

/* The largest power of two that exceeds neither. */
static size_t drawn_count(int64_t count, size_t most) {
    size_t drawn = 1;
    while (2 * drawn <= most && (int64_t)(2 * drawn) <= count) {
        drawn *= 2;
    }
    return drawn;
}

static const char *counted(fc_figure *figure, int64_t count, const char *one, const char *many) {
    return fc_figure_text(figure, "%s %s", fc_show((double)count, FC_UNIT_COUNT).text,
                          count == 1 ? one : many);
}

static const char *links_text(fc_figure *figure, const fc_fabric *fabric, const fc_parts *parts,
                              size_t layer) {
    return fc_figure_text(figure, "%s of %s\n%s %s",
                          counted(figure, parts->layer[layer].cables, "link", "links"),
                          fc_show(fabric->link.spec.rate_bits_per_s, FC_UNIT_BITS_PER_S).text,
                          fc_show(parts->layer[layer].cable_length_m, FC_UNIT_METRES).text,
                          fc_medium_names[parts->medium[layer]]);
}

/* The scale-up fabric, under the GPUs: a tier of switches, or wires between the GPUs. */
static void add_scale_up(fc_figure *figure, const fc_system *system, fc_tier *gpus) {
    const fc_fabric *fabric = &system->scale_up;
    const fc_parts parts = system->scale_up_parts;
    if (parts.layer_count == 0) {
        return;
    }
    const char *links = links_text(figure, fabric, &parts, 0);
    if (parts.switches == 0) {
        gpus->peering = peering_of[fabric->kind];
        gpus->peers = gpus->boxes / gpus->blocks;
        gpus->peer_links =
            fc_figure_text(figure, "Scale-up %s:\n%s", fc_topology_names[fabric->kind], links);
        return;
    }
    const size_t per_domain =
        drawn_count(parts.switches / system->domains, gpus->blocks > 2 ? 2 : 4);
    fc_figure_tier(figure,
                   (fc_tier){"Scale-up switches",
                             fc_figure_text(figure, "%s in all\n%s",
                                            fc_show((double)parts.switches, FC_UNIT_COUNT).text,
                                            fc_preset_of(fabric->link.spec.preset)->title),
                             links, gpus->blocks * per_domain, gpus->blocks, FC_WIRING_BLOCKS,
                             .colour = FC_COLOUR_GREEN});
}

static const char *switches_text(fc_figure *figure, const fc_system *system, int64_t switches) {
    const int64_t planes = system->network.shape.tree.planes;
    return fc_figure_text(figure, "%s in %s\n%s each",
                          fc_show((double)switches, FC_UNIT_COUNT).text,
                          planes > 1 ? counted(figure, planes, "plane", "planes") : "all",
                          counted(figure, system->spec.network.topology.radix, "port", "ports"));
}

/* Each tier has half the blocks of the one below, and the top has one. Rails part at the leaves;
 * on a rail-only network they stay apart all the way up. */
static void add_tree(fc_figure *figure, const fc_system *system, const fc_parts *parts,
                     const fc_tier *gpus) {
    const fc_fabric *fabric = &system->network;
    const fc_tree *tree = &fabric->shape.tree;
    const size_t rails =
        drawn_count(tree->rails_meet ? tree->rails : tree->planes, gpus->boxes / gpus->blocks);
    size_t blocks = rails > 1 ? (gpus->blocks + 1) / 2 : gpus->blocks;
    for (size_t i = 0; i < parts->layer_count; i++) {
        const fc_layer *layer = &parts->layer[i];
        const bool is_top = i + 1 == parts->layer_count;
        const bool by_rail = rails > 1 && (i == 0 || !tree->rails_meet);
        blocks = drawn_count(layer->switches, is_top ? 1 : blocks);
        const size_t most = by_rail ? rails : is_top ? DRAWN_GPUS : i == 0 ? 1 : 2;
        const char *name =
            fc_figure_text(figure, "%c%s switches", toupper(layer->name[0]), layer->name + 1);
        fc_figure_tier(figure,
                       (fc_tier){name, switches_text(figure, system, layer->switches),
                                 links_text(figure, fabric, parts, i),
                                 blocks * drawn_count(layer->switches / (int64_t)blocks, most),
                                 blocks, by_rail ? FC_WIRING_RAILS : FC_WIRING_BLOCKS,
                                 .colour = FC_COLOUR_BLUE});
        blocks = i == 0 && rails > 1 ? blocks : (blocks + 1) / 2;
    }
}

static void add_dragonfly(fc_figure *figure, const fc_fabric *fabric, const fc_parts *parts,
                          const fc_tier *gpus) {
    const fc_dragonfly *shape = &fabric->shape.dragonfly;
    const size_t groups = drawn_count(shape->groups, gpus->blocks);
    const size_t peers = drawn_count(shape->switches_per_group, DRAWN_GPUS);
    fc_figure_tier(
        figure,
        (fc_tier){"Switches",
                  fc_figure_text(figure, "%s in %s",
                                 fc_show((double)parts->switches, FC_UNIT_COUNT).text,
                                 counted(figure, shape->groups * shape->planes, "group", "groups")),
                  links_text(figure, fabric, parts, 0), groups * peers, groups, FC_WIRING_RAILS,
                  FC_PEERING_GROUPS, peers,
                  fc_figure_text(figure, "%s within groups\n%s between groups",
                                 counted(figure, parts->layer[1].links, "link", "links"),
                                 fc_show((double)parts->layer[2].links, FC_UNIT_COUNT).text),
                  FC_COLOUR_BLUE});
}

static void add_grid(fc_figure *figure, const fc_fabric *fabric, const fc_parts *parts,
                     const fc_tier *gpus) {
    const fc_grid *grid = &fabric->shape.grid;
    const bool one_each = grid->gpus_per_router == 1;
    const size_t boxes = one_each ? gpus->boxes : gpus->blocks;
    const char *detail = fc_figure_text(figure, "%s in all\n%s each",
                                        fc_show((double)grid->routers, FC_UNIT_COUNT).text,
                                        counted(figure, grid->degree, "neighbour", "neighbours"));
    const char *links = fc_figure_text(figure, "%s\nin %s", links_text(figure, fabric, parts, 0),
                                       counted(figure, grid->axes, "dimension", "dimensions"));
    fc_figure_tier(figure, (fc_tier){"Routers", detail, NULL, boxes, gpus->blocks,
                                     one_each ? FC_WIRING_RAILS : FC_WIRING_BLOCKS,
                                     peering_of[fabric->kind], boxes, links, FC_COLOUR_BLUE});
}

/* The same transceivers serve the mesh, under the GPUs, and the rails in turn. */
static void add_alternating(fc_figure *figure, const fc_fabric *fabric, const fc_parts *parts,
                            fc_tier gpus) {
    gpus.peering = FC_PEERING_ALL;
    gpus.peers = gpus.boxes / gpus.blocks;
    gpus.peer_links =
        fc_figure_text(figure, "Mesh phase:\n%s", links_text(figure, fabric, parts, 0));
    fc_figure_tier(figure, gpus);
    if (parts->layer_count > 1) {
        fc_figure_tier(figure,
                       (fc_tier){"Rails", "fibre rings, with no packet switches",
                                 fc_figure_text(figure, "Rail phase:\n%s",
                                                links_text(figure, fabric, parts, 1)),
                                 gpus.peers, 1, FC_WIRING_RAILS, .colour = FC_COLOUR_ORANGE});
    }
}

static fc_tier gpu_tier(fc_figure *figure, const fc_system *system, size_t most_domains) {
    const size_t domains = drawn_count(system->domains, most_domains);
    const int64_t domain_gpus = fc_min_count(system->scale_up_domain, system->gpus);
    const char *detail = fc_figure_text(figure, "%s in all\n%s of %s",
                                        fc_show((double)system->gpus, FC_UNIT_COUNT).text,
                                        counted(figure, system->domains, "domain", "domains"),
                                        fc_show((double)domain_gpus, FC_UNIT_COUNT).text);
    return (fc_tier){"GPUs", detail,
                     .boxes = domains *
                              drawn_count(domain_gpus, domains == 1 ? DRAWN_PEERS : DRAWN_GPUS),
                     .blocks = domains, .colour = FC_COLOUR_GREY};
}

fc_status fc_fabric_figure(const fc_case *input, FC_UNUSED const void *unused, fc_figure *figure,
                           FC_UNUSED fc_error *error) {
    const fc_system *system = &input->system;
    const fc_fabric *network = &system->network;
    const fc_parts parts = system->network_parts;
    const bool is_grid = parts.layer_count > 0 && parts.switches == 0 && !system->alternates;
    const size_t grid_domains =
        network->shape.grid.gpus_per_router == 1 ? DRAWN_PEERS / DRAWN_GPUS : DRAWN_PEERS;
    fc_tier gpus = gpu_tier(figure, system, is_grid ? grid_domains : DRAWN_DOMAINS);
    figure->kind = FC_FIGURE_TIERS;
    figure->title = "The fabric by tier";
    figure->subtitle = fc_figure_text(
        figure, "%s.\nThe boxes show the pattern of wiring; the text gives the counts.",
        fc_figure_cluster(figure, input));
    if (system->alternates) {
        add_alternating(figure, network, &parts, gpus);
        return FC_OK;
    }
    add_scale_up(figure, system, &gpus);
    figure->gpu_tier = figure->tier_count;
    fc_figure_tier(figure, gpus);
    if (is_grid) {
        add_grid(figure, network, &parts, &gpus);
    } else if (parts.layer_count > 0 && network->kind == FC_TOPOLOGY_DRAGONFLY) {
        add_dragonfly(figure, network, &parts, &gpus);
    } else if (parts.layer_count > 0) {
        add_tree(figure, system, &parts, &gpus);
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
    {"fabric", "a diagram of the fabric by tier", fc_fabric_figure},
    {"cost", "the network's price by part", build_cost},
    {0}};
