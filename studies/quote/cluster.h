/* The cluster that a quote builds, as a case. */
#ifndef FC_STUDIES_QUOTE_CLUSTER_H
#define FC_STUDIES_QUOTE_CLUSTER_H

#include "analysis/case.h"
#include "scenario/quote/quote.h"

/* The quote's hardware and its prices lie over the scenario files, and under --set and sweeps. The
 * case is prepared, and whole: it has whatever the quote leaves out. */
fc_status fc_quote_cluster(const fc_case *input, const fc_quote *quote, fc_case *cluster,
                           fc_error *error);

/* The NICs that the quote buys, apart or in its servers; FC_ABSENT if it does not say. */
double fc_quote_nics(const fc_quote_contents *contents);

#endif
