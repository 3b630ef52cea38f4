/* The result of the `plan` study, for plots and reports. */
#ifndef FC_STUDIES_PLAN_STUDY_H
#define FC_STUDIES_PLAN_STUDY_H

#include "analysis/evidence/spread.h"
#include "studies/train/study.h"

/* One combination of the hardware that the user allows. */
typedef struct {
    fc_preset_id gpu, scale_up_link, link;
    fc_topology_kind topology;
    double oversubscription;
    bool sharp;
    bool has_own_scale_up; /* not the one that its servers come with */
} fc_design;

typedef enum {
    FC_ROLE_RECOMMENDED,
    FC_ROLE_CONFIDENT, /* meets the deadline with goal.confidence */
    FC_ROLE_RUNNER_UP,
    FC_ROLE_FRONTIER
} fc_plan_role;

/* A cluster with its layout. */
typedef struct {
    fc_plan_role role;
    fc_design design;
    size_t design_index;     /* among the combinations of candidates */
    int64_t scale_up_domain; /* GPUs in use in each: 64 where a rack of 72 idles 8 */
    fc_train_result train;   /* as `train` gives it for the saved plan */
    fc_costs costs;
    int64_t switches, cables, transceivers; /* of the network */
    double cost_usd;                        /* as goal.cost counts it; FC_ABSENT without prices */
    double rental_usd;                      /* of the same GPUs for the job's days */
    double chance; /* of meeting the deadline; FC_ABSENT without one, or without ranges */
    double confident_gpus, confident_cost_usd; /* of the result's confident plan, or FC_ABSENT */
    const char *verdict;
} fc_plan;

/* A design that has no plan within the limits. */
typedef struct {
    fc_design design;
    size_t others; /* with the same reason */
    char reason[320];
} fc_rejected_design;

enum { FC_MAX_RANKED_PLANS = 12, FC_MAX_FRONTIER_PLANS = 16, FC_MAX_REJECTED_DESIGNS = 8 };

typedef struct {
    fc_plan ranked[FC_MAX_RANKED_PLANS]; /* the recommendation, then the runners-up */
    size_t ranked_count;
    bool has_confident;
    fc_plan confident;
    /* Priced plans that no other beats on both cost and days, cheapest first, whatever the limits.
     * Filled under fc_case.with_details. */
    fc_plan frontier[FC_MAX_FRONTIER_PLANS];
    size_t frontier_count;
    fc_rejected_design rejected[FC_MAX_REJECTED_DESIGNS]; /* likewise */
    size_t rejected_count;                                /* of reasons listed */
    size_t infeasible_count;
    size_t design_count;
    fc_plan_rows rows;
} fc_plan_result;

/* The loaded case of a plan, on which `train` and `topology` give its figures. */
fc_status fc_plan_case(const fc_case *input, const fc_plan *plan, fc_case *chosen, fc_error *error);

typedef struct {
    char text[160];
} fc_design_name;

/* For people: "b200, ib-ndr, rail-optimized 2:1, SHARP". */
fc_design_name fc_design_name_of(const fc_design *design);

extern const fc_study fc_plan_study;
extern const fc_figure_recipe fc_plan_figures[];

#endif
