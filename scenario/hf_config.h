/* Reads a Hugging Face config.json. docs/models.md lists the architectures. */
#ifndef FC_SCENARIO_HF_CONFIG_H
#define FC_SCENARIO_HF_CONFIG_H

#include "workloads/transformer/shape.h"

/* Overwrites the shape in `model`; its preset, path and name stay. */
fc_status fc_hf_config_read(const char *path, fc_model_spec *model, fc_error *error);

#endif
