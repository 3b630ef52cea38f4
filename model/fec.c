#include "model/fec.h"

#include <gsl/gsl_cdf.h>
#include <inttypes.h>
#include <math.h>

#include "model/fec_burst.h"
#include "model/threshold.h"

const char *const fc_fec_names[] = {"none", "rs528", "rs544", "rs272", "pcie6", "custom", NULL};

/* PCIe 6 spreads a 256-byte flit over codewords of 86, 85 and 85 bytes; the longest stands for
 * all three. */
static const fc_fec_code named_codes[] = {
    [FC_FEC_NONE] = {.ways = 1},
    [FC_FEC_RS528] = {.n = 528, .k = 514, .m = 10, .ways = 1},
    [FC_FEC_RS544] = {.n = 544, .k = 514, .m = 10, .ways = 1},
    [FC_FEC_RS272] = {.n = 272, .k = 258, .m = 10, .ways = 1, .pad_symbols = 1},
    [FC_FEC_PCIE6] = {.n = 86, .k = 84, .m = 8, .ways = 3},
};

/* RS(544,514) takes 62.6 ns at 400GbE and 88.2 ns at 200GbE (IEEE 802.3dj, brown_3dj_optx_01c):
 * 37 ns beyond collection in both, for t = 15. A decoder's iterations grow with t. */
static const double decode_s_per_symbol = 37e-9 / 15;

/* Ethernet and InfiniBand put 256b/257b under their codes of 10-bit symbols. */
static const double transcoding = 257.0 / 256;

static const int64_t usual_symbol_bits = 10;

fc_fec_code fc_fec_named_code(fc_fec_kind kind) {
    return named_codes[kind];
}

static double data_bits(fc_fec_code code) {
    return (double)((code.k - code.pad_symbols) * code.m);
}

double fc_fec_code_rate(fc_fec_code code) {
    return code.n == 0 ? 1 : data_bits(code) / (double)(code.n * code.m);
}

/* p = 1 - (1 - b)^m */
static double symbol_error_rate(fc_fec_code code, double ber) {
    return -expm1((double)code.m * log1p(-ber));
}

/* With independent errors the wrong symbols are binomial: loss = P(Bin(n, p) > t) (Lin and
 * Costello, Error Control Coding, chapter 7). */
double fc_fec_codeword_loss(fc_fec_code code, fc_bit_errors errors) {
    if (code.n == 0 || errors.ber == 0) {
        return 0;
    }
    if (errors.burst_bits > 1) {
        return fc_fec_burst_codeword_loss(code, errors);
    }
    return gsl_cdf_binomial_Q((unsigned)fc_fec_corrected(code), symbol_error_rate(code, errors.ber),
                              (unsigned)code.n);
}

/* A lost codeword passes on all its errors: (b / p) x the sum over i > t of (i / n) P(i), which
 * for independent errors is b x P(Bin(n - 1, p) > t - 1). */
double fc_fec_output_ber(fc_fec_code code, fc_bit_errors errors) {
    if (code.n == 0 || errors.ber == 0) {
        return errors.ber;
    }
    if (errors.burst_bits > 1) {
        return fc_fec_burst_output_ber(code, errors);
    }
    return errors.ber * gsl_cdf_binomial_Q((unsigned)fc_fec_corrected(code) - 1,
                                           symbol_error_rate(code, errors.ber),
                                           (unsigned)code.n - 1);
}

typedef struct {
    fc_fec_code code;
    double burst_bits;
    double output_ber;
} ber_target;

static bool meets_target(double ber, const void *context) {
    const ber_target *target = context;
    return fc_fec_output_ber(target->code, (fc_bit_errors){ber, target->burst_bits}) <=
           target->output_ber;
}

double fc_fec_input_ber(fc_fec_code code, double burst_bits, double output_ber) {
    const ber_target target = {code, burst_bits, output_ber};
    return fc_threshold(meets_target, &target, output_ber, FC_WORST_BER);
}

/* 20 log10(Qinv(out) / Qinv(in)), for Gaussian noise and with no rate penalty. */
double fc_coding_gain_db(double input_ber, double output_ber) {
    return 20 * log10(gsl_cdf_ugaussian_Qinv(output_ber) / gsl_cdf_ugaussian_Qinv(input_ber));
}

