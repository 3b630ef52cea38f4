/* Reed-Solomon losses when bit errors come in bursts. Both need a code with n > 0. */
#ifndef FC_MODEL_FEC_BURST_H
#define FC_MODEL_FEC_BURST_H

#include "model/fec.h"

double fc_fec_burst_codeword_loss(fc_fec_code code, fc_bit_errors errors);
double fc_fec_burst_output_ber(fc_fec_code code, fc_bit_errors errors);

#endif
