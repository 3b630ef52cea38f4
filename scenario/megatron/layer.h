/* `training.log`: a job's log as a layer of the scenario. */
#ifndef FC_SCENARIO_MEGATRON_LAYER_H
#define FC_SCENARIO_MEGATRON_LAYER_H

#include "scenario/scenario.h"

/* Puts the model, layout and batch of the log's first job into the scenario, as if the user had
 * set them. A model that the scenario names, by preset or config.json, stays. */
fc_status fc_training_log_apply(const char *path, const char *encoding, fc_scenario *scenario,
                                fc_error *error);

#endif
