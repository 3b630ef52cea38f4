/* From the keys of one architecture's config.json to a shape. */
#ifndef FC_SCENARIO_HF_SHAPE_H
#define FC_SCENARIO_HF_SHAPE_H

#include "scenario/hf/architectures.h"
#include "scenario/hf/keys.h"

/* Faults go to `keys`. The counts are not yet checked against the parameters' ranges. */
fc_model_spec fc_hf_shape(fc_hf_keys *keys, const fc_hf_architecture *architecture);

#endif
