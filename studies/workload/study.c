#include "studies/workload/study.h"

#define RESULT(member) FC_FIELD(fc_workload_result, member)

static const fc_column columns[] = {
    {"time_s", RESULT(total.time_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT | FC_COLUMN_HEADLINE,
     .label = "Time", .help = "One run of the whole list of phases."},
    {"runs_per_s", RESULT(runs_per_s), FC_UNIT_PER_S, FC_COLUMN_DEFAULT, .label = "Runs",
     .help = "One over the time: tokens per second for each user, if a run makes one token."},
    {"compute_s", RESULT(total.compute_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT, .label = "Compute",
     .help = "All the compute phases."},
    {"exposed_s", RESULT(exposed_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT,
     .label = "Exposed communication", .help = "The time that is not compute."},
    {"hidden_s", RESULT(hidden_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT,
     .label = "Hidden communication", .help = "Communication that overlap hides behind compute."},
    {"scale_up_busy_s", RESULT(total.scale_up_busy_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT,
     .label = "Scale-up busy", .help = "How long each GPU's scale-up ports are occupied."},
    {"network_busy_s", RESULT(total.network_busy_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT,
     .label = "Network busy", .help = "How long each GPU's share of the NICs is occupied."},
    {"scale_up_bytes", RESULT(total.scale_up_bytes), FC_UNIT_BYTES, .label = "Scale-up traffic",
     .help = "Payload that each GPU moves over the scale-up fabric."},
    {"network_bytes", RESULT(total.network_bytes), FC_UNIT_BYTES, .label = "Network traffic",
     .help = "Payload that each GPU moves over the network."},
    {"switching_s", RESULT(total.switching_s), FC_UNIT_SECONDS, .label = "Optical switching",
     .help = "The outages of all optical switchings; part of the communication."},
    {"limit", RESULT(limit), .flags = FC_COLUMN_DEFAULT, .choices = fc_phase_limit_names,
     .label = "Limited by", .help = "What takes the most time."},
};

const fc_study fc_workload_study = {
    .name = "workload",
    .summary = "Time of any job written as phases of compute and communication",
    .examples = "fabricast workload examples/moe-decode.json\n"
                "fabricast workload examples/hpc-loop.json --versus network.sharp=on\n"
                "fabricast workload examples/embedding-lookups.json --explain",
    .reads = {"cluster job sites scale_up network optical collective model training",
              FC_OPTICAL_QUESTION "collective.op"},
    .columns = columns,
    .column_count = FC_COUNT_OF(columns),
    .result_bytes = sizeof(fc_workload_result),
    .evaluate = fc_workload_evaluate,
    .describe = fc_workload_describe,
    .explain = fc_workload_explain};
