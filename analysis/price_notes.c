#include "analysis/price_notes.h"

#include "core/text.h"

typedef struct {
    char text[FC_MESSAGE_BYTES];
} name_list;

static void add_name(name_list *list, const char *name) {
    fc_text_append(list->text, sizeof list->text, "%s%s", *list->text != '\0' ? ", " : "", name);
}

const void *fc_part_price(const fc_scenario *scenario, const fc_part *part) {
    return (const char *)&scenario->hardware + part->price_offset;
}

static void note_reach(const fc_scenario *scenario, const fc_parts_spec *prices,
                       const fc_parts *parts, fc_document *document) {
    if (parts->longest_optics != NULL) {
        FC_DOC_NOTE(document, "Links of %s take %s optics: the usual ones reach %s (%s).",
                    fc_show(parts->longest_m, FC_UNIT_METRES).text, parts->longest_optics,
                    fc_show(prices->optics_reach_m, FC_UNIT_METRES).text,
                    fc_key_full_name(fc_scenario_key_of(scenario, &prices->optics_reach_m)).text);
    }
    if (parts->leased_links > 0) {
        FC_DOC_NOTE(document,
                    "The fibre of the %s links between sites is leased (costs.fibre_lease_price): "
                    "it counts in the cost of ownership, not in the purchase price.",
                    fc_show((double)parts->leased_links, FC_UNIT_COUNT).text);
    }
}

static void note_rate(const fc_scenario *scenario, const fc_fabric_spec *spec,
                      fc_document *document) {
    const fc_nominal *nominal = &scenario->nominal;
    const double usual = spec == &scenario->hardware.network ? nominal->network.rate_bits_per_s
                                                             : nominal->scale_up.rate_bits_per_s;
    if (spec->link.rate_bits_per_s != usual) {
        FC_DOC_NOTE(document,
                    "Prices and power that you did not set follow the rate from the %s of %s to "
                    "%s. Parts faster than any on sale have no price.",
                    fc_show(usual, FC_UNIT_BITS_PER_S).text, fc_preset_of(spec->link.preset)->name,
                    fc_show(spec->link.rate_bits_per_s, FC_UNIT_BITS_PER_S).text);
    }
}

static void note_missing(const fc_scenario *scenario, const fc_fabric_spec *spec,
                         const fc_parts *parts, fc_document *document) {
    name_list missing = {""};
    for (const fc_part *part = parts->part; part < parts->part + FC_PART_KINDS; part++) {
        if (part->count > 0 && fc_is_absent(part->unit_usd)) {
            const fc_key key = fc_scenario_key_of(scenario, fc_part_price(scenario, part));
            add_name(&missing, fc_key_full_name(key).text);
        }
    }
    note_rate(scenario, spec, document);
    note_reach(scenario, &spec->topology.parts, parts, document);
    if (*missing.text != '\0') {
        const bool is_in_server = spec == &scenario->hardware.scale_up &&
                                  spec->link.preset == scenario->costs.included_scale_up;
        FC_DOC_NOTE(document, "No price is known for %s%s.", missing.text,
                    is_in_server ? "; the server's price includes this fabric only at its usual "
                                   "size and rate"
                                 : "");
    }
}

void fc_note_fabric_prices(const fc_case *input, const fc_fabric_spec *spec, const fc_parts *parts,
                           fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    fc_origins origins;
    fc_origins_of(input->inputs, scenario, &origins);
    name_list defaults = {""};
    for (const fc_part *part = parts->part; part < parts->part + FC_PART_KINDS; part++) {
        if (part->count > 0 && !fc_is_absent(part->unit_usd)) {
            const fc_key key = fc_scenario_key_of(scenario, fc_part_price(scenario, part));
            if (!origins.of[key.group][key.row].from_user) {
                add_name(&defaults, fc_key_full_name(key).text);
            }
        }
    }
    char year[32] = "";
    if (spec->topology.parts.price_year != 0) {
        fc_text_append(year, sizeof year, " of %lld", (long long)spec->topology.parts.price_year);
    }
    if (*defaults.text != '\0') {
        FC_DOC_NOTE(document, "Default prices%s are in use; replace them with a quote: %s.", year,
                    defaults.text);
    }
    note_missing(scenario, spec, parts, document);
}

static void note_server(const fc_case *input, fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    const char *preset = fc_preset_of(scenario->hardware.gpu.preset)->name;
    if (scenario->costs.server_usd == 0) {
        FC_DOC_NOTE(document, "No price is known for these servers; set costs.server_price.");
    } else if (scenario->hardware.gpu.is_custom &&
               !fc_scenario_member_is_set(scenario, &scenario->costs.server_usd)) {
        FC_DOC_NOTE(document,
                    "This GPU still has the price of the preset %s; set costs.server_price.",
                    preset);
    }
}

void fc_note_cluster_prices(const fc_case *input, fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    const fc_system *system = &input->system;
    fc_costs costs;
    fc_case_costs(input, FC_STORES_CHECKPOINTS, 0, &costs);
    note_server(input, document);
    if (system->network.is_built) {
        note_missing(scenario, &scenario->hardware.network, &system->network_parts, document);
    }
    if (costs.has_own_scale_up) {
        note_missing(scenario, &scenario->hardware.scale_up, &system->scale_up_parts, document);
    }
}

/* The hardware that a price was quoted for; 0 if it is no price, or holds for any. */
static fc_preset_id quoted_hardware(const fc_constant *constant) {
    if (fc_key_parameter(constant->key)->unit != FC_UNIT_USD) {
        return 0;
    }
    return constant->split_from != 0 ? constant->split_from : constant->scope;
}

static bool buys_from(const fc_inputs *inputs, fc_preset_id quoted, const fc_preset_id *bought,
                      size_t count) {
    for (size_t i = 0; i < inputs->constant_count; i++) {
        const fc_constant *price = &inputs->constants[i];
        for (size_t k = 0; k < count && quoted_hardware(price) == quoted; k++) {
            if (fc_preset_descends(bought[k], price->scope)) {
                return true;
            }
        }
    }
    return false;
}

void fc_note_unused_prices(const fc_inputs *inputs, const fc_preset_id *bought, size_t count,
                           const char *remedy, fc_document *document) {
    name_list unused = {""};
    for (size_t i = 0; i < inputs->constant_count; i++) {
        const fc_preset_id quoted = quoted_hardware(&inputs->constants[i]);
        size_t first = 0;
        while (quoted_hardware(&inputs->constants[first]) != quoted) {
            first++;
        }
        if (quoted != 0 && first == i && !buys_from(inputs, quoted, bought, count)) {
            add_name(&unused, fc_preset_of(quoted)->name);
        }
    }
    if (*unused.text != '\0') {
        FC_DOC_NOTE(document, "Your prices for %s are not used: %s", unused.text, remedy);
    }
}

void fc_note_case_unused_prices(const fc_case *input, fc_document *document) {
    const fc_hardware_spec *hardware = &input->scenario.hardware;
    const fc_preset_id bought[] = {hardware->gpu.preset, hardware->network.link.preset,
                                   hardware->scale_up.link.preset};
    fc_note_unused_prices(
        input->inputs, bought, FC_COUNT_OF(bought),
        "this cluster has other hardware. cluster.gpu and network.link choose it.", document);
}
