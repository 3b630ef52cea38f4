#include <ctype.h>

#include "topologies/kinds/tree.h"

static const char *switches_text(const fc_topology_spec *spec, const fc_tree *tree,
                                 int64_t switches, fc_sketch *sketch) {
    return fc_sketch_text(sketch, "%s in %s\n%s each",
                          fc_show((double)switches, FC_UNIT_COUNT).text,
                          tree->planes > 1 ? fc_sketch_count(sketch, tree->planes, "plane") : "all",
                          fc_sketch_count(sketch, spec->radix, "port"));
}

/* Each tier has half the blocks of the one below, and the top has one for each site. Rails part at
 * the leaves; on a rail-only network they stay apart all the way up. */
void fc_tree_sketch(const fc_topology_spec *spec, const fc_fabric *fabric, fc_sketch *sketch) {
    const fc_tree *tree = &fabric->shape.tree;
    fc_sketch_gpus(sketch, FC_DRAWN_DOMAINS);
    const fc_sketch_row *gpus = &sketch->gpus;
    const size_t sites = fc_drawn_count(sketch->sites, 2);
    const size_t rails =
        fc_drawn_count(tree->rails_meet ? tree->rails : tree->planes, gpus->boxes / gpus->blocks);
    size_t blocks = rails > 1 ? (gpus->blocks + 1) / 2 : gpus->blocks;
    for (size_t i = 0; i < sketch->layer_count; i++) {
        const fc_layer *layer = &sketch->layers[i];
        const bool is_top = i + 1 == sketch->layer_count;
        const bool by_rail = rails > 1 && (i == 0 || !tree->rails_meet);
        blocks = fc_drawn_count(layer->switches, is_top || blocks < sites ? sites : blocks);
        const size_t most = by_rail ? rails : is_top ? FC_DRAWN_GPUS / sites : i == 0 ? 1 : 2;
        sketch->rows[sketch->row_count++] = (fc_sketch_row){
            .name =
                fc_sketch_text(sketch, "%c%s switches", toupper(layer->name[0]), layer->name + 1),
            .detail = switches_text(spec, tree, layer->switches, sketch),
            .links = sketch->links[i],
            .boxes = blocks * fc_drawn_count(layer->switches / (int64_t)blocks, most),
            .blocks = blocks,
            .wiring = by_rail ? FC_WIRING_RAILS : FC_WIRING_BLOCKS};
        blocks = i == 0 && rails > 1 ? blocks : (blocks + 1) / 2;
    }
}
