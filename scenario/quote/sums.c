#include "scenario/quote/sums.h"

#include <math.h>

#include "scenario/quote/wording.h"

/* Each line of a sum may have been rounded to the dollar. */
static const double rounding_usd = 0.51;

static const char partial_sums[] = "subtotal*,sub total*,zwischensumme,sous total,section total";

bool fc_text_states_sum(const char *text) {
    return fc_text_has_phrase(text, "total,totals,subtotal*,sum,summe,zwischensumme,gesamt*,"
                                    "endsumme,nettosumme,nettobetrag,amount due,net amount,"
                                    "balance due");
}

static bool agree(double left_usd, double right_usd, size_t lines) {
    return fabs(left_usd - right_usd) <= rounding_usd * (double)(lines + 1);
}

static double bought_usd(const fc_quote_line *line) {
    return fc_line_is_bought(line->kind) ? line->usd : 0;
}

static double sum_of(const fc_quote *quote, size_t first, size_t end) {
    double usd = 0;
    for (size_t i = first; i < end; i++) {
        usd += bought_usd(&quote->lines[i]);
    }
    return usd;
}

/* The first line after the last sum before `end`. */
static size_t start_of_run(const fc_quote *quote, size_t end) {
    while (end > 0 && quote->lines[end - 1].kind != FC_LINE_TOTAL) {
        end--;
    }
    return end;
}

/* A heading may carry the sum of the lines below it, and a row without words that of those above.
 */
static void find_unnamed_sums(fc_quote *quote) {
    for (size_t i = 0; i < quote->line_count; i++) {
        fc_quote_line *line = &quote->lines[i];
        if (line->has_quantity || line->usd <= 0 || line->kind_is_stated ||
            !quote->has_quantities) {
            continue;
        }
        size_t end = i + 1;
        while (end < quote->line_count && quote->lines[end].has_quantity) {
            end++;
        }
        const bool heads = agree(sum_of(quote, i + 1, end), line->usd, end - i);
        const bool closes = line->kind == FC_LINE_OTHER &&
                            (agree(sum_of(quote, start_of_run(quote, i), i), line->usd, i) ||
                             agree(sum_of(quote, 0, i), line->usd, i));
        if (line->kind != FC_LINE_TOTAL && (heads || closes)) {
            line->kind = heads ? FC_LINE_REMARK : FC_LINE_TOTAL;
        }
    }
}

/* A discount line takes from the lines since the last sum, or from all if it follows one. "Total
 * discount" is a discount unless it only repeats those above it. */
static void share_discount(fc_quote *quote, size_t at) {
    fc_quote_line *discount = &quote->lines[at];
    size_t first = start_of_run(quote, at);
    const bool closes_section =
        at + 1 < quote->line_count && fc_text_has_phrase(quote->lines[at + 1].text, partial_sums);
    if (!closes_section || sum_of(quote, first, at) <= fabs(discount->usd)) {
        first = 0;
    }
    double base_usd = 0;
    double taken_usd = 0;
    for (const fc_quote_line *line = quote->lines + first; line < discount; line++) {
        base_usd += line->kind < FC_LINE_FREIGHT && !line->is_optional ? line->paid_usd : 0;
        taken_usd += line->kind < FC_LINE_FREIGHT ? line->list_usd - line->paid_usd : 0;
    }
    if (!discount->has_price) {
        discount->usd = base_usd * discount->off_share;
        discount->has_price = discount->off_share > 0;
    }
    if (fc_text_has_phrase(discount->text, "total,savings") && taken_usd > 0 &&
        agree(taken_usd, fabs(discount->usd), at)) {
        discount->kind = FC_LINE_REMARK;
        return;
    }
    discount->usd = -fabs(discount->usd);
    const double share = base_usd > 0 ? fc_max(discount->usd / base_usd, -1) : 0;
    discount->paid_usd = discount->usd - share * base_usd;
    for (fc_quote_line *line = quote->lines + first; line < discount; line++) {
        line->paid_usd *= line->kind < FC_LINE_FREIGHT && !line->is_optional ? 1 + share : 1;
    }
}

/* The last sum that speaks for the whole quote; NULL if there is none. */
static const fc_quote_line *final_sum(const fc_quote *quote) {
    const fc_quote_line *found = NULL;
    for (const fc_quote_line *line = quote->lines; line < quote->lines + quote->line_count;
         line++) {
        const bool is_whole = line->kind == FC_LINE_TOTAL && line->has_price &&
                              !fc_text_has_phrase(line->text, partial_sums) &&
                              !fc_text_has_phrase(line->text, "list,msrp,savings,option*,per");
        const bool is_followed =
            found != NULL && line->kind < FC_LINE_FREIGHT && !line->is_optional;
        found = is_whole && (found == NULL || line->usd >= found->usd ||
                             line[-1].kind != FC_LINE_TOTAL ||
                             fc_text_has_phrase(line->text, "grand,net"))
                    ? line
                : is_followed ? NULL
                              : found;
    }
    return found;
}

