#include "studies/plan/describe.h"

#include "analysis/price_notes.h"
#include "core/text.h"

static fc_cell usd(double value) {
    return fc_number(value, FC_UNIT_USD);
}

static void add_fabric_rows(const char *fabric, const fc_parts *parts, fc_document *document) {
    for (size_t kind = 0; kind < FC_PART_NIC; kind++) {
        const fc_part *part = &parts->part[kind];
        if (part->count > 0) {
            FC_DOC_ROW(document, fc_doc_format(document, "%s, %s", fc_part_labels[kind], fabric),
                       fc_count(part->count), usd(part->unit_usd),
                       usd(fc_is_absent(part->unit_usd) ? FC_ABSENT
                                                        : part->unit_usd * (double)part->count));
        }
    }
}

static void describe_parts(const fc_case *chosen, const fc_costs *costs, fc_document *document) {
    const fc_cost_spec *spec = &chosen->scenario.costs;
    const fc_parts *network = &chosen->system.network_parts;
    FC_DOC_HEADING(document, "Parts list");
    fc_doc_mark_details(document);
    FC_DOC_TABLE(document, "Part", "Count", "Each", "Total");
    FC_DOC_ROW(document,
               fc_doc_format(document, "%s of %lld GPUs",
                             spec->server_gpus > FC_MOST_SERVER_GPUS ? "Racks" : "Servers",
                             (long long)spec->server_gpus),
               fc_count(costs->servers), usd(spec->server_usd > 0 ? spec->server_usd : FC_ABSENT),
               usd(costs->servers_usd));
    if (network->nics > 0) {
        FC_DOC_ROW(document,
                   fc_text(costs->nics_usd == 0 ? "NICs, in the servers' price"
                                                : "NICs, less any in the servers' price"),
                   fc_count(network->nics), fc_text(NULL), usd(costs->nics_usd));
    }
    add_fabric_rows("network", network, document);
    if (costs->scale_up_credit_usd > 0) {
        FC_DOC_ROW(document, fc_text("Credit for the servers' own scale-up fabric"),
                   fc_count(costs->paid_gpus), usd(-spec->included_scale_up_usd),
                   usd(-costs->scale_up_credit_usd));
    }
    if (costs->has_own_scale_up) {
        add_fabric_rows("scale-up", &chosen->system.scale_up_parts, document);
    }
    FC_DOC_ROW(document,
               fc_text(spec->spares == FC_UNSET ? "Spare nodes, with their fabric" : "Spares"),
               spec->spares == FC_UNSET ? fc_count((int64_t)costs->spare_nodes) : fc_text(NULL),
               fc_text(NULL), usd(costs->spares_usd));
    for (size_t item = 0; item < FC_SITE_ITEMS; item++) {
        if (costs->site.item_usd[item] > 0) {
            FC_DOC_ROW(document, fc_text(fc_site_item_labels[item]),
                       item == FC_SITE_STORAGE
                           ? fc_number(costs->site.storage_bytes, FC_UNIT_MEMORY_BYTES)
                       : item == FC_SITE_RACKS ? fc_count(costs->site.racks)
                                               : fc_text(NULL),
                       fc_text(NULL), usd(costs->site.item_usd[item]));
        }
    }
}

void fc_plan_describe_costs(const fc_case *chosen, const fc_plan *plan, fc_document *document) {
    const fc_cost_spec *spec = &chosen->scenario.costs;
    const fc_costs *costs = &plan->costs;
    describe_parts(chosen, costs, document);
    FC_DOC_HEADING(document, "Cost");
    fc_doc_mark_details(document);
    fc_doc_fact(document, "Purchase price", usd(costs->purchase_usd));
    fc_doc_fact(document, "Energy", usd(costs->energy_usd));
    fc_doc_fact(document, "Hosting", usd(costs->hosting_usd));
    fc_doc_fact(document, "Support", usd(costs->support_usd));
    fc_doc_fact(document, "Cost of capital", usd(costs->capital_usd));
    if (costs->fibre_lease_usd > 0) {
        fc_doc_fact(document, "Fibre leased between sites", usd(costs->fibre_lease_usd));
    }
    char label[80] = "";
    fc_text_append(label, sizeof label, "Cost of ownership over %.3g years",
                   spec->service_life_s / FC_SECONDS_PER_YEAR);
    fc_doc_fact(document, label, usd(costs->ownership_usd));
    fc_doc_fact(document, "This job's share of that", usd(plan->job.job_cost_usd));
    fc_doc_fact(document, "Renting these GPUs for the job", usd(plan->rental_usd));
    if (!fc_is_absent(costs->ownership_usd) && !fc_is_absent(plan->rental_usd)) {
        const double busy_share = costs->ownership_usd_per_day / costs->rental_usd_per_day;
        if (busy_share < 1) {
            FC_DOC_SAY(document,
                       "Owning beats renting if the cluster is busy for over %s of its life.",
                       fc_show(busy_share, FC_UNIT_FRACTION).text);
        } else {
            FC_DOC_SAY(document, "Renting is cheaper than owning, however busy the cluster is.");
        }
    }
    if (fc_is_absent(costs->purchase_usd)) {
        FC_DOC_NOTE(document, "Hardware without a price is ranked by size, not by cost. Give the "
                              "prices missing from the parts list with --prices.");
    }
    fc_note_cluster_prices(chosen, document);
}

/* The defaults listed so far. One preset's price serves every design that has that preset. */
enum { MAX_LISTED_PRICES = 256 };
typedef struct {
    struct {
        fc_key key;
        fc_preset_id owner;
    } listed[MAX_LISTED_PRICES];
    size_t count;
    const fc_scenario *scenario;
    fc_origins origins;
    fc_document *document;
} price_table;

