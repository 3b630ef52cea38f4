#include "scenario/parameters/groups.h"

#define RELIABILITY(member) FC_FIELD(fc_reliability_spec, member)
#define MTBF(cause) \
    RELIABILITY(mtbf_s[cause]), FC_UNIT_SECONDS, FC_SECONDS_PER_DAY, 1e6 * FC_SECONDS_PER_YEAR
#define LLAMA_3(count)      \
    .standing = FC_DERIVED, \
    .source = "Llama 3 (arXiv 2407.21783), table 5: " count " in 54 days on 16,384 GPUs"
#define ALIBABA(share) \
    .standing = FC_DERIVED, .source = "Alibaba HPN (SIGCOMM 2024), section 2.3: " share " a month"

static const fc_parameter rows[] = {
    {"failures", RELIABILITY(failures), .initial = "on",
     .help = "Count failures, checkpoints and restarts in the days."},
    {"gpu_mtbf", MTBF(FC_FAILURE_GPU), "79200 h", LLAMA_3("268"),
     .help = "Mean time between failures of one GPU, with its memory and its server's scale-up "
             "fabric."},
    {"host_mtbf", MTBF(FC_FAILURE_HOST), "57700 h", LLAMA_3("46"),
     .help = "Mean time between failures and unplanned maintenance of the rest of one node."},
    {"software_mtbf", MTBF(FC_FAILURE_SOFTWARE), "337000 h", LLAMA_3("63"),
     .help = "Mean time between crashes and hangs of one GPU's process."},
    {"nic_mtbf", MTBF(FC_FAILURE_NIC), "3030000 h", LLAMA_3("7"),
     .help = "Mean time between failures of one NIC."},
    {"cable_mtbf", MTBF(FC_FAILURE_CABLE), "146 years", ALIBABA("0.057%"),
     .help = "Mean time between failures of one cable with its transceivers."},
    {"switch_mtbf", MTBF(FC_FAILURE_SWITCH), "163 years", ALIBABA("0.051%"),
     .help = "Mean time between failures of one switch."},
    {"restart_time", RELIABILITY(restart_s), FC_UNIT_SECONDS, 0, 7 * FC_SECONDS_PER_DAY, "10 min",
     .standing = FC_ASSUMED, .source = "Kokolis et al. (arXiv 2410.21680) give 5 to 20 minutes",
     .help = "From a failure until training runs again: detection, scheduling and loading."},
    {"checkpoint_pause", RELIABILITY(checkpoint_pause_s), FC_UNIT_SECONDS, 1e-3, FC_SECONDS_PER_DAY,
     "7 s", .standing = FC_PUBLISHED,
     .source = "ByteRobust (arXiv 2509.16293), table 8: Megatron on 2,048 and 4,096 GPUs",
     .help = "Time that a checkpoint stops training for, besides writing."},
    {"checkpoint_bytes", RELIABILITY(checkpoint_bytes), FC_UNIT_BYTES, 0, 64, "13",
     .standing = FC_DERIVED, .source = "BLOOM training notes: 2.3 TB for 176B parameters",
     .help = "Bytes written for each parameter while training waits; 0 for checkpoints written "
             "in the background."},
    {"storage_bandwidth", RELIABILITY(storage_bytes_per_s), FC_UNIT_BYTES_PER_S, 1e5, 1e12,
     "150 MB/s", .standing = FC_DERIVED,
     .source = "BLOOM training notes: 2.3 TB in 40 s from 384 GPUs",
     .help = "Rate at which each GPU writes its part of a checkpoint."},
    {"checkpoint_interval", RELIABILITY(interval_s), FC_UNIT_SECONDS, 1, FC_SECONDS_PER_YEAR,
     "auto", "auto", .help = "Training time between checkpoints; auto is the best."},
};

FC_DEFINE_PARAMETERS(fc_reliability_parameters, rows);
