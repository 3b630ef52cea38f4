#include "core/text.h"
#include "studies/quote/bill.h"
#include "studies/quote/describe_bid.h"

#define USD(value) (fc_show(value, FC_UNIT_USD).text)

/* Wider tables do not fit a page. */
enum { MOST_SIDE_BY_SIDE = 4 };

/* Unplaced lines above this share of the total may hold what seems to be missing. */
static const double notable_share = 0.005;

static const char *merit_words(const fc_quote_result *result) {
    return result->has_load ? "a million tokens" : "a peak PFLOP/s for an hour";
}

static fc_phrase hardware_of(const fc_bid *bid) {
    fc_phrase phrase = {""};
    fc_text_append(phrase.text, sizeof phrase.text, "%s %s GPUs",
                   fc_show(bid->gpus, FC_UNIT_COUNT).text, bid->design.gpu_title.text);
    if (bid->link != NULL) {
        fc_text_append(phrase.text, sizeof phrase.text, " on %s",
                       fc_preset_of(bid->design.link)->title);
    }
    return phrase;
}

static void say_best(const fc_quote_result *result, fc_document *document) {
    const fc_bid *best = &result->ranked[0];
    char text[FC_MESSAGE_BYTES] = "";
    if (result->count == 1) {
        fc_text_append(text, sizeof text, "%.200s quotes", best->name);
    } else if (best->flaw != FC_BID_SOUND) {
        fc_text_append(text, sizeof text,
                       "No quote will do as it stands. The nearest is %.200s:", best->name);
    } else {
        fc_text_append(text, sizeof text,
                       result->has_load ? "Choose %.200s:"
                                        : "For its peak rate, %.200s is the cheapest:",
                       best->name);
    }
    fc_text_append(text, sizeof text, " %s for %s.", hardware_of(best).text, USD(best->total_usd));
    if (!fc_is_absent(fc_bid_merit(result, best))) {
        fc_text_append(text, sizeof text, " Completed and run, it costs %s to own, or %s for %s.",
                       USD(best->ownership_usd), USD(fc_bid_merit(result, best)),
                       merit_words(result));
    }
    if (best->flaw != FC_BID_SOUND) {
        fc_text_append(text, sizeof text, " Its verdict: %s.", best->verdict);
    }
    FC_DOC_SAY(document, "%s", text);
}

static void say_runner_up(const fc_quote_result *result, fc_document *document) {
    const fc_bid *next = &result->ranked[1];
    if (next->flaw != result->ranked[0].flaw || fc_is_absent(next->margin)) {
        FC_DOC_SAY(document, "The runner-up is %s, with the verdict: %s.", next->name,
                   next->verdict);
        return;
    }
    char even[FC_MESSAGE_BYTES / 8] = "";
    if (!fc_is_absent(next->break_even_usd)) {
        fc_text_append(even, sizeof even, " It would draw level at about %s.",
                       USD(next->break_even_usd));
    }
    FC_DOC_SAY(document, "The runner-up is %s: %s for %s, and %s more for %s.%s%s", next->name,
               hardware_of(next).text, USD(next->total_usd),
               fc_show(next->margin, FC_UNIT_FRACTION).text, merit_words(result),
               next->is_tied ? " That is a tie: the forecast cannot tell them apart." : "", even);
}

static void say_gaps(const fc_quote_result *result, fc_document *document) {
    bool is_said = false;
    for (const fc_bid *bid = result->ranked; bid < result->ranked + result->count; bid++) {
        const fc_phrase lacks = fc_bid_lacks(bid);
        const size_t faults = bid->quote->problem_count;
        char text[FC_MESSAGE_BYTES / 2] = "";
        if (*lacks.text != '\0') {
            fc_text_append(text, sizeof text, " lacks %s (%s)", lacks.text,
                           fc_is_absent(bid->missing_usd) ? "no price is known"
                                                          : USD(bid->missing_usd));
        }
        if (bid->audit.surplus_ends > 0 || bid->audit.misplaced_ends > 0) {
            fc_text_append(text, sizeof text, "%s counts its transceivers wrongly",
                           *text != '\0' ? ", and" : "");
        }
        if (bid->other_usd > notable_share * bid->total_usd) {
            fc_text_append(text, sizeof text, "%s has %s in lines that could not be placed",
                           *text != '\0' ? ", and" : "", USD(bid->other_usd));
        }
        if (faults > 0) {
            fc_text_append(text, sizeof text, "%s has %zu problem%s in its rows or sums",
                           *text != '\0' ? ", and" : "", faults, faults == 1 ? "" : "s");
        }
        if (*text != '\0') {
            FC_DOC_SAY(document, "%s%s.", bid->name, text);
        }
        is_said |= *text != '\0' || bid->flaw == FC_BID_NO_CLUSTER;
    }
    if (!is_said) {
        FC_DOC_SAY(document,
                   "No part of the servers or the network is missing, and the sums are right.");
    }
}

