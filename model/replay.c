#include "model/replay.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stddef.h>

#include "model/threshold.h"

const char *const fc_retry_names[] = {"link", "go-back-n", "selective", NULL};

/* A delivery takes q / (1 - q) failures of 1 + N slots each, and one slot more:
 * share = (1 - q) / (1 + N q) (Bertsekas and Gallager, Data Networks, 2.4). */
double fc_replay_share(double loss, double in_flight) {
    return (1 - loss) / (1 + in_flight * loss);
}

double fc_replay_buffer_units(double bytes_per_s, double round_trip_s, double unit_bytes) {
    return ceil(bytes_per_s * round_trip_s / unit_bytes);
}

double fc_replay_mean_repeats(double loss, double stages) {
    return stages * loss / (1 - loss);
}

enum { SUMMED_TERMS = 32 };

typedef struct {
    double loss, stages, probability;
} repeat_quantile;

/* The repeats are negative binomial: P(fewer than r) = I(1 - q; stages, r). */
static bool falls_short(double repeats, const void *context) {
    const repeat_quantile *sought = context;
    return gsl_cdf_beta_P(1 - sought->loss, sought->stages, repeats) < sought->probability;
}

/* The first terms of that distribution are summed; a search takes over on a very bad link. */
double fc_replay_repeats_quantile(double loss, double stages, double probability) {
    if (stages * loss <= 1 - probability) {
        return 0;
    }
    double term = pow(1 - loss, stages);
    double sum = term;
    for (int repeats = 0; repeats < SUMMED_TERMS; repeats++) {
        if (sum >= probability) {
            return repeats;
        }
        term *= loss * (stages + repeats) / (repeats + 1);
        sum += term;
    }
    const repeat_quantile sought = {loss, stages, probability};
    const double markov_bound = fc_replay_mean_repeats(loss, stages) / (1 - probability);
    return floor(fc_threshold(falls_short, &sought, 1 - probability, markov_bound + 1));
}
