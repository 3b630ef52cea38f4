#include "studies/collective/study.h"

#include "analysis/evidence/spread.h"
#include "workloads/transformer/exchange.h"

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

fc_status fc_collective_job_of(const fc_case *input, fc_collective_job *job, fc_error *error) {
    const fc_collective_spec *spec = &input->scenario.collective;
    fc_system_place(&input->system, &input->allocation,
                    (fc_group){.ranks = input->allocation.gpus, .stride = 1}, &job->path);
    job->op = spec->op;
    job->size_bytes = spec->op == FC_OP_BARRIER ? 0 : spec->size_bytes;
    if (fc_op_is_moe(spec->op)) {
        FC_TRY(fc_moe_exchange_of(spec, &input->scenario.model, &job->exchange, error));
        job->size_bytes =
            job->exchange.tokens * (double)job->exchange.top_k * job->exchange.token_bytes;
    }
    return FC_OK;
}

fc_status fc_collective_job_time(const fc_collective_job *job, fc_algorithm algorithm,
                                 double size_bytes, fc_collective_time *time, fc_error *error) {
    if (!fc_op_is_moe(job->op)) {
        return fc_collective_evaluate(&job->path, job->op, algorithm, size_bytes, time, error);
    }
    fc_moe_exchange exchange = job->exchange;
    exchange.algorithm = algorithm;
    exchange.tokens *= size_bytes / job->size_bytes;
    return fc_moe_evaluate(&job->path, &exchange, time, error);
}

static double forecast_s(const fc_case *input, const void *context) {
    (void)context;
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
    const fc_fabric_spec *spec =
        crosses || system->alternates ? &system->spec.network : &system->spec.scale_up;
    return job->size_bytes * FC_BITS_PER_BYTE /
           (fabric->ports_per_gpu * spec->link.rate_bits_per_s);
}

static fc_status evaluate(const fc_case *input, void *memory, fc_error *error) {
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
    result->basis = fc_forecast_basis(input, FC_FORECAST_COLLECTIVE);
    if (input->with_ranges) {
        fc_spread spread;
        fc_spread_sample(input, FC_FORECAST_COLLECTIVE, forecast_s, NULL, &spread);
        result->time_p10_s = fc_max(time_s * fc_spread_quantile(&spread, 0.1),
                                    fc_collective_floor_s(&job.path, &result->time));
        result->time_p90_s = time_s * fc_spread_quantile(&spread, 0.9);
    }
    return FC_OK;
}

#define FIELD(member) FC_FIELD(fc_collective_result, member)

