#include "workloads/serving/delay.h"

#include <math.h>

#include <gsl/gsl_cdf.h>

#include "core/numeric.h"

/* Past this skewness the cube-root form's upper percentiles stop growing with it. */
static const double most_skewness = 6;

fc_percentile fc_percentile_of(double percent) {
    const double probability = percent < 1 ? percent : percent / 100;
    return (fc_percentile){probability, probability > 0 ? gsl_cdf_ugaussian_Pinv(probability) : 0};
}

/* A shifted gamma distribution with these cumulants, by Wilson and Hilferty's cube root (PNAS
 * 1931): mean + sd x (2 / g) ((1 + g z / 6 - g^2 / 36)^3 - 1) at skewness g. */
static double usual_at(const fc_delay *delay, double deviate) {
    const fc_cumulants *usual = &delay->usual;
    if (usual->variance <= 0) {
        return usual->mean;
    }
    const double deviation = sqrt(usual->variance);
    const double sixth = fc_min(usual->third / (usual->variance * deviation), most_skewness) / 6;
    const double shift = fc_max(sixth * (deviate - sixth), -1);
    const double linear = shift > -1 ? deviate - sixth : -1 / sixth;
    return fc_max(usual->mean + deviation * linear * (1 + shift + shift * shift / 3), delay->least);
}

double fc_delay_mean_s(const fc_delay *delay) {
    const double later_s = delay->usual.mean + delay->wait_chance * delay->wait_mean;
    return later_s + delay->wave_share * (delay->wave_mean - later_s);
}

/* A wave that is too small to reach the percentile still leaves less of the tail to the others. */
static double with_wave(const fc_delay *delay, fc_percentile percentile, double usual_s) {
    const double rounding = 1e-9;
    const double beyond = 1 - percentile.probability;
    const double width_s = delay->wave_last - delay->wave_first;
    if (beyond < delay->wave_share - rounding) {
        const double highest_s =
            delay->wave_first + width_s * percentile.probability / delay->wave_share;
        const double time_s =
            fc_max(usual_s, delay->wave_last - width_s * beyond / delay->wave_share);
        return percentile.probability < delay->wave_share ? fc_min(time_s, highest_s) : time_s;
    }
    const double further =
        delay->wave_share / (beyond - delay->wave_share / 2) / (1 + percentile.deviate);
    return fc_clamp(usual_at(delay, percentile.deviate + further), usual_s,
                    fc_max(delay->wave_first, usual_s));
}

/* Of a mixture, whichever part alone puts the most requests past a time sets the percentile. */
double fc_delay_at(const fc_delay *delay, fc_percentile percentile) {
    if (percentile.probability == 0) {
        return fc_delay_mean_s(delay);
    }
    const double beyond = 1 - percentile.probability;
    double time_s = usual_at(delay, percentile.deviate);
    if (delay->wait_chance > beyond) {
        const double wait_s = delay->wait_mean * log(delay->wait_chance / beyond);
        const double excess_s = time_s - delay->usual.mean;
        time_s = excess_s > 0 ? delay->usual.mean + sqrt(wait_s * wait_s + excess_s * excess_s)
                              : time_s + wait_s;
    }
    if (delay->wave_share > 0) {
        time_s = with_wave(delay, percentile, time_s);
    }
    time_s = fc_max(time_s, delay->least);
    return delay->most > 0 ? fc_min(time_s, fc_max(delay->most, delay->usual.mean)) : time_s;
}

fc_delay fc_delay_then(fc_delay delay, fc_cumulants next, double next_least_s) {
    delay.usual = fc_cumulants_sum(delay.usual, next);
    delay.least += next_least_s;
    delay.most = 0;
    delay.wave_first += next.mean;
    delay.wave_last += next.mean;
    delay.wave_mean += next.mean;
    return delay;
}
