/* A load, as `plan` sees it. Its span is one over the multiple of it that is carried, and its
 * choices are an fc_shares. */
#include "studies/load/sizing.h"
#include "studies/load/study.h"

_Static_assert(sizeof(fc_shares) <= sizeof(fc_workload_choices), "no room for the shares");

static fc_status check(const fc_scenario *scenario, fc_error *error) {
    return fc_job_changes_check(&scenario->load, error);
}

static fc_status check_parts(const fc_case *input, fc_error *error) {
    fc_jobs jobs;
    const fc_status status = fc_jobs_open(input, &jobs, error);
    fc_jobs_close(&jobs);
    return status;
}

static double deadline_days(__attribute__((unused)) const fc_scenario *scenario) {
    return 1;
}

static void fill_fit(const fc_jobs *jobs, const fc_shares *shares, fc_workload_fit *found) {
    *found = (fc_workload_fit){.span_days = 1 / shares->scale,
                               .least_span_days = 1 / shares->scale,
                               .needed_gpus = fc_load_gpus(&jobs->load, shares)};
    memcpy(&found->choices, shares, sizeof *shares);
}

static fc_status fit(const fc_case *input, __attribute__((unused)) double most_days,
                     fc_workload_fit *found, fc_error *error) {
    fc_jobs jobs;
    fc_shares shares = input->scenario.load.shares;
    fc_status status = fc_jobs_open(input, &jobs, error);
    status = status == FC_OK ? fc_jobs_fill(&jobs, &shares, error) : status;
    if (status == FC_OK) {
        fill_fit(&jobs, &shares, found);
    }
    fc_jobs_close(&jobs);
    return status;
}

/* A cluster with room to spare keeps the shares that were asked for, and has the span of the most
 * that it could carry. */
static fc_status size_jobs(fc_jobs *jobs, double span_days, fc_workload_fit *found,
                           fc_error *error) {
    fc_shares shares;
    memcpy(&shares, &found->choices, sizeof shares);
    const bool is_first = shares.scale == 0;
    const double scale = fc_max(1 / span_days, FC_LEAST_LOAD_SCALE);
    FC_TRY(is_first ? fc_jobs_size(jobs, scale, &shares, error)
                    : fc_jobs_confirm(jobs, &shares, error));
    fill_fit(jobs, &shares, found);
    found->span_days = span_days;
    fc_shares most = {0};
    if (!is_first && (scale == FC_LEAST_LOAD_SCALE || fc_jobs_have_room(jobs, &shares)) &&
        fc_jobs_fill(jobs, &most, NULL) == FC_OK) {
        found->span_days = fc_min(span_days, 1 / most.scale);
    }
    found->least_span_days = found->span_days;
    return FC_OK;
}

static fc_status share_out(const fc_case *input, double span_days, fc_workload_fit *found,
                           fc_error *error) {
    fc_jobs jobs;
    fc_status status = fc_jobs_open(input, &jobs, error);
    status = status == FC_OK ? size_jobs(&jobs, span_days, found, error) : status;
    fc_jobs_close(&jobs);
    return status;
}

static void apply(const fc_workload_choices *choices, fc_case *sized) {
    memcpy(&sized->scenario.load.shares, choices, sizeof(fc_shares));
}

static void spread(__attribute__((unused)) const fc_case *sized, const void *result,
                   fc_spread *span) {
    *span = ((const fc_load_result *)result)->spread;
}

static double traffic_share(const void *result) {
    return ((const fc_load_result *)result)->all.traffic_share;
}

static double shown_span(__attribute__((unused)) const fc_scenario *scenario, double span_days) {
    return 1 / span_days;
}

static fc_phrase deadline_setting(__attribute__((unused)) const fc_scenario *scenario) {
    return (fc_phrase){"every job's target"};
}

static fc_phrase binding_target(const void *result) {
    return ((const fc_load_result *)result)->binding_target;
}

static fc_phrase subject(const fc_scenario *scenario) {
    const fc_job_names *jobs = &scenario->load.jobs;
    const size_t most_named = 3;
    fc_phrase phrase = {"a load of "};
    if (jobs->count == 0 || jobs->count > most_named) {
        fc_text_append(phrase.text, sizeof phrase.text, "%zu job%s",
                       jobs->count > 0 ? jobs->count : 1, jobs->count > 0 ? "s" : "");
    } else {
        fc_job_names_append(jobs, phrase.text, sizeof phrase.text);
    }
    return phrase;
}

const fc_plannable fc_load_plannable = {.study = &fc_load_study,
                                        .figures = fc_load_figures,
                                        .applies = fc_scenario_is_load,
                                        .check = check,
                                        .check_parts = check_parts,
                                        .needs = fc_load_needs,
                                        .deadline_days = deadline_days,
                                        .fit = fit,
                                        .share_out = share_out,
                                        .apply = apply,
                                        .spread = spread,
                                        .traffic_share = traffic_share,
                                        .span_label = "Load carried",
                                        .span_unit = FC_UNIT_FRACTION,
                                        .shown_span = shown_span,
                                        .deadline_setting = deadline_setting,
                                        .meets = "carries the whole load",
                                        .misses = "does not carry the whole load",
                                        .binding_target = binding_target,
                                        .subject = subject,
                                        .outcome = fc_load_outcome,
                                        .describe = fc_load_describe_jobs};
