/* Reed-Solomon losses when bit errors come in bursts. */
#ifndef FC_MODEL_FEC_BURST_H
#define FC_MODEL_FEC_BURST_H

#include "model/fec.h"

typedef struct {
    double codeword_loss;
    double output_ber;
} fc_fec_losses;

/* For a code with n > 0 and a BER above 0. */
fc_fec_losses fc_fec_burst_loss(fc_fec_code code, fc_bit_errors errors);

#endif
