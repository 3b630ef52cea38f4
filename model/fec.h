/* Reed-Solomon forward error correction: what it costs, and what still gets lost. */
#ifndef FC_MODEL_FEC_H
#define FC_MODEL_FEC_H

#include "core/numeric.h"
#include "core/status.h"

typedef enum {
    FC_FEC_NONE,
    FC_FEC_RS528,
    FC_FEC_RS544,
    FC_FEC_RS272,
    FC_FEC_PCIE6,
    FC_FEC_CUSTOM
} fc_fec_kind;

extern const char *const fc_fec_names[];

enum { FC_FEC_MOST_CORRECTED = 128 };

#define FC_WORST_BER 0.5

/* RS(n, k) over symbols of m bits, with `ways` codewords interleaved symbol by symbol. n is 0
 * without FEC. */
typedef struct {
    int64_t n, k, m;
    int64_t ways;
    int64_t pad_symbols; /* among the k, carrying no data */
} fc_fec_code;

/* Raw errors before FEC. A burst length of 1 makes them independent. */
typedef struct {
    double ber;
    double burst_bits; /* mean length of a run of wrong bits */
} fc_bit_errors;

typedef struct {
    fc_fec_kind kind;
    fc_fec_kind standard; /* the code that the link's nominal rate is already net of */
    int64_t n, k, m;      /* of a custom code */
    int64_t ways;         /* auto is the code's own */
    double decode_s;      /* auto grows with the symbols corrected */
    fc_bit_errors errors;
} fc_fec_spec;

typedef struct {
    fc_fec_code code;
    double standard_code_rate; /* of the code that the nominal rate is net of */
    double line_bits_per_s;    /* data and parity */
    double data_bits_per_s;
    double collect_s;     /* waiting for every interleaved codeword to arrive */
    double decode_s;      /* encoding and decoding */
    double codeword_loss; /* 0 without FEC */
    double losses_per_bit;
    double block_bits; /* data in one set of interleaved codewords */
} fc_fec;

fc_status fc_fec_prepare(const fc_fec_spec *spec, double nominal_bits_per_s, fc_fec *fec,
                         fc_error *error);

static inline double fc_fec_latency_s(const fc_fec *fec) {
    return fec->collect_s + fec->decode_s;
}

/* Any kind but FC_FEC_CUSTOM. */
fc_fec_code fc_fec_named_code(fc_fec_kind kind);

/* t: the wrong symbols that one codeword survives. */
static inline int64_t fc_fec_corrected(fc_fec_code code) {
    return (code.n - code.k) / 2;
}

/* Data bits for each bit sent. */
double fc_fec_code_rate(fc_fec_code code);

/* The chance that a codeword holds more than t wrong symbols. */
double fc_fec_codeword_loss(fc_fec_code code, fc_bit_errors errors);

/* The chance that a frame which takes this much of the wire is lost on one cable. */
double fc_fec_frame_loss(const fc_fec *fec, double frame_bytes);

double fc_fec_output_ber(fc_fec_code code, fc_bit_errors errors);

/* The highest raw BER that still gives `output_ber`. */
double fc_fec_input_ber(fc_fec_code code, double burst_bits, double output_ber);

/* The signal-to-noise ratio saved by tolerating `input_ber` in place of `output_ber`. */
double fc_coding_gain_db(double input_ber, double output_ber);

#endif
