#include "studies/quote/describe_bid.h"

#include "core/text.h"
#include "scenario/quote/contents.h"
#include "studies/quote/audit.h"
#include "studies/quote/cluster.h"

#define COUNT(value) (fc_show(value, FC_UNIT_COUNT).text)
#define USD(value) (fc_show(value, FC_UNIT_USD).text)

enum { SHOWN_DESCRIPTION_BYTES = 40 };

/* A shortage is worded as `before`, its count and `after`. */
static const struct {
    const char *label, *before, *after;
} needs[FC_NEEDS] = {
    [FC_NEED_SERVERS] = {"Servers or racks", "", "servers or racks"},
    [FC_NEED_SCALE_UP] = {"Scale-up fabric", "", "scale-up fabric"},
    [FC_NEED_NICS] = {"NICs", "", "NICs"},
    [FC_NEED_SWITCHES] = {"Switches", "", "switches"},
    [FC_NEED_CABLES] = {"Links on copper or AOCs", "cables for ", "links"},
    [FC_NEED_FIBRES] = {"Links on fibre", "fibres for ", "links"},
    [FC_NEED_NIC_OPTICS] = {"NIC ports with optics", "transceivers for ", "NIC ports"},
    [FC_NEED_SWITCH_OPTICS] = {"Switch ports with optics", "transceivers for ", "switch ports"}};

static bool lacks_only_spines(const fc_quote_audit *audit) {
    return audit->leaves > 0 && audit->of[FC_NEED_SWITCHES].quoted >= audit->leaves;
}

fc_phrase fc_bid_lacks(const fc_bid *bid) {
    fc_phrase phrase = {""};
    for (size_t part = 0; part < FC_NEEDS; part++) {
        const double count = fc_supply_short(&bid->audit.of[part]);
        const bool are_spines = part == FC_NEED_SWITCHES && lacks_only_spines(&bid->audit);
        if (count > 0) {
            fc_text_append(phrase.text, sizeof phrase.text, "%s%s%s %s%s",
                           *phrase.text != '\0' ? ", " : "", needs[part].before, COUNT(count),
                           are_spines ? "spine " : "", needs[part].after);
        }
    }
    return phrase;
}

static void describe_spines(const fc_bid *bid, fc_document *document) {
    const fc_quote_audit *audit = &bid->audit;
    const fc_supply *switches = &audit->of[FC_NEED_SWITCHES];
    if (fc_supply_short(switches) == 0 || !lacks_only_spines(audit) || audit->spine_links <= 0) {
        return;
    }
    const double ratio = audit->host_links / audit->spine_links;
    FC_DOC_SAY(
        document,
        "Too few spines: after %s leaves it has %s of the %s that a %g:1 network needs, so as "
        "quoted it is %.3g:1 oversubscribed. If you accept that, set "
        "network.oversubscription=%.3g.",
        COUNT(audit->leaves), COUNT(switches->quoted - audit->leaves),
        COUNT(switches->needed - audit->leaves), bid->design.oversubscription, ratio,
        ceil(100 * ratio) / 100);
}

static void describe_optics(const fc_bid *bid, fc_document *document) {
    const fc_quote_contents *has = &bid->quote->contents;
    const fc_quote_audit *audit = &bid->audit;
    const fc_supply *at_switches = &audit->of[FC_NEED_SWITCH_OPTICS];
    if (audit->surplus_ends > 0 && has->twin_modules > 0) {
        const double ports_each = has->twin_ends / has->twin_modules;
        FC_DOC_SAY(document,
                   "Too many twin-port modules: each serves %.3g ports, so the switches' %s ports "
                   "need %s, and it has %s. The surplus costs %s%s.",
                   ports_each, COUNT(at_switches->needed),
                   COUNT(ceil(at_switches->needed / ports_each)), COUNT(has->twin_modules),
                   USD(audit->surplus_ends * at_switches->unit_usd),
                   fc_supply_short(&audit->of[FC_NEED_NIC_OPTICS]) > 0
                       ? ", and does not fit the NICs, which take single-port modules"
                       : "");
    } else if (audit->surplus_ends > 0) {
        FC_DOC_SAY(document, "It has %s more transceivers than its links need.",
                   COUNT(audit->surplus_ends));
    }
    if (audit->misplaced_ends > 0) {
        FC_DOC_SAY(document,
                   "%s single-port transceivers are left for the switches, whose cages hold two "
                   "ports each. They are counted as one port each; ask for twin-port modules.",
                   COUNT(audit->misplaced_ends));
    }
    if (audit->has_much_copper) {
        FC_DOC_SAY(document, "It has passive copper between switches too, which reaches about 3 m; "
                             "check that against the floor plan.");
    }
}

static void describe_parts(const fc_bid *bid, fc_document *document) {
    FC_DOC_TABLE(document, "Part", "Needed", "Quoted", "Missing", "Its price");
    for (size_t part = 0; part < FC_NEEDS; part++) {
        const fc_supply *supply = &bid->audit.of[part];
        const bool is_short = fc_supply_short(supply) > 0;
        if (supply->needed > 0 || supply->quoted > 0) {
            FC_DOC_ROW(
                document, fc_text(needs[part].label), fc_number(supply->needed, FC_UNIT_COUNT),
                fc_number(supply->quoted, FC_UNIT_COUNT),
                fc_number(is_short ? fc_supply_short(supply) : FC_ABSENT, FC_UNIT_COUNT),
                fc_number(is_short ? fc_supply_missing_usd(supply) : FC_ABSENT, FC_UNIT_USD));
        }
    }
}

