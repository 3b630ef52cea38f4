/* A design is wired port by port and surveyed as a file is, so both sides are measured alike. */
#include "studies/topology/acceptance.h"

#include "studies/topology/audit.h"
#include "studies/topology/cabling.h"

const char *const fc_verdict_names[] = {"pass", "FAIL", "not checked"};

/* Rates are printed with few digits, and FDR's 54.5 Gb/s is sold as 56. */
static const double rate_tolerance = 0.03;

enum { MOST_DIFFERENCES_SHOWN = 1000 };

typedef enum { AT_LEAST, AT_MOST, SAME } bound;

typedef struct {
    const fc_system *system;
    const fc_survey *survey;
} side;

static double if_cabled(side of, double value) {
    return of.survey->listing.is_locality ? FC_ABSENT : value;
}

static double gpus(side of) {
    const fc_site *site = &of.system->network.site;
    const int64_t ports = site->endpoints_per_host * of.system->spec.network.topology.ports;
    return of.survey->roles.nodes == 0 ? 0
                                       : (double)fc_survey_gpus(of.survey, site->gpus_per_host,
                                                                ports, site->gpus_per_domain);
}

static double node_ports(side of) {
    return fc_survey_counts_nics(of.survey) ? of.survey->roles.nics_per_node : FC_ABSENT;
}

static double ports_on_a_leaf(side of) {
    return fc_survey_counts_nics(of.survey) ? of.survey->tiers.tier[0].usual.nics_of_node
                                            : FC_ABSENT;
}

static double nic_rate(side of) {
    return of.survey->graph.usual_bits_per_s > 0 ? of.survey->graph.usual_bits_per_s : FC_ABSENT;
}

static double switches(side of) {
    return if_cabled(of, of.survey->graph.is_direct ? 0 : of.survey->graph.switch_count);
}

static double tiers(side of) {
    return if_cabled(of, of.survey->tiers.count);
}

static double planes(side of) {
    return if_cabled(of, of.survey->roles.planes);
}

static double trunks(side of) {
    return if_cabled(of, of.survey->census.trunks);
}

/* Storage and management servers are not part of the order, so only the nodes' NICs count. */
static double oversubscription(side of) {
    const fc_file_tier *leaves = &of.survey->tiers.tier[0];
    double worst = 0;
    for (const fc_subtree *leaf = leaves->subtrees; leaf < leaves->subtrees + leaves->count;
         leaf++) {
        worst = fc_max(worst, leaf->uplink_capacity > 0 ? leaf->nics / leaf->uplink_capacity : 0);
    }
    return if_cabled(of, worst);
}

static double bisection(side of) {
    return if_cabled(of, of.survey->census.bisection_capacity);
}

static double degraded(side of) {
    const double count = of.survey->faults.cables[FC_FAULT_DEGRADED];
    return count > 0 || !fc_is_absent(nic_rate(of)) ? count : FC_ABSENT;
}

static double missing(side of) {
    return if_cabled(of, of.survey->faults.cables[FC_FAULT_MISSING]);
}

static double wrong_rail(side of) {
    return fc_survey_counts_nics(of.survey) ? of.survey->faults.cables[FC_FAULT_WRONG_RAIL]
                                            : FC_ABSENT;
}

static const struct {
    const char *name;
    const char *label;
    double (*of)(side);
    fc_unit unit;
    bound bound;
    bool is_tolerant;
} criteria[] = {
    {"gpus", "GPUs on usable nodes", gpus, FC_UNIT_COUNT, AT_LEAST, false},
    {"node_ports", "Ports of a node", node_ports, FC_UNIT_COUNT, AT_LEAST, false},
    {"node_ports_on_leaf", "Of those, on one leaf", ports_on_a_leaf, FC_UNIT_COUNT, SAME, false},
    {"rate_bits_per_s", "Rate of a port", nic_rate, FC_UNIT_BITS_PER_S, AT_LEAST, false},
    {"switches", "Switches", switches, FC_UNIT_COUNT, AT_LEAST, false},
    {"tiers", "Tiers", tiers, FC_UNIT_COUNT, SAME, false},
    {"planes", "Planes", planes, FC_UNIT_COUNT, SAME, false},
    {"links", "Links between switches", trunks, FC_UNIT_COUNT, AT_LEAST, true},
    {"worst_oversubscription", "Worst leaf's oversubscription", oversubscription, FC_UNIT_NONE,
     AT_MOST, true},
    {"bisection_links", "Bisection, links", bisection, FC_UNIT_NONE, AT_LEAST, true},
    {"degraded_links", "Degraded links", degraded, FC_UNIT_COUNT, AT_MOST, false},
    {"missing_links", "Missing links", missing, FC_UNIT_COUNT, AT_MOST, true},
    {"wrong_rail_nics", "NICs on the wrong rail", wrong_rail, FC_UNIT_COUNT, AT_MOST, false}};

_Static_assert(FC_COUNT_OF(criteria) < FC_MAX_ACCEPTANCE_ITEMS, "too many criteria");

