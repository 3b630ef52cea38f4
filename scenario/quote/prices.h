/* The prices that a quote implies for other sizes of the same hardware. */
#ifndef FC_SCENARIO_QUOTE_PRICES_H
#define FC_SCENARIO_QUOTE_PRICES_H

#include "scenario/inputs.h"
#include "scenario/quote/quote.h"

/* Adds constants for its servers, if they hold `gpu`, and for the parts of its network, if that is
 * `link`. Either may be 0. */
fc_status fc_quote_price_hardware(const fc_quote *quote, fc_preset_id gpu, fc_preset_id link,
                                  fc_inputs *inputs, fc_error *error);

/* Adds constants for storage, the other networks, racks, installation, licences and support. */
fc_status fc_quote_price_site(const fc_quote *quote, fc_inputs *inputs, fc_error *error);

#endif
