#include "scenario/parameters/groups.h"

const fc_parameter_rows fc_reduction_parameters = {NULL, 0};
