#include "studies/quote/study.h"

typedef enum { QUOTED, MISSING, ADDED, RUNNING, SHARES } share;

static const struct {
    const char *name;
    fc_colour colour;
} shares[SHARES] = {[QUOTED] = {"Quoted", FC_COLOUR_BLUE},
                    [MISSING] = {"Missing parts", FC_COLOUR_RED},
                    [ADDED] = {"Not quoted, and added", FC_COLOUR_ORANGE},
                    [RUNNING] = {"Energy, hosting and capital", FC_COLOUR_GREY}};

/* A bar for each quote, `by_merit` scaled from its cost of ownership to what ranks it. */
static fc_status draw(const fc_quote_result *result, bool by_merit, fc_figure *figure,
                      fc_error *error) {
    figure->kind = FC_FIGURE_BARS;
    figure->x.unit = FC_UNIT_USD;
    size_t drawn = 0;
    for (const fc_bid *bid = result->ranked; bid < result->ranked + result->count; bid++) {
        const double length = by_merit ? fc_bid_merit(result, bid) : bid->ownership_usd;
        if (fc_is_absent(length) || length <= 0) {
            continue;
        }
        double usd[SHARES] = {[MISSING] = bid->missing_usd,
                              [ADDED] = bid->unquoted_usd,
                              [RUNNING] = bid->bill[FC_BILL_RUNNING].counted_usd +
                                          bid->bill[FC_BILL_CAPITAL].counted_usd};
        usd[QUOTED] = bid->ownership_usd - usd[MISSING] - usd[ADDED] - usd[RUNNING];
        const size_t row =
            fc_figure_row(figure, fc_figure_text(figure, "%.60s: %s %s, %s", bid->name,
                                                 fc_show(bid->gpus, FC_UNIT_COUNT).text, bid->gpu,
                                                 fc_show(length, FC_UNIT_USD).text));
        for (share part = 0; part < SHARES; part++) {
            if (usd[part] > 0) {
                const size_t series = fc_figure_series_like(
                    figure, (fc_series){.name = shares[part].name, .colour = shares[part].colour});
                fc_figure_stack(figure, series, row, usd[part] / bid->ownership_usd * length, NULL);
            }
        }
        drawn++;
    }
    return drawn > 0 ? FC_OK : FC_NO_ANSWER(error, "no quote has such a cost");
}

static fc_status ranking(__attribute__((unused)) const fc_case *input, const void *answer,
                         fc_figure *figure, fc_error *error) {
    const fc_quote_result *result = answer;
    figure->title = "Quotes, like for like";
    figure->subtitle = "The best is first. Each is completed and owned for the service life.";
    figure->x.label =
        result->has_load ? "Cost of a million tokens" : "Cost of a peak PFLOP/s for an hour";
    return draw(result, true, figure, error);
}

static fc_status ownership(const fc_case *input, const void *answer, fc_figure *figure,
                           fc_error *error) {
    figure->title = "What each quote costs to own";
    figure->subtitle = fc_figure_text(figure, "Over %.3g years",
                                      input->scenario.costs.service_life_s / FC_SECONDS_PER_YEAR);
    figure->x.label = "Cost of ownership";
    return draw(answer, false, figure, error);
}

const fc_figure_recipe fc_quote_figures[] = {
    {"ranking", "what ranks each quote, and how much of that it leaves out", ranking},
    {"ownership", "the same in dollars over the service life", ownership},
    {0}};
