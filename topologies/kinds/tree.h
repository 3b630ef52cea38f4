/* Folded Clos networks: what fat trees, rails and single-stage pods share. */
#ifndef FC_TOPOLOGIES_KINDS_TREE_H
#define FC_TOPOLOGIES_KINDS_TREE_H

#include "topologies/topology.h"

/* How endpoints are dealt to planes and leaves. */
typedef struct {
    int64_t planes;
    int64_t rails; /* in each plane */
    int64_t rail_endpoints;
    int64_t tiers;            /* auto: the fewest that hold the endpoints */
    bool planes_share_switch; /* planes smaller than a switch are packed into one */
    bool rails_meet;
} fc_tree_plan;

/* The plan of a tree whose leaves take the endpoints in order, on the planes that `spec` asks. */
fc_status fc_tree_plan_in_order(const fc_topology_spec *spec, const fc_site *site,
                                fc_tree_plan *plan, fc_error *error);

/* The rails that a host's ports form. Domains that share a host share its rails too. */
int64_t fc_tree_rails(const fc_site *site, int64_t host_ports);

/* The fabric's route[t] turns at tier t + 1. */
fc_status fc_tree_build(const fc_fabric_spec *spec, const fc_tree_plan *plan, fc_fabric *fabric,
                        fc_error *error);

/* The last step of fc_tree_build: what follows from the tree's counts and working uplinks. */
void fc_tree_finish(const fc_fabric_spec *spec, fc_fabric *fabric);

void fc_tree_place(const fc_topology_spec *spec, const fc_fabric *fabric, const fc_members *group,
                   fc_fabric_path *path);

/* The second half of fc_tree_place: the path of a group that leaves the subtrees of the lowest
 * `crossed` tiers, with these outflows. */
void fc_tree_route(const fc_topology_spec *spec, const fc_fabric *fabric, const fc_members *group,
                   const fc_level_outflow *outflows, int64_t crossed, fc_fabric_path *path);

void fc_tree_measure(const fc_topology_spec *spec, const fc_fabric *fabric,
                     fc_graph_measures *measures);
size_t fc_tree_layers(const fc_fabric_spec *spec, const fc_fabric *fabric, fc_layer *layers);

void fc_tree_sketch(const fc_topology_spec *spec, const fc_fabric *fabric, fc_sketch *sketch);

extern const fc_topology_formulas fc_tree_formulas;

/* The members of a descriptor that every tree has in common. */
#define FC_TREE_METHODS                                                          \
    .has_switches = true, .formulas = &fc_tree_formulas, .place = fc_tree_place, \
    .measure = fc_tree_measure, .layers = fc_tree_layers, .sketch = fc_tree_sketch

#endif
