/* What a quote costs to buy and own, for the same scope as every other. */
#ifndef FC_STUDIES_QUOTE_BILL_H
#define FC_STUDIES_QUOTE_BILL_H

#include "studies/quote/study.h"

/* Fills the bill and its sums, for a bid whose audit has a price. `costs` are the cluster's. */
void fc_bid_add_bill(const fc_cost_spec *spec, const fc_costs *costs, fc_bid *bid);

const char *fc_bill_label(fc_bill_item item);

#endif
