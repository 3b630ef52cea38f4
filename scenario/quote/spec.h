/* What the user says of how quotes are read. */
#ifndef FC_SCENARIO_QUOTE_SPEC_H
#define FC_SCENARIO_QUOTE_SPEC_H

/* scenario/parameters/quote.c explains each member. */
typedef struct {
    const char *kinds;
    const char *exchange_rates;
} fc_quote_spec;

#endif
