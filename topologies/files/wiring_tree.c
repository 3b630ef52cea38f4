/* A folded Clos. Leaves stand row by row, a row having one for each rail, and a subtree takes its
 * children in that order. Each uplink of a child goes to a switch of its own in the subtree above.
 */
#include "topologies/files/wiring.h"
#include "topologies/kinds/tree.h"

/* Where one port of a node goes. */
typedef struct {
    int64_t plane;
    int64_t rail;
    int64_t place; /* along the rail */
} seat;

typedef seat (*seat_finder)(const fc_wiring_job *job, int64_t host, int64_t port);

static seat seat_in_order(const fc_wiring_job *job, int64_t host, int64_t port) {
    const fc_tree *tree = &job->fabric->shape.tree;
    const int64_t in_plane = port / tree->planes;
    const int64_t on_rail = tree->rail_endpoints / job->fabric->site.hosts;
    return (seat){port % tree->planes, in_plane % tree->rails,
                  host * on_rail + in_plane / tree->rails};
}

static seat seat_on_own_rail(const fc_wiring_job *job, int64_t host, int64_t port) {
    const fc_site *site = &job->fabric->site;
    const int64_t ports = job->spec->topology.ports;
    const int64_t domain_hosts = fc_ceil_div(site->gpus_per_domain, site->gpus_per_host);
    const int64_t host_rails = fc_tree_rails(site, site->endpoints_per_host);
    const int64_t nic = port / ports;
    const int64_t rail = host % domain_hosts * host_rails + nic % host_rails;
    return (seat){rail * ports + port % ports, 0,
                  host / domain_hosts * (site->endpoints_per_host / host_rails) + nic / host_rails};
}

/* The top tier has a column of switches for each switch of a child. */
static void wire_tier(fc_wiring_job *job, int64_t t, int64_t first_below, int64_t first) {
    const fc_tree *tree = &job->fabric->shape.tree;
    const fc_tree_tier *below = &tree->tier[t - 1];
    const fc_tree_tier *tier = &tree->tier[t];
    const int64_t child_switches = below->switches / below->subtrees;
    const int64_t switch_uplinks = below->uplinks / child_switches;
    const int64_t own_switches = tier->switches / tier->subtrees;
    const int64_t column = own_switches / child_switches;
    for (int64_t child = 0; child < below->subtrees; child++) {
        for (int64_t uplink = 0; uplink < below->uplinks; uplink++) {
            const int64_t from = uplink / switch_uplinks;
            const int64_t to = from * column + uplink % switch_uplinks * column / switch_uplinks;
            fc_wire_trunk(job, &job->layers[t], first_below + child * child_switches + from,
                          first + child / tier->children * own_switches + to);
        }
    }
}

static void wire(fc_wiring_job *job, seat_finder seat_of) {
    const fc_site *site = &job->fabric->site;
    const fc_tree *tree = &job->fabric->shape.tree;
    const uint32_t first_node = fc_wire_devices(job, FC_DEVICE_NODE, "node", site->hosts);
    const int64_t first_switch = job->listing->device_count;
    const int64_t plane_switches = tree->switches / tree->planes;
    if (tree->tiers == 1) {
        fc_wire_devices(job, FC_DEVICE_SWITCH, "leaf", tree->switches);
    }
    for (int64_t i = 0; tree->tiers > 1 && i < tree->planes * tree->tiers; i++) {
        const int64_t t = i % tree->tiers;
        fc_wire_devices(job, FC_DEVICE_SWITCH,
                        fc_wire_stem(job, i / tree->tiers, tree->planes, job->layers[t].name),
                        tree->tier[t].switches);
    }
    const int64_t host_ports = site->endpoints_per_host * job->spec->topology.ports;
    for (int64_t i = 0; i < site->hosts * host_ports; i++) {
        const seat at = seat_of(job, i / host_ports, i % host_ports);
        const int64_t row = at.place / tree->tier[0].children;
        const int64_t leaf = tree->tiers == 1 ? at.plane * tree->switches / tree->planes
                                              : at.plane * plane_switches + row * tree->rails +
                                                    at.rail / tree->rails_per_leaf;
        fc_wire_nic(job, first_node + i / host_ports, i % host_ports, first_switch + leaf);
    }
    for (int64_t t = 1, below = first_switch; t < tree->tiers; t++) {
        const int64_t first = below + tree->tier[t - 1].switches;
        for (int64_t plane = 0; plane < tree->planes; plane++) {
            wire_tier(job, t, below + plane * plane_switches, first + plane * plane_switches);
        }
        below = first;
    }
}

void fc_tree_wire(fc_wiring_job *job) {
    wire(job, seat_in_order);
}

void fc_rail_only_wire(fc_wiring_job *job) {
    wire(job, seat_on_own_rail);
}
