/* What a quote costs to buy and own, for the same scope as every other. */
#ifndef FC_STUDIES_QUOTE_BILL_H
#define FC_STUDIES_QUOTE_BILL_H

#include "studies/quote/study.h"

/* Prices the storage, installation, licences and support that `quote` may leave out: at its own
 * rate if it has one, else at the dearest of the other quotes'. What the user has priced stays. */
void fc_take_going_rates(const fc_case *input, const fc_quote *quote, fc_cost_spec *spec);

/* Fills the bill and its sums, for a bid whose audit has a price. `costs` are the cluster's. */
void fc_bid_add_bill(const fc_cost_spec *spec, const fc_costs *costs, fc_bid *bid);

const char *fc_bill_label(fc_bill_item item);

#endif
