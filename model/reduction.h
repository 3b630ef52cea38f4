/* Reduction and multicast inside switches: SHARP, NVLS and their kin. */
#ifndef FC_MODEL_REDUCTION_H
#define FC_MODEL_REDUCTION_H

#include "core/field.h"

typedef enum { FC_REDUCTION_AUTO, FC_REDUCTION_OFF, FC_REDUCTION_ON } fc_reduction_use;

typedef struct {
    fc_reduction_use use; /* scale_up.nvls, network.sharp */
} fc_reduction_spec;

#endif
