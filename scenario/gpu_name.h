/* What a GPU is called. One whose figures the user has overridden is no longer its preset. */
#ifndef FC_SCENARIO_GPU_NAME_H
#define FC_SCENARIO_GPU_NAME_H

#include "model/gpu.h"

typedef struct {
    char text[64];
} fc_gpu_words;

/* For a sentence: "NVIDIA H100 SXM", "custom GPU (from h100)", or the user's name for it. */
fc_gpu_words fc_gpu_title(const fc_gpu_spec *gpu);

/* For a table or a label: "h100", "custom-h100", or the user's name for it. */
fc_gpu_words fc_gpu_name(const fc_gpu_spec *gpu);

#endif
