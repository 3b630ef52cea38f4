/* From a quote's lines to the cluster that they describe. */
#ifndef FC_SCENARIO_QUOTE_CONTENTS_H
#define FC_SCENARIO_QUOTE_CONTENTS_H

#include "scenario/quote/quote.h"

/* Fills `contents`. Lines that turn out to serve something else, such as a slower switch or a
 * server without GPUs, change their kind. `link` is the user's reading of the network, or 0. */
void fc_quote_find_contents(fc_quote *quote, fc_preset_id link, fc_arena *arena);

/* How many of the units that fc_quote_sum counts one of this line's items is. */
double fc_line_units(const fc_quote_contents *contents, const fc_quote_line *line);

/* Servers with their GPUs and parts, and without NICs that are listed apart. */
double fc_quote_servers_usd(const fc_quote_contents *contents);

/* What is paid for all lines from one kind to another. */
double fc_quote_usd_of(const fc_quote_contents *contents, fc_line_kind first, fc_line_kind last);

/* The mean price of one unit; 0 if no such line has a price. */
static inline double fc_quote_unit_usd(const fc_quote_sum *sum) {
    return sum->units > 0 ? sum->usd / sum->units : 0;
}

#endif
