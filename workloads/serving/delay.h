/* The distribution of a latency, from which any percentile follows in a few operations. */
#ifndef FC_WORKLOADS_SERVING_DELAY_H
#define FC_WORKLOADS_SERVING_DELAY_H

/* The first three cumulants. Those of independent parts add. */
typedef struct {
    double mean, variance, third;
} fc_cumulants;

static inline fc_cumulants fc_cumulants_sum(fc_cumulants a, fc_cumulants b) {
    return (fc_cumulants){a.mean + b.mean, a.variance + b.variance, a.third + b.third};
}

/* `spread` is the standard deviation over the mean. */
static inline fc_cumulants fc_gamma_cumulants(double mean, double spread) {
    const double scale = mean * spread * spread;
    return (fc_cumulants){mean, mean * scale, 2 * mean * scale * scale};
}

/* Most requests see `usual`. Some also wait for room in the batch, and in a closed loop the first
 * request of each user meets all the others at once. Times are in seconds. */
typedef struct {
    fc_cumulants usual;
    double least;       /* no request is quicker */
    double most;        /* nor slower; 0 for no limit */
    double wait_chance; /* of an exponential wait on top of `usual` */
    double wait_mean;   /* of those that wait */
    double wave_share;  /* of requests that instead lie evenly between the next two */
    double wave_first, wave_last;
    double wave_mean; /* under their middle where few lie near the last */
} fc_delay;

typedef struct {
    double probability; /* 0 stands for the mean */
    double deviate;     /* of the standard normal distribution */
} fc_percentile;

/* 0 for the mean, else 50 to 100; a value under 1 is taken as a share. */
fc_percentile fc_percentile_of(double percent);

#define FC_P50 ((fc_percentile){0.5, 0})
#define FC_P90 ((fc_percentile){0.9, FC_NORMAL_P90})
#define FC_P99 ((fc_percentile){0.99, 2.3263478740408408})

double fc_delay_mean_s(const fc_delay *delay);
double fc_delay_at(const fc_delay *delay, fc_percentile percentile);

/* The delay followed by an independent one. */
fc_delay fc_delay_then(fc_delay delay, fc_cumulants next, double next_least_s);

#endif
