#include "scenario/quote/prices.h"

#include "scenario/quote/contents.h"

typedef struct {
    const char *key;
    double value;
    bool is_given;
} price;

static double default_of(fc_preset_id preset, const char *name) {
    fc_key key = {0};
    fc_key_named(name, &key);
    return fc_preset_number(preset, key);
}

/* A price outside its parameter's range, such as that of a line given away, is no price. */
static fc_status add_prices(const price *prices, size_t count, fc_constant constant,
                            const char *selector, fc_inputs *inputs, fc_error *error) {
    if (selector != NULL) {
        FC_TRY(fc_key_find(selector, &constant.selector, error));
    }
    for (const price *given = prices; given < prices + count; given++) {
        FC_TRY(fc_key_find(given->key, &constant.key, error));
        const fc_parameter *parameter = fc_key_parameter(constant.key);
        const bool is_allowed =
            (given->value >= parameter->min && given->value <= parameter->max) ||
            (given->value == 0 && parameter->zero_word != NULL);
        constant.value = constant.prior = given->value;
        if (given->is_given && is_allowed) {
            FC_TRY(fc_inputs_add_constant(inputs, constant, error));
        }
    }
    return FC_OK;
}

/* NICs that come in the servers' price cost nothing more on the quote's own network. */
static fc_status price_servers(const fc_quote *quote, fc_preset_id gpu, fc_preset_id link,
                               fc_inputs *inputs, fc_error *error) {
    const fc_quote_contents *has = &quote->contents;
    const double gpus = has->gpus - has->unpriced_gpus;
    const double usd = fc_quote_servers_usd(has);
    if (gpu == 0 || gpus <= 0 || usd <= 0) {
        return FC_OK;
    }
    const bool nics_are_apart = has->lacks_nics || has->of[FC_LINE_NIC].usd > 0;
    const double nic_usd = link != 0 ? default_of(link, "network.nic_price") : 0;
    const double nics_per_gpu =
        has->nics_in_server > 0 ? has->nics_in_server / has->server_gpus : 1;
    const price prices[] = {{"costs.server_price", usd / gpus * has->server_gpus, true},
                            {"costs.server_gpus", has->server_gpus, true},
                            {"costs.included_nic_price",
                             nics_are_apart ? 0 : nic_usd * nics_per_gpu,
                             nics_are_apart || link != 0}};
    return add_prices(prices, FC_COUNT_OF(prices),
                      (fc_constant){.scope = gpu, .source = quote->path}, "cluster.gpu", inputs,
                      error);
}

/* The parts list has no active optical cables: where they are all the optics, each is two ends. */
static fc_status price_network(const fc_quote *quote, fc_preset_id link, fc_inputs *inputs,
                               fc_error *error) {
    const fc_quote_contents *has = &quote->contents;
    const fc_quote_sum *of = has->of;
    const double port_usd = fc_quote_unit_usd(&of[FC_LINE_SWITCH]);
    const double twin_usd = has->twin_ends > 0 ? has->twin_usd / has->twin_ends : 0;
    double end_usd = has->single_ends > 0 ? has->single_usd / has->single_ends : twin_usd;
    double fibre_usd = fc_quote_unit_usd(&of[FC_LINE_FIBRE]);
    const double cable_usd = fc_quote_unit_usd(&of[FC_LINE_OPTICAL_CABLE]);
    if (end_usd == 0 && cable_usd > 0) {
        fibre_usd = fc_min(default_of(link, "network.fibre_price"), cable_usd / 3);
        end_usd = (cable_usd - fibre_usd) / 2;
    }
    const double nic_usd = fc_quote_unit_usd(&of[FC_LINE_NIC]) / fc_max(has->nic_ports, 1);
    const double copper_usd = fc_quote_unit_usd(&of[FC_LINE_COPPER_CABLE]);
    const double active_usd = fc_quote_unit_usd(&of[FC_LINE_ACTIVE_CABLE]);
    const price prices[] = {{"network.radix", has->radix, has->radix > 0},
                            {"network.switch_port_price", port_usd, port_usd > 0},
                            {"network.switch_price", 0, port_usd > 0},
                            {"network.nic_price", nic_usd, nic_usd > 0},
                            {"network.transceiver_price", end_usd, end_usd > 0},
                            {"network.switch_transceiver_price", twin_usd, end_usd > 0},
                            {"network.fibre_price", fibre_usd, fibre_usd > 0},
                            {"network.copper_cable_price", copper_usd, copper_usd > 0},
                            {"network.active_cable_price", active_usd, active_usd > 0}};
    return add_prices(prices, FC_COUNT_OF(prices),
                      (fc_constant){.scope = link, .source = quote->path}, "network.link", inputs,
                      error);
}

