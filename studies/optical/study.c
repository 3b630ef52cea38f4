#include "studies/optical/study.h"

#define RESULT(member) FC_FIELD(fc_optical_result, member)
#define DESIGN(kind, member) RESULT(design[FC_DESIGN_##kind].member)

static const fc_column columns[] = {
    {"outage_s", RESULT(outage_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT, .label = "Outage",
     .help = "Switching, transceiver relock and link bring-up."},
    {"transfer_s", RESULT(transfer_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT, .label = "Transfer",
     .help = "One transfer of optical.size over a circuit that is up."},
    {"switched_transfer_s", RESULT(switched_transfer_s), FC_UNIT_SECONDS,
     .label = "Switch and transfer", .help = "An outage, then that transfer."},
    {"transfer_bytes_per_s", RESULT(transfer_bytes_per_s), FC_UNIT_BYTES_PER_S,
     .label = "Switched throughput", .help = "Its size over the outage and the transfer."},
    {"time_s", DESIGN(ALTERNATING, time_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT | FC_COLUMN_HEADLINE,
     .label = "Communication per step", .help = "Both phases and two outages, when alternating."},
    {"mesh_s", DESIGN(ALTERNATING, mesh_s), FC_UNIT_SECONDS, .label = "Mesh phase",
     .help = "Tensor and expert traffic in a step, when alternating."},
    {"rail_s", DESIGN(ALTERNATING, rail_s), FC_UNIT_SECONDS, .label = "Rail phase",
     .help = "Gradient reduction in a step, when alternating."},
    {"outage_share", RESULT(outage_share), FC_UNIT_FRACTION, FC_COLUMN_DEFAULT,
     .label = "Share in outages", .help = "The two outages over a step's communication."},
    {"gpus", RESULT(gpus), FC_UNIT_COUNT, .label = "GPUs", .help = "GPUs in all the meshes."},
    {"transceivers", DESIGN(ALTERNATING, transceivers), FC_UNIT_COUNT, FC_COLUMN_DEFAULT,
     .label = "Transceivers", .help = "Of the alternating network, and of the static split."},
    {"cost_usd", DESIGN(ALTERNATING, cost_usd), FC_UNIT_USD, FC_COLUMN_DEFAULT, .label = "Cost",
     .help = "Of the alternating network, NICs included."},
    {"power_watts", DESIGN(ALTERNATING, power_watts), FC_UNIT_WATTS, FC_COLUMN_DEFAULT,
     .label = "Power", .help = "Of the alternating network, NICs included."},

    {"static_time_s", DESIGN(STATIC, time_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT,
     .label = "Static split", .help = "A step's communication with the transceivers split."},
    {"static_break_even_s", DESIGN(STATIC, break_even_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT,
     .label = "Break-even outage", .help = "The outage at which alternation ties with the split."},
    {"static_mesh_share", RESULT(static_mesh_share), FC_UNIT_FRACTION, .label = "Mesh's share",
     .help = "The mesh's share of the transceivers in the static split."},
    {"static_cost_usd", DESIGN(STATIC, cost_usd), FC_UNIT_USD, .label = "Static cost",
     .help = "Of the static split, NICs included."},
    {"static_power_watts", DESIGN(STATIC, power_watts), FC_UNIT_WATTS, .label = "Static power",
     .help = "Of the static split, NICs included."},

    {"packet_time_s", DESIGN(PACKET, time_s), FC_UNIT_SECONDS, FC_COLUMN_DETAIL,
     .label = "Packet-switched", .help = "A step's communication through packet switches."},
    {"packet_break_even_s", DESIGN(PACKET, break_even_s), FC_UNIT_SECONDS, FC_COLUMN_DETAIL,
     .label = "Break-even against packets",
     .help = "The outage at which alternation ties with them; empty if it is always slower."},
    {"equal_cost_break_even_s", RESULT(equal_cost_break_even_s), FC_UNIT_SECONDS, FC_COLUMN_DETAIL,
     .label = "Break-even at equal cost",
     .help = "The same against a packet fabric scaled to the alternating network's cost."},
    {"packet_transceivers", DESIGN(PACKET, transceivers), FC_UNIT_COUNT, FC_COLUMN_DETAIL,
     .label = "Packet transceivers", .help = "Of the packet-switched fabric."},
    {"packet_cost_usd", DESIGN(PACKET, cost_usd), FC_UNIT_USD, FC_COLUMN_DETAIL,
     .label = "Packet cost", .help = "Of the packet-switched fabric, NICs included."},
    {"packet_power_watts", DESIGN(PACKET, power_watts), FC_UNIT_WATTS, FC_COLUMN_DETAIL,
     .label = "Packet power", .help = "Of the packet-switched fabric, NICs included."},
};

const fc_study fc_optical_study = {
    .name = "optical",
    .summary = "Switching outage, transfer time, and alternation against static and packet fabrics",
    .examples = "fabricast optical --set cluster.gpus=1024\n"
                "fabricast optical --set network.rate=100Gb/s --versus optical.preset=mzi-burst\n"
                "fabricast optical --sweep optical.preset=mzi,mzi-burst,mems,piezo --columns "
                "optical.preset,time_s,static_time_s,packet_time_s",
    .reads = {"optical cluster job scale_up network collective", FC_COLLECTIVE_QUESTION},
    .columns = columns,
    .column_count = FC_COUNT_OF(columns),
    .result_bytes = sizeof(fc_optical_result),
    .prepare = fc_optical_prepare,
    .evaluate = fc_optical_evaluate,
    .describe = fc_optical_describe,
    .explain = fc_optical_explain};
