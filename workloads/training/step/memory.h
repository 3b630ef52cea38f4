/* Memory on one GPU of the fullest pipeline stage. */
#ifndef FC_WORKLOADS_TRAINING_STEP_MEMORY_H
#define FC_WORKLOADS_TRAINING_STEP_MEMORY_H

#include <stdbool.h>

typedef struct {
    double weights_bytes;
    double gradients_bytes;
    double optimizer_bytes;
    double activations_bytes;
    double workspace_bytes; /* logits, gathered weights and one layer's temporaries */
    double total_bytes;
    double usable_bytes; /* the GPU's memory less training.memory_reserve */
} fc_memory;

static inline bool fc_memory_fits(const fc_memory *memory) {
    return memory->total_bytes <= memory->usable_bytes;
}

#endif