fc_status fc_quote_price_hardware(const fc_quote *quote, fc_preset_id gpu, fc_preset_id link,
                                  fc_inputs *inputs, fc_error *error) {
    FC_TRY(price_servers(quote, gpu, link, inputs, error));
    return link != 0 ? price_network(quote, link, inputs, error) : FC_OK;
}

/* A few lines of an item may not be all of it, so unless their kind is stated they can only raise
 * its price. */
static price whole_item(const char *key, const fc_quote_sum *sum, double units) {
    const double usd = units > 0 ? sum->usd / units : 0;
    return (price){key, usd,
                   units > 0 && sum->quantity > 0 && (sum->is_stated || usd > default_of(0, key))};
}

double fc_quote_rate_of(const fc_quote_contents *contents, fc_quote_rate item, double life_years) {
    const fc_quote_sum *of = contents->of;
    const double hardware_usd =
        fc_quote_usd_of(contents, FC_LINE_SERVER, FC_LINE_RACKS) + of[FC_LINE_SPARES].usd;
    if (contents->gpus <= 0 || contents->unpriced_gpus > 0 || hardware_usd <= 0) {
        return 0;
    }
    const double licence_years = contents->licence_years > 0 ? contents->licence_years : life_years;
    const double support_years = contents->server_support_years;
    const double rates[FC_QUOTE_RATES] = {
        [FC_RATE_STORAGE] = fc_quote_unit_usd(&of[FC_LINE_STORAGE]),
        [FC_RATE_INSTALLATION] = of[FC_LINE_INSTALLATION].usd / hardware_usd,
        [FC_RATE_LICENCE] = of[FC_LINE_LICENCE].usd / contents->gpus / licence_years,
        [FC_RATE_SUPPORT] = support_years == 0
                                ? 0
                                : of[FC_LINE_SUPPORT].usd / hardware_usd /
                                      (support_years > 0 ? support_years : life_years)};
    return fc_max(rates[item], 0);
}

static price at_rate(const char *key, const fc_quote_contents *contents, fc_quote_rate item) {
    const double rate =
        fc_quote_rate_of(contents, item, default_of(0, "costs.service_life") / FC_SECONDS_PER_YEAR);
    return (price){key, rate, rate > 0};
}

fc_status fc_quote_price_site(const fc_quote *quote, fc_inputs *inputs, fc_error *error) {
    const fc_quote_contents *has = &quote->contents;
    const fc_quote_sum *of = has->of;
    const price storage = at_rate("costs.storage_price", has, FC_RATE_STORAGE);
    const price prices[] = {
        storage,
        {"costs.storage_bandwidth_price", 0, storage.is_given},
        whole_item("costs.front_end_price", &of[FC_LINE_FRONT_END], has->gpus),
        whole_item("costs.management_price", &of[FC_LINE_MANAGEMENT], has->gpus),
        {"costs.rack_price", fc_quote_unit_usd(&of[FC_LINE_RACKS]), of[FC_LINE_RACKS].is_stated},
        at_rate("costs.installation", has, FC_RATE_INSTALLATION),
        at_rate("costs.licence_price", has, FC_RATE_LICENCE),
        at_rate("costs.support", has, FC_RATE_SUPPORT)};
    return add_prices(prices, FC_COUNT_OF(prices), (fc_constant){.source = quote->path}, NULL,
                      inputs, error);
}
