#include "scenario/link_probe.h"
#include "model/link_limits.h"
#include "scenario/parameters/groups.h"

#define PROBE(member) FC_FIELD(fc_link_probe_spec, member)

const char *const fc_probed_fabric_names[] = {"auto", "network", "scale_up", NULL};
static const char *const rivals[] = {"none", "rs528", "rs544", "rs272", "pcie6", "auto", NULL};

static const fc_parameter rows[] = {
    {"fabric", PROBE(fabric), .initial = "auto", .choices = fc_probed_fabric_names,
     .help = "The fabric whose link is studied; auto is the network, unless only scale_up keys are "
             "set."},
    {"hops", PROBE(switches), FC_UNIT_COUNT, 0, FC_MOST_HOPS, "1",
     .help = "Switches on the route: 0 is a direct cable, 3 is leaf, spine and leaf."},
    {"size", PROBE(size_bytes), FC_UNIT_BYTES, 1, 1e12, "64",
     .help = "The message, or the remote access, that is timed."},
    {"latency_target", PROBE(latency_target_s), FC_UNIT_SECONDS, 1e-9, 100, "none", "none",
     .help = "A one-way latency; the study finds the most hops that meet it."},
    {"target_ber", PROBE(target_ber), FC_UNIT_PROBABILITY, 1e-30, 1e-3, "1e-12",
     .help = "Bit error rate after FEC at which coding gain is stated."},
    {"rival_fec", PROBE(rival_fec), .initial = "auto", .choices = rivals,
     .help = "The code to find the break-even BER against; auto is rs544, or rs272 if rs544 is in "
             "use."},
    {"cables", PROBE(cables), FC_UNIT_COUNT, 1, 1e12, "auto", "auto",
     .help = "Cables in the whole fabric, for the time between losses; auto takes them from the "
             "parts list."},
    {"control_share", PROBE(control_share), FC_UNIT_FRACTION, 0, 1, "0.01",
     .help = "The share of the load that is control traffic and goes first."},
    {"fence_gpus", PROBE(fence_members), FC_UNIT_COUNT, 2, 1 << 24, "128",
     .help = "GPUs that a cluster fence joins."},
    {"incast_senders", PROBE(incast_senders), FC_UNIT_COUNT, 1, 1 << 24, "16",
     .help = "Senders that write to one receiver at once."},
    {"incast_size", PROBE(incast_bytes), FC_UNIT_BYTES, 1, 1e12, "1 MiB",
     .help = "What each of them sends."},
    {"switch_buffer", PROBE(switch_buffer_bytes), FC_UNIT_BYTES, 1, 1e12, "2 MiB",
     .standing = FC_ASSUMED, .help = "Buffer that one congested switch port can fill."},
    {"congestion_control", PROBE(congestion_control), .initial = "on",
     .help = "Whether incast senders slow down when the switch tells them to."},
};

FC_DEFINE_PARAMETERS(fc_link_probe_parameters, rows);
