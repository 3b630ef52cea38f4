/* Each NIC sends to the NICs of its own rail. In a ring, its unit goes to the next member. In an
 * exchange among m members, c of which share a subtree, c (m - c) / (m - 1) leaves that subtree. */
#include "topologies/files/node_traffic.h"

typedef struct {
    double leaving[FC_PATTERNS];
    uint32_t members; /* of the group being counted */
    uint32_t nics;    /* of the job */
} tally;

struct fc_traffic_counter {
    const fc_survey *survey;
    uint32_t count;
    tally *tallies; /* for each subtree */
    uint32_t *lies; /* for each node of the job, the subtree of its NIC on the rail being counted */
};

fc_traffic_counter *fc_traffic_counter_new(const fc_survey *survey, uint32_t nodes,
                                           fc_arena *arena) {
    fc_traffic_counter *self = fc_arena_alloc(arena, 1, sizeof *self);
    tally *tallies = fc_arena_alloc(arena, survey->tiers.tier[0].count, sizeof *tallies);
    uint32_t *lies = fc_arena_alloc(arena, nodes, sizeof *lies);
    if (arena->exhausted) {
        return NULL;
    }
    *self = (fc_traffic_counter){survey, nodes, tallies, lies};
    return self;
}

/* A node that lacks this rail's NIC uses another of its own. */
static uint32_t subtree_on(const fc_graph *graph, const fc_file_tier *tier, const fc_host *host,
                           uint32_t rail) {
    const uint32_t nics = fc_counted_nics(graph, host);
    const fc_nic *nic = &host->nics[rail < nics ? rail : 0];
    for (uint32_t i = 0; i < nics && nic->capacity <= 0; i++) {
        nic = &host->nics[i];
    }
    return tier->subtree_of[nic->at];
}

/* The members are first, first + step, ... before `end`. */
static void count_group(fc_traffic_counter *self, uint32_t first, uint32_t end, uint32_t step) {
    const uint32_t members = (end - first + step - 1) / step;
    for (uint32_t i = first; i < end; i += step) {
        tally *own = &self->tallies[self->lies[i]];
        own->leaving[FC_PATTERN_RING] +=
            self->lies[i + step < end ? i + step : first] != self->lies[i];
        own->members++;
        own->nics++;
    }
    for (uint32_t i = first; i < end; i += step) {
        tally *own = &self->tallies[self->lies[i]];
        if (own->members > 0 && members > 1) {
            own->leaving[FC_PATTERN_EXCHANGE] +=
                (double)own->members * (members - own->members) / (members - 1);
        }
        own->members = 0;
    }
}

static void find_fullest(const fc_traffic_counter *self, const fc_file_tier *tier, double nics,
                         fc_pattern pattern, fc_tier_traffic *traffic) {
    double all = 0;
    for (uint32_t at = 0; at < tier->count; at++) {
        all += self->tallies[at].leaving[pattern];
    }
    traffic->hop_share = pattern == FC_PATTERN_RING ? (float)(all / nics) : traffic->hop_share;
    for (uint32_t at = 0; at < tier->count; at++) {
        const tally *own = &self->tallies[at];
        const fc_subtree *subtree = &tier->subtrees[at];
        const double others = fc_max((double)subtree->nics - own->nics, 0) * all / nics;
        for (int spread = 0; own->leaving[pattern] > 0 && spread < FC_SPREADS; spread++) {
            fc_uplink_load *load = &traffic->load[pattern][spread];
            const double uplinks = subtree->effective_uplinks[spread];
            load->alone = (float)fc_max(load->alone, own->leaving[pattern] / uplinks);
            load->among_busy =
                (float)fc_max(load->among_busy, (own->leaving[pattern] + others) / uplinks);
        }
    }
}

void fc_traffic_count(fc_traffic_counter *counter, const uint32_t *hosts, uint32_t step,
                      uint32_t reach, fc_group_traffic *traffic) {
    const fc_survey *survey = counter->survey;
    const fc_graph *graph = &survey->graph;
    const uint32_t rails = survey->listing.is_locality ? 1 : survey->roles.nics_per_node;
    const uint32_t count = counter->count;
    *traffic = (fc_group_traffic){0};
    for (uint32_t t = 0; t + 1 < survey->tiers.count && traffic->crossed == t; t++) {
        const fc_file_tier *tier = &survey->tiers.tier[t];
        memset(counter->tallies, 0, tier->count * sizeof(tally));
        for (uint32_t rail = 0; rail < rails; rail++) {
            for (uint32_t i = 0; i < count; i++) {
                counter->lies[i] = subtree_on(graph, tier, &graph->hosts[hosts[i]], rail);
            }
            for (uint32_t start = 0; start < count; start += reach) {
                const uint32_t end = start + reach < count ? start + reach : count;
                for (uint32_t first = start; first < start + step && first < end; first++) {
                    count_group(counter, first, end, step);
                }
            }
        }
        for (int pattern = 0; pattern < FC_PATTERNS; pattern++) {
            find_fullest(counter, tier, (double)count * rails, (fc_pattern)pattern,
                         &traffic->tier[t]);
        }
        traffic->crossed += traffic->tier[t].hop_share > 0;
    }
}
