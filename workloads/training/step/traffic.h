/* Transfers as a training job sees them. */
#ifndef FC_WORKLOADS_TRAINING_STEP_TRAFFIC_H
#define FC_WORKLOADS_TRAINING_STEP_TRAFFIC_H

#include "model/collective.h"
#include "workloads/overlap.h"
#include "workloads/training/step/job.h"

/* One kind of traffic from one GPU, hidden or not. */
typedef struct {
    double time_s;
    double scale_up_slowed_s, network_slowed_s; /* benchmark time to which each slowdown applies */
    double scale_up_busy_s;
    double network_busy_s;
    double sms; /* the most that it holds at once */
} fc_traffic;

static inline void fc_traffic_add(fc_traffic *sum, const fc_traffic *traffic, double times) {
    if (times > 0) {
        sum->time_s += times * traffic->time_s;
        sum->scale_up_slowed_s += times * traffic->scale_up_slowed_s;
        sum->network_slowed_s += times * traffic->network_slowed_s;
        sum->scale_up_busy_s += times * traffic->scale_up_busy_s;
        sum->network_busy_s += times * traffic->network_busy_s;
        sum->sms = fc_max(sum->sms, traffic->sms);
    }
}

/* A benchmark's time in a job, where other kernels compete for the SMs and the memory that move its
 * `bytes`. A transfer that waits for a slow wire leaves them time to spare:
 *   time = benchmark + (slowdown - 1) x min(benchmark, bytes / contended rate)
 * The form is empirical: FSDP over TCP ran at its benchmark's rate, and on fast links well below.
 */
static inline fc_traffic fc_traffic_of(const fc_job *job, const fc_collective_time *time,
                                       double bytes) {
    const fc_kernel_spec *kernels = job->kernels;
    const bool crosses = time->network_busy_s > 0;
    const double slowdown = crosses ? kernels->network_slowdown : kernels->scale_up_slowdown;
    const double slowed_s = fc_min(time->time_s, bytes / kernels->contended_bytes_per_s);
    return (fc_traffic){.time_s = time->time_s + (slowdown - 1) * slowed_s,
                        .scale_up_slowed_s = crosses ? 0 : slowed_s,
                        .network_slowed_s = crosses ? slowed_s : 0,
                        .scale_up_busy_s = time->scale_up_busy_s,
                        .network_busy_s = time->network_busy_s,
                        .sms = time->sms};
}

/* Adds `times` collectives, each by the fastest algorithm. */
fc_status fc_traffic_price(const fc_job *job, const fc_group_path *path, fc_op op,
                           double size_bytes, double times, fc_traffic *sum, fc_error *error);

/* Fills one ReduceScatter and one AllGather of this size, for less than two calls cost. */
fc_status fc_traffic_price_pair(const fc_job *job, const fc_group_path *path, double size_bytes,
                                fc_traffic *scatter, fc_traffic *gather, fc_error *error);

static inline fc_overlap fc_traffic_overlap(const fc_job *job, const fc_traffic *traffic,
                                            double compute_s, double hideable) {
    return fc_overlap_of(traffic->time_s, compute_s, hideable, traffic->sms * job->share_per_sm);
}

/* How long the hidden part of some traffic keeps other traffic off the NIC. */
static inline double fc_network_taken_s(const fc_traffic *traffic, fc_overlap overlap) {
    return traffic->network_busy_s > 0 ? overlap.hidden_s : 0;
}

#endif
