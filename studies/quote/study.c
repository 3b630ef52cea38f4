#include "studies/quote/study.h"

#define BID(member) FC_FIELD(fc_bid, member)

static const fc_column columns[] = {
    {"quote", BID(name), FC_UNIT_NONE, FC_COLUMN_DEFAULT, NULL, "Quote",
     "Its file's name, without the folder and the extension."},
    {"gpu", BID(gpu), FC_UNIT_NONE, FC_COLUMN_DEFAULT, NULL, "GPU", "The preset of its GPUs."},
    {"gpus", BID(gpus), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL, "GPUs", "GPUs, without spares."},
    {"link", BID(link), FC_UNIT_NONE, FC_COLUMN_DEFAULT, NULL, "Link",
     "The preset of its compute network."},
    {"total_usd", BID(total_usd), FC_UNIT_USD, FC_COLUMN_DEFAULT, NULL, "Quoted total",
     "The sum of its lines after discounts, without options."},
    {"missing_usd", BID(missing_usd), FC_UNIT_USD, FC_COLUMN_DEFAULT, NULL, "Missing parts",
     "Servers, NICs, switches, cables and optics that its cluster needs and it lacks."},
    {"usd_per_million_tokens", BID(usd_per_million_tokens), FC_UNIT_USD,
     FC_COLUMN_DEFAULT | FC_COLUMN_HEADLINE, NULL, "Cost of 1M tokens",
     "Of your load, by the like-for-like cost of ownership; empty without a load."},
    {"problems", BID(problems), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL, "Problems",
     "Faults in its arithmetic and its parts; the answer in words lists them."},
    {"verdict", BID(verdict), FC_UNIT_NONE, FC_COLUMN_DEFAULT, NULL, "Verdict",
     "Why it ranks where it does."},
    {"stated_total_usd", BID(stated_total_usd), FC_UNIT_USD, 0, NULL, "Stated total",
     "The total that the vendor wrote."},
    {"other_usd", BID(other_usd), FC_UNIT_USD, 0, NULL, "Other",
     "Lines that could not be placed; they are in every total."},
    {"unquoted_usd", BID(unquoted_usd), FC_UNIT_USD, 0, NULL, "Not quoted",
     "Spares, site items and support that it leaves out, and that are added."},
    {"purchase_usd", BID(purchase_usd), FC_UNIT_USD, 0, NULL, "Purchase price",
     "Like for like: completed, and without support or tax."},
    {"ownership_usd", BID(ownership_usd), FC_UNIT_USD, 0, NULL, "Cost of ownership",
     "Like for like, over the service life."},
    {"usd_per_gpu_hour", BID(usd_per_gpu_hour), FC_UNIT_USD, 0, NULL, "Cost of a GPU-hour",
     "The cost of ownership for one GPU for one hour."},
    {"usd_per_petaflop_hour", BID(usd_per_petaflop_hour), FC_UNIT_USD, 0, NULL,
     "Cost of a peak PFLOP/s for an hour", "In dense BF16. It ranks the quotes without a load."},
    {"margin", BID(margin), FC_UNIT_FRACTION, 0, NULL, "Margin",
     "How much more it costs than the best, for the same work."},
    {"break_even_usd", BID(break_even_usd), FC_UNIT_USD, 0, NULL, "Break-even total",
     "About the quoted total at which it would match the best."},
    {"days", BID(days), FC_UNIT_DAYS, 0, NULL, "Time to train", "Of a training run."},
    {"power_watts", BID(power_watts), FC_UNIT_WATTS, 0, NULL, "Power", "At the facility."},
    {"basis", BID(basis), FC_UNIT_NONE, 0, NULL, "Basis",
     "What the forecast of the load rests on."},
};

static const void *row(const void *answer, size_t index) {
    const fc_quote_result *result = answer;
    return index < result->count || index == 0 ? &result->ranked[index] : NULL;
}

const char *fc_quote_title(fc_figure *words, const fc_case *cluster) {
    const size_t count = cluster->inputs->quote_count;
    return count > 1 ? fc_figure_text(words, "%zu quotes compared", count) : "A quote checked";
}

const fc_study fc_quote_study = {
    .name = "quote",
    .summary =
        "Read vendors' quotes, find what they leave out, and rank them by the cost of your load",
    .examples = "fabricast quote examples/quote-aster.csv\n"
                "fabricast quote examples/quotes.json examples/quote-aster.csv "
                "examples/quote-birch.csv examples/quote-cedar.csv",
    .reads = {"quote cluster job sites scale_up network optical collective model training serving "
              "reliability costs goal uncertainty",
              FC_COLLECTIVE_QUESTION FC_OPTICAL_QUESTION},
    .columns = columns,
    .column_count = FC_COUNT_OF(columns),
    .result_bytes = sizeof(fc_quote_result),
    .skips_system = true,
    .is_slow = true,
    .takes_load = true,
    .takes_quotes = true,
    .evaluate = fc_quote_evaluate,
    .describe = fc_quote_describe,
    .explain = fc_quote_explain,
    .row = row,
};
