#include "scenario/parameters/groups.h"

#define JOB(member) FC_FIELD(fc_allocation_spec, member)

static const char *const neighbours[] = {"idle", "alike", NULL};

static const fc_parameter job[] = {
    {"gpus", JOB(gpus), FC_UNIT_COUNT, 1, FC_MAX_GPUS, "auto", "auto",
     .help = "GPUs that the job is given; auto is the whole cluster."},
    {"placement", JOB(placement), .initial = "auto", .choices = fc_placement_names,
     .help = "Where its nodes lie: consecutive and in order, as a topology-aware scheduler finds "
             "them, or at random. auto is packed for a job that fills the cluster, and otherwise "
             "scheduled."},
    {"block", JOB(block_nodes), FC_UNIT_COUNT, 1, FC_MAX_GPUS, "auto", "auto",
     .help = "Consecutive nodes that are given out together; auto is one node, or one scale-up "
             "domain if that is larger."},
    {"nodes", JOB(nodes), .initial = "none", "none", .is_list = true, .selects = true,
     .help = "The job's nodes in network.file, as a Slurm hostlist in the order of its ranks. It "
             "gives the job's size, and makes the placement listed."},
    {"neighbours", JOB(neighbours), .initial = "alike", .choices = neighbours,
     .help = "What the other busy nodes send: nothing, or the traffic of jobs like this one."},
};

static const fc_parameter cluster[] = {
    {"occupancy", JOB(occupancy), FC_UNIT_FRACTION, 0, 1, "80%", .standing = FC_ASSUMED,
     .source =
         "Meta's research clusters, arXiv:2410.21680: about 80% in use, as summarised by others",
     .help = "Of the nodes that are not this job's, the share that is busy."},
};

FC_DEFINE_PARAMETERS(fc_job_parameters, job);
FC_DEFINE_PARAMETERS(fc_occupancy_parameters, cluster);
