/* Which of the user's calibrations saw a case's work on its hardware. */
#ifndef FC_ANALYSIS_EVIDENCE_TRIALS_H
#define FC_ANALYSIS_EVIDENCE_TRIALS_H

#include "analysis/evidence/outside.h"

/* The record of a calibration that consists of this one case. */
fc_trial fc_trial_of(const fc_case *input, fc_forecast_kind kind);

/* A trial that stayed inside one scale-up domain goes with any network. */
bool fc_trial_same_hardware(const fc_trial *left, const fc_trial *right);

/* Whether two trials ran the same kind of work on the same hardware. */
bool fc_trial_same_setup(const fc_trial *left, const fc_trial *right);

/* The user's calibration that saw this work on this hardware at about this size, or NULL. */
const fc_trial *fc_covering_trial(const fc_case *input, fc_forecast_kind kind);

/* Drops the outliers that a covering trial, which may be NULL, has measured for itself: its
 * presets' own values, and the settings that it lists. */
void fc_trial_excuse(const fc_trial *trial, fc_outliers *outliers);

#endif
