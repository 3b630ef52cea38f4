#include "scenario/parameters/groups.h"

#define FIELD(member) FC_FIELD(fc_transport_spec, member)

/* The shipped constants replace the numbers with values fitted for each of the two fabrics. */
static const fc_parameter rows[] = {
    {"transport_efficiency", FIELD(efficiency), FC_UNIT_FRACTION, 0.05, 1, "0.9",
     .standing = FC_ASSUMED, .help = "Share of the link's goodput that the library reaches."},
    {"exchange_efficiency", FIELD(exchange_efficiency), FC_UNIT_FRACTION, 0.05, 1, "0.95",
     .standing = FC_ASSUMED,
     .help = "The library's rate to many peers, as a share of its rate in a ring."},
    {"ll_efficiency", FIELD(ll_efficiency), FC_UNIT_FRACTION, 0.05, 1, "0.8",
     .standing = FC_ASSUMED,
     .help = "Share of the transport's rate that the LL protocol reaches, flags included."},
    {"ll128_efficiency", FIELD(ll128_efficiency), FC_UNIT_FRACTION, 0.05, 1, "0.9",
     .standing = FC_ASSUMED, .help = "The same for LL128."},
    {"ll_rate", FIELD(ll_bytes_per_s), FC_UNIT_BYTES_PER_S, 1e6, 1e15, "unlimited", "unlimited",
     .help = "The most that one domain sends under LL, whose flags a CPU must check."},
    {"ll", FIELD(has_ll), .initial = "on", .help = "The transport runs the LL protocol."},
    {"reorders", FIELD(reorders), .initial = "off",
     .help = "Packets arrive out of order, so LL and LL128 need collective.ordered_writes."},
    {"ll128", FIELD(has_ll128), .initial = "on",
     .help = "The fabric keeps 128-byte stores whole, which the LL128 protocol needs."},
    {"own_library", FIELD(has_own_library), .initial = "off",
     .help = "The fabric comes with a library other than NCCL or RCCL, so auto may also choose "
             "halving-doubling, hierarchical rings and rings along a grid's axes."},
    {"all_pairs", FIELD(has_all_pairs), .initial = "off",
     .help = "The library has kernels that cross a full mesh in one hop, as RCCL has and NCCL has "
             "not, so auto may choose direct."},
    {"peer_to_peer", FIELD(is_peer_to_peer), .initial = "on",
     .help = "Data goes from GPU to GPU (PCIe peer-to-peer, GPUDirect); off stages it in host "
             "memory."},
    {"staging_efficiency", FIELD(staging_efficiency), FC_UNIT_FRACTION, 0.05, 1, "0.92",
     .standing = FC_ASSUMED,
     .help = "Share of the rate inside a node that is left without peer-to-peer, since a CPU "
             "answers reads in smaller packets."},
    {"stack_rate", FIELD(stack_bits_per_s), FC_UNIT_BITS_PER_S, 1e6, 1e15, "unlimited", "unlimited",
     .help = "What the host's software moves through one NIC, where the CPU runs the transport."},
    {"to_nic_efficiency", FIELD(to_nic_efficiency), FC_UNIT_FRACTION, 0.05, 1, "none", "none",
     .help = "Where a GPU reaches its NIC over this link and through a CPU: the share of the "
             "link's goodput that is left."},
    {"socket_gpus", FIELD(socket_gpus), FC_UNIT_COUNT, 1, 1024, "unlimited", "unlimited",
     .help = "GPUs that reach each other over this link without crossing between CPUs."},
    {"socket_efficiency", FIELD(between_sockets_efficiency), FC_UNIT_FRACTION, 0.05, 1, "0.7",
     .standing = FC_ASSUMED,
     .help = "Share of the transport's rate that a group of more GPUs keeps."},
    {"hop_overhead", FIELD(hop_overhead_s), FC_UNIT_SECONDS, 0, 1, "1 us", .standing = FC_ASSUMED,
     .help = "Software time for each hop, on top of the link's latency."},
    {"proxy_time", FIELD(proxy_s), FC_UNIT_SECONDS, 1e-9, 1, "unlimited", "unlimited",
     .help = "The most of a hop that is handshake between GPU and host, which LL128 and Simple "
             "repeat; the rest is paid once."},
    {"peer_overhead", FIELD(peer_overhead_s), FC_UNIT_SECONDS, 0, 1, "0.3 us",
     .standing = FC_ASSUMED, .help = "Software time for each peer of an exchange."},
    {"slice_time", FIELD(slice_s), FC_UNIT_SECONDS, 0, 1, "0.3 us", .standing = FC_ASSUMED,
     .help = "What a hop adds to store and forward one full slice."},
    {"slice_size", FIELD(slice_bytes), FC_UNIT_BYTES, 1, 1e12, "16 KiB", .standing = FC_ASSUMED,
     .help = "The most that a hop stores before it forwards."},
    {"fill_time", FIELD(fill_s), FC_UNIT_SECONDS, 0, 1, "8 us", .standing = FC_ASSUMED,
     .help =
         "F in sqrt(F x transfer time), the cost of filling and draining the library's pipeline."},
};

FC_DEFINE_PARAMETERS(fc_transport_parameters, rows);
