#include "scenario/parameters/groups.h"

#define DEMAND(member) FC_FIELD(fc_demand_spec, member)

static const fc_parameter job[] = {
    {"name", DEMAND(name), .initial = "none", "none", .selects = true, .is_label = true,
     .help = "Picks one entry of `jobs`, for a study that takes one job."},
    {"arrivals_per_day", DEMAND(arrivals_per_day), FC_UNIT_NONE, 1e-3, 1e7, "none", "none",
     .help = "Makes a training job a stream: this many arrive in a day, at random, and each wants "
             "job.gpus."},
    {"run_spread", DEMAND(run_spread), FC_UNIT_FRACTION, 0, 2, "100%", .standing = FC_ASSUMED,
     .source = "exponential run times, the usual assumption of queueing theory",
     .help = "Standard deviation of a stream's run times over their mean; 0 if all are alike."},
    {"off_peak", DEMAND(off_peak), FC_UNIT_FRACTION, 0.01, 1, "100%",
     .help = "A service's requests outside its daily peak, as a share of serving.request_rate."},
    {"peak_time", DEMAND(peak_s), FC_UNIT_SECONDS, 60, FC_SECONDS_PER_DAY, "12 h",
     .help = "How long a service runs at serving.request_rate each day, where job.off_peak is "
             "under 100%."},
};

static const fc_parameter goal[] = {
    {"wait", DEMAND(wait_s), FC_UNIT_SECONDS, 1, FC_SECONDS_PER_YEAR, "auto", "auto",
     .help = "Longest mean wait of a stream's jobs for their GPUs; auto is what goal.deadline "
             "leaves, or without one a tenth of their run time."},
    {"lending", DEMAND(lends), .initial = "on",
     .help = "Whether a long training run grows each day onto the GPUs that services free outside "
             "their peak."},
};

FC_DEFINE_PARAMETERS(fc_demand_parameters, job);
FC_DEFINE_PARAMETERS(fc_waiting_parameters, goal);
