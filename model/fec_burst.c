/* Bit errors follow a two-state Markov chain (Gilbert, 1960) with mean b and correlation
 * c = 1 - 1 / burst length: P(wrong | right before) = b (1 - c), P(right | wrong before) =
 * (1 - b) (1 - c). The count of wrong symbols in a codeword is then exact: one symbol is a 2 x 2
 * matrix of polynomials in the count, and a codeword is its n-th power. Only positive terms are
 * added, so losses of 1e-30 keep their digits. */
#include "model/fec_burst.h"

#include <math.h>
#include <string.h>

enum { RIGHT, WRONG, STATES, MOST_COUNTS = FC_FEC_MOST_CORRECTED + 2 };

typedef struct {
    double to[STATES][STATES]; /* [state of a bit][state of a later bit] */
} transition;

/* By the count of wrong symbols. The last count stands for all above it too. */
typedef struct {
    transition at[MOST_COUNTS];
} outcomes;

/* Consecutive symbols of one codeword. */
typedef struct {
    int64_t symbols;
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
        symbol->chance.at[0].to[from][RIGHT] = clean;
        for (int to = 0; to < STATES; to++) {
            symbol->chance.at[1].to[from][to] = hit[to];
            symbol->wrong_bits.at[1].to[from][to] = wrong_bits[to];
        }
    }
}

/* One count of two stretches in a row, for all four pairs of states at once. */
static inline void add_product(const transition *first, const transition *second, transition *sum) {
    for (int to = 0; to < STATES; to++) {
        sum->to[RIGHT][to] += first->to[RIGHT][RIGHT] * second->to[RIGHT][to] +
                              first->to[RIGHT][WRONG] * second->to[WRONG][to];
        sum->to[WRONG][to] += first->to[WRONG][RIGHT] * second->to[RIGHT][to] +
                              first->to[WRONG][WRONG] * second->to[WRONG][to];
    }
}

/* Counts above `most` are impossible in either stretch; those from `last` up are kept as one. */
static void add_convolution(const outcomes *first, const outcomes *second, int64_t most,
                            int64_t last, outcomes *sum) {
    for (int64_t count = 0; count < last && count <= 2 * most; count++) {
        transition total = sum->at[count];
        for (int64_t i = fc_max_count(count - most, 0); i <= fc_min_count(count, most); i++) {
            add_product(&first->at[i], &second->at[count - i], &total);
        }
        sum->at[count] = total;
    }
    static const transition unchanged = {{{1, 0}, {0, 1}}};
    transition overflowing = {0};
    for (int64_t i = 0; i <= last && 2 * most >= last; i++) {
        add_product(&unchanged, &second->at[last - i], &overflowing);
        add_product(&first->at[i], &overflowing, &sum->at[last]);
    }
}

static void extend(stretch *first, const stretch *second, int64_t last, bool counts_bits) {
    const int64_t most = fc_max_count(first->symbols, second->symbols);
    const size_t used_bytes = (size_t)(last + 1) * sizeof(transition);
    outcomes chance;
    memset(&chance, 0, used_bytes);
    add_convolution(&first->chance, &second->chance, most, last, &chance);
    if (counts_bits) {
        outcomes wrong_bits = {0};
        add_convolution(&first->wrong_bits, &second->chance, most, last, &wrong_bits);
        add_convolution(&first->chance, &second->wrong_bits, most, last, &wrong_bits);
        first->wrong_bits = wrong_bits;
    }
    memcpy(&first->chance, &chance, used_bytes);
    first->symbols += second->symbols;
}

/* The chance of more than t wrong symbols, or the mean wrong bits that such codewords pass on. */
static double beyond_correction(fc_fec_code code, fc_bit_errors errors, bool counts_bits) {
    const int64_t fatal = fc_fec_corrected(code) + 1;
    stretch symbol = {.symbols = 1};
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
        sum += (1 - errors.ber) * weight->at[fatal].to[RIGHT][to] +
               errors.ber * weight->at[fatal].to[WRONG][to];
    }
    return sum;
}

double fc_fec_burst_codeword_loss(fc_fec_code code, fc_bit_errors errors) {
    return beyond_correction(code, errors, false);
}

double fc_fec_burst_output_ber(fc_fec_code code, fc_bit_errors errors) {
    return beyond_correction(code, errors, true) / (double)(code.n * code.m);
}