static void describe_ranking(const fc_quote_result *result, fc_document *document) {
    FC_DOC_TABLE(document, "Quote", "GPU", "GPUs", "Link", "Total", "Missing", "To own",
                 result->has_load ? "1M tokens" : "PFLOP/s-hour", "Verdict");
    for (const fc_bid *bid = result->ranked; bid < result->ranked + result->count; bid++) {
        FC_DOC_ROW(document, fc_text(bid->name), fc_text(bid->gpu),
                   fc_number(bid->gpus, FC_UNIT_COUNT), fc_text(bid->link),
                   fc_number(bid->total_usd, FC_UNIT_USD), fc_number(bid->missing_usd, FC_UNIT_USD),
                   fc_number(bid->ownership_usd, FC_UNIT_USD),
                   fc_number(fc_bid_merit(result, bid), FC_UNIT_USD), fc_text(bid->verdict));
    }
}

static void describe_bills(const fc_bid *const *bids, size_t count, fc_document *document) {
    const char *headers[1 + 2 * MOST_SIDE_BY_SIDE] = {"Item"};
    for (size_t i = 0; i < count; i++) {
        headers[1 + 2 * i] = bids[i]->name;
        headers[2 + 2 * i] = "counted";
    }
    fc_doc_table(document, headers, 1 + 2 * count);
    for (fc_bill_item item = 0; item <= FC_BILL_ITEMS; item++) {
        const bool is_sum = item == FC_BILL_ITEMS;
        fc_cell cells[1 + 2 * MOST_SIDE_BY_SIDE] = {
            fc_text(is_sum ? "Total" : fc_bill_label(item))};
        bool is_used = false;
        for (size_t i = 0; i < count; i++) {
            const fc_bid *bid = bids[i];
            const fc_bill_line line =
                is_sum ? (fc_bill_line){bid->total_usd, bid->ownership_usd, 0} : bid->bill[item];
            cells[1 + 2 * i] =
                fc_number(line.quoted_usd != 0 ? line.quoted_usd : FC_ABSENT, FC_UNIT_USD);
            cells[2 + 2 * i] =
                fc_number(line.counted_usd != 0 ? line.counted_usd : FC_ABSENT, FC_UNIT_USD);
            is_used |= line.quoted_usd != 0 || line.counted_usd != 0;
        }
        if (is_used) {
            fc_doc_row(document, cells, 1 + 2 * count);
        }
    }
}

static void describe_like_for_like(const fc_case *input, const fc_quote_result *result,
                                   fc_document *document) {
    const fc_bid *priced[FC_MAX_QUOTES];
    size_t count = 0;
    for (const fc_bid *bid = result->ranked; bid < result->ranked + result->count; bid++) {
        if (!fc_is_absent(bid->ownership_usd)) {
            priced[count++] = bid;
        }
    }
    if (count == 0) {
        return;
    }
    FC_DOC_HEADING(document, "Like for like");
    FC_DOC_SAY(document,
               "Beside what each quotes stands what is counted for %.3g years. What it leaves out "
               "is added, at its own prices if it has any. Storage, installation, licences and "
               "support otherwise take the dearest rate among the other quotes, and the rest the "
               "defaults. Storage and years beyond your need are left out, and so is tax.",
               input->scenario.costs.service_life_s / FC_SECONDS_PER_YEAR);
    for (size_t first = 0; first < count; first += MOST_SIDE_BY_SIDE) {
        describe_bills(priced + first,
                       count - first < MOST_SIDE_BY_SIDE ? count - first : MOST_SIDE_BY_SIDE,
                       document);
    }
}

