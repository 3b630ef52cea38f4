/* Transfers as a training job sees them. */
#ifndef FC_WORKLOADS_TRAINING_STEP_TRAFFIC_H
#define FC_WORKLOADS_TRAINING_STEP_TRAFFIC_H

#include "model/collective.h"
#include "workloads/overlap.h"
#include "workloads/training/step/job.h"

/* One kind of traffic from one GPU, hidden or not. */
typedef struct {
    double time_s;
    double scale_up_busy_s;
    double network_busy_s;
    double sms; /* the most that it holds at once */
} fc_traffic;

static inline void fc_traffic_add(fc_traffic *sum, const fc_traffic *traffic, double times) {
    if (times > 0) {
        sum->time_s += times * traffic->time_s;
        sum->scale_up_busy_s += times * traffic->scale_up_busy_s;
        sum->network_busy_s += times * traffic->network_busy_s;
        sum->sms = fc_max(sum->sms, traffic->sms);
    }
}

/* A benchmark's time in a job, where ranks arrive apart and other kernels run beside it. */
static inline fc_traffic fc_traffic_of(const fc_job *job, const fc_collective_time *time) {
    const double slowdown =
        time->network_busy_s > 0 ? job->kernels->network_slowdown : job->kernels->scale_up_slowdown;
    return (fc_traffic){.time_s = time->time_s * slowdown,
                        .scale_up_busy_s = time->scale_up_busy_s,
                        .network_busy_s = time->network_busy_s,
                        .sms = time->sms};
}

/* Adds `times` collectives, each by the fastest algorithm. */
fc_status fc_traffic_price(const fc_job *job, const fc_group_path *path, fc_op op,
                           double size_bytes, double times, fc_traffic *sum, fc_error *error);

static inline fc_overlap fc_traffic_overlap(const fc_job *job, const fc_traffic *traffic,
                                            double compute_s, double hideable) {
    return fc_overlap_of(traffic->time_s, compute_s, hideable, traffic->sms * job->share_per_sm);
}

/* How long the hidden part of some traffic keeps other traffic off the NIC. */
static inline double fc_network_taken_s(const fc_traffic *traffic, fc_overlap overlap) {
    return traffic->network_busy_s > 0 ? overlap.hidden_s : 0;
}

#endif
