/* A quote against the parts list of its cluster. */
#ifndef FC_STUDIES_QUOTE_AUDIT_H
#define FC_STUDIES_QUOTE_AUDIT_H

#include "studies/quote/study.h"

/* `cluster` is from fc_quote_cluster, and `costs` are its own. */
fc_quote_audit fc_quote_audit_of(const fc_quote_contents *contents, const fc_case *cluster,
                                 const fc_costs *costs);

/* What it would cost to buy the rest; FC_ABSENT if that has no price. */
double fc_supply_missing_usd(const fc_supply *supply);

int64_t fc_audit_finding_count(const fc_quote_audit *audit);

#endif
