#include "scenario/price_split.h"

/* A port of eight lanes splits in two or four. */
enum { MOST_SPLITS = 4 };

/* The keys of the network, the only fabric whose switches are split. */
typedef struct {
    fc_key link, rate, radix, switch_price, port_price, transceiver_price, switch_transceiver_price;
} network_keys;

static fc_status find_keys(network_keys *keys, fc_error *error) {
    FC_TRY(fc_key_find("network.link", &keys->link, error));
    FC_TRY(fc_key_find("network.rate", &keys->rate, error));
    FC_TRY(fc_key_find("network.radix", &keys->radix, error));
    FC_TRY(fc_key_find("network.switch_price", &keys->switch_price, error));
    FC_TRY(fc_key_find("network.switch_port_price", &keys->port_price, error));
    FC_TRY(fc_key_find("network.transceiver_price", &keys->transceiver_price, error));
    return fc_key_find("network.switch_transceiver_price", &keys->switch_transceiver_price, error);
}

/* The last value that a price list gave for this link itself or its family; 0 if there is none. */
static double quoted(const fc_inputs *inputs, fc_preset_id link, fc_key key) {
    double value = 0;
    for (size_t i = 0; i < inputs->constant_count; i++) {
        const fc_constant *constant = &inputs->constants[i];
        if (constant->split_from == 0 && fc_key_equal(constant->key, key) &&
            fc_preset_descends(link, constant->scope)) {
            value = constant->value;
        }
    }
    return value;
}

/* The links of `slow` that one port of `fast` serves; 0 if it serves none. */
static double splits(const network_keys *keys, fc_preset_id fast, fc_preset_id slow) {
    const fc_preset *preset = fc_preset_of(slow);
    if (preset->is_family || preset->base != fc_preset_of(fast)->base ||
        !fc_preset_descends(fast, fc_preset_find(FC_PRESET_LINK, "ethernet"))) {
        return 0;
    }
    const double ratio = fc_preset_number(fast, keys->rate) / fc_preset_number(slow, keys->rate);
    return ratio > 1 && ratio <= MOST_SPLITS ? ratio : 0;
}

/* `split` has the scope, the selector and the source. */
static fc_status split_switch(fc_inputs *inputs, const network_keys *keys, fc_constant split,
                              double links, fc_error *error) {
    const fc_preset_id fast = split.split_from;
    const double quoted_ports = quoted(inputs, fast, keys->radix);
    const double ports = quoted_ports > 0 ? quoted_ports : fc_preset_number(fast, keys->radix);
    const double whole_usd = quoted(inputs, fast, keys->switch_price);
    const double port_usd =
        whole_usd > 0 ? whole_usd / ports : quoted(inputs, fast, keys->port_price);
    const struct {
        fc_key key;
        double value;
    } values[] = {
        {keys->radix, fc_min(ports * links, fc_key_parameter(keys->radix)->max)},
        {keys->port_price, port_usd / links},
        {keys->switch_transceiver_price, quoted(inputs, fast, keys->transceiver_price) / links}};
    for (size_t i = 0; i < FC_COUNT_OF(values); i++) {
        split.key = values[i].key;
        split.value = split.prior = values[i].value;
        if (split.value > 0 && quoted(inputs, split.scope, split.key) == 0) {
            FC_TRY(fc_inputs_add_constant(inputs, split, error));
        }
    }
    return FC_OK;
}

static bool prices_a_switch(const network_keys *keys, const fc_constant *constant) {
    return constant->value > 0 && (fc_key_equal(constant->key, keys->switch_price) ||
                                   fc_key_equal(constant->key, keys->port_price));
}

fc_status fc_prices_split_switches(fc_inputs *inputs, size_t first_constant, fc_error *error) {
    network_keys keys;
    FC_TRY(find_keys(&keys, error));
    const size_t end = inputs->constant_count;
    for (size_t i = first_constant; i < end; i++) {
        const fc_constant quote = inputs->constants[i];
        if (!prices_a_switch(&keys, &quote) || fc_preset_of(quote.scope)->is_family) {
            continue;
        }
        for (size_t id = 1; id < fc_builtin_catalog()->preset_count; id++) {
            const fc_constant split = {.selector = keys.link,
                                       .scope = (fc_preset_id)id,
                                       .source = quote.source,
                                       .split_from = quote.scope};
            const double links = splits(&keys, quote.scope, split.scope);
            if (links > 0 && quoted(inputs, split.scope, keys.switch_price) == 0 &&
                quoted(inputs, split.scope, keys.port_price) == 0) {
                FC_TRY(split_switch(inputs, &keys, split, links, error));
            }
        }
    }
    return FC_OK;
}
