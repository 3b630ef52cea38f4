/* Memory on one GPU of the fullest pipeline stage. */
#ifndef FC_WORKLOADS_TRAINING_STEP_MEMORY_H
#define FC_WORKLOADS_TRAINING_STEP_MEMORY_H

#include <stdbool.h>

/* A stack's switches that save memory and leave the layout alone, in the order of trial. */
typedef enum {
    FC_SAVER_FUSED_LOSS,
    FC_SAVER_HALF_GRADIENTS,
    FC_SAVER_NORM_OUTPUTS,
    FC_SAVER_HALF_OPTIMIZER,
    FC_SAVER_OFFLOAD
} fc_saver;

enum { FC_SAVERS = FC_SAVER_OFFLOAD + 1 };

typedef struct {
    double weights_bytes;
    double gradients_bytes;
    double optimizer_bytes;
    double activations_bytes;
    double workspace_bytes; /* logits, gathered weights and one layer's temporaries */
    double total_bytes;
    double usable_bytes; /* the GPU's memory less training.memory_reserve */
    unsigned savers;     /* a bit for each fc_saver that it relies on */
    double saved_bytes;  /* by them */
} fc_memory;

static inline bool fc_memory_fits(const fc_memory *memory) {
    return memory->total_bytes <= memory->usable_bytes;
}

#endif
