/* A link is judged against its neighbours, because two lanes are right for a split cable and old
 * servers are slow by design. */
#include "topologies/files/fault_finders.h"

/* Losing half the lanes or one generation of speed halves the rate; FDR10 among FDR does not. */
static const double degraded_share = 0.55;

/* A slower NIC with all its lanes is at fault only where this share of its switch's are faster. */
static const double uniform_share = 0.85;

enum { FULL_WIDTH = 4, MOST_SIBLINGS = 64 };

/* The median rate among one switch's trunks or NICs. */
typedef struct {
    double *rates;
    uint32_t count;
    double usual;
    double share_at_usual;
} neighbours;

static neighbours *group_of(const fc_graph *graph, const fc_cable *cable, int side,
                            neighbours *groups) {
    const uint32_t at = graph->switch_of[cable->end[side].device];
    return at == FC_NOWHERE || fc_cable_is_internal(graph->listing, cable)
               ? NULL
               : &groups[2 * (size_t)at + fc_cable_is_trunk(graph, cable)];
}

static void find_usual_rates(const fc_graph *graph, neighbours *groups, double *room) {
    const fc_listing *listing = graph->listing;
    for (uint32_t i = 0; i < 2 * graph->switch_count; i++) {
        groups[i].rates = room;
        room += listing->devices[graph->switches[i / 2].device].cables;
    }
    for (uint32_t i = 0; i < 2 * listing->cable_count; i++) {
        const fc_cable *cable = &listing->cables[i / 2];
        neighbours *group = group_of(graph, cable, (int)(i % 2), groups);
        if (group != NULL && cable->bits_per_s > 0) {
            group->rates[group->count++] = cable->bits_per_s;
        }
    }
    for (neighbours *group = groups; group < groups + 2 * (size_t)graph->switch_count; group++) {
        group->usual = fc_upper_median(group->rates, group->count);
        for (uint32_t i = 0; i < group->count; i++) {
            group->share_at_usual += (group->rates[i] >= group->usual) / (double)group->count;
        }
    }
}

/* One lane, or SDR, is what a link falls back to; it needs no neighbour on its own switch. */
static double expected_rate(const fc_graph *graph, const fc_cable *cable, neighbours *groups,
                            const fc_host *host) {
    const bool has_fallen_back =
        cable->lanes == 1 || (cable->speed != NULL && strcmp(cable->speed, "SDR") == 0);
    const bool is_narrow = cable->lanes > 0 && cable->lanes < FULL_WIDTH;
    const bool is_node = host != NULL && host->is_node;
    double expected = has_fallen_back ? graph->usual_bits_per_s : 0;
    for (int side = 0; side < 2; side++) {
        const neighbours *group = group_of(graph, cable, side, groups);
        if (group != NULL && (fc_cable_is_trunk(graph, cable) || is_narrow || has_fallen_back ||
                              (is_node && group->share_at_usual >= uniform_share))) {
            expected = fc_max(expected, group->usual);
        }
    }
    if (is_node && host->nic_count > 2) {
        uint32_t at_usual = 0;
        for (uint32_t i = 0; i < host->nic_count && i < MOST_SIBLINGS; i++) {
            at_usual += host->nics[i].capacity >= 1;
        }
        expected = fc_max(expected, 2 * at_usual > host->nic_count ? graph->usual_bits_per_s : 0);
    }
    return expected;
}

void fc_find_degraded_links(const fc_graph *graph, fc_arena *scratch, fc_faults *faults) {
    const fc_listing *listing = graph->listing;
    neighbours *groups = fc_arena_alloc(scratch, 2 * (size_t)graph->switch_count, sizeof *groups);
    double *room = fc_arena_alloc(scratch, 4 * (size_t)listing->cable_count, sizeof *room);
    const fc_host **host_of = fc_arena_alloc(scratch, listing->cable_count, sizeof(fc_host *));
    if (scratch->exhausted) {
        return;
    }
    find_usual_rates(graph, groups, room);
    for (uint32_t i = 0; i < graph->nic_count && !graph->is_direct; i++) {
        host_of[graph->nics[i].cable] = &graph->hosts[graph->nics[i].host];
    }
    for (uint32_t i = 0; i < listing->cable_count; i++) {
        const fc_cable *cable = &listing->cables[i];
        const double expected = expected_rate(graph, cable, groups, host_of[i]);
        const bool is_slow =
            cable->bits_per_s > 0 && cable->bits_per_s <= degraded_share * expected;
        if ((is_slow || cable->is_inactive) && !fc_cable_is_internal(listing, cable)) {
            fc_fault fault = fc_cable_fault(graph, cable, FC_FAULT_DEGRADED);
            fault.detail = cable->is_inactive
                               ? "up, but not active"
                               : fc_arena_format(listing->arena, "%s, %.0f%% of the usual rate",
                                                 fc_cable_kind(scratch, cable),
                                                 100 * cable->bits_per_s / expected);
            fc_faults_add(graph, fault, faults);
        }
    }
}
