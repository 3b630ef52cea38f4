#include "studies/quote/bill.h"

#include "scenario/quote/contents.h"
#include "scenario/quote/prices.h"

static const double bytes_per_terabyte = 1e12;

_Static_assert(FC_LINE_LICENCE - FC_LINE_STORAGE == FC_SITE_LICENCES, "kinds follow site items");

const char *fc_bill_label(fc_bill_item item) {
    static const char *const labels[FC_BILL_ITEMS] = {
        [FC_BILL_SERVERS] = "Servers and NICs",   [FC_BILL_NETWORK] = "Compute network",
        [FC_BILL_MISSING] = "Missing parts",      [FC_BILL_SPARES] = "Spares",
        [FC_BILL_OTHER] = "Freight and other",    [FC_BILL_SUPPORT] = "Support",
        [FC_BILL_RUNNING] = "Energy and hosting", [FC_BILL_CAPITAL] = "Capital"};
    return labels[item] != NULL ? labels[item] : fc_site_item_labels[item - FC_BILL_SITE];
}

void fc_take_going_rates(const fc_case *input, const fc_quote *quote, fc_cost_spec *spec) {
    const fc_cost_spec *given = &input->scenario.costs;
    const double *const members[FC_QUOTE_RATES] = {
        [FC_RATE_STORAGE] = &given->site.usd_per_terabyte,
        [FC_RATE_INSTALLATION] = &given->site.installation,
        [FC_RATE_LICENCE] = &given->site.licence_usd_per_gpu_year,
        [FC_RATE_SUPPORT] = &given->yearly_support};
    const double life_years = spec->service_life_s / FC_SECONDS_PER_YEAR;
    fc_origins origins;
    fc_origins_of(input->inputs, &input->scenario, &origins);
    for (fc_quote_rate item = 0; item < FC_QUOTE_RATES; item++) {
        const double own = fc_quote_rate_of(&quote->contents, item, life_years);
        double rate = own;
        for (size_t i = 0; i < input->inputs->quote_count && own == 0; i++) {
            rate = fc_max(rate,
                          fc_quote_rate_of(&input->inputs->quotes[i].contents, item, life_years));
        }
        const fc_key key = fc_scenario_key_of(&input->scenario, members[item]);
        if (rate > 0 && !origins.of[key.group][key.row].from_user) {
            *(double *)((char *)spec + ((const char *)members[item] - (const char *)given)) = rate;
            spec->site.usd_per_gigabyte_s *= item != FC_RATE_STORAGE;
        }
    }
}

static fc_bill_line as_quoted(double usd) {
    return (fc_bill_line){usd, usd, 0};
}

/* A quote that covers the share c of what is needed counts
 *   quoted / max(c, 1) + default x max(1 - c, 0):
 * a shortfall at the going price, and a surplus not at all. What the buyer has zeroed counts in
 * no quote. */
static fc_bill_line by_cover(double quoted_usd, double cover, double default_usd) {
    if (default_usd == 0) {
        return (fc_bill_line){quoted_usd, 0, 0};
    }
    const double added_usd = default_usd * fc_max(1 - cover, 0);
    return (fc_bill_line){quoted_usd, quoted_usd / fc_max(cover, 1) + added_usd, added_usd};
}

/* Where the amount that lines cover is not known, their price stands for it. */
static fc_bill_line topped_up(const fc_quote_sum *sum, double default_usd) {
    const double cover = sum->is_stated || default_usd == 0 ? 1 : fc_min(sum->usd / default_usd, 1);
    return by_cover(sum->usd, cover, default_usd);
}

static double years_covered(double said_years, double life_years) {
    return said_years == FC_UNSET ? life_years : said_years;
}

/* Returns the price of the items that are hardware. */
static double add_site(const fc_cost_spec *spec, const fc_costs *costs, double hardware_usd,
                       fc_bid *bid) {
    const fc_quote_contents *has = &bid->quote->contents;
    const fc_quote_sum *quoted = &has->of[FC_LINE_STORAGE];
    const double *default_usd = costs->site.item_usd;
    fc_bill_line *site = &bid->bill[FC_BILL_SITE];
    double site_usd = 0;
    for (size_t item = 0; item < FC_SITE_INSTALLATION; item++) {
        const bool has_size =
            item == FC_SITE_STORAGE && quoted[item].units > 0 && costs->site.storage_bytes > 0;
        site[item] =
            has_size ? by_cover(quoted[item].usd,
                                quoted[item].units * bytes_per_terabyte / costs->site.storage_bytes,
                                default_usd[item])
                     : topped_up(&quoted[item], default_usd[item]);
        site_usd += site[item].counted_usd;
    }
    const fc_quote_sum *installation = &quoted[FC_SITE_INSTALLATION];
    site[FC_SITE_INSTALLATION] = by_cover(
        installation->usd, installation->quantity > 0,
        spec->bill == FC_BILL_WHOLE ? spec->site.installation * (hardware_usd + site_usd) : 0);
    const double life_years = spec->service_life_s / FC_SECONDS_PER_YEAR;
    bid->licence_years = years_covered(has->licence_years, life_years);
    site[FC_SITE_LICENCES] = by_cover(quoted[FC_SITE_LICENCES].usd, bid->licence_years / life_years,
                                      default_usd[FC_SITE_LICENCES]);
    return site_usd;
}

