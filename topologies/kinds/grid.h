/* Direct networks: routers at the GPUs, joined along axes with no switches between them. */
#ifndef FC_TOPOLOGIES_KINDS_GRID_H
#define FC_TOPOLOGIES_KINDS_GRID_H

#include "topologies/topology.h"

/* Takes the axes from `dims`, or lays one router for each GPU on at most `default_axes` (1 or 2).
 */
fc_status fc_grid_choose_axes(const fc_topology_spec *spec, const fc_site *site, int default_axes,
                              fc_grid *grid, fc_error *error);

/* As fc_grid_choose_axes, for a topology that has one axis. */
fc_status fc_grid_choose_line(const fc_topology_spec *spec, fc_fabric *fabric, fc_error *error);

/* Shares each router's ports among `degree` links. */
void fc_grid_share_ports(const fc_topology_spec *spec, int64_t degree, fc_fabric *fabric);

/* Finishes a grid whose axes are chosen. The fabric's route[0] is one link long, and route[1] is
 * the longest. */
void fc_grid_build(const fc_fabric_spec *spec, bool wraps, fc_fabric *fabric);

/* The same without the routes. */
void fc_grid_wire(const fc_topology_spec *spec, bool wraps, fc_fabric *fabric);

void fc_grid_place(const fc_topology_spec *spec, const fc_fabric *fabric, const fc_members *group,
                   fc_fabric_path *path);
void fc_grid_measure(const fc_topology_spec *spec, const fc_fabric *fabric,
                     fc_graph_measures *measures);
size_t fc_grid_layers(const fc_fabric_spec *spec, const fc_fabric *fabric, fc_layer *layers);

void fc_grid_sketch(const fc_topology_spec *spec, const fc_fabric *fabric, fc_sketch *sketch);

/* The one layer of a direct network with this many links. */
fc_layer fc_direct_layer(const fc_fabric_spec *spec, const fc_grid *grid, int64_t links);

extern const fc_topology_formulas fc_grid_formulas;

#define FC_GRID_METHODS                                                                \
    .formulas = &fc_grid_formulas, .place = fc_grid_place, .measure = fc_grid_measure, \
    .layers = fc_grid_layers, .sketch = fc_grid_sketch

#endif
