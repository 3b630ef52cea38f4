/* The fastest layout that fits in memory. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_SEARCH_H
#define FC_WORKLOADS_TRAINING_SEARCH_SEARCH_H

#include "workloads/training/step/step.h"

/* The largest values that the search tries. */
enum { FC_MOST_AUTO_TP = 64, FC_MOST_AUTO_MICRO_BATCH = 64, FC_MOST_AUTO_VPP = 32 };

typedef struct {
    bool choose_zero;    /* also choose the ZeRO stage */
    bool allow_overflow; /* if nothing fits, answer with the layout that needs least memory */
    bool fill_domains;   /* choose no group size that leaves GPUs of a scale-up domain idle */
    double beat_s;       /* if not 0, only a step shorter than this counts, which prunes more */
    /* If not 0, also choose the batch, from this up to the job's. Steps then compare, with each
     * other and with `beat_s`, by the time that they take for the job's batch. */
    int64_t least_batch;
} fc_search_options;

/* The sequences in a step. */
static inline int64_t fc_step_batch(const fc_step *step) {
    return step->dp * step->micro_batches * step->layout.micro_batch;
}

/* Chooses whatever job->training->layout leaves on FC_AUTO; with nothing left it is one
 * fc_step_evaluate. FC_BAD_INPUT if no layout can run or none fits; in the second case best->memory
 * and best->layout are those of the leanest. FC_INFEASIBLE if none beats `beat_s`. */
fc_status fc_layout_search(const fc_job *job, fc_search_options options, fc_step *best,
                           fc_error *error);

#endif