/* A scenario that sizes a cluster of its own may be what was asked of the vendors. */
static void note_sizes(const fc_case *input, const fc_quote_result *result, fc_document *document) {
    const double asked = (double)input->scenario.hardware.gpus;
    for (const fc_bid *bid = result->ranked; bid < result->ranked + result->count; bid++) {
        if (asked > 0 && bid->gpus < asked) {
            FC_DOC_NOTE(document, "%s has %s GPUs, where your scenario has %s.", bid->name,
                        fc_show(bid->gpus, FC_UNIT_COUNT).text, fc_show(asked, FC_UNIT_COUNT).text);
        }
    }
}

static void note_basis(const fc_quote_result *result, fc_document *document) {
    if (!result->has_load) {
        FC_DOC_NOTE(document,
                    "No load was given, so there is no cost for a million tokens. Peak BF16 "
                    "rate says nothing of memory, software or the network: give a scenario, "
                    "or --set model.preset=NAME, before you choose.");
    }
    for (size_t i = 0; i < result->count && i < 2; i++) {
        const fc_bid *bid = &result->ranked[i];
        if (bid->basis != NULL && strcmp(bid->basis, "validated") != 0) {
            FC_DOC_NOTE(document, "The forecast for %s has the basis: %s.", bid->name, bid->basis);
        }
    }
}

void fc_quote_describe(const fc_case *input, const void *answer, fc_document *document) {
    const fc_quote_result *result = answer;
    say_best(result, document);
    if (result->count > 1) {
        say_runner_up(result, document);
    }
    say_gaps(result, document);
    describe_ranking(result, document);
    note_sizes(input, result, document);
    note_basis(result, document);
    describe_like_for_like(input, result, document);
    for (size_t i = 0; i < result->count; i++) {
        fc_bid_describe(&result->ranked[i], document);
    }
}

void fc_quote_explain(const fc_case *input, const void *answer, fc_document *document) {
    const fc_quote_result *result = answer;
    const double life_years = input->scenario.costs.service_life_s / FC_SECONDS_PER_YEAR;
    for (const fc_bid *bid = result->ranked; bid < result->ranked + result->count; bid++) {
        const fc_bill_line *bill = bid->bill;
        if (fc_is_absent(bid->ownership_usd)) {
            continue;
        }
        FC_DOC_SAY(document, "%s:", bid->name);
        fc_doc_term(document, "Purchase", fc_number(bid->purchase_usd, FC_UNIT_USD),
                    "the counted items before support, with %s of missing parts",
                    USD(bid->missing_usd));
        fc_doc_term(document, "Licences",
                    fc_number(bill[FC_BILL_SITE + FC_SITE_LICENCES].counted_usd, FC_UNIT_USD),
                    "as quoted for %.3g of %.3g years + %s for the rest", bid->licence_years,
                    life_years, USD(bill[FC_BILL_SITE + FC_SITE_LICENCES].added_usd));
        fc_doc_term(document, "Support", fc_number(bill[FC_BILL_SUPPORT].counted_usd, FC_UNIT_USD),
                    "as quoted for %.3g of %.3g years + %s for the rest", bid->support_years,
                    life_years, USD(bill[FC_BILL_SUPPORT].added_usd));
        fc_doc_term(document, "Ownership", fc_number(bid->ownership_usd, FC_UNIT_USD),
                    "purchase + support + %s of energy and hosting + %s of capital",
                    USD(bill[FC_BILL_RUNNING].counted_usd), USD(bill[FC_BILL_CAPITAL].counted_usd));
        if (!fc_is_absent(bid->usd_per_million_tokens)) {
            fc_doc_term(
                document, "A million tokens", fc_number(bid->usd_per_million_tokens, FC_UNIT_USD),
                "ownership / %s tokens in the service life x 1M",
                fc_show(bid->ownership_usd / bid->usd_per_million_tokens * 1e6, FC_UNIT_LARGE_COUNT)
                    .text);
        }
    }
}
