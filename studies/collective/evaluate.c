#include "analysis/evidence/spread.h"
#include "studies/collective/study.h"

/* An amount in the other kind of operation's terms would be ignored, so it is refused. */
static fc_status check_amount(const fc_scenario *scenario, fc_error *error) {
    const fc_collective_spec *spec = &scenario->collective;
    const bool is_moe = fc_op_is_moe(spec->op);
    const bool has_tokens = spec->tokens != FC_AUTO;
    if (is_moe == has_tokens || is_moe != fc_scenario_member_is_set(scenario, &spec->size_bytes)) {
        return FC_OK;
    }
    return FC_REFUSE(
        error, "collective.%s is set, but collective.op=%s takes its amount from collective.%s",
        is_moe ? "size" : "tokens", fc_op_names[spec->op], is_moe ? "tokens" : "size");
}

static double forecast_s(const fc_case *input, const fc_forecast *self) {
    (void)self;
    fc_collective_job job;
    fc_collective_time time;
    const bool has_answer = fc_collective_job_of(input, &job, NULL) == FC_OK &&
                            fc_collective_job_time(&job, input->scenario.collective.algorithm,
                                                   job.size_bytes, &time, NULL) == FC_OK;
    return has_answer ? time.time_s : 0;
}

/* DeepSeek's bound (arXiv:2505.09343, 2.3.2): every copy crosses the outer fabric at line rate. */
static double copies_bound_s(const fc_case *input, const fc_collective_job *job) {
    const fc_system *system = &input->system;
    const bool crosses = job->path.network.members > 1;
    const fc_fabric *fabric = crosses ? &system->network : &system->scale_up;
    return job->size_bytes * FC_BITS_PER_BYTE /
           (fabric->ports_per_gpu * fabric->link.spec.rate_bits_per_s);
}

static double placement_slowdown(const fc_case *input, double time_s) {
    if (input->allocation.tenancy.placement == FC_PLACEMENT_PACKED) {
        return 1;
    }
    fc_case packed = *input;
    packed.scenario.job.placement = FC_PLACEMENT_PACKED;
    const double packed_s = fc_case_refresh(&packed, NULL) == FC_OK ? forecast_s(&packed, NULL) : 0;
    return packed_s > 0 ? time_s / packed_s : FC_ABSENT;
}

fc_forecast fc_collective_forecast(const fc_collective_result *result) {
    const double time_s = result->time.time_s;
    return (fc_forecast){.kind = FC_FORECAST_COLLECTIVE,
                         .least_share = time_s > 0 ? result->wire_floor_s / time_s : 0,
                         .traffic_share = 1,
                         .repeat = forecast_s};
}

fc_status fc_collective_study_evaluate(const fc_case *input, void *memory, fc_error *error) {
    fc_collective_result *result = memory;
    fc_collective_job job;
    FC_TRY(check_amount(&input->scenario, error));
    FC_TRY(fc_collective_job_of(input, &job, error));
    FC_TRY(fc_collective_job_time(&job, input->scenario.collective.algorithm, job.size_bytes,
                                  &result->time, error));
    const double time_s = result->time.time_s;
    const bool moves_data = job.size_bytes > 0 && job.path.ranks > 1;
    result->ranks = job.path.ranks;
    result->size_bytes = job.size_bytes;
    result->algbw_bytes_per_s = moves_data ? job.size_bytes / time_s : FC_ABSENT;
    result->busbw_bytes_per_s =
        moves_data ? result->algbw_bytes_per_s * fc_busbw_factor(job.op, job.path.ranks)
                   : FC_ABSENT;
    result->copies_bound_s =
        moves_data && fc_op_is_moe(job.op) ? copies_bound_s(input, &job) : FC_ABSENT;
    result->wire_floor_s = fc_collective_floor_s(&job.path, &result->time);
    result->placement = input->allocation.tenancy.placement;
    if (input->with_details) {
        result->placement_slowdown = placement_slowdown(input, time_s);
    }
    const fc_forecast forecast = fc_collective_forecast(result);
    result->basis = fc_basis_of(input, &forecast);
    if (input->with_ranges) {
        fc_spread spread;
        fc_spread_of(input, &forecast, &spread);
        result->time_p10_s = time_s * fc_spread_quantile(&spread, 0.1);
        result->time_p90_s = time_s * fc_spread_quantile(&spread, 0.9);
    }
    return FC_OK;
}
