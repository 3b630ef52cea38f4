/* From a case to the figures of its training run. */
#include "studies/train/study.h"
#include "workloads/training/run.h"

static const double million = 1e6;

/* Doubling the batch window must shorten the run by this share for the window to count as the
 * limit. */
static const double binding_gain = 0.05;

/* MFU is the model's own arithmetic, without masked scores or recomputation, over the peak of the
 * precision trained in. */
static void fill_rates(const fc_job *job, fc_train_result *result) {
    const fc_step *step = &result->step;
    const double sequence_s = step->time_s / (double)result->global_batch;
    result->tokens_per_s = (double)result->seq_len / sequence_s;
    result->failure_free_days = fc_run_days(job->training, sequence_s);
    result->flops_per_s_per_gpu =
        result->tokens_per_s * job->flops_per_token / (double)result->used_gpus;
    result->mfu = result->flops_per_s_per_gpu /
                  fc_peak_flops_per_s(&job->system->spec.gpu, job->training->precision);
    for (size_t part = FC_PART_TENSOR; part <= FC_PART_DATA; part++) {
        result->exposed_communication_s += step->part_s[part];
    }
}

int64_t fc_train_spilled_gpus(const fc_case *input, const fc_step *step) {
    const int64_t used_gpus = fc_layout_gpus(&step->layout);
    const int64_t held =
        input->allocation.domains * (input->system.scale_up_domain - step->idle_gpus);
    return fc_max_count(used_gpus - held, 0);
}

/* A job that is given part of a cluster pays for that part, and one that has it all for every
 * server. Either pays for the further domains that a given layout spills into. */
static void fill_costs(const fc_case *input, fc_costs *costs, fc_train_result *result) {
    const fc_system *system = &input->system;
    const int64_t idle_gpus = result->step.idle_gpus;
    const bool spills = fc_train_spilled_gpus(input, &result->step) > 0;
    double share = 1;
    if (result->gpus == system->gpus) {
        if (spills) {
            fc_case_costs(input, FC_STORES_CHECKPOINTS, idle_gpus, costs);
        }
        result->paid_gpus = costs->paid_gpus;
    } else {
        const int64_t domain = system->scale_up_domain;
        result->paid_gpus =
            spills ? fc_ceil_div(result->used_gpus, domain - idle_gpus) * domain : result->gpus;
        share = (double)result->paid_gpus / (double)system->gpus;
    }
    result->job_cost_usd = fc_cost_of_days(costs->ownership_usd_per_day, result->days * share);
    result->usd_per_million_tokens =
        fc_cost_of_days(costs->ownership_usd_per_day,
                        result->days * share * million / input->scenario.training.tokens);
    result->purchase_usd = costs->purchase_usd;
    result->power_watts = costs->facility_watts;
}

static fc_status search_case(const fc_case *input, fc_train_setup *setup, fc_train_result *result,
                             fc_error *error) {
    FC_TRY(fc_train_setup_prepare(input, setup, error));
    result->gpus = input->allocation.gpus;
    result->seq_len = input->scenario.training.seq_len;
    result->parameters = setup->job.model.parameters;
    result->active_parameters = setup->job.model.active_parameters;
    setup->request.memo = input->memo;
    fc_layout_choice choice;
    choice.step.memory = (fc_memory){0};
    const fc_status status = fc_layout_search(&setup->request, &choice, error);
    result->step.memory = choice.step.memory;
    FC_TRY(status);
    result->step = choice.step;
    result->failures = choice.goodput;
    result->goodput = choice.goodput.useful;
    result->days = choice.days;
    result->global_batch = choice.step.layout.global_batch;
    result->used_gpus = fc_layout_gpus(&choice.step.layout);
    return FC_OK;
}

static void fill_range(const fc_case *input, const fc_train_result *result, fc_train_figure figure,
                       double point, double *p10, double *p90) {
    fc_spread spread;
    fc_train_spread(input, result, figure, &spread);
    *p10 = point * fc_spread_quantile(&spread, 0.1);
    *p90 = point * fc_spread_quantile(&spread, 0.9);
}

