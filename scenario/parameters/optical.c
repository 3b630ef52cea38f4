#include "scenario/parameters/groups.h"

#define OPTICAL(member) FC_FIELD(fc_optical_spec, member)

/* The first four of fc_op. */
static const char *const mesh_ops[] = {"allreduce", "allgather", "reducescatter", "alltoall", NULL};
_Static_assert(FC_OP_ALLTOALL == FC_COUNT_OF(mesh_ops) - 2, "mesh_ops must follow fc_op");

static const fc_parameter rows[] = {
    {"preset", OPTICAL(preset), .initial = "mzi", .preset_kind = FC_PRESET_OPTICAL,
     .help = "The optical switch, with the receivers behind it."},
    {"switching_time", OPTICAL(switching_s), FC_UNIT_SECONDS, 0, 3600, "3.1 us",
     .help = "Time until light is back."},
    {"relock_time", OPTICAL(relock_s), FC_UNIT_SECONDS, 0, 3600, "0 s",
     .help = "Time for a transceiver to recover its gain and clock."},
    {"bring_up_time", OPTICAL(bring_up_s), FC_UNIT_SECONDS, 0, 3600, "1 ms",
     .help = "Time from then until the link carries data."},
    {"transfer_overhead", OPTICAL(transfer_overhead_s), FC_UNIT_SECONDS, 0, 1, "1.61 us",
     .standing = FC_PUBLISHED, .source = "FPGA test of alternating switching on an AIST switch",
     .help = "Fixed time of one transfer over a circuit that is up."},
    {"switch_price", OPTICAL(switch_usd), FC_UNIT_USD, 0.01, 1e9, "520", "unknown",
     .standing = FC_ASSUMED, .source = "One port of a circuit switch in MixNet (2025)",
     .help = "Price of the 1x2 switch on one transceiver."},
    {"switch_power", OPTICAL(switch_watts), FC_UNIT_WATTS, 0, 1e4, "1 W", .standing = FC_ASSUMED,
     .help = "Power of the 1x2 switch on one transceiver."},
    {"size", OPTICAL(traffic.transfer_bytes), FC_UNIT_BYTES, 0, 1e15, "1 MiB",
     .help = "The single transfer that the optical study times."},
    {"mesh_op", OPTICAL(traffic.mesh_op), .initial = "alltoall", .choices = mesh_ops,
     .help = "The optical study's tensor or expert collective, inside each mesh."},
    {"mesh_size", OPTICAL(traffic.mesh_bytes), FC_UNIT_BYTES, 1, 1e15, "64 MiB",
     .help = "Its size, as nccl-tests counts it."},
    {"mesh_count", OPTICAL(traffic.mesh_count), FC_UNIT_COUNT, 1, 1e9, "64",
     .help = "How many of them a step runs."},
    {"rail_size", OPTICAL(traffic.rail_bytes), FC_UNIT_BYTES, 1, 1e15, "2 GiB",
     .help = "Gradients that the optical study reduces along each rail, once a step."},
    {"static_share", OPTICAL(traffic.static_mesh_share), FC_UNIT_FRACTION, 0.001, 0.999, "auto",
     "auto", .help = "The mesh's share of the transceivers in a static split; auto is the best."},
};

FC_DEFINE_PARAMETERS(fc_optical_parameters, rows);