/* The stated total settles whether options are bought, and whether a "price" is for all. */
static void settle_doubts(fc_quote *quote, fc_arena *arena) {
    const fc_quote_line *stated = final_sum(quote);
    const size_t end = stated != NULL ? (size_t)(stated - quote->lines) : quote->line_count;
    double as_totals_usd = 0;
    for (const fc_quote_line *line = quote->lines; line < quote->lines + end; line++) {
        as_totals_usd += bought_usd(line) / (line->price_is_doubtful ? line->quantity : 1);
    }
    const bool adds_up = stated != NULL && agree(sum_of(quote, 0, end), stated->usd, end);
    const bool are_totals = stated != NULL && !adds_up && agree(as_totals_usd, stated->usd, end);
    bool is_said = false;
    for (fc_quote_line *line = quote->lines; line < quote->lines + quote->line_count; line++) {
        if (line->is_optional && fc_line_is_bought(line->kind)) {
            line->is_optional = !adds_up || line >= quote->lines + end;
            line->kind = line->is_optional ? FC_LINE_OPTION : line->kind;
        }
        if (line->price_is_doubtful && are_totals) {
            line->usd = line->due_usd = line->list_usd = line->usd / line->quantity;
            line->paid_usd /= line->quantity;
        }
        line->price_is_doubtful &= !adds_up && !are_totals;
        if (line->price_is_doubtful && !is_said) {
            fc_quote_add_problem(quote, arena, (fc_quote_problem){line->row, .is_arithmetic = true},
                                 "the price may be for one or for all %g, and is taken to be for "
                                 "one; name its column \"unit price\" or \"total\"",
                                 line->quantity);
            is_said = true;
        }
    }
}

/* A subtotal may sum any run of lines that ends at it, net or at list prices, or repeat in a
 * summary what a section came to. */
static bool subtotal_is_right(const fc_quote *quote, size_t at) {
    const fc_quote_line *sum = &quote->lines[at];
    double usd = 0;
    double list_usd = 0;
    double option_usd = 0;
    double section_usd = 0;
    for (size_t i = at; i-- > 0;) {
        const fc_quote_line *line = &quote->lines[i];
        usd += bought_usd(line);
        list_usd += line->kind < FC_LINE_DISCOUNT ? line->list_usd : 0;
        option_usd += line->kind == FC_LINE_OPTION ? line->usd : 0;
        section_usd = line->kind >= FC_LINE_TOTAL ? 0 : section_usd + bought_usd(line);
        const double candidates[] = {usd, list_usd, option_usd, section_usd, list_usd - usd};
        const bool starts_run = i == 0 || line[-1].kind >= FC_LINE_TOTAL ||
                                strcmp(line[-1].section, line->section) != 0;
        for (size_t k = 0; k < FC_COUNT_OF(candidates) && starts_run; k++) {
            if (agree(candidates[k], fabs(sum->usd), at - i)) {
                return true;
            }
        }
    }
    return false;
}

static void check_sums(fc_quote *quote, fc_arena *arena) {
    const fc_quote_line *stated = final_sum(quote);
    for (size_t i = 0; i < quote->line_count; i++) {
        const fc_quote_line *line = &quote->lines[i];
        if (line->kind != FC_LINE_TOTAL || !line->has_price) {
            continue;
        }
        const size_t first = line == stated ? 0 : start_of_run(quote, i);
        const double lines_usd = sum_of(quote, first < i ? first : 0, i);
        const bool is_section = line == stated && start_of_run(quote, i) > 0 &&
                                !agree(lines_usd, line->usd, i) &&
                                agree(sum_of(quote, start_of_run(quote, i), i), line->usd, i);
        if (line == stated && !is_section) {
            quote->stated_total_usd = line->usd + sum_of(quote, i, quote->line_count);
        }
        if (line == stated
                ? !is_section && !agree(lines_usd, line->usd, i)
                : !subtotal_is_right(quote, i) && !fc_text_has_phrase(line->text, "per")) {
            fc_quote_add_problem(quote, arena, (fc_quote_problem){.row = line->row},
                                 "\"%.40s\" is %s, but its lines add up to %s", line->description,
                                 fc_show_cents(line->usd).text, fc_show_cents(lines_usd).text);
        }
    }
}

void fc_quote_add_up(fc_quote *quote, fc_arena *arena) {
    for (fc_quote_line *line = quote->lines; line < quote->lines + quote->line_count; line++) {
        line->paid_usd = line->usd;
    }
    find_unnamed_sums(quote);
    for (size_t i = 0; i < quote->line_count; i++) {
        if (quote->lines[i].kind == FC_LINE_DISCOUNT) {
            share_discount(quote, i);
        }
    }
    settle_doubts(quote, arena);
    quote->total_usd = sum_of(quote, 0, quote->line_count);
    quote->stated_total_usd = FC_ABSENT;
    check_sums(quote, arena);
}
