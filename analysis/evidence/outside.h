/* Where a case leaves the ground that the published measurements cover. */
#ifndef FC_ANALYSIS_EVIDENCE_OUTSIDE_H
#define FC_ANALYSIS_EVIDENCE_OUTSIDE_H

#include "analysis/evidence/ground.h"

typedef struct {
    const fc_ground_key *parameter;
    const fc_extent *extent; /* NULL if it names a GPU or a link that was never measured */
    double doublings; /* beyond the extent; infinite for a value that has no distance from it */
    bool has_measured_kin; /* of such a GPU: another of its family was */
    bool is_set;           /* by the user, rather than by a preset or a search */
} fc_outlier;

enum { FC_MAX_OUTLIERS = 16 };

/* Hardware never measured comes first, then the user's own settings, and of the work's keys the
 * farthest. */
typedef struct {
    fc_outlier at[FC_MAX_OUTLIERS];
    size_t count;
} fc_outliers;

/* The number of GPUs is not among them: see fc_measured_gpus. */
void fc_find_outliers(const fc_case *input, const fc_forecast *forecast, fc_outliers *outliers);

/* Whether this reach is one that the case must lie within. */
bool fc_reach_applies(fc_reach reach, bool crosses_network);

/* The largest published job of this kind on this hardware; 0 if there is none. */
int64_t fc_measured_gpus(const fc_case *input, fc_forecast_kind kind);

#endif
