/* Wording that the pages of `train` and `plan` share. */
#include <math.h>

#include "studies/train/study.h"

const char *fc_model_title(const fc_model_spec *model) {
    if (model->name != NULL && model->name[0] != '\0') {
        return model->name;
    }
    return model->preset != 0 && model->hf_config == NULL ? fc_preset_of(model->preset)->title
                                                          : "The model";
}

double fc_rounded_share(double share) {
    const double steps = 1e4;
    return (double)lround(share * steps) / steps;
}
