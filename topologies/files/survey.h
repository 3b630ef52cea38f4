/* All that is worked out from a fabric file, once: the audit, and the reduction that forecasts use.
 */
#ifndef FC_TOPOLOGIES_FILES_SURVEY_H
#define FC_TOPOLOGIES_FILES_SURVEY_H

#include "topologies/files/distances.h"
#include "topologies/files/faults.h"
#include "topologies/files/regular.h"
#include "topologies/files/weakest.h"

/* The switches of one level, and the cables that reach them from below or from their own level. */
typedef struct {
    uint32_t switches;
    uint32_t cables;
} fc_file_level;

typedef struct {
    uint32_t hosts; /* with a name */
    uint32_t unnamed_nics;
    uint32_t sharp_engines;
    uint32_t cables; /* each once; without the links to those engines */
    uint32_t trunks;
    uint32_t loops;        /* from a switch to itself */
    uint32_t loose_cables; /* listed from one end, in a format that lists both */
    uint32_t degree;       /* cables at the fullest switch */
    uint32_t level_count;
    fc_file_level level[FC_MAX_FILE_TIERS];
    double worst_oversubscription; /* of the leaves with trunks; FC_ABSENT if there are none */
    double median_oversubscription;
    double edge_length_m; /* medians; 0 if the file gives no lengths */
    double trunk_length_m;
    double bisection_capacity; /* in units of the usual rate */
} fc_census;

typedef struct fc_survey {
    const char *path;
    fc_listing listing;
    fc_graph graph;
    fc_roles roles;
    fc_file_tiers tiers;
    fc_ranking ranking;
    fc_regular regular;
    fc_distances distances;
    fc_census census;
    fc_faults faults;
} fc_survey;

/* Fills the rest from `listing`, in that listing's arena. The survey points into itself. */
fc_status fc_survey_make(fc_survey *survey, fc_error *error);

/* A switch's rate to NICs over its rate to switches; FC_ABSENT if it has no trunks. */
double fc_switch_oversubscription(const fc_switch *own);

/* Whether the file tells how many ports a node has. A grid's cables may be parts of ports. */
static inline bool fc_survey_counts_nics(const fc_survey *survey) {
    const bool is_grid = survey->graph.is_direct && survey->regular.kind != FC_TOPOLOGY_AUTO;
    return !is_grid && !survey->listing.is_locality && !survey->roles.nodes_are_nics &&
           survey->roles.nodes > 0;
}

/* The GPUs of the nodes that forecasts use, given those of a node, its NICs' ports and the GPUs of
 * a scale-up domain. A file without nodes counts as one. */
int64_t fc_survey_gpus(const fc_survey *survey, int64_t node_gpus, int64_t node_ports,
                       int64_t domain_gpus);

#endif
