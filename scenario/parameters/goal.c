#include "scenario/parameters/groups.h"

static const fc_parameter rows[] = {
    {"deadline", FC_FIELD(fc_goal_spec, deadline_s), FC_UNIT_SECONDS, 1, 1e9, "30 days",
     .help = "Deadline."},
};

FC_DEFINE_PARAMETERS(fc_goal_parameters, rows);