double fc_train_days_with_larger_batch(const fc_case *input, const fc_train_result *result) {
    fc_train_setup setup;
    fc_layout_choice choice;
    if (input->scenario.training.layout.global_batch != FC_AUTO ||
        fc_train_setup_prepare(input, &setup, NULL) != FC_OK) {
        return FC_ABSENT;
    }
    setup.request.batches.most = fc_min_count(2 * setup.request.batches.most, FC_MOST_BATCH);
    setup.request.most_days =
        result->days * (1 - binding_gain) / (1 + input->scenario.training.layout_tie);
    return fc_layout_search(&setup.request, &choice, NULL) == FC_OK ? choice.days : FC_ABSENT;
}

/* What the same layout takes with the framework's own settings. */
static void fill_stock(const fc_case *input, fc_train_result *result) {
    fc_training_spec stock = input->scenario.training;
    stock.tuning = FC_TUNING_STOCK;
    fc_job job;
    fc_step step;
    if (fc_job_prepare(&input->system, &input->allocation, &input->scenario.model, &stock,
                       &input->scenario.kernels, &job, NULL) == FC_OK &&
        fc_step_evaluate(&job, &result->step.layout, &step, NULL) == FC_OK) {
        result->stock_step_s = step.time_s;
        result->stock_days = result->days * step.time_s / result->step.time_s;
    }
}

fc_status fc_train_evaluate(const fc_case *input, void *answer, fc_error *error) {
    fc_train_result *result = answer;
    fc_train_setup setup;
    FC_TRY(search_case(input, &setup, result, error));
    fill_rates(&setup.job, result);
    fill_costs(input, &setup.costs, result);
    result->basis = fc_train_basis(input, result);
    if (input->with_ranges) {
        fill_range(input, result, FC_TRAIN_STEP, result->step.time_s, &result->step_time_p10_s,
                   &result->step_time_p90_s);
        fill_range(input, result, FC_TRAIN_DAYS, result->days, &result->days_p10,
                   &result->days_p90);
    }
    result->sharing = fc_no_link_sharing();
    result->larger_batch_days = result->stock_step_s = result->stock_days = FC_ABSENT;
    if (input->with_details && input->scenario.model.experts > 0) {
        fill_stock(input, result);
    }
    if (input->with_details) {
        /* Where the switches cannot reduce, the columns stay empty and `describe` says why. */
        fc_train_sharing(input, &result->step.layout, &result->sharing, NULL);
        result->larger_batch_days = fc_train_days_with_larger_batch(input, result);
    }
    return FC_OK;
}

fc_status fc_train_pin(const fc_case *input, const void *answer, fc_inputs *pinned,
                       fc_error *error) {
    const fc_layout *layout = &((const fc_train_result *)answer)->step.layout;
    const fc_layout *keys = &input->scenario.training.layout;
    const bool uses_all = fc_layout_gpus(layout) == input->allocation.gpus;
    const struct {
        const void *member;
        int64_t value;
    } choices[] = {
        {&keys->global_batch, layout->global_batch},
        {&keys->micro_batch, layout->micro_batch},
        {&keys->tp, layout->tp},
        {&keys->cp, layout->cp},
        {&keys->pp, layout->pp},
        {&keys->ep, layout->ep},
        {&keys->etp, layout->etp},
        {&keys->vpp, layout->vpp},
        {&keys->dp, uses_all ? FC_AUTO : layout->dp},
        {&keys->zero, layout->zero},
        {&keys->recompute, layout->recompute},
    };
    for (size_t i = 0; i < FC_COUNT_OF(choices); i++) {
        const fc_setting setting = {.key = fc_scenario_key_of(&input->scenario, choices[i].member),
                                    .value = {.number = (double)choices[i].value},
                                    .origin = "the layout search"};
        FC_TRY(fc_inputs_add_setting(pinned, setting, error));
    }
    return FC_OK;
}
