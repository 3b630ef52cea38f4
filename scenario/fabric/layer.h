/* network.file and job.nodes as a layer of the scenario: above the presets, below the user. */
#ifndef FC_SCENARIO_FABRIC_LAYER_H
#define FC_SCENARIO_FABRIC_LAYER_H

#include "scenario/inputs.h"
#include "scenario/scenario.h"

/* Points the scenario to the survey of its file and to its job's nodes. Each is worked out on its
 * first use and then kept with the inputs. Threads may call this at once. */
fc_status fc_fabric_attach(const fc_inputs *inputs, fc_scenario *scenario, fc_error *error);

/* The link preset that the scenario's file shows, or 0. */
fc_preset_id fc_fabric_link(const fc_scenario *scenario);

enum { FC_MAX_FABRIC_SETTINGS = 7 };

/* The values that the file gives, and their count. */
size_t fc_fabric_settings(const fc_scenario *scenario, fc_setting *settings);

#endif
