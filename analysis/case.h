/* One scenario with its prepared fabric. */
#ifndef FC_ANALYSIS_CASE_H
#define FC_ANALYSIS_CASE_H

#include "scenario/resolve.h"

/* Start from `(fc_case){.inputs = ...}`. It holds no memory of its own and may be copied. */
typedef struct {
    const fc_inputs *inputs;
    fc_scenario scenario;
    fc_system system;         /* the cluster */
    fc_allocation allocation; /* the job's part of it */
    bool with_ranges;         /* also sample the 10th to 90th percentile range */
    bool with_details;        /* also fill the costly columns, which plain sweeps leave out */
    bool really_ran;          /* a measured run: predict it even if it seems not to fit in memory */
    void
        *memo; /* the study's fc_study.memo_bytes, lent by a caller that runs many cases; or NULL */
} fc_case;

/* Resolves the inputs with `row` on top, then prepares the fabric. */
fc_status fc_case_load(fc_case *self, const fc_setting *row, size_t row_count, fc_error *error);

/* Prepares the fabric again after `scenario` was changed in place. */
fc_status fc_case_refresh(fc_case *self, fc_error *error);

/* What storage keeps of the case's model. */
typedef enum { FC_STORES_CHECKPOINTS, FC_STORES_WEIGHTS } fc_stored;

/* What the case's job asks of the cluster that is bought for it. */
fc_cost_needs fc_case_needs(const fc_case *self, fc_stored stored, int64_t idle_gpus);

/* The same, for a caller that has counted the model's parameters. */
fc_cost_needs fc_case_needs_of(const fc_case *self, double parameters, fc_stored stored,
                               int64_t idle_gpus);

static inline void fc_case_costs(const fc_case *self, fc_stored stored, int64_t idle_gpus,
                                 fc_costs *costs) {
    const fc_cost_needs needs = fc_case_needs(self, stored, idle_gpus);
    fc_costs_evaluate(&self->scenario.costs, &self->system, &needs, costs);
}

#endif
