/* Reads a buyer's prices from a price list or a vendor's quote. docs/costs.md gives the format. */
#ifndef FC_SCENARIO_PRICE_LIST_H
#define FC_SCENARIO_PRICE_LIST_H

#include "scenario/inputs.h"

/* Each row becomes a constant, scoped to the GPU or link that it names. */
fc_status fc_inputs_read_prices(fc_inputs *inputs, const char *path, fc_error *error);

#endif
