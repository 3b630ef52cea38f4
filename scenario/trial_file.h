/* The `fitted_on` list of a calibration file. */
#ifndef FC_SCENARIO_TRIAL_FILE_H
#define FC_SCENARIO_TRIAL_FILE_H

#include "scenario/inputs.h"
#include "scenario/json.h"
#include "scenario/trial.h"

/* The members of one entry. A member that is left out is zero. */
extern const fc_parameter_rows fc_trial_fields;

/* Puts the list's entries before the trials that `inputs` holds. They borrow `path`. */
/* `first` gives the file, and the rival that the first trial carries for all. */
fc_status fc_trials_read(const cJSON *list, fc_trial first, fc_inputs *inputs, fc_error *error);

#endif
