#include "scenario/parameters/groups.h"

#define SITES(member) FC_FIELD(fc_sites_spec, member)

static const char *const long_links[] = {"network", "ethernet", NULL};

static const fc_parameter rows[] = {
    {"count", SITES(count), FC_UNIT_COUNT, 1, FC_MAX_SITES, "1",
     .help = "Buildings or campuses that share cluster.gpus evenly. Each has a network of its own, "
             "and long links join them in a ring."},
    {"distance", SITES(distance_m), FC_UNIT_METRES, 1, 4e7, "2 km", .standing = FC_ASSUMED,
     .help = "Length of the fibre between neighbouring sites; a route may be twice the straight "
             "line."},
    {"rate", SITES(rate_bits_per_s), FC_UNIT_BITS_PER_S, 1e6, 1e17, "12.8 Tb/s",
     .standing = FC_ASSUMED,
     .help = "All the long links of one site together, in one direction. They are ports of "
             "network.rate."},
    {"link", SITES(link), .initial = "network", .choices = long_links,
     .help = "What the long links speak: the network's own protocol, with its credits if it has "
             "them, or Ethernet through gateways with deep buffers."},
    {"credit_window", SITES(credit_window_bytes), FC_UNIT_BYTES, 1, 1e15, "1 MiB",
     .standing = FC_ASSUMED,
     .help = "Receive buffer of a long link's port under credits. The default is an ordinary "
             "InfiniBand switch, which holds 400 Gb/s to 2 km."},
    {"window", SITES(window_bytes), FC_UNIT_BYTES, 1, 1e15, "8 MiB", .standing = FC_ASSUMED,
     .help = "Bytes that one GPU keeps in flight to another site; the default is two of NCCL's "
             "4 MiB buffers."},
};

FC_DEFINE_PARAMETERS(fc_sites_parameters, rows);
