#include "scenario/parameters/groups.h"

#define FIELD(member) FC_FIELD(fc_reduction_spec, member)

static const fc_parameter rows[] = {
    {"switch_reduction", FIELD(engine), .initial = "none", .choices = fc_reduction_engine_names,
     .help =
         "The reduction engine in this fabric's switches; generic is one without SHARP's limits."},
    {"multicast", FIELD(multicast), .initial = "off",
     .help = "The switches copy a packet to the ports that it names, and broadcast and MoE "
             "dispatch use that."},
    {"tenants", FIELD(tenants), FC_UNIT_COUNT, 1, 1 << 20, "1",
     .help = "Jobs that want streaming trees in the same switches; this one asks last."},
    {"trees_per_tenant", FIELD(trees_per_tenant), FC_UNIT_COUNT, 1, 1 << 20, "1",
     .help = "Streaming trees that each job holds in one switch."},
    {"max_tenants", FIELD(limits.max_tenants), FC_UNIT_COUNT, 1, 1 << 20, "auto", "auto",
     .help = "Jobs that may stream through one switch; auto is the engine's limit."},
    {"streaming_trees", FIELD(limits.streaming_trees), FC_UNIT_COUNT, 1, 1 << 20, "auto", "auto",
     .help = "Streaming trees in one switch; auto is the engine's limit."},
    {"llt_payload", FIELD(limits.llt_payload_bytes), FC_UNIT_BYTES, 1, 1e9, "auto", "auto",
     .help = "Payload of one operation on the low-latency tree; auto is the engine's limit."},
    {"llt_outstanding", FIELD(llt_outstanding), FC_UNIT_NONE, 1, 1e6, "8", .standing = FC_ASSUMED,
     .help = "Low-latency operations that each GPU keeps in flight."},
    {"reduction_level_time", FIELD(level_s), FC_UNIT_SECONDS, 0, 1, "300 ns",
     .standing = FC_ASSUMED,
     .help = "What each level of SHARP's tree adds to the switch's own latency."},
    {"stream_start_time", FIELD(stream_start_s), FC_UNIT_SECONDS, 0, 1, "5 us",
     .standing = FC_ASSUMED, .help = "Locking SHARP's streaming tree for one message."},
    {"reduction_chunk", FIELD(chunk_bytes), FC_UNIT_BYTES, 1, 1e9, "4 KiB", .standing = FC_ASSUMED,
     .help = "What a switch adds up before it passes the sum on."},
    {"reduction_header", FIELD(header_bytes), FC_UNIT_BYTES, 0, 1e6, "32 B", .standing = FC_ASSUMED,
     .help = "The reduction's own header on each chunk or payload."},
    {"reduction_window", FIELD(window_bytes), FC_UNIT_BYTES, 1, 1e12, "unlimited", "unlimited",
     .help = "Credit for the bytes that one GPU has in a streaming tree at once."},
    {"fan_in_loss", FIELD(fan_in_loss), FC_UNIT_FRACTION, 0, 1, "0.025", .standing = FC_ASSUMED,
     .help = "Time that a streamed reduction loses to its slowest member, for each doubling of the "
             "members."},
    {"least_fan_in", FIELD(least_fan_in), FC_UNIT_COUNT, 1, 1 << 20, "1",
     .help = "Fewer members than this lose as much as this many."},
};

FC_DEFINE_PARAMETERS(fc_reduction_parameters, rows);
