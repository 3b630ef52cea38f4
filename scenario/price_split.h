/* An Ethernet switch serves slower links by splitting its ports: 64 x 800G is the usual switch for
 * 400G NICs. So a quote for it prices those links too. */
#ifndef FC_SCENARIO_PRICE_SPLIT_H
#define FC_SCENARIO_PRICE_SPLIT_H

#include "scenario/inputs.h"

/* For each switch priced from `first_constant` on, adds the price, the radix and the optics that it
 * gives each slower link of its family that has no quoted switch of its own. */
fc_status fc_prices_split_switches(fc_inputs *inputs, size_t first_constant, fc_error *error);

#endif
