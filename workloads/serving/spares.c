#include "workloads/serving/spares.h"

#include <math.h>

#include <gsl/gsl_cdf.h>

#include "core/numeric.h"

fc_spare_policy fc_spare_policy_of(double down_per_gpu, double availability) {
    return (fc_spare_policy){down_per_gpu, 1 - availability, gsl_cdf_ugaussian_Pinv(availability)};
}

/* The replicas that are down at one moment are a Poisson count of mean m. More than k are down with
 * chance at most m^(k + 1) / (k + 1)!, which is close for a small m; a large one takes the
 * Cornish-Fisher quantile. */
int64_t fc_spares_among(const fc_spare_policy *policy, int64_t replicas, int64_t gpus) {
    const double mean = policy->down_per_gpu * (double)(replicas * gpus);
    int64_t spares = 0;
    if (mean >= 1) {
        const double z = policy->deviate;
        spares =
            (int64_t)fc_min(ceil(mean + z * sqrt(mean) + (z * z - 1) / 6 - 0.5), (double)replicas);
    } else {
        double beyond = mean;
        while (beyond > policy->shortfall) {
            spares++;
            beyond *= mean / (double)(spares + 1);
        }
    }
    return fc_min_count(spares, replicas);
}
