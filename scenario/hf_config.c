#include "scenario/hf_config.h"

fc_status fc_hf_config_read(const char *path, fc_model_spec *model, fc_error *error) {
    (void)model;
    return FC_FAIL(error, "%s: not built yet", path);
}
