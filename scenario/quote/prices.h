/* The prices that a quote implies for other sizes of the same hardware. */
#ifndef FC_SCENARIO_QUOTE_PRICES_H
#define FC_SCENARIO_QUOTE_PRICES_H

#include "scenario/inputs.h"
#include "scenario/quote/quote.h"

/* Adds constants for its servers, if they hold `gpu`, and for the parts of its network, if that is
 * `link`. Either may be 0. */
fc_status fc_quote_price_hardware(const fc_quote *quote, fc_preset_id gpu, fc_preset_id link,
                                  fc_inputs *inputs, fc_error *error);

typedef enum {
    FC_RATE_STORAGE,      /* dollars for a TB, with its servers */
    FC_RATE_INSTALLATION, /* a share of the hardware's price */
    FC_RATE_LICENCE,      /* dollars for a GPU for a year */
    FC_RATE_SUPPORT,      /* a share of the hardware's price for a year */
    FC_QUOTE_RATES
} fc_quote_rate;

/* 0 if the quote charges nothing for it, or does not say enough. A term that it does not state is
 * `life_years`. */
double fc_quote_rate_of(const fc_quote_contents *contents, fc_quote_rate item, double life_years);

/* Adds constants for storage, the other networks, racks, installation, licences and support. */
fc_status fc_quote_price_site(const fc_quote *quote, fc_inputs *inputs, fc_error *error);

#endif
