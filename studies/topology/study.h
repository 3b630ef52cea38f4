/* The result of the topology study. */
#ifndef FC_STUDIES_TOPOLOGY_STUDY_H
#define FC_STUDIES_TOPOLOGY_STUDY_H

#include "analysis/figures/recipe.h"
#include "topologies/parts.h"

/* Bandwidths are in one direction. A fabric that is not built has no parts and no throughput. */
typedef struct {
    fc_topology_kind kind;
    fc_graph_measures graph; /* of one domain, on a scale-up fabric */
    double bisection_bytes_per_s;
    double all_to_all_bytes_per_s; /* for each GPU */
    fc_parts parts;
} fc_fabric_result;

/* What only a fabric file can show. A design has every node named, and no faults. */
typedef struct {
    int64_t hosts;
    int64_t unnamed_nics;
    int64_t sharp_engines;
    int64_t separate_parts;
    int64_t degraded_links;
    int64_t missing_links;
    int64_t wrong_rail_nics;
    double worst_oversubscription;
    double median_oversubscription;
} fc_audit_result;

typedef struct {
    int64_t gpus;
    int64_t switches; /* these three are the file's where there is one, and else the parts' */
    int64_t cables;
    int64_t trunk_links;
    int64_t tiers;
    int64_t tier_switches[3]; /* leaf, spine and core */
    int64_t tier_links[3];    /* below each of those */
    int64_t node_racks;
    int64_t racks;
    double cost_per_gpu_usd;
    fc_audit_result audit;
    fc_fabric_result network;
    fc_fabric_result scale_up;
} fc_topology_result;

void fc_topology_describe(const fc_case *input, const void *output, fc_document *document);
void fc_topology_explain(const fc_case *input, const void *output, fc_document *document);

extern const fc_study fc_topology_study;
extern const fc_figure_recipe fc_topology_figures[];

/* The diagram by tier, which needs no result. */
fc_status fc_fabric_figure(const fc_case *input, const void *unused, fc_figure *figure,
                           fc_error *error);

#endif
