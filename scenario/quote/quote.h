/* A vendor's quote or a buyer's price list, as it was read. docs/quotes.md gives the rules. */
#ifndef FC_SCENARIO_QUOTE_QUOTE_H
#define FC_SCENARIO_QUOTE_QUOTE_H

#include "core/arena.h"
#include "scenario/catalog.h"

enum { FC_MAX_QUOTES = 16, FC_MAX_QUOTE_LINES = 2000 };

typedef enum {
    FC_LINE_OTHER,
    FC_LINE_SERVER,
    FC_LINE_GPU, /* a board or card that is listed apart from its server */
    FC_LINE_SERVER_PART,
    FC_LINE_SCALE_UP,
    FC_LINE_NIC, /* from here to the optical cable they are parts of the compute network */
    FC_LINE_SWITCH,
    FC_LINE_TRANSCEIVER,
    FC_LINE_FIBRE,
    FC_LINE_COPPER_CABLE,
    FC_LINE_ACTIVE_CABLE,
    FC_LINE_OPTICAL_CABLE,
    FC_LINE_STORAGE, /* from here to the licence they are in the order of fc_site_item */
    FC_LINE_FRONT_END,
    FC_LINE_MANAGEMENT,
    FC_LINE_RACKS,
    FC_LINE_INSTALLATION,
    FC_LINE_LICENCE,
    FC_LINE_SUPPORT,
    FC_LINE_SPARES,
    FC_LINE_FREIGHT,
    FC_LINE_TAX,
    FC_LINE_DISCOUNT,
    FC_LINE_OPTION, /* from here on they are not in the total */
    FC_LINE_TOTAL,
    FC_LINE_REMARK
} fc_line_kind;

enum { FC_LINE_KINDS = FC_LINE_REMARK + 1 };

static inline bool fc_line_is_network(fc_line_kind kind) {
    return kind >= FC_LINE_NIC && kind <= FC_LINE_OPTICAL_CABLE;
}

static inline bool fc_line_is_bought(fc_line_kind kind) {
    return kind < FC_LINE_OPTION;
}

/* What a line's words say of one of the things that it buys; 0 where they are silent. */
typedef struct {
    fc_preset_id gpu;
    fc_preset_id link;   /* where a column names one */
    fc_preset_id family; /* of links */
    double gpus;
    double gbps;      /* of one port, or of a cable's widest end */
    double ports;     /* of a switch, module or NIC; the branches of a cable */
    double nics;      /* in a server */
    double nic_gbps;  /* of each of those */
    double years;     /* of a licence or support, also where a server's price includes it */
    double terabytes; /* of storage */
    bool lacks_nics;
    bool is_wide_fibre;  /* sixteen fibres: eight lanes */
    bool fits_host;      /* a module of two ports that two NICs can share, or their server */
    bool covers_network; /* support for switches alone */
} fc_line_facts;

typedef struct {
    size_t row; /* in the file, from 1 */
    const char *description;
    const char *text;    /* that, and the row's part numbers and notes */
    const char *item;    /* the cells that name it in a price list */
    const char *section; /* its category, or the heading above it */
    const char *stated_kind;
    const char *hardware;
    double gpus, ports; /* from columns of those names, or 0 */
    double quantity;    /* 1 where it has none */
    bool has_quantity;
    bool has_price;
    bool price_is_doubtful; /* it may be for one or for all */
    bool kind_is_stated;
    bool is_optional;
    double usd;       /* for the whole line, after its own discount */
    double due_usd;   /* what its quantity, price and discount come to */
    double list_usd;  /* before its own discount */
    double paid_usd;  /* after its share of the discount lines too */
    double off_share; /* of a discount line that gives no amount */
    fc_line_kind kind;
    fc_line_facts facts;
} fc_quote_line;

typedef struct {
    size_t row;    /* 0 for the file as a whole */
    bool is_fatal; /* the total cannot be known */
    bool is_arithmetic;
    const char *text;
} fc_quote_problem;

/* All lines of one kind. */
typedef struct {
    double usd;      /* paid */
    double quantity; /* of the lines that have a price */
    double units;    /* of those: GPUs, NICs, ports, ends of links, links or terabytes */
    bool is_stated;  /* by a kind column or quote.kinds */
} fc_quote_sum;

/* What the lines add up to. The network is counted in ports of the link's rate. */
typedef struct {
    fc_preset_id gpu, link; /* 0 where no line names one */
    double gpus;
    double unpriced_gpus;
    double server_gpus;
    double nics_in_server; /* 0 if its description does not count them */
    double nic_ports;
    bool lacks_nics;
    double radix;
    double oversubscription; /* that its words promise, or 0 */
    bool has_twin_cages;     /* each of the switches' cages holds several ports */
    bool twins_fit_hosts;
    double single_ends, single_usd; /* in modules of one port */
    double twin_ends, twin_usd, twin_modules;
    double host_cable_links;  /* on splitters and cables of one link */
    double trunk_cable_links; /* on straight cables of several */
    double server_support_years, network_support_years, licence_years; /* FC_UNSET: not said */
    fc_quote_sum of[FC_LINE_KINDS];
} fc_quote_contents;

typedef struct fc_quote {
    const char *path;
    const char *name;  /* the file's, without its folder or extension */
    const char *title; /* all that stands above the header */
    bool has_quantities;
    fc_quote_line *lines;
    size_t line_count;
    fc_quote_problem *problems;
    size_t problem_count;
    double total_usd;        /* of the lines */
    double stated_total_usd; /* FC_ABSENT if it states none */
    fc_quote_contents contents;
} fc_quote;

/* As the kind column spells them, ending in NULL. */
extern const char *const fc_line_kind_names[];

/* The problem is lost if the arena is exhausted. */
void fc_quote_add_problem(fc_quote *quote, fc_arena *arena, fc_quote_problem problem,
                          const char *format, ...) FC_PRINTF(4, 5);

/* For a sum that is compared with a vendor's: "$1,478,400.00". */
fc_shown fc_show_cents(double usd);

#endif
