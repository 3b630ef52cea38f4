#include "topologies/files/survey.h"

#include "topologies/files/bisection.h"
#include "topologies/files/fault_finders.h"

double fc_switch_oversubscription(const fc_switch *own) {
    return own->trunk_capacity > 0 ? own->nic_capacity / (own->trunk_capacity + own->loop_capacity)
                                   : FC_ABSENT;
}

/* Switches that no route passes, such as those of a management network, count with the top tier. */
static fc_file_level *level_of(fc_survey *survey, uint32_t level) {
    fc_census *census = &survey->census;
    return &census->level[level < census->level_count ? level : census->level_count - 1];
}

static void count_switches(fc_survey *survey, double *values) {
    const fc_graph *graph = &survey->graph;
    fc_census *census = &survey->census;
    size_t leaves = 0;
    for (const fc_switch *own = graph->switches; own < graph->switches + graph->switch_count;
         own++) {
        level_of(survey, own->level)->switches += !graph->is_direct;
        census->degree = (uint32_t)fc_max_count(
            census->degree, own->trunk_cables + (graph->is_direct ? 0 : own->nics));
        if (own->is_leaf && own->trunk_capacity > 0) {
            values[leaves++] = fc_switch_oversubscription(own);
        }
    }
    census->worst_oversubscription = census->median_oversubscription = FC_ABSENT;
    if (leaves > 0 && !graph->is_direct && !survey->listing.is_locality) {
        const double upper = fc_upper_median(values, leaves);
        census->median_oversubscription = (upper + values[(leaves - 1) / 2]) / 2;
        census->worst_oversubscription = values[leaves - 1];
    }
}

/* The trunks of a dragonfly's groups are as short as edge cables, so the longest tier's count. */
static double median_length_m(const fc_survey *survey, bool of_trunks, double above_m,
                              double *values) {
    const fc_listing *listing = &survey->listing;
    size_t count = 0;
    for (const fc_cable *cable = listing->cables; cable < listing->cables + listing->cable_count;
         cable++) {
        const bool is_trunk = fc_cable_is_trunk(&survey->graph, cable) && !survey->graph.is_direct;
        if (is_trunk == of_trunks && cable->length_m > above_m) {
            values[count++] = cable->length_m;
        }
    }
    return fc_upper_median(values, count);
}

static void count_cables(fc_survey *survey, double *values) {
    const fc_listing *listing = &survey->listing;
    const fc_graph *graph = &survey->graph;
    fc_census *census = &survey->census;
    for (const fc_cable *cable = listing->cables; cable < listing->cables + listing->cable_count;
         cable++) {
        if (fc_cable_is_internal(listing, cable)) {
            census->sharp_engines++;
            continue;
        }
        uint32_t level = 0;
        if (fc_cable_is_trunk(graph, cable)) {
            census->trunks++;
            level = (uint32_t)fc_max_count(
                fc_max_count(graph->switches[graph->switch_of[cable->end[0].device]].level, 1),
                graph->switches[graph->switch_of[cable->end[1].device]].level);
        }
        census->cables++;
        census->loops += fc_cable_is_loop(graph, cable);
        census->loose_cables += listing->lists_both_ends && !cable->is_confirmed;
        level_of(survey, level)->cables++;
    }
    const bool is_dragonfly = survey->regular.kind == FC_TOPOLOGY_DRAGONFLY;
    census->edge_length_m = median_length_m(survey, false, 0, values);
    census->trunk_length_m =
        fc_max(median_length_m(survey, true, 0, values),
               is_dragonfly ? median_length_m(survey, true, census->edge_length_m, values) : 0);
}

static void take_census(fc_survey *survey, double *values) {
    const fc_graph *graph = &survey->graph;
    fc_census *census = &survey->census;
    const uint32_t tiers =
        (uint32_t)fc_max_count(survey->roles.tiers, graph->trunk_count > 0 ? 2 : 1);
    census->level_count = graph->is_direct ? 1 : (uint32_t)fc_min_count(tiers, FC_MAX_FILE_TIERS);
    for (const fc_host *host = graph->hosts; host < graph->hosts + graph->host_count; host++) {
        census->hosts += !host->is_unnamed && host->nic_count > 0;
        census->unnamed_nics += host->is_unnamed ? host->nic_count : 0;
    }
    count_switches(survey, values);
    count_cables(survey, values);
}

static fc_status audit(fc_survey *survey, fc_arena *scratch, fc_error *error) {
    const fc_listing *listing = &survey->listing;
    const fc_graph *graph = &survey->graph;
    double *values =
        fc_arena_alloc(scratch, (size_t)listing->cable_count + graph->switch_count, sizeof *values);
    if (values == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    take_census(survey, values);
    if (!listing->is_locality) {
        fc_find_degraded_links(graph, scratch, &survey->faults);
    }
    if (survey->regular.kind != FC_TOPOLOGY_AUTO) {
        fc_find_pattern_gaps(graph, &survey->regular, scratch, &survey->faults);
    } else if (!listing->is_locality && !graph->is_direct) {
        fc_find_missing_trunks(graph, scratch, &survey->faults);
    }
    if (!listing->is_locality && !graph->is_direct) {
        fc_find_rail_faults(graph, &survey->roles, scratch, &survey->faults);
    }
    return scratch->exhausted || listing->arena->exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK;
}

fc_status fc_survey_make(fc_survey *survey, fc_error *error) {
    fc_graph *graph = &survey->graph;
    FC_TRY(fc_graph_build(&survey->listing, graph, error));
    FC_TRY(fc_roles_assign(graph, &survey->roles, error));
    FC_TRY(fc_tiers_reduce(graph, &survey->roles, &survey->tiers, error));
    FC_TRY(fc_ranking_make(graph, &survey->roles, &survey->tiers, &survey->ranking, error));
    FC_TRY(fc_regular_recognise(graph, &survey->roles, &survey->regular, error));
    FC_TRY(fc_distances_measure(graph, &survey->distances, error));
    FC_TRY(fc_bisection_find(graph, &survey->roles, &survey->tiers,
                             &survey->census.bisection_capacity, error));
    fc_arena scratch = {0};
    const fc_status status = audit(survey, &scratch, error);
    fc_arena_free(&scratch);
    return status;
}

int64_t fc_survey_gpus(const fc_survey *survey, int64_t node_gpus, int64_t node_ports,
                       int64_t domain_gpus) {
    const fc_device_kind router = survey->regular.router;
    const int64_t hosts = survey->roles.nodes / (survey->roles.nodes_are_nics ? node_ports : 1);
    return fc_max_count(hosts, 1) * (router == FC_DEVICE_GPU      ? 1
                                     : router == FC_DEVICE_DOMAIN ? domain_gpus
                                                                  : node_gpus);
}