static fc_cell reading_of(const fc_quote *quote, const fc_quote_line *line, fc_document *document) {
    const char *kind = fc_line_kind_names[line->kind];
    const double units = fc_line_units(&quote->contents, line);
    const char *plural = units == 1 ? "" : "s";
    switch (line->kind) {
    case FC_LINE_SERVER:
    case FC_LINE_GPU:
        return fc_doc_format(document, "%s, %g GPU%s", kind, units, plural);
    case FC_LINE_SWITCH:
    case FC_LINE_TRANSCEIVER:
        return fc_doc_format(document, "%s, %g port%s", kind, units, plural);
    case FC_LINE_FIBRE:
    case FC_LINE_COPPER_CABLE:
    case FC_LINE_ACTIVE_CABLE:
    case FC_LINE_OPTICAL_CABLE:
        return fc_doc_format(document, "%s, %g link%s", kind, units, plural);
    default:
        return units > 0 && line->kind == FC_LINE_STORAGE
                   ? fc_doc_format(document, "%s, %s TB", kind, COUNT(units))
               : line->facts.years > 0
                   ? fc_doc_format(document, "%s, %.3g year%s", kind, line->facts.years,
                                   line->facts.years == 1 ? "" : "s")
                   : fc_text(kind);
    }
}

static fc_cell shortened(const char *text, fc_document *document) {
    char shown[SHOWN_DESCRIPTION_BYTES + 1] = "";
    const bool is_long = strlen(text) > SHOWN_DESCRIPTION_BYTES;
    const size_t length =
        is_long ? fc_text_valid_length(text, SHOWN_DESCRIPTION_BYTES - 3) : strlen(text);
    for (size_t i = 0; i < length; i++) {
        shown[i] = text[i];
        if ((unsigned char)text[i] < ' ') {
            shown[i] = ' ';
        }
    }
    return fc_doc_format(document, "%s%s", shown, is_long ? "..." : "");
}

static void describe_lines(const fc_quote *quote, fc_document *document) {
    FC_DOC_TABLE(document, "Row", "Line", "Read as", "Quantity", "Amount");
    for (const fc_quote_line *line = quote->lines; line < quote->lines + quote->line_count;
         line++) {
        if (line->kind != FC_LINE_REMARK || line->has_price) {
            FC_DOC_ROW(document, fc_count((int64_t)line->row),
                       shortened(line->description, document), reading_of(quote, line, document),
                       fc_number(line->has_quantity ? line->quantity : FC_ABSENT, FC_UNIT_COUNT),
                       fc_number(line->has_price ? line->usd : FC_ABSENT, FC_UNIT_USD));
        }
    }
}

void fc_bid_describe(const fc_bid *bid, fc_document *document) {
    const fc_quote *quote = bid->quote;
    const bool agrees = fabs(quote->stated_total_usd - quote->total_usd) < 1;
    FC_DOC_HEADING(document, "Quote %s", bid->name);
    FC_DOC_SAY(document, "Its lines add up to %s%s.", fc_show_cents(quote->total_usd).text,
               fc_is_absent(quote->stated_total_usd) ? "; it states no total"
               : agrees                              ? ", as it states"
                                                     : "");
    if (*bid->outcome.text != '\0') {
        FC_DOC_SAY(document, "Once it is complete, %s.", bid->outcome.text);
    }
    if (bid->flaw >= FC_BID_CANNOT_RUN) {
        FC_DOC_SAY(document, "It %s: %s.", bid->verdict, bid->reason.message);
    }
    for (size_t i = 0; i < quote->problem_count; i++) {
        FC_DOC_SAY(document, "Row %zu: %s.", quote->problems[i].row, quote->problems[i].text);
    }
    if (bid->flaw != FC_BID_NO_CLUSTER) {
        describe_spines(bid, document);
        describe_optics(bid, document);
        describe_parts(bid, document);
    }
    describe_lines(quote, document);
    if (bid->flaw != FC_BID_NO_CLUSTER && bid->audit.of[FC_NEED_NICS].needed > 0 &&
        quote->contents.gpus > 0 && fc_is_absent(fc_quote_nics(&quote->contents))) {
        FC_DOC_NOTE(document, "No line counts NICs, so the servers are taken to include them.");
    }
    if (bid->link != NULL && quote->contents.link == 0) {
        FC_DOC_NOTE(document, "No line names the network, so it is taken to be %s (network.link).",
                    bid->link);
    }
    if (bid->other_usd != 0) {
        FC_DOC_NOTE(document,
                    "Lines of %s could not be placed, and count as \"other\". A kind column, or "
                    "--set quote.kinds=%s:ROW:KIND, places them.",
                    USD(bid->other_usd), bid->name);
    }
}
