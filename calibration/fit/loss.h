/* How a fit charges an error of z times the noise. Both are z^2 for a small z. */
#ifndef FC_CALIBRATION_FIT_LOSS_H
#define FC_CALIBRATION_FIT_LOSS_H

typedef enum {
    FC_LOSS_SOFT_L1, /* 2 (sqrt(1 + z^2) - 1): the pull of a row levels off with its error */
    FC_LOSS_CAUCHY   /* 4 ln(1 + z^2 / 4): it fades, so one odd cluster cannot drag a constant */
} fc_loss;

#endif
