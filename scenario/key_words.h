/* Parameters and their values in words, for pictures and headlines. */
#ifndef FC_SCENARIO_KEY_WORDS_H
#define FC_SCENARIO_KEY_WORDS_H

#include "scenario/parameter.h"

typedef struct {
    char text[160];
} fc_words;

/* "Network oversubscription", "Tensor-parallel ranks". */
fc_words fc_key_in_words(fc_key key);

/* A preset's title; any other value as it is shown. */
fc_words fc_value_in_words(fc_key key, fc_value value);

/* "Network oversubscription 4", "InfiniBand NDR". */
fc_words fc_setting_in_words(fc_key key, fc_value value);

#endif
