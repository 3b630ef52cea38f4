#include "scenario/parameters/groups.h"

#define JOB(member) FC_FIELD(fc_allocation_spec, member)

static const fc_parameter job[] = {
    {"gpus", JOB(gpus), FC_UNIT_COUNT, 1, FC_MAX_GPUS, "auto", "auto",
     .help = "GPUs that the job is given; auto is the whole cluster."},
};

FC_DEFINE_PARAMETERS(fc_job_parameters, job);
