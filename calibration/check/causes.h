/* What a failure is blamed on, and the next thing to run or look at. */
#ifndef FC_CALIBRATION_CHECK_CAUSES_H
#define FC_CALIBRATION_CHECK_CAUSES_H

#include "calibration/check/sweep.h"

typedef enum {
    FC_NO_SHARP,
    FC_NO_NVLS,
    FC_HALF_RATE,
    FC_QUARTER_RATE,
    FC_MISSING_NIC,
    FC_HIGH_LATENCY,
    FC_NO_GPUDIRECT,
    FC_SOCKETS,
    FC_ACS,
    FC_NO_PEER_TO_PEER,
    FC_FAR_NIC,
    FC_FLOW_CONTROL,
    FC_CONGESTED_SPINE,
    FC_LINKS_DOWN,
    FC_UNKNOWN_FAULT
} fc_cause_id;

enum { FC_CAUSE_IDS = FC_UNKNOWN_FAULT + 1 };

const fc_cause *fc_cause_of(fc_cause_id id);

/* Of an outcome other than FC_RUN_SOUND. */
const fc_cause *fc_cause_of_outcome(fc_run_outcome outcome);

/* Does nothing to a full list. */
void fc_causes_add(fc_causes *list, fc_cause_id id);

#endif
