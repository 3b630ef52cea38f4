/* What a user's calibration means for the scenario at hand. */
#ifndef FC_ANALYSIS_EVIDENCE_CARRY_OVER_H
#define FC_ANALYSIS_EVIDENCE_CARRY_OVER_H

#include "analysis/case.h"
#include "scenario/trial.h"

typedef struct {
    char text[FC_MESSAGE_BYTES];
} fc_calibration_words;

/* "h100 with nvlink4 and ib-ndr, up to 32 GPUs (allreduce, allgather)". A `file` that is not NULL
 * picks the trials that came from it. */
fc_calibration_words fc_trials_summary(const fc_trial *trials, const char *file);

/* Words which of the index-th calibration file's constants are in force in this scenario, and why
 * the others are not; false past the last file. `*whole` tells whether the scenario has the
 * hardware of the fit and uses every constant. */
bool fc_carry_over(const fc_inputs *inputs, const fc_scenario *scenario, size_t index,
                   fc_calibration_words *words, bool *whole);

#endif
