/* Each output port is an M/G/1 queue (Kleinrock, Queueing Systems, volumes 1 and 2). */
#include "model/queueing.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "core/numeric.h"

/* Raw moments, in units of the mean sending time. */
typedef struct {
    double first, second, third;
} moments;

/* What is left of the packet being sent when another arrives: E[S^2] / (2 E[S]). */
static double mean_residual(fc_queue queue) {
    return (1 + queue.service_cv * queue.service_cv) / 2;
}

/* Cobham (Operations Research 2(1), 1954): W = rho x residual / (1 - the load that goes first). */
double fc_queue_priority_wait_s(fc_queue queue, double share) {
    return queue.service_s * queue.utilisation * mean_residual(queue) /
           (1 - share * queue.utilisation);
}

/* Pollaczek-Khinchine (Kleinrock 1, 5.6): W = rho S (1 + cv^2) / (2 (1 - rho)). */
double fc_queue_mean_wait_s(fc_queue queue) {
    return fc_queue_priority_wait_s(queue, 1);
}

/* One port's wait is a geometric sum of residuals R (Kleinrock, Queueing Systems 1, 5.7). With
 * a = rho / (1 - rho) its cumulants are a R1, a R2 + (a R1)^2 and a R3 + 3 a^2 R1 R2 + 2 (a R1)^3,
 * and cumulants add along the path. */
static moments path_wait_moments(fc_queue queue, double ports) {
    const double variance = queue.service_cv * queue.service_cv;
    const double odds = queue.utilisation / (1 - queue.utilisation);
    const double r1 = odds * mean_residual(queue);
    const double r2 = r1 * (1 + 2 * variance) * 2 / 3;
    const double r3 = r2 * (1 + 3 * variance) * 3 / 4;
    const double k1 = ports * r1;
    const double k2 = ports * (r2 + r1 * r1);
    const double k3 = ports * (r3 + 3 * r1 * r2 + 2 * r1 * r1 * r1);
    return (moments){k1, k2 + k1 * k1, k3 + 3 * k1 * k2 + k1 * k1 * k1};
}

/* The quantile of a shifted gamma distribution with these moments, by Wilson and Hilferty's cube
 * (PNAS 17, 1931): mean + sd x (2 / g) ((1 + u)^3 - 1), u = g z / 6 - g^2 / 36, for skewness g. */
static double skewed_quantile(moments wait, double probability) {
    const double variance = wait.second - wait.first * wait.first;
    const double sd = sqrt(variance);
    const double skewness =
        (wait.third - wait.first * (3 * variance + wait.first * wait.first)) / (variance * sd);
    const double shifted_z = gsl_cdf_ugaussian_Pinv(probability) - skewness / 6;
    const double u = skewness * shifted_z / 6;
    return wait.first + sd * shifted_z * (1 + u + u * u / 3);
}

/* A share (1 - rho)^ports of the packets never wait; the rest are fitted by three moments. */
double fc_queue_wait_quantile_s(fc_queue queue, double ports, double probability) {
    if (ports * queue.utilisation <= 1 - probability) {
        return 0;
    }
    const double delayed = -expm1(ports * log1p(-queue.utilisation));
    const double among_delayed = 1 - (1 - probability) / delayed;
    if (among_delayed <= 0) {
        return 0;
    }
    const moments all = path_wait_moments(queue, ports);
    const moments wait = {all.first / delayed, all.second / delayed, all.third / delayed};
    return queue.service_s * fc_max(0, skewed_quantile(wait, among_delayed));
}
