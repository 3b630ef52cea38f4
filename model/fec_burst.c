/* Bit errors follow a two-state Markov chain (Gilbert, 1960) with mean b and correlation
 * c = 1 - 1 / burst length: P(wrong | right before) = b (1 - c), P(right | wrong before) =
 * (1 - b) (1 - c). The count of wrong symbols in a codeword is then exact: one symbol is a 2 x 2
 * matrix of polynomials in the count, and a codeword is its n-th power. Only positive terms are
 * added, so losses of 1e-30 keep their digits. */
#include "model/fec_burst.h"

#include <math.h>

enum { RIGHT, WRONG, STATES, MOST_COUNTS = FC_FEC_MOST_CORRECTED + 2 };

typedef struct {
    double to[STATES][STATES]; /* [state of a bit][state of a later bit] */
} transition;

/* at[state before][state after][wrong symbols]. The last count stands for all above it too. */
typedef struct {
    double at[STATES][STATES][MOST_COUNTS];
} outcomes;

/* Consecutive symbols of one codeword. */
typedef struct {
    outcomes chance;
    outcomes wrong_bits; /* their mean number in each outcome, times its chance */
} stretch;

/* Over `bits` bits the chain forgets its state with probability 1 - c^bits. */
static transition transition_over(fc_bit_errors errors, int64_t bits) {
    const double forgotten = -expm1((double)bits * log1p(-1 / errors.burst_bits));
    const double to_wrong = errors.ber * forgotten;
    const double to_right = (1 - errors.ber) * forgotten;
    return (transition){{{1 - to_wrong, to_wrong}, {to_right, 1 - to_right}}};
}

static void advance(const transition *step, double weight[STATES]) {
    const double right = weight[RIGHT];
    weight[RIGHT] = right * step->to[RIGHT][RIGHT] + weight[WRONG] * step->to[WRONG][RIGHT];
    weight[WRONG] = right * step->to[RIGHT][WRONG] + weight[WRONG] * step->to[WRONG][WRONG];
}

/* From the last bit of one symbol, across the other codewords' symbols, to the last of the next. */
static void one_symbol(fc_fec_code code, fc_bit_errors errors, stretch *symbol) {
    const transition gap = transition_over(errors, (code.ways - 1) * code.m + 1);
    const transition step = transition_over(errors, 1);
    for (int from = 0; from < STATES; from++) {
        double clean = gap.to[from][RIGHT];
        double hit[STATES] = {0, gap.to[from][WRONG]};
        double wrong_bits[STATES] = {0, hit[WRONG]};
        for (int64_t bit = 1; bit < code.m; bit++) {
            advance(&step, hit);
            advance(&step, wrong_bits);
            hit[WRONG] += clean * step.to[RIGHT][WRONG];
            wrong_bits[WRONG] += hit[WRONG];
            clean *= step.to[RIGHT][RIGHT];
        }
        symbol->chance.at[from][RIGHT][0] = clean;
        for (int to = 0; to < STATES; to++) {
            symbol->chance.at[from][to][1] = hit[to];
            symbol->wrong_bits.at[from][to][1] = wrong_bits[to];
        }
    }
}

static void add_convolution(const double *left, const double *right, int64_t last,
                            double *restrict sum) {
    double overflowing = 0;
    for (int64_t i = 0; i <= last; i++) {
        for (int64_t j = 0; i + j < last; j++) {
            sum[i + j] += left[i] * right[j];
        }
        overflowing += right[last - i];
        sum[last] += left[i] * overflowing;
    }
}

static void add_product(const outcomes *first, const outcomes *second, int64_t last,
                        outcomes *sum) {
    for (int from = 0; from < STATES; from++) {
        for (int to = 0; to < STATES; to++) {
            for (int via = 0; via < STATES; via++) {
                add_convolution(first->at[from][via], second->at[via][to], last, sum->at[from][to]);
            }
        }
    }
}

static void extend(stretch *first, const stretch *second, int64_t last, bool counts_bits) {
    outcomes chance = {0};
    add_product(&first->chance, &second->chance, last, &chance);
    if (counts_bits) {
        outcomes wrong_bits = {0};
        add_product(&first->wrong_bits, &second->chance, last, &wrong_bits);
        add_product(&first->chance, &second->wrong_bits, last, &wrong_bits);
        first->wrong_bits = wrong_bits;
    }
    first->chance = chance;
}

/* The chance of more than t wrong symbols, or the mean wrong bits that such codewords pass on. */
static double beyond_correction(fc_fec_code code, fc_bit_errors errors, bool counts_bits) {
    const int64_t fatal = fc_fec_corrected(code) + 1;
    stretch symbol = {0};
    one_symbol(code, errors, &symbol);
    stretch codeword = symbol;
    for (int64_t bit = fc_ceil_log2(code.n + 1) - 2; bit >= 0; bit--) {
        extend(&codeword, &codeword, fatal, counts_bits);
        if ((code.n >> bit) & 1) {
            extend(&codeword, &symbol, fatal, counts_bits);
        }
    }
    const outcomes *weight = counts_bits ? &codeword.wrong_bits : &codeword.chance;
    double sum = 0;
    for (int to = 0; to < STATES; to++) {
        sum += (1 - errors.ber) * weight->at[RIGHT][to][fatal] +
               errors.ber * weight->at[WRONG][to][fatal];
    }
    return sum;
}

double fc_fec_burst_codeword_loss(fc_fec_code code, fc_bit_errors errors) {
    return beyond_correction(code, errors, false);
}

double fc_fec_burst_output_ber(fc_fec_code code, fc_bit_errors errors) {
    return beyond_correction(code, errors, true) / (double)(code.n * code.m);
}