/* A frame of F bits touches ways + F / (data bits of a codeword) codewords on average. */
double fc_fec_frame_loss(const fc_fec *fec, double frame_bytes) {
    return -expm1(-fec->losses_per_bit * (frame_bytes * FC_BITS_PER_BYTE + fec->block_bits));
}

static fc_status custom_code(const fc_fec_spec *spec, fc_fec_code *code, fc_error *error) {
    *code = (fc_fec_code){.n = spec->n,
                          .k = spec->k,
                          .m = spec->m == FC_AUTO ? usual_symbol_bits : spec->m,
                          .ways = 1};
    if (code->n == FC_AUTO || code->k == FC_AUTO) {
        return FC_REFUSE(error, "fec is custom, which needs fec_n and fec_k");
    }
    const int64_t corrected = fc_fec_corrected(*code);
    if (corrected < 1 || corrected > FC_FEC_MOST_CORRECTED) {
        return FC_REFUSE(error,
                         "fec_n is %" PRId64 " and fec_k is %" PRId64
                         "; fec_n must exceed fec_k by 2 to %d",
                         code->n, code->k, 2 * FC_FEC_MOST_CORRECTED + 1);
    }
    const int64_t longest = ((int64_t)1 << code->m) - 1;
    if (code->n > longest) {
        return FC_REFUSE(error,
                         "fec_n is %" PRId64 ", but symbols of fec_m = %" PRId64
                         " bits allow at most %" PRId64,
                         code->n, code->m, longest);
    }
    return FC_OK;
}

static fc_status chosen_code(const fc_fec_spec *spec, fc_fec_code *code, fc_error *error) {
    if (spec->kind == FC_FEC_CUSTOM) {
        FC_TRY(custom_code(spec, code, error));
    } else if (spec->n != FC_AUTO || spec->k != FC_AUTO || spec->m != FC_AUTO) {
        return FC_REFUSE(error,
                         "fec is %s, but fec_n, fec_k and fec_m apply only when it is custom",
                         fc_fec_names[spec->kind]);
    } else {
        *code = named_codes[spec->kind];
    }
    if (spec->ways != FC_AUTO) {
        code->ways = spec->ways;
    }
    return FC_OK;
}

/* The nominal rate is net of the standard code, so line rate = nominal x line coding / its code
 * rate. A heavier code takes its extra parity from the data; a lighter one cannot push a port past
 * its rating. */
fc_status fc_fec_prepare(const fc_fec_spec *spec, double nominal_bits_per_s, fc_fec *fec,
                         fc_error *error) {
    fc_fec_code code;
    FC_TRY(chosen_code(spec, &code, error));
    const double code_rate = fc_fec_code_rate(code);
    const fc_fec_code standard =
        spec->standard == FC_FEC_CUSTOM ? code : named_codes[spec->standard];
    const double standard_rate = fc_fec_code_rate(standard);
    const double coded_bits_per_s =
        nominal_bits_per_s * (standard.m == usual_symbol_bits ? transcoding : 1);
    *fec = (fc_fec){.code = code,
                    .standard_code_rate = standard_rate,
                    .line_bits_per_s = coded_bits_per_s / standard_rate,
                    .data_bits_per_s = nominal_bits_per_s * fc_min(1, code_rate / standard_rate)};
    if (code.n == 0) {
        fec->losses_per_bit = -log1p(-spec->errors.ber / spec->errors.burst_bits);
        return FC_OK;
    }
    fec->collect_s = (double)(code.ways * code.n * code.m) / fec->line_bits_per_s;
    fec->decode_s =
        spec->decode_s > 0 ? spec->decode_s : decode_s_per_symbol * (double)fc_fec_corrected(code);
    fec->codeword_loss = fc_min(1, fc_fec_codeword_loss(code, spec->errors));
    fec->losses_per_bit = -log1p(-fec->codeword_loss) / data_bits(code);
    fec->block_bits = (double)code.ways * data_bits(code);
    return FC_OK;
}
