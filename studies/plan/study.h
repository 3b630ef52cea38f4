/* The result of the `plan` study, for plots and reports. */
#ifndef FC_STUDIES_PLAN_STUDY_H
#define FC_STUDIES_PLAN_STUDY_H

#include "analysis/plannable.h"
#include "scenario/gpu_name.h"

/* One combination of the hardware that the user allows. */
typedef struct {
    fc_preset_id gpu, scale_up_link, link;
    fc_gpu_words gpu_name, gpu_title;
    fc_topology_kind topology;
    double oversubscription;
    bool sharp;
    bool has_own_scale_up; /* not the one that its servers come with */
} fc_design;

/* Why a plan ranks after all that have no such flaw, and a worse flaw after a lesser. */
typedef enum { FC_SOUND, FC_WASTES_NICS, FC_HAS_NO_PRICE } fc_flaw;

/* One design at one size, with its best layout. A zeroed proposal is none. */
typedef struct {
    size_t design_index; /* among the combinations of candidates */
    int64_t gpus;
    int64_t paid_gpus;
    double cost_usd; /* as goal.cost counts it; FC_ABSENT without prices */
    double facility_watts;
    double nic_use;      /* the share of the NICs' rate that the host links feed */
    fc_workload_fit fit; /* zeroed until a layout is found */
} fc_proposal;

typedef enum {
    FC_ROLE_RECOMMENDED,
    FC_ROLE_CONFIDENT, /* meets the deadline with goal.confidence */
    FC_ROLE_VALUE,     /* the least cost x span within goal.value_slack of the fastest */
    FC_ROLE_RUNNER_UP,
    FC_ROLE_FRONTIER
} fc_plan_role;

/* Copied by name from the columns of the workload's own study, and FC_ABSENT where it has none. */
typedef struct {
    double used_gpus, usd_per_million_tokens, job_cost_usd;
    double days, days_p10, days_p90, failure_free_days, stock_days;
    double tp, cp, pp, dp, ep, etp, vpp, zero, micro_batch, global_batch;
    double step_time_s, mfu, memory_bytes;
    double attention_dp, replicas, prefill_gpus;
    double ttft_s, tpot_s, ttft_p99_s, tpot_p99_s, max_requests_per_s, output_tokens_per_s;
    double load_share, occupancy, wait_s, idle_gpus;
    const char *recompute, *basis;
} fc_plan_figures_row;

/* A proposal with all that is said of it. */
typedef struct {
    fc_plan_role role;
    fc_proposal proposal;
    fc_design design;
    fc_plan_figures_row job;
    fc_costs costs;
    int64_t scale_up_domain;
    int64_t switches, cables, transceivers; /* of the network */
    double traffic_share;
    double scattered_span_days; /* FC_ABSENT unless the fabric lets placement matter */
    double scattered_days;      /* the same, for a job that is measured in days */
    double rental_usd;          /* of the same GPUs for the job's days */
    double chance; /* of meeting the deadline; FC_ABSENT without one, or without ranges */
    double confident_gpus, confident_cost_usd; /* of the result's confident plan, or FC_ABSENT */
    double value_gpus, value_cost_usd;         /* likewise, of its best value */

    /* For a runner-up: the recommendation's cost, and the price of one of its servers, above which
     * this plan would be the better. FC_ABSENT where no such price is known. */
    double break_even_cost_usd, break_even_server_usd;
    bool is_tied; /* with the recommendation, within the model's error */
    const char *verdict;
} fc_plan;

/* A design that has no plan within the limits. */
typedef struct {
    fc_design design;
    size_t others; /* with the same reason */
    char reason[320];
} fc_rejected_design;

/* A GPU and a link whose NIC it cannot feed. */
typedef struct {
    fc_design design;
    double nic_use;
} fc_wasteful_pair;

enum { FC_MAX_RANKED_PLANS = 12, FC_MAX_FRONTIER_PLANS = 128, FC_MAX_LISTED_DESIGNS = 8 };

typedef enum {
    FC_WITHIN_LIMITS,
    FC_OVER_SIZE,
    FC_OVER_BUDGET,
    FC_OVER_POWER,
    FC_UNPRICED /* where a price is needed */
} fc_breach;

typedef struct {
    fc_plan ranked[FC_MAX_RANKED_PLANS]; /* the recommendation, then the runners-up */
    size_t ranked_count;
    bool is_partial;       /* no design carries the whole load, so they rank by how much they do */
    fc_breach next_breach; /* by the size after the largest allowed of the recommended design */
    fc_proposal largest;   /* that largest size, without a layout */
    bool has_confident;
    fc_plan confident;
    bool has_value; /* under fc_case.with_details, if it is not the recommendation */
    fc_plan value;
    /* Priced plans that no other beats on both cost and span, cheapest first, whatever the limits.
     * Filled under fc_case.with_details. */
    fc_plan frontier[FC_MAX_FRONTIER_PLANS];
    size_t frontier_count;
    fc_rejected_design rejected[FC_MAX_LISTED_DESIGNS]; /* likewise */
    size_t rejected_count;                              /* of reasons listed */
    fc_wasteful_pair wasteful[FC_MAX_LISTED_DESIGNS];   /* likewise */
    size_t wasteful_count;
    size_t infeasible_count;
    size_t design_count;
    fc_plan_rows rows;
} fc_plan_result;

extern const fc_study fc_plan_study;
extern const fc_figure_recipe fc_plan_figures[];

/* The prepared case of a plan, on which its workload's study and `topology` give its figures. */
fc_status fc_plan_case(const fc_case *input, const fc_plan *plan, fc_case *chosen, fc_error *error);

typedef struct {
    char text[200];
} fc_design_name;

/* For people: "b200, ib-ndr, rail-optimized 2:1, SHARP". */
fc_design_name fc_design_name_of(const fc_design *design);

#endif