static const fc_column columns[] = {
    {"algorithm", FIELD(time.algorithm), .flags = FC_COLUMN_DEFAULT, .choices = fc_algorithm_names,
     .label = "Algorithm",
     .help = "The algorithm that runs: the one asked for, auto's choice, or the fall-back when "
             "switches have no tree left."},
    {"protocol", FIELD(time.protocol), .flags = FC_COLUMN_DEFAULT, .choices = fc_protocol_names,
     .label = "Protocol",
     .help = "The library's wire format; auto where the kernel chooses one for each peer."},
    {"time_s", FIELD(time.time_s), FC_UNIT_SECONDS, FC_COLUMN_DEFAULT | FC_COLUMN_HEADLINE,
     .label = "Time", .help = "One operation, as nccl-tests times it."},
    {"algbw_bytes_per_s", FIELD(algbw_bytes_per_s), FC_UNIT_BYTES_PER_S, FC_COLUMN_DEFAULT,
     .label = "Algorithm bandwidth", .help = "Size over time."},
    {"busbw_bytes_per_s", FIELD(busbw_bytes_per_s), FC_UNIT_BYTES_PER_S, FC_COLUMN_DEFAULT,
     .label = "Bus bandwidth",
     .help = "Algorithm bandwidth times nccl-tests' factor for the operation."},
    {"scale_up_bytes", FIELD(time.scale_up_bytes), FC_UNIT_BYTES, FC_COLUMN_DEFAULT,
     .label = "Scale-up bytes per GPU",
     .help = "What the busiest GPU moves through its scale-up ports, one way."},
    {"network_bytes", FIELD(time.network_bytes), FC_UNIT_BYTES, FC_COLUMN_DEFAULT,
     .label = "Network bytes per GPU",
     .help = "What the busiest GPU moves through its share of the NICs, one way."},
    {"limit", FIELD(time.limit), .flags = FC_COLUMN_DEFAULT, .choices = fc_limit_names,
     .label = "Limited by", .help = "What takes most of the time."},
    {"basis", FIELD(basis), .flags = FC_COLUMN_DEFAULT, .label = "Basis",
     .help =
         "Whether measurements cover this case; one that is unmeasured rests on specifications."},
    {"time_p10_s", FIELD(time_p10_s), FC_UNIT_SECONDS, FC_COLUMN_RANGE,
     .label = "Time, 10th percentile", .help = "One cluster in ten is faster."},
    {"time_p90_s", FIELD(time_p90_s), FC_UNIT_SECONDS, FC_COLUMN_RANGE,
     .label = "Time, 90th percentile", .help = "One cluster in ten is slower."},
    {"ranks", FIELD(ranks), FC_UNIT_COUNT, .label = "Ranks", .help = "GPUs that take part."},
    {"size_bytes", FIELD(size_bytes), FC_UNIT_BYTES, .label = "Size",
     .help = "The size; for an MoE exchange, tokens x top_k x a token's bytes."},
    {"latency_s", FIELD(time.latency_s), FC_UNIT_SECONDS, .label = "Latency",
     .help = "The part of the time spent on the launch and on hops."},
    {"fill_s", FIELD(time.fill_s), FC_UNIT_SECONDS, .label = "Pipeline fill",
     .help = "The part spent filling and draining pipelines."},
    {"scale_up_busy_s", FIELD(time.scale_up_busy_s), FC_UNIT_SECONDS, .label = "Scale-up busy",
     .help = "How long the payload occupies the scale-up ports."},
    {"network_busy_s", FIELD(time.network_busy_s), FC_UNIT_SECONDS, .label = "Network busy",
     .help = "How long the payload occupies the NICs."},
    {"sms", FIELD(time.sms), FC_UNIT_COUNT, .label = "SMs held",
     .help = "Streaming multiprocessors that the operation holds."},
    {"copies_bound_s", FIELD(copies_bound_s), FC_UNIT_SECONDS, .label = "All copies at line rate",
     .help =
         "An MoE exchange's size over the line rate of the outer fabric, as DeepSeek bounds it."},
};

const fc_study fc_collective_study = {
    .name = "collective",
    .summary = "Time and bandwidth of a collective or an MoE exchange, by algorithm",
    .examples =
        "fabricast collective --set cluster.gpu=h100 --set cluster.gpus=1024 --set "
        "collective.size=256MiB\n"
        "fabricast collective --set cluster.gpu=b200 --set cluster.gpus=256 --set "
        "collective.size=8GiB --versus network.sharp=on\n"
        "fabricast collective --set cluster.gpus=64 --set collective.op=allgather --sweep "
        "collective.size=1KiB..8GiB:x8\n"
        "fabricast collective --set cluster.gpu=h800 --set cluster.gpus=64 --set "
        "model.preset=deepseek-v3 --set collective.op=dispatch --set collective.dtype=fp8\n",
    .reads = {"cluster job sites scale_up network optical collective model uncertainty",
              FC_OPTICAL_QUESTION},
    .columns = columns,
    .column_count = FC_COUNT_OF(columns),
    .result_bytes = sizeof(fc_collective_result),
    .evaluate = evaluate,
    .describe = fc_collective_describe,
    .explain = fc_collective_explain};
