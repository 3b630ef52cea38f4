#include "workloads/serving/forecast.h"

#include "core/text.h"
#include "core/unit.h"
#include "workloads/serving/memo.h"
#include "workloads/serving/open_loop.h"

const char *fc_target_key(fc_serving_bound target) {
    return target == FC_SERVING_TTFT_TARGET   ? "serving.ttft_target"
           : target == FC_SERVING_TPOT_TARGET ? "serving.tpot_target"
                                              : "serving.latency_target";
}

double fc_target_s(const fc_latency_targets *targets, fc_serving_bound target) {
    return target == FC_SERVING_TTFT_TARGET   ? targets->ttft_s
           : target == FC_SERVING_TPOT_TARGET ? targets->tpot_s
                                              : targets->latency_s;
}

static void find_rates(const fc_serving_inputs *inputs, fc_serving_forecast *self) {
    const fc_open_rates rates = fc_open_rates_recall(inputs, &self->deployment);
    self->capacity = rates.capacity;
    self->sustained = rates.sustained;
}

static fc_status refuse_saturated(const fc_serving_forecast *self, fc_error *error) {
    const fc_serving_spec *spec = self->job.spec;
    fc_error_set(error,
                 "saturated: serving.request_rate = %g is more than these %lld GPUs can serve, so "
                 "the queue grows without end. They hold %.4g requests a second",
                 spec->request_rate, (long long)self->job.allocation.gpus,
                 FC_MOST_UTILISATION * self->capacity.requests_per_s);
    if (error != NULL && fc_has_targets(&spec->targets)) {
        fc_text_append(error->message, sizeof error->message, ", and %.4g within the targets",
                       self->sustained.requests_per_s);
    }
    return FC_INFEASIBLE;
}

static fc_status refuse_targets(const fc_serving_forecast *self, fc_error *error) {
    const fc_serving_bound target = self->sustained.bound;
    const double target_s = fc_target_s(&self->job.spec->targets, target);
    return FC_NO_ANSWER(error, "no rate meets %s = %s: even on an idle deployment it is %s",
                        fc_target_key(target), fc_show(target_s, FC_UNIT_SECONDS).text,
                        fc_show(target_s * self->sustained.idle_ratio, FC_UNIT_SECONDS).text);
}

fc_status fc_serving_forecast_make(const fc_serving_inputs *inputs, const fc_serving_layout *layout,
                                   bool wants_rates, fc_serving_forecast *forecast,
                                   fc_error *error) {
    const fc_serving_spec *spec = inputs->spec;
    forecast->capacity = (fc_throughput_limit){0};
    forecast->sustained = (fc_sustained_rate){0};
    FC_TRY(fc_deployment_recall(inputs, layout, &forecast->job, &forecast->deployment, error));
    if (spec->concurrency > 0 || spec->request_rate > 0) {
        const bool holds = fc_serve_load(&forecast->deployment, &forecast->service);
        if (wants_rates || !holds) {
            find_rates(inputs, forecast);
        }
        return holds ? FC_OK : refuse_saturated(forecast, error);
    }
    find_rates(inputs, forecast);
    if (forecast->sustained.requests_per_s == 0) {
        return refuse_targets(forecast, error);
    }
    const double rate = fc_has_targets(&spec->targets)
                            ? forecast->sustained.requests_per_s
                            : spec->utilisation * forecast->capacity.requests_per_s;
    fc_open_loop(&forecast->deployment, &forecast->capacity, rate, &forecast->service);
    return FC_OK;
}

void fc_token_breakdown(const fc_serving_forecast *forecast, fc_serving_step *step) {
    const double tpot_s = fc_delay_mean_s(&forecast->service.tpot);
    if (tpot_s == 0) {
        *step = (fc_serving_step){0};
        return;
    }
    const double per_token = 1 / (1 + forecast->job.accepted_tokens);
    fc_serving_step_evaluate(&forecast->deployment.replica,
                             (fc_step_load){.sequences = forecast->service.sequences}, step);
    for (size_t part = 0; part < FC_TOKEN_PARTS; part++) {
        step->part_s[part] *= per_token;
    }
    const double stalls_s = tpot_s - step->time_s * per_token;
    step->part_s[FC_TOKEN_STALLS] = forecast->deployment.is_separate ? 0 : fc_max(stalls_s, 0);
}
