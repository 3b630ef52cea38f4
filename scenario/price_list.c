#include "scenario/price_list.h"

fc_status fc_inputs_read_prices(fc_inputs *inputs, const char *path, fc_error *error) {
    (void)inputs;
    return FC_FAIL(error, "%s: not built yet", path);
}
