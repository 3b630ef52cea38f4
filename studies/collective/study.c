#include "studies/collective/study.h"

#define FIELD(member) FC_FIELD(fc_collective_result, member)

static const fc_column columns[] = {
    {"algorithm", FIELD(time.algorithm), .flags = FC_COLUMN_DEFAULT, .choices = fc_algorithm_names,
     .label = "Algorithm",
     .help = "The algorithm that runs: the one asked for, auto's choice, or the fall-back when "
             "switches have no tree left."},
    {"protocol", FIELD(time.protocol), .flags = FC_COLUMN_DEFAULT, .choices = fc_protocol_names,
     .label = "Protocol",
     .help = "The library's wire format; auto where the kernel chooses one for each peer."},
    {"time_s", FIELD(time.time_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT | FC_COLUMN_HEADLINE,
     .label = "Time", .help = "One operation, as nccl-tests times it."},
    {"algbw_bytes_per_s", FIELD(algbw_bytes_per_s), FC_UNIT_BYTES_PER_S, FC_COLUMN_DEFAULT,
     .label = "Algorithm bandwidth", .help = "Size over time."},
    {"busbw_bytes_per_s", FIELD(busbw_bytes_per_s), FC_UNIT_BYTES_PER_S, FC_COLUMN_DEFAULT,
     .label = "Bus bandwidth",
     .help = "Algorithm bandwidth times nccl-tests' factor for the operation."},
    {"scale_up_bytes", FIELD(time.scale_up_bytes), FC_UNIT_BYTES, FC_COLUMN_DEFAULT,
     .label = "Scale-up bytes per GPU",
     .help = "What the busiest GPU moves through its scale-up ports, one way."},
    {"network_bytes", FIELD(time.network_bytes), FC_UNIT_BYTES, FC_COLUMN_DEFAULT,
     .label = "Network bytes per GPU",
     .help = "What the busiest GPU moves through its share of the NICs, one way."},
    {"limit", FIELD(time.limit), .flags = FC_COLUMN_DEFAULT, .choices = fc_limit_names,
     .label = "Limited by", .help = "What takes most of the time."},
    {"basis", FIELD(basis), .flags = FC_COLUMN_DEFAULT, .label = "Basis",
     .help =
         "Whether measurements cover this case; one that is unmeasured rests on specifications."},
    {"time_p10_s", FIELD(time_p10_s), FC_UNIT_SECONDS, FC_COLUMN_RANGE,
     .label = "Time, 10th percentile", .help = "One cluster in ten is faster."},
    {"time_p90_s", FIELD(time_p90_s), FC_UNIT_SECONDS, FC_COLUMN_RANGE,
     .label = "Time, 90th percentile", .help = "One cluster in ten is slower."},
    {"ranks", FIELD(ranks), FC_UNIT_COUNT, .label = "Ranks", .help = "GPUs that take part."},
    {"size_bytes", FIELD(size_bytes), FC_UNIT_BYTES, .label = "Size",
     .help = "The size; for an MoE exchange, tokens x top_k x a token's bytes."},
    {"latency_s", FIELD(time.latency_s), FC_UNIT_SECONDS, .label = "Latency",
     .help = "The part of the time spent on the launch and on hops."},
    {"fill_s", FIELD(time.fill_s), FC_UNIT_SECONDS, .label = "Pipeline fill",
     .help = "The part spent filling and draining pipelines."},
    {"scale_up_busy_s", FIELD(time.scale_up_busy_s), FC_UNIT_SECONDS, .label = "Scale-up busy",
     .help = "How long the payload occupies the scale-up ports."},
    {"network_busy_s", FIELD(time.network_busy_s), FC_UNIT_SECONDS, .label = "Network busy",
     .help = "How long the payload occupies the NICs."},
    {"sms", FIELD(time.sms), FC_UNIT_COUNT, .label = "SMs held",
     .help = "Streaming multiprocessors that the operation holds."},
    {"site_bytes", FIELD(time.site_bytes), FC_UNIT_BYTES, .label = "Bytes out of a site",
     .help = "What all of one site's GPUs send over the long links."},
    {"wire_floor_s", FIELD(wire_floor_s), FC_UNIT_SECONDS, .label = "Wires alone",
     .help = "One hop and the busiest GPU's bytes at its ports' goodput; no software is faster."},
    {"placement", FIELD(placement), .choices = fc_placement_names, .label = "Placement",
     .help = "How the job's nodes lie in the cluster."},
    {"placement_slowdown", FIELD(placement_slowdown), FC_UNIT_NONE, FC_COLUMN_DETAIL,
     .label = "Against packed", .help = "The time over that of the same job on consecutive nodes."},
    {"copies_bound_s", FIELD(copies_bound_s), FC_UNIT_SECONDS, .label = "All copies at line rate",
     .help =
         "An MoE exchange's size over the line rate of the outer fabric, as DeepSeek bounds it."},
};

const fc_study fc_collective_study = {
    .name = "collective",
    .summary = "Time and bandwidth of a collective or an MoE exchange, by algorithm",
    .examples =
        "fabricast collective --set cluster.gpu=h100 --set cluster.gpus=1024 --set "
        "collective.size=256MiB\n"
        "fabricast collective --set cluster.gpu=b200 --set cluster.gpus=256 --set "
        "collective.size=8GiB --versus network.sharp=on\n"
        "fabricast collective --set cluster.gpus=64 --set collective.op=allgather --sweep "
        "collective.size=1KiB..8GiB:x8\n"
        "fabricast collective --set cluster.gpu=h800 --set cluster.gpus=64 --set "
        "model.preset=deepseek-v3 --set collective.op=dispatch --set collective.dtype=fp8\n",
    .reads = {"cluster job sites scale_up network optical collective model uncertainty",
              FC_OPTICAL_QUESTION},
    .columns = columns,
    .column_count = FC_COUNT_OF(columns),
    .result_bytes = sizeof(fc_collective_result),
    .evaluate = fc_collective_study_evaluate,
    .describe = fc_collective_describe,
    .explain = fc_collective_explain};
