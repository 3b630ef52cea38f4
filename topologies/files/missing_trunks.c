/* Switches of one level that share upper switches form a bundle. One with fewer uplinks than most
 * of its bundle lacks some. Its peers tell where those should go, and from which ports. */
#include <stdlib.h>

#include "core/text.h"
#include "topologies/files/fault_finders.h"

/* Peers looked at for one switch, so that the time stays in proportion to the cables. */
enum { MOST_PEERS = 16 };

typedef struct {
    uint32_t bundle;
    uint32_t at;
    uint32_t uplinks;
} member;

typedef struct {
    const fc_graph *graph;
    fc_faults *faults;
    uint32_t *first_end; /* for each switch, a chain of cable ends: 2 x cable + side */
    uint32_t *next_end;
} finder;

static bool is_uplink(const fc_graph *graph, uint32_t from, uint32_t to) {
    return graph->switches[to].level > graph->switches[from].level &&
           graph->switches[to].is_on_route;
}

static uint32_t cables_between(const fc_graph *graph, uint32_t from, uint32_t to) {
    const fc_trunk *trunk = fc_trunk_between(graph, from, to);
    return trunk != NULL ? trunk->cables : 0;
}

/* The ports that `peer` uses for `upper` and that are empty on `own`, if they are just enough. */
static const char *empty_ports(const finder *self, uint32_t own, uint32_t peer, uint32_t upper,
                               uint32_t wanted) {
    const fc_graph *graph = self->graph;
    const fc_listing *listing = graph->listing;
    char ports[128] = "";
    uint32_t found = 0;
    for (uint32_t end = self->first_end[peer]; end != FC_NOWHERE; end = self->next_end[end]) {
        const fc_cable *cable = &listing->cables[end / 2];
        const char *port = cable->end[end % 2].port;
        if (graph->switch_of[cable->end[1 - end % 2].device] == upper && port != NULL &&
            fc_name_find(&listing->ports, graph->switches[own].device, port) == FC_NOWHERE) {
            fc_text_append(ports, sizeof ports, "%s%s", found++ > 0 ? ", " : "", port);
        }
    }
    fc_text_keep_valid_utf8(ports);
    return found == wanted ? fc_arena_copy(listing->arena, ports) : NULL;
}

/* `peers` all have the usual count of uplinks. */
static void report(const finder *self, member own, const member *peers, uint32_t peer_count) {
    const fc_graph *graph = self->graph;
    fc_arena *arena = graph->listing->arena;
    const fc_switch *model = &graph->switches[peers[0].at];
    uint32_t lacking = peers[0].uplinks - own.uplinks;
    for (uint32_t t = 0; t < model->trunk_count && lacking > 0; t++) {
        const uint32_t upper = model->trunks[t].to;
        const uint32_t has = cables_between(graph, own.at, upper);
        double counts[MOST_PEERS];
        for (uint32_t i = 0; i < peer_count; i++) {
            counts[i] = cables_between(graph, peers[i].at, upper);
        }
        const uint32_t usual = (uint32_t)fc_upper_median(counts, peer_count);
        if (!is_uplink(graph, peers[0].at, upper) || has >= usual) {
            continue;
        }
        fc_fault fault = {FC_FAULT_MISSING, own.at, .far_name = graph->switches[upper].name,
                          .far_switch = upper,
                          .cables = usual - has < lacking ? usual - has : lacking};
        for (uint32_t i = 0; i < peer_count && fault.port == NULL; i++) {
            fault.port = empty_ports(self, own.at, peers[i].at, upper, fault.cables);
        }
        fault.detail = fc_arena_format(arena, "%u cable%s, where its peers have %u", has,
                                       has == 1 ? "" : "s", usual);
        fc_faults_add(graph, fault, self->faults);
        lacking -= fault.cables;
    }
    if (lacking > 0) {
        fc_faults_add(
            graph,
            (fc_fault){FC_FAULT_MISSING, own.at, .far_switch = FC_NOWHERE, .cables = lacking,
                       .detail = fc_arena_format(arena, "%u uplinks, where its peers have %u",
                                                 own.uplinks, peers[0].uplinks)},
            self->faults);
    }
}

