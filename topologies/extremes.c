#include "topologies/extremes.h"

#include <math.h>

/* A count of less variance is summed term by term, and a wider one is nearly normal. */
static const double least_normal_variance = 2;

/* Terms of the sum that are this near to 0 or 1 are taken to be so; e^-7 is as small. */
static const double negligible = 1e-3;
static const double sure_count = 7;

/* The z that a standard normal variable exceeds with this chance, to 0.0005 (Abramowitz and Stegun,
 * 26.2.23). GSL's exact one would cost a third of a sweep's row. */
static double normal_above(double chance) {
    const double t = sqrt(-2 * log(fc_min(chance, 1 - chance)));
    const double z = t - (2.515517 + t * (0.802853 + t * 0.010328)) /
                             (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
    return chance < 0.5 ? z : -z;
}

/* z = Phi^-1((n - 3/8) / (n + 1/4)) (Blom, Statistical Estimates, 1958). */
double fc_largest_normal(double copies) {
    return copies > 1 ? normal_above(5.0 / 8 / (copies + 1.0 / 4)) : 0;
}

/* P(X = k + 1) from P(X = k). */
static double next_term(fc_binomial count, double term, double k) {
    return term * fc_max(count.trials - k, 0) / (k + 1) * count.chance / (1 - count.chance);
}

/* Where successes are rare: E[max(q, M)] = q + the sum over k >= q of 1 - P(X <= k)^n. */
static double largest_of_rare(fc_binomial count, double copies, double least) {
    double term = pow(1 - count.chance, count.trials);
    double at_most = term;
    double mean = least;
    for (int successes = 0; successes < count.trials; successes++) {
        const double k = successes;
        const double expected_above = copies * (1 - at_most);
        if (expected_above < negligible) {
            break;
        }
        const double width = fc_min(k + 1, count.trials) - fc_max(k, least);
        if (width > 0) {
            mean += width * (expected_above > sure_count ? 1 : 1 - pow(at_most, copies));
        }
        term = next_term(count, term, k);
        at_most += term;
    }
    return mean;
}

/* Where failures are rare, the largest count has the fewest of them, Y:
 *   E[max(q, M)] = trials - the sum over k < trials - q of P(Y > k)^n. */
static double largest_of_common(fc_binomial count, double copies, double least) {
    const fc_binomial failures = {count.trials, 1 - count.chance};
    double term = pow(count.chance, count.trials);
    double above = 1 - term;
    double mean = count.trials;
    for (int k = 0; k < count.trials - least && above > 0; k++) {
        const double all_above = pow(above, copies);
        if (all_above < negligible) {
            break;
        }
        mean -= all_above * fc_min(count.trials - least - k, 1);
        term = next_term(failures, term, k);
        above -= term;
    }
    return mean;
}

/* The Cornish-Fisher expansion to second order (Abramowitz and Stegun, 26.2.49), at the largest
 * normal variable. That has about the variance of Gumbel's limit, 1 / (1 + 6 z^2 / pi^2), and
 * E[max(q, M)] is rounded off by a parabola that is right for a normal M whose mean is q. */
static double largest_of_wide(fc_binomial count, double variance, double copies, double least) {
    const double z = fc_largest_normal(copies);
    const double z_variance = 1 / (1 + z * z * 6 / (M_PI * M_PI));
    const double deviation = sqrt(variance);
    const double skew = 1 - 2 * count.chance;
    const double kurtosis = 1 - 6 * count.chance * (1 - count.chance);
    const double second_order =
        kurtosis * z * (z * z - 3) / 24 - skew * skew * z * (2 * z * z - 5) / 36;
    const double mean = fc_binomial_mean(count) + z * deviation +
                        skew * (z * z + z_variance - 1) / 6 + second_order / deviation;
    const double excess = fc_min(mean, count.trials) - least;
    const double width = 2 * sqrt(M_2_PI * z_variance) * deviation;
    if (fabs(excess) >= width) {
        return least + fc_max(excess, 0);
    }
    return fc_min(least + (excess + width) * (excess + width) / (4 * width), count.trials);
}

double fc_largest_count(fc_binomial count, double copies, double least) {
    if (least >= count.trials || count.chance <= 0) {
        return least;
    }
    if (count.chance >= 1) {
        return count.trials;
    }
    const double variance = fc_binomial_mean(count) * (1 - count.chance);
    const double many = fc_max(copies, 1);
    if (variance >= least_normal_variance) {
        return largest_of_wide(count, variance, many, least);
    }
    return count.chance < 0.5 ? largest_of_rare(count, many, least)
                              : largest_of_common(count, many, least);
}

/* The mean of a normal variable's upper tail: m + s phi(z) / share, z = Phi^-1(1 - share). */
double fc_mean_of_largest(fc_binomial count, double share) {
    const double mean = fc_binomial_mean(count);
    if (share >= 1) {
        return mean;
    }
    const double z = normal_above(share);
    const double tail = exp(-z * z / 2) / (sqrt(2 * M_PI) * share);
    return mean + tail * sqrt(mean * (1 - count.chance));
}
