#include "workloads/serving/merit.h"

#include "workloads/serving/operating_point.h"

static fc_merit merit_of_rate(const fc_deployment *deployment, fc_merit rival) {
    const fc_throughput_limit capacity = fc_deployment_capacity(deployment);
    if (rival.succeeds && FC_MOST_UTILISATION * capacity.requests_per_s <= rival.value) {
        return (fc_merit){0};
    }
    const fc_sustained_rate rate =
        fc_highest_rate(deployment, &capacity, &deployment->replica.job->spec->targets);
    return rate.requests_per_s > 0 ? (fc_merit){true, rate.requests_per_s}
                                   : (fc_merit){false, 1 / rate.idle_ratio};
}

fc_merit fc_merit_of(const fc_deployment *deployment, fc_merit rival) {
    const fc_serving_spec *spec = deployment->replica.job->spec;
    const bool is_closed = fc_load_kind_of(spec) == FC_LOAD_CLOSED;
    if (!is_closed && (spec->request_rate == 0 || fc_has_targets(&spec->targets))) {
        return merit_of_rate(deployment, rival);
    }
    fc_service service;
    if (!fc_serve_load(deployment, &service)) {
        return (fc_merit){false, fc_deployment_capacity(deployment).requests_per_s};
    }
    if (is_closed) {
        const double ratio = fc_worst_miss(deployment, &service, &spec->targets).ratio;
        return ratio <= 1 ? (fc_merit){true, service.requests_per_s} : (fc_merit){false, 1 / ratio};
    }
    const fc_delay latency = fc_request_latency(deployment, &service);
    return (fc_merit){true, 1 / fc_delay_mean_s(&latency)};
}