/* Support for the servers is taken to cover all but a network that has its own. */
static void add_support(const fc_cost_spec *spec, double hardware_usd, fc_bid *bid) {
    const fc_quote_contents *has = &bid->quote->contents;
    const double life_years = spec->service_life_s / FC_SECONDS_PER_YEAR;
    const double server_years = years_covered(has->server_support_years, life_years);
    const double network_years = has->network_support_years != 0
                                     ? years_covered(has->network_support_years, life_years)
                                     : server_years;
    const double network_share =
        hardware_usd > 0 ? bid->bill[FC_BILL_NETWORK].counted_usd / hardware_usd : 0;
    bid->support_years = server_years + network_share * (network_years - server_years);
    bid->bill[FC_BILL_SUPPORT] =
        by_cover(has->of[FC_LINE_SUPPORT].usd, bid->support_years / life_years,
                 spec->yearly_support * hardware_usd * life_years);
}

/* The sums are those of workloads/costs.c, over the quote's own lines. A stated total above the
 * lines is what the vendor asks, so the difference counts. Tax counts in none. */
void fc_bid_add_bill(const fc_cost_spec *spec, const fc_costs *costs, fc_bid *bid) {
    const fc_quote *quote = bid->quote;
    const fc_quote_contents *has = &quote->contents;
    fc_bill_line *bill = bid->bill;
    bill[FC_BILL_SERVERS] = as_quoted(fc_quote_usd_of(has, FC_LINE_SERVER, FC_LINE_NIC));
    bill[FC_BILL_NETWORK] = as_quoted(fc_quote_usd_of(has, FC_LINE_SWITCH, FC_LINE_OPTICAL_CABLE));
    bill[FC_BILL_MISSING] = (fc_bill_line){0, bid->missing_usd, 0};
    const double in_use_usd =
        bill[FC_BILL_SERVERS].counted_usd + bill[FC_BILL_NETWORK].counted_usd + bid->missing_usd;
    const double nodes = (double)costs->paid_gpus / bid->node_gpus;
    const double spares_usd = in_use_usd * costs->spare_nodes / nodes;
    bill[FC_BILL_SPARES] = spares_usd > 0 ? topped_up(&has->of[FC_LINE_SPARES], spares_usd)
                                          : as_quoted(has->of[FC_LINE_SPARES].usd);
    const double hardware_usd = in_use_usd + bill[FC_BILL_SPARES].counted_usd;
    add_support(spec, hardware_usd + add_site(spec, costs, hardware_usd, bid), bid);
    const double unexplained_usd = fc_is_absent(quote->stated_total_usd)
                                       ? 0
                                       : fc_max(quote->stated_total_usd - quote->total_usd, 0);
    bill[FC_BILL_OTHER] = as_quoted(has->of[FC_LINE_OTHER].usd + has->of[FC_LINE_FREIGHT].usd +
                                    has->of[FC_LINE_DISCOUNT].usd + unexplained_usd);
    bid->purchase_usd = bid->unquoted_usd = 0;
    for (size_t item = 0; item <= FC_BILL_SUPPORT; item++) {
        bid->purchase_usd += item < FC_BILL_SUPPORT ? bill[item].counted_usd : 0;
        bid->unquoted_usd += bill[item].added_usd;
    }
    bill[FC_BILL_RUNNING].counted_usd =
        costs->energy_usd + costs->hosting_usd + costs->fibre_lease_usd;
    bill[FC_BILL_CAPITAL].counted_usd =
        costs->capital_usd / costs->purchase_usd * bid->purchase_usd;
    bid->ownership_usd = bid->purchase_usd + bill[FC_BILL_SUPPORT].counted_usd +
                         bill[FC_BILL_RUNNING].counted_usd + bill[FC_BILL_CAPITAL].counted_usd;
}
