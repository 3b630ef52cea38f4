#include "scenario/parameters/groups.h"

#define SHAPE(member) FC_FIELD(fc_topology_spec, member)

static const fc_parameter rows[] = {
    {"topology", SHAPE(kind), .initial = "auto", .choices = fc_topology_names,
     .help = "How the fabric is wired; auto is rail-optimized for a network, and a switch or, past "
             "its radix, a fat tree for a scale-up domain."},
    {"radix", SHAPE(radix), FC_UNIT_COUNT, 4, 65536, "64", .standing = FC_ASSUMED,
     .help = "Ports on each switch, at the link's rate."},
    {"ports", SHAPE(ports), FC_UNIT_COUNT, 1, 1024, "1",
     .help = "Ports on each endpoint: a GPU on a scale-up fabric, a NIC on a network."},
    {"ports_per_link", SHAPE(ports_per_link), FC_UNIT_COUNT, 1, 1024, "auto", "auto",
     .help = "Without switches, the most ports that join two neighbours; auto shares out all."},
    {"tiers", SHAPE(tiers), FC_UNIT_COUNT, 1, FC_MAX_TIERS, "auto", "auto",
     .help = "Tiers of switches in a tree; auto is the fewest that hold the endpoints."},
    {"planes", SHAPE(planes), FC_UNIT_COUNT, 1, 1024, "auto", "auto",
     .help = "Separate copies of the fabric that a node's ports are dealt to; auto is one for each "
             "port of an endpoint."},
    {"min_switches", SHAPE(min_switches), FC_UNIT_COUNT, 1, 1024, "1",
     .help = "The fewest switches that the planes of a single stage are spread over."},
    {"dims", SHAPE(dims), .initial = "auto", .zero_word = "auto",
     .help = "Routers along each axis, as in 32x32, whose product is the GPUs, nodes or domains; "
             "auto is nearly square. For a dragonfly: endpoints on a switch x switches in a group "
             "x global ports on a switch."},
    {"oversubscription", SHAPE(oversubscription), FC_UNIT_NONE, 1, 64, "1",
     .help = "Downlinks for each uplink at a leaf; in a dragonfly, the taper of its global links."},
    {"spine_oversubscription", SHAPE(spine_oversubscription), FC_UNIT_NONE, 1, 64, "1",
     .help = "Downlinks for each uplink at a spine, in a tree of three or more tiers."},
    {"routing", SHAPE(routing), .initial = "adaptive", .choices = fc_routing_names,
     .standing = FC_ASSUMED, .help = "How traffic is shared among equal paths."},
    {"flows", SHAPE(flows), FC_UNIT_COUNT, 1, 4096, "16", .standing = FC_ASSUMED,
     .help = "Queue pairs in each connection, which ECMP hashes one by one."},
    {"failed_links", SHAPE(failed_links), FC_UNIT_FRACTION, 0, 0.9, "0",
     .help = "The share of links that are down and routed around."},
    {"trunk_length", SHAPE(trunk_length_m), FC_UNIT_METRES, 0.01, 1e6, "30 m",
     .standing = FC_ASSUMED, .help = "Length of a cable between tiers or dragonfly groups."},
};

FC_DEFINE_PARAMETERS(fc_topology_parameters, rows);
