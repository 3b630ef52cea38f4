/* The `quote` study: vendors' quotes, checked and ranked like for like. */
#ifndef FC_STUDIES_QUOTE_STUDY_H
#define FC_STUDIES_QUOTE_STUDY_H

#include "scenario/quote/quote.h"
#include "studies/plan/study.h"

typedef enum {
    FC_NEED_SERVERS,
    FC_NEED_SCALE_UP,
    FC_NEED_NICS,
    FC_NEED_SWITCHES,
    FC_NEED_CABLES, /* of copper, or with their optics fixed to them */
    FC_NEED_FIBRES,
    FC_NEED_NIC_OPTICS,
    FC_NEED_SWITCH_OPTICS,
    FC_NEEDS
} fc_need;

/* Cables are counted in links and optics in ends of links, whatever is packed together. */
typedef struct {
    double needed, quoted;
    double unit_usd; /* FC_ABSENT if it has no price */
} fc_supply;

typedef struct {
    fc_supply of[FC_NEEDS];
    double leaves;      /* of the switches needed; 0 without tiers */
    double spine_links; /* that the switches left over from the leaves can take */
    double host_links;
    double surplus_ends;   /* of optics that no link needs */
    double misplaced_ends; /* of single-port modules, in cages that hold two ports */
    bool has_much_copper;  /* more than the parts list's lengths allow */
    double missing_usd;    /* FC_ABSENT if a missing part has no price */
} fc_quote_audit;

static inline double fc_supply_short(const fc_supply *supply) {
    return fc_max(supply->needed - supply->quoted, 0);
}

typedef enum {
    FC_BILL_SERVERS,
    FC_BILL_NETWORK,
    FC_BILL_MISSING,
    FC_BILL_SPARES,
    FC_BILL_SITE, /* one for each fc_site_item */
    FC_BILL_OTHER = FC_BILL_SITE + FC_SITE_ITEMS,
    FC_BILL_SUPPORT, /* from here on they run with time */
    FC_BILL_RUNNING,
    FC_BILL_CAPITAL,
    FC_BILL_ITEMS
} fc_bill_item;

typedef struct {
    double quoted_usd;
    double counted_usd; /* for the same scope in every quote */
    double added_usd;   /* the part of that which it does not quote */
} fc_bill_line;

/* Why a quote ranks after all that have no such flaw, and a worse flaw after a lesser. */
typedef enum {
    FC_BID_SOUND,
    FC_BID_OVER_POWER,
    FC_BID_OVER_BUDGET,
    FC_BID_TOO_SLOW,
    FC_BID_LACKS_SERVERS, /* so default prices decide its cost */
    FC_BID_UNPRICED,
    FC_BID_CANNOT_RUN,
    FC_BID_NO_CLUSTER
} fc_bid_flaw;

/* One quote with all that is said of it. Reals are FC_ABSENT where it has no such figure. */
typedef struct {
    const fc_quote *quote;
    const char *name, *gpu, *link, *verdict, *basis;
    double gpus;
    double total_usd, stated_total_usd, missing_usd, unquoted_usd, other_usd;
    double purchase_usd, ownership_usd, usd_per_gpu_hour, usd_per_petaflop_hour;
    double usd_per_million_tokens, days, power_watts;
    double margin;         /* over the best, in what ranks them */
    double break_even_usd; /* the total at which it would tie with the best */
    int64_t problems;
    fc_bid_flaw flaw;
    bool is_tied;
    fc_design design;
    double node_gpus;
    double traffic_share;
    double support_years, licence_years; /* that the quote covers */
    fc_quote_audit audit;
    fc_bill_line bill[FC_BILL_ITEMS];
    fc_phrase outcome;
    fc_error reason; /* why it builds no cluster, or cannot run the load */
} fc_bid;

typedef struct {
    bool has_load; /* without one they are ranked by the cost of their peak rate */
    size_t count;
    fc_bid ranked[FC_MAX_QUOTES];
} fc_quote_result;

extern const fc_study fc_quote_study;
extern const fc_figure_recipe fc_quote_figures[];

fc_status fc_quote_evaluate(const fc_case *input, void *answer, fc_error *error);
void fc_quote_describe(const fc_case *input, const void *answer, fc_document *document);
void fc_quote_explain(const fc_case *input, const void *answer, fc_document *document);

/* For the report. */
fc_status fc_quote_best_cluster(const fc_case *input, const void *answer, fc_case *cluster,
                                fc_error *error);
const char *fc_quote_title(fc_figure *words, const fc_case *cluster);

/* What ranks the bid: the cost of a million tokens, or of a PFLOP/s for an hour. */
static inline double fc_bid_merit(const fc_quote_result *result, const fc_bid *bid) {
    return result->has_load ? bid->usd_per_million_tokens : bid->usd_per_petaflop_hour;
}

#endif
