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

/* chance[from][to][i]: a stretch of symbols holds i wrong ones. The last count stands for itself
 * and all above. */
typedef struct {
    double chance[STATES][STATES][MOST_COUNTS];
} stretch;

/* Over `bits` bits the chain forgets its state with probability 1 - c^bits. */
static transition transition_over(fc_bit_errors errors, int64_t bits) {
    const double forgotten = -expm1((double)bits * log1p(-1 / errors.burst_bits));
    const double to_wrong = errors.ber * forgotten;
    const double to_right = (1 - errors.ber) * forgotten;
    return (transition){{{1 - to_wrong, to_wrong}, {to_right, 1 - to_right}}};
}

/* From the last bit of one symbol, across the other codewords' symbols, to the last of the next. */
static void one_symbol(fc_fec_code code, fc_bit_errors errors, stretch *symbol) {
    const transition gap = transition_over(errors, (code.ways - 1) * code.m + 1);
    const transition step = transition_over(errors, 1);
    for (int from = 0; from < STATES; from++) {
        double clean = gap.to[from][RIGHT];
        double hit[STATES] = {0, gap.to[from][WRONG]};
        for (int64_t bit = 1; bit < code.m; bit++) {
            const double right = hit[RIGHT];
            hit[RIGHT] = right * step.to[RIGHT][RIGHT] + hit[WRONG] * step.to[WRONG][RIGHT];
            hit[WRONG] =
                (clean + right) * step.to[RIGHT][WRONG] + hit[WRONG] * step.to[WRONG][WRONG];
            clean *= step.to[RIGHT][RIGHT];
        }
        symbol->chance[from][RIGHT][0] = clean;
        symbol->chance[from][RIGHT][1] = hit[RIGHT];
        symbol->chance[from][WRONG][1] = hit[WRONG];
    }
}

static void add_convolution(const double *left, const double *right, int64_t last, double *sum) {
    double overflowing = 0;
    for (int64_t i = 0; i <= last; i++) {
        for (int64_t j = 0; i + j < last; j++) {
            sum[i + j] += left[i] * right[j];
        }
        overflowing += right[last - i];
        sum[last] += left[i] * overflowing;
    }
}

static void extend(stretch *first, const stretch *second, int64_t last) {
    stretch joined = {0};
    for (int from = 0; from < STATES; from++) {
        for (int to = 0; to < STATES; to++) {
            for (int via = 0; via < STATES; via++) {
                add_convolution(first->chance[from][via], second->chance[via][to], last,
                                joined.chance[from][to]);
            }
        }
    }
    *first = joined;
}

/* The output BER counts a lost codeword as t + 1 wrong symbols, its likeliest number, each with
 * the mean number of wrong bits of a wrong symbol. */
fc_fec_losses fc_fec_burst_loss(fc_fec_code code, fc_bit_errors errors) {
    const int64_t fatal = fc_fec_corrected(code) + 1;
    stretch symbol = {0};
    one_symbol(code, errors, &symbol);
    stretch codeword = symbol;
    for (int64_t bit = fc_ceil_log2(code.n + 1) - 2; bit >= 0; bit--) {
        extend(&codeword, &codeword, fatal);
        if ((code.n >> bit) & 1) {
            extend(&codeword, &symbol, fatal);
        }
    }
    const double start[STATES] = {1 - errors.ber, errors.ber};
    double loss = 0;
    double symbol_error = 0;
    for (int from = 0; from < STATES; from++) {
        for (int to = 0; to < STATES; to++) {
            loss += start[from] * codeword.chance[from][to][fatal];
            symbol_error += start[from] * symbol.chance[from][to][1];
        }
    }
    const double wrong_share = fc_max(loss * (double)fatal / (double)code.n, loss * symbol_error);
    return (fc_fec_losses){loss, fc_min(1, wrong_share / symbol_error) * errors.ber};
}
