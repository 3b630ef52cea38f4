#include "workloads/load/waiting.h"

#include <float.h>
#include <math.h>

#include "core/numeric.h"

/* With a = arrivals x run time, Erlang's loss formula is 1 / B = sum over k of c! / ((c - k)! a^k),
 * and his delay formula C = B / (1 - (a / c) (1 - B)). The sum stops once its terms are lost in it,
 * or B in rounding. */
double fc_stream_wait_chance(fc_stream stream, int64_t slots) {
    const double running = fc_stream_running(stream);
    if (running >= (double)slots) {
        return 1;
    }
    double sum = 1;
    double term = 1;
    for (int64_t left = slots; left > 0 && term > DBL_EPSILON * sum && sum < 1 / DBL_EPSILON;
         left--) {
        term *= (double)left / running;
        sum += term;
    }
    return 1 / (sum - running / (double)slots * (sum - 1));
}

/* Exponential runs wait M = C run / (c - a). Runs that are all alike wait
 *   D = M / 2 x (1 + (1 - u) (c - 1) (sqrt(4 + 5c) - 2) / (16 u c)),  u = a / c  (Cosmetatos),
 * and with a squared spread s the wait is s M + (1 - s) D (Tijms's two-moment rule). One
 * slot gives the Pollaczek-Khinchine formula. In light traffic D would pass M, and is held to it.
 */
double fc_stream_wait_s(fc_stream stream, int64_t slots) {
    const double count = (double)slots;
    const double use = fc_stream_running(stream) / count;
    if (use >= 1) {
        return (double)INFINITY;
    }
    const double exponential_s =
        fc_stream_wait_chance(stream, slots) * stream.run_s / (count * (1 - use));
    const double alike = fc_min(
        (1 + (1 - use) * (count - 1) * (sqrt(4 + 5 * count) - 2) / (16 * use * count)) / 2, 1);
    const double squared = stream.spread * stream.spread;
    return exponential_s * (squared + (1 - squared) * alike);
}

int64_t fc_stream_slots(fc_stream stream, double wait_s, int64_t most) {
    if (!(fc_stream_running(stream) < (double)most) || wait_s <= 0) {
        return 0;
    }
    int64_t too_few = (int64_t)fc_stream_running(stream);
    int64_t enough = too_few + 1;
    for (int64_t step = 1; fc_stream_wait_s(stream, enough) > wait_s; step *= 2) {
        too_few = enough;
        enough += step;
    }
    while (enough - too_few > 1) {
        const int64_t middle = (too_few + enough) / 2;
        *(fc_stream_wait_s(stream, middle) > wait_s ? &too_few : &enough) = middle;
    }
    return enough <= most ? enough : 0;
}