static void list_if_default(price_table *self, const void *member, fc_preset_id owner) {
    const fc_key key = fc_scenario_key_of(self->scenario, member);
    const fc_origin *origin = &self->origins.of[key.group][key.row];
    const fc_value value = fc_scenario_get(self->scenario, key);
    size_t i = 0;
    while (i < self->count &&
           !(fc_key_equal(self->listed[i].key, key) && self->listed[i].owner == owner)) {
        i++;
    }
    if (origin->from_user || value.number == 0 || i < self->count || i == MAX_LISTED_PRICES) {
        return;
    }
    if (self->count == 0) {
        FC_DOC_HEADING(self->document, "Default prices still in use");
        fc_doc_mark_details(self->document);
        FC_DOC_TABLE(self->document, "Price", "For", "Value", "Standing");
    }
    self->listed[i].key = key;
    self->listed[i].owner = owner;
    self->count++;
    FC_DOC_ROW(self->document, fc_text(fc_key_full_name(key).text),
               fc_text(owner != 0 ? fc_preset_of(owner)->name : "all"), usd(value.number),
               fc_text(fc_standing_name(origin->standing)));
}

static void list_fabric(price_table *self, const fc_parts *parts, size_t kinds, fc_preset_id link) {
    for (size_t kind = 0; kind < kinds; kind++) {
        const fc_part *part = &parts->part[kind];
        if (part->count > 0) {
            list_if_default(self, fc_part_price(self->scenario, part), link);
        }
    }
}

static void list_plan(price_table *self, const fc_system *system, const fc_plan *plan) {
    const fc_cost_spec *spec = &self->scenario->costs;
    const fc_costs *costs = &plan->costs;
    list_if_default(self, &spec->server_usd, plan->design.gpu);
    if (costs->nics_usd != 0) {
        list_if_default(self, &spec->included_nic_usd, plan->design.gpu);
    }
    list_fabric(self, &system->network_parts, costs->nics_usd != 0 ? FC_PART_KINDS : FC_PART_NIC,
                plan->design.link);
    if (costs->scale_up_credit_usd > 0) {
        list_if_default(self, &spec->included_scale_up_usd, plan->design.gpu);
    }
    if (costs->has_own_scale_up) {
        list_fabric(self, &system->scale_up_parts, FC_PART_NIC, plan->design.scale_up_link);
    }
    if (costs->fibre_lease_usd > 0) {
        list_if_default(self, &spec->fibre_usd_per_km_month, 0);
    }
    if (plan->role == FC_ROLE_RECOMMENDED) {
        list_if_default(self, &spec->usd_per_gpu_hour, plan->design.gpu);
        list_if_default(self, &spec->usd_per_kwh, 0);
        list_if_default(self, &spec->usd_per_kw_month, 0);
        const fc_site_cost_spec *site = &spec->site;
        const double *const prices[] = {&site->usd_per_terabyte, &site->usd_per_gigabyte_s,
                                        &site->front_end_usd,    &site->management_usd,
                                        &site->rack_usd,         &site->licence_usd_per_gpu_year};
        for (size_t i = 0; spec->bill == FC_BILL_WHOLE && i < FC_COUNT_OF(prices); i++) {
            list_if_default(self, prices[i], 0);
        }
    }
}

static void note_unused_prices(const fc_inputs *inputs, const fc_plan_result *result,
                               fc_document *document) {
    fc_preset_id bought[3 * FC_COUNT_OF(result->ranked)];
    size_t count = 0;
    for (const fc_plan *plan = result->ranked; plan < result->ranked + result->ranked_count;
         plan++) {
        bought[count++] = plan->design.gpu;
        bought[count++] = plan->design.link;
        if (plan->costs.has_own_scale_up) {
            bought[count++] = plan->design.scale_up_link;
        }
    }
    fc_note_unused_prices(inputs, bought, count,
                          "no plan above buys those parts. goal.candidate_gpus and "
                          "goal.candidate_links add hardware to the search.",
                          document);
}

/* Names the hardware that a default prices. A GPU's rent is no part of buying it. */
static void note_default_prices(const price_table *self) {
    const fc_key rent = fc_scenario_key_of(self->scenario, &self->scenario->costs.usd_per_gpu_hour);
    fc_preset_id named[MAX_LISTED_PRICES];
    size_t count = 0;
    char hardware[512] = "";
    for (size_t i = 0; i < self->count; i++) {
        named[count] = self->listed[i].owner;
        size_t first = 0;
        while (named[first] != named[count]) {
            first++;
        }
        if (first == count && named[count] != 0 && !fc_key_equal(self->listed[i].key, rent)) {
            fc_text_append(hardware, sizeof hardware, "%s%s", count > 0 ? ", " : "",
                           fc_preset_of(named[count])->name);
            count++;
        }
    }
    FC_DOC_NOTE(self->document,
                "Default prices are in use for %s. They are estimates for a buyer of a few "
                "thousand GPUs in October 2026, and vary severalfold with vendor and volume. "
                "Replace them with your own quotes through --prices.",
                count > 0 ? hardware : "costs beside the servers and the fabric");
}

void fc_plan_describe_default_prices(const fc_case *input, const fc_plan_result *result,
                                     fc_document *document) {
    fc_case chosen;
    price_table table = {.scenario = &chosen.scenario, .document = document};
    for (size_t i = 0; i < result->ranked_count; i++) {
        if (fc_plan_case(input, &result->ranked[i], &chosen, NULL) == FC_OK) {
            fc_origins_of(input->inputs, &chosen.scenario, &table.origins);
            list_plan(&table, &chosen.system, &result->ranked[i]);
        }
    }
    if (table.count > 0) {
        note_default_prices(&table);
    }
    note_unused_prices(input->inputs, result, document);
}