static int by_bundle_and_uplinks(const void *left, const void *right) {
    const member *one = left;
    const member *other = right;
    const uint32_t keys[][2] = {
        {one->bundle, other->bundle}, {one->uplinks, other->uplinks}, {one->at, other->at}};
    size_t i = 0;
    while (i + 1 < FC_COUNT_OF(keys) && keys[i][0] == keys[i][1]) {
        i++;
    }
    return (keys[i][0] > keys[i][1]) - (keys[i][0] < keys[i][1]);
}

/* A leaf that is part full may have fewer uplinks by design, if it is no more oversubscribed.
 * So may one for management, which has no nodes. */
static bool is_scaled_down(const fc_graph *graph, member own, member peer) {
    const uint64_t nics = graph->switches[own.at].nics;
    const uint64_t peer_nics = graph->switches[peer.at].nics;
    if (graph->switches[own.at].node_nics == 0 && graph->switches[peer.at].node_nics > 0 &&
        2 * own.uplinks < peer.uplinks) {
        return true;
    }
    return nics > 0 && 4 * nics <= 3 * peer_nics && 4 * own.uplinks <= 3 * peer.uplinks &&
           nics * peer.uplinks <= peer_nics * own.uplinks;
}

static void judge_bundle(const finder *self, const member *members, uint32_t count) {
    uint32_t first = count / 2;
    uint32_t end = first;
    while (first > 0 && members[first - 1].uplinks == members[end].uplinks) {
        first--;
    }
    while (end < count && end < first + MOST_PEERS &&
           members[end].uplinks == members[first].uplinks) {
        end++;
    }
    end = end - first > MOST_PEERS ? first + MOST_PEERS : end;
    for (uint32_t i = 0; i < first; i++) {
        if (!is_scaled_down(self->graph, members[i], members[first])) {
            report(self, members[i], members + first, end - first);
        }
    }
}

/* In `sets`, a switch as the lower end of trunks is apart from the same switch as the upper. */
static uint32_t list_members(const fc_graph *graph, uint32_t *sets, member *members) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const fc_switch *own = &graph->switches[i];
        member found = {.at = i};
        for (uint32_t t = 0; t < own->trunk_count && (own->is_on_route || own->node_nics > 0);
             t++) {
            if (is_uplink(graph, i, own->trunks[t].to)) {
                fc_set_join(sets, i, graph->switch_count + own->trunks[t].to);
                found.uplinks += own->trunks[t].cables;
            }
        }
        members[count] = found;
        count += found.uplinks > 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        members[i].bundle = fc_set_root(sets, members[i].at);
    }
    qsort(members, count, sizeof *members, by_bundle_and_uplinks);
    return count;
}

void fc_find_missing_trunks(const fc_graph *graph, fc_arena *scratch, fc_faults *faults) {
    const fc_listing *listing = graph->listing;
    const finder self = {
        graph, faults, fc_arena_alloc(scratch, graph->switch_count, sizeof(uint32_t)),
        fc_arena_alloc(scratch, 2 * (size_t)listing->cable_count, sizeof(uint32_t))};
    uint32_t *sets = fc_sets_new(scratch, 2 * graph->switch_count);
    member *members = fc_arena_alloc(scratch, graph->switch_count, sizeof *members);
    if (scratch->exhausted) {
        return;
    }
    memset(self.first_end, 0xFF, graph->switch_count * sizeof(uint32_t));
    for (uint32_t end = 2 * listing->cable_count; end-- > 0;) {
        const uint32_t at = graph->switch_of[listing->cables[end / 2].end[end % 2].device];
        if (at != FC_NOWHERE) {
            self.next_end[end] = self.first_end[at];
            self.first_end[at] = end;
        }
    }
    const uint32_t count = list_members(graph, sets, members);
    for (uint32_t first = 0, end = 1; end <= count; end++) {
        if (end == count || members[end].bundle != members[first].bundle) {
            judge_bundle(&self, members + first, end - first);
            first = end;
        }
    }
}