static void add_item(fc_acceptance *self, fc_acceptance_item item, bound rule, double slack) {
    const bool is_enough = rule == AT_MOST || item.delivered >= item.ordered - slack;
    const bool is_within = rule == AT_LEAST || item.delivered <= item.ordered + slack;
    item.verdict = fc_is_absent(item.ordered) || fc_is_absent(item.delivered) ? FC_VERDICT_UNKNOWN
                   : is_enough && is_within                                   ? FC_VERDICT_PASS
                                                                              : FC_VERDICT_FAIL;
    self->failed += item.verdict == FC_VERDICT_FAIL;
    self->unknown += item.verdict == FC_VERDICT_UNKNOWN;
    self->items[self->count++] = item;
}

static fc_status survey_design(const fc_system *system, fc_arena *arena, const fc_survey **survey,
                               fc_error *error) {
    fc_survey *design = fc_arena_alloc(arena, 1, sizeof *design);
    if (design == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    design->listing.arena = arena;
    *survey = design;
    FC_TRY_AT(fc_design_wire(system, &design->listing, error), error, "the order");
    return fc_survey_make(design, error);
}

fc_status fc_acceptance_judge(const fc_case *ordered, const fc_survey *delivered, double tolerance,
                              fc_arena *arena, fc_acceptance *acceptance, fc_error *error) {
    const fc_survey *plan = ordered->system.spec.network.topology.survey;
    side order = {&ordered->system, plan};
    const side delivery = {&ordered->system, delivered};
    FC_TRY(plan == NULL ? survey_design(&ordered->system, arena, &order.survey, error) : FC_OK);
    *acceptance = (fc_acceptance){.delivered = delivered};
    for (size_t i = 0; i < FC_COUNT_OF(criteria); i++) {
        fc_acceptance_item item = {criteria[i].name, criteria[i].label, criteria[i].unit,
                                   criteria[i].of(order), .delivered = criteria[i].of(delivery)};
        /* A plan without rates is taken at the scenario's, and orders no degraded link. */
        if (fc_is_absent(item.ordered) &&
            (criteria[i].of == nic_rate || criteria[i].of == degraded)) {
            item.ordered =
                criteria[i].of == nic_rate ? ordered->system.spec.network.link.rate_bits_per_s : 0;
        }
        const double share = criteria[i].of == nic_rate ? rate_tolerance
                             : criteria[i].is_tolerant  ? tolerance + 1e-9
                                                        : 0;
        const double whole = criteria[i].of == missing ? order.survey->census.trunks : item.ordered;
        add_item(acceptance, item, criteria[i].bound, share * whole);
    }
    if (plan != NULL && !plan->listing.is_locality && !delivered->listing.is_locality) {
        double cables = 0;
        FC_TRY(fc_cables_compare(plan, delivered, arena, &acceptance->differences,
                                 &acceptance->difference_count, &cables, error));
        add_item(acceptance,
                 (fc_acceptance_item){"misplaced_cables", "Planned cables that are not there",
                                      FC_UNIT_COUNT, 0, .delivered = cables},
                 AT_MOST, tolerance * plan->census.trunks);
    }
    return FC_OK;
}

static void list_differences(const fc_acceptance *self, fc_document *document) {
    if (self->difference_count > 0) {
        FC_DOC_HEADING(document, "Cables that differ from the plan");
        FC_DOC_TABLE(document, "Device", "Port", "Other device", "Planned", "There");
    }
    for (size_t i = 0; i < self->difference_count && i < MOST_DIFFERENCES_SHOWN; i++) {
        const fc_cable_difference *row = &self->differences[i];
        FC_DOC_ROW(document, fc_text(row->one), fc_text(row->port), fc_text(row->other),
                   fc_count(row->ordered), fc_count(row->delivered));
    }
    if (self->difference_count > MOST_DIFFERENCES_SHOWN) {
        FC_DOC_NOTE(document, "%zu more are not shown.",
                    self->difference_count - MOST_DIFFERENCES_SHOWN);
    }
}

void fc_acceptance_describe(const fc_acceptance *acceptance, fc_document *document) {
    const fc_survey *delivered = acceptance->delivered;
    const size_t checked = acceptance->count - acceptance->unknown;
    if (acceptance->failed > 0) {
        FC_DOC_SAY(document, "FAIL: %s falls short of the order in %zu of %zu checks.",
                   delivered->path, acceptance->failed, checked);
    } else {
        FC_DOC_SAY(document, "PASS: %s meets the order in %zu of %zu checks.", delivered->path,
                   checked, checked);
    }
    FC_DOC_TABLE(document, "", "Ordered", "Delivered", "Verdict");
    for (const fc_acceptance_item *item = acceptance->items;
         item < acceptance->items + acceptance->count; item++) {
        FC_DOC_ROW(document, fc_text(item->label), fc_number(item->ordered, item->unit),
                   fc_number(item->delivered, item->unit),
                   fc_text(fc_verdict_names[item->verdict]));
    }
    if (acceptance->unknown > 0) {
        FC_DOC_NOTE(document,
                    "%zu checks could not be made, because a file does not tell. The output "
                    "of ibnetdiscover, with named hosts, tells all.",
                    acceptance->unknown);
    }
    if (delivered->census.unnamed_nics > 0 && !delivered->roles.nodes_are_nics) {
        FC_DOC_NOTE(document, "%u NICs name no host, and count for no node.",
                    delivered->census.unnamed_nics);
    }
    fc_audit_list_faults(delivered, document);
    list_differences(acceptance, document);
}
