#include "workloads/serving/operating_point.h"

#include <math.h>

#include "workloads/serving/closed_loop.h"
#include "workloads/serving/open_loop.h"
#include "workloads/serving/root.h"

static void compare(fc_target_miss *worst, const fc_delay *delay, fc_percentile percentile,
                    double target_s, fc_serving_bound target) {
    const double ratio = target_s > 0 ? fc_delay_at(delay, percentile) / target_s : 0;
    if (ratio > worst->ratio) {
        *worst = (fc_target_miss){ratio, target};
    }
}

fc_target_miss fc_worst_miss(const fc_deployment *deployment, const fc_service *service,
                             const fc_latency_targets *targets) {
    const fc_percentile percentile = deployment->replica.job->percentile;
    fc_target_miss worst = {0};
    compare(&worst, &service->ttft, percentile, targets->ttft_s, FC_SERVING_TTFT_TARGET);
    compare(&worst, &service->tpot, percentile, targets->tpot_s, FC_SERVING_TPOT_TARGET);
    if (targets->latency_s > 0) {
        const fc_delay latency = fc_request_latency(deployment, service);
        compare(&worst, &latency, percentile, targets->latency_s, FC_SERVING_LATENCY_TARGET);
    }
    return worst;
}

static fc_target_miss miss_at(const fc_deployment *deployment, const fc_throughput_limit *capacity,
                              const fc_latency_targets *targets, double requests_per_s) {
    fc_service service;
    fc_open_loop(deployment, capacity, requests_per_s, &service);
    return fc_worst_miss(deployment, &service, targets);
}

/* Latencies grow about as 1 / (1 - load), so target / latency is nearly straight in the rate. The
 * search aims just inside the target, so that its answer meets it. */
fc_sustained_rate fc_highest_rate(const fc_deployment *deployment,
                                  const fc_throughput_limit *capacity,
                                  const fc_latency_targets *targets) {
    const double tolerance = 2e-4;
    const double idle_share = 1e-6;
    const double most = FC_MOST_UTILISATION * capacity->requests_per_s;
    fc_target_miss miss = {0};
    if (fc_has_targets(targets)) {
        miss = miss_at(deployment, capacity, targets, most);
    }
    if (miss.ratio <= 1) {
        return (fc_sustained_rate){.requests_per_s = most, .bound = capacity->bound};
    }
    const double aim = 1 + tolerance;
    const fc_target_miss idle = miss_at(deployment, capacity, targets, idle_share * most);
    if (idle.ratio * aim >= 1) {
        return (fc_sustained_rate){.bound = idle.target, .idle_ratio = idle.ratio};
    }
    fc_bracket bracket = {idle_share * most, aim - 1 / idle.ratio, most, aim - 1 / miss.ratio};
    for (int i = 0; i < FC_MOST_ROOT_STEPS && bracket.high > bracket.low * aim; i++) {
        const double rate = fc_bracket_guess(&bracket);
        miss = miss_at(deployment, capacity, targets, rate);
        const double value = aim - 1 / miss.ratio;
        if (fabs(value) < tolerance) {
            return (fc_sustained_rate){.requests_per_s = rate, .bound = miss.target};
        }
        fc_bracket_narrow(&bracket, rate, value);
    }
    return (fc_sustained_rate){.requests_per_s = bracket.low, .bound = miss.target};
}

/* A run that really happened held its rate, or else sent a known number of requests, of which the
 * mean one found half of the backlog. */
static void serve_overload(const fc_deployment *deployment, const fc_throughput_limit *capacity,
                           double held, fc_service *service) {
    const fc_serving_spec *spec = deployment->replica.job->spec;
    const double late_s = 1 / capacity->requests_per_s - 1 / spec->request_rate;
    fc_open_loop(deployment, capacity, held, service);
    if (spec->requests != FC_AUTO && late_s > 0) {
        const fc_cumulants backlog =
            fc_gamma_cumulants((double)spec->requests * late_s / 2, sqrt(1.0 / 3));
        service->ttft = fc_delay_then(service->ttft, backlog, 0);
        service->requests_per_s = capacity->requests_per_s;
    } else {
        service->requests_per_s = spec->request_rate;
    }
}

static bool serve_rate(const fc_deployment *deployment, fc_service *service) {
    const double usual_peak_utilisation = 0.97;
    const fc_serving_job *job = deployment->replica.job;
    const fc_throughput_limit capacity = fc_deployment_capacity(deployment);
    const fc_serving_spec *spec = job->spec;
    const double rate =
        spec->most_rate > 0 ? fc_min(spec->request_rate, spec->most_rate) : spec->request_rate;
    const double held = usual_peak_utilisation * capacity.requests_per_s;
    if (job->really_ran && rate > held) {
        serve_overload(deployment, &capacity, held, service);
        return true;
    }
    if (rate >= capacity.requests_per_s) {
        return false;
    }
    fc_open_loop(deployment, &capacity, rate, service);
    return true;
}

/* A client with both a rate and a limit on its open requests is held by whichever is the slower. */
bool fc_serve_load(const fc_deployment *deployment, fc_service *service) {
    const fc_serving_spec *spec = deployment->replica.job->spec;
    if (spec->concurrency > 0) {
        fc_closed_loop(deployment, (double)spec->concurrency, fc_closed_loop_requests(spec),
                       service);
        if (spec->request_rate > 0 && spec->request_rate < service->requests_per_s) {
            serve_rate(deployment, service);
        }
        return true;
    }
    return serve_rate(deployment, service);
}

/* Users are spaced evenly in ratio, and each sends as many requests as the job's own do. */
fc_service fc_service_on_curve(const fc_deployment *deployment, const fc_throughput_limit *capacity,
                               double place) {
    const fc_serving_spec *spec = deployment->replica.job->spec;
    fc_service service;
    if (fc_load_kind_of(spec) == FC_LOAD_CLOSED) {
        const double users = (double)deployment->replicas * pow(capacity->replica.sequences, place);
        const double rounds = fc_max(fc_closed_loop_requests(spec) / (double)spec->concurrency, 1);
        fc_closed_loop(deployment, users, users * rounds, &service);
    } else {
        const double least_share = 1e-3;
        const double share = fc_max(FC_MOST_UTILISATION * place, least_share);
        fc_open_loop(deployment, capacity, share * capacity->requests_per_s, &service);
    }
    return service;
}
