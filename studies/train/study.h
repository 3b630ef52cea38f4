/* The result of the `train` study, for plots, reports and `plan`. */
#ifndef FC_STUDIES_TRAIN_STUDY_H
#define FC_STUDIES_TRAIN_STUDY_H

#include "analysis/plannable.h"
#include "workloads/training/goodput.h"
#include "workloads/training/search/search.h"

/* How the gradient reduction and the experts' all-to-all share a link, without and with in-network
 * reduction. Shares are of the link time that the two take together without it. */
typedef struct {
    double reduction_share_off, reduction_share_on;
    double alltoall_share_off, alltoall_share_on;
    double freed_bytes_per_s; /* for each GPU */
    double alltoall_speedup;
    double sms_freed;
    double step_off_s, step_on_s;
    double step_speedup;
    double exposed_share_off; /* of the step, taken by data-parallel traffic */
} fc_link_sharing;

typedef struct {
    fc_step step;
    int64_t gpus; /* that the job is given */
    int64_t used_gpus, paid_gpus;
    int64_t seq_len;
    int64_t global_batch;
    double parameters;
    double active_parameters;
    double exposed_communication_s;
    double tokens_per_s;
    double flops_per_s_per_gpu;
    double mfu;
    double failure_free_days;
    double goodput;
    fc_job_goodput failures;
    double days;
    double job_cost_usd; /* its share of the cost of ownership; FC_ABSENT without prices */
    double usd_per_million_tokens;
    double purchase_usd;
    double power_watts;
    double step_time_p10_s, step_time_p90_s; /* these four only under fc_case.with_ranges */
    double days_p10, days_p90;
    const char *basis;
    double larger_batch_days; /* these three under fc_case.with_details */
    double stock_step_s, stock_days;
    fc_link_sharing sharing; /* under fc_case.with_details; FC_ABSENT where it does not apply */
} fc_train_result;

/* The case's job, which borrows from it. */
fc_status fc_train_job(const fc_case *input, fc_job *job, fc_error *error);

/* All that a search needs. It borrows from the case, and may not be copied. */
typedef struct {
    fc_job job;
    fc_costs costs; /* of the cluster as it is given */
    fc_search_request request;
} fc_train_setup;

fc_status fc_train_setup_prepare(const fc_case *input, fc_train_setup *setup, fc_error *error);
fc_status fc_train_batches(const fc_scenario *scenario, fc_batch_window *batches, fc_error *error);

/* The study's hooks. */
fc_status fc_train_evaluate(const fc_case *input, void *answer, fc_error *error);
fc_status fc_train_pin(const fc_case *input, const void *answer, fc_inputs *pinned,
                       fc_error *error);

/* How many of a given layout's GPUs do not fit whole groups in the job's scale-up domains. */
int64_t fc_train_spilled_gpus(const fc_case *input, const fc_step *step);

/* The days with twice the automatic batch, or FC_ABSENT if that gains little. */
double fc_train_days_with_larger_batch(const fc_case *input, const fc_train_result *result);

/* An fc_forecast_fn: the step time of `layout`, an fc_layout. */
double fc_train_forecast_s(const fc_case *input, const void *layout);

/* For the `basis` column, and the note that goes with it. */
const char *fc_train_basis(const fc_case *input, const fc_train_result *result);
void fc_train_note_basis(const fc_case *input, const fc_train_result *result,
                         fc_document *document);

/* Outcome over forecast. Where a draw of the user's ranges has another size, batch or given layout,
 * or no room for the result's layout, it searches again. */
typedef enum { FC_TRAIN_STEP, FC_TRAIN_DAYS } fc_train_figure;
void fc_train_spread(const fc_case *input, const fc_train_result *result, fc_train_figure figure,
                     fc_spread *spread);

/* Evaluates `layout` without and with in-network reduction on the fabric that carries the traffic.
 * Refuses, with the reason, where its switches cannot reduce. */
fc_status fc_train_sharing(const fc_case *input, const fc_layout *layout, fc_link_sharing *sharing,
                           fc_error *error);

/* Every member FC_ABSENT. */
fc_link_sharing fc_no_link_sharing(void);

/* The label, else the preset's title unless a config.json replaced it, else "The model". */
const char *fc_model_title(const fc_model_spec *model);

/* For people, to a hundredth of a percent. */
double fc_rounded_share(double share);

void fc_train_describe(const fc_case *input, const void *answer, fc_document *document);
void fc_train_describe_layout(const fc_case *input, const fc_step *step, fc_document *document);
void fc_train_say_batch_limit(const fc_case *input, double larger_batch_days,
                              fc_document *document);
void fc_train_note_demands(const fc_case *input, const fc_step *step, fc_document *document);
void fc_train_describe_sharing(const fc_case *input, const fc_step *step, fc_document *document);
void fc_train_describe_notes(const fc_case *input, const fc_train_result *result,
                             fc_document *document);
void fc_train_explain(const fc_case *input, const void *answer, fc_document *document);

extern const fc_study fc_train_study;
extern const fc_figure_recipe fc_train_figures[];
extern const fc_plannable fc_training_plannable;

/* Of a report, kept in `words`. */
const char *fc_train_title(fc_figure *words, const fc_case *cluster);

#endif
