#include "studies/topology/study.h"

#include "analysis/price_notes.h"
#include "core/text.h"
#include "studies/topology/audit.h"

/* One fabric of the system, with what the study found of it. */
typedef struct {
    const fc_fabric_spec *spec; /* in the scenario */
    const fc_fabric *fabric;
    const fc_fabric_result *result;
} fabric_view;

/* Below this share of the endpoints' rate, the output names what limits throughput. */
static const double near_full_rate = 0.95;

static fc_shown count_of(int64_t count) {
    return fc_show((double)count, FC_UNIT_COUNT);
}

static fc_cell share_cell(double share) {
    return fc_number(share, FC_UNIT_FRACTION);
}

static void say_answer(const char *subject, int64_t gpus, fabric_view view, fc_document *document) {
    const fc_parts *parts = &view.result->parts;
    const fc_survey *survey = view.spec->topology.survey;
    const char *having = survey == NULL                ? "with"
                         : survey->listing.is_locality ? "whose ports would take"
                         : parts->cables > survey->census.cables && survey->faults.count > 0
                             ? "which when whole has"
                             : "with";
    char cost[96] = "has no price of its own";
    if (!fc_is_absent(parts->cost_usd)) {
        cost[0] = '\0';
        fc_text_append(cost, sizeof cost, "costs %s (%s for each GPU)",
                       fc_show(parts->cost_usd, FC_UNIT_USD).text,
                       fc_show(parts->cost_usd / (double)gpus, FC_UNIT_USD).text);
    }
    FC_DOC_SAY(document,
               "The %s for %s GPUs is %s, %s %s switch%s and %s cable%s. It %s and draws %s.",
               subject, count_of(gpus).text, fc_topologies[view.fabric->kind]->title, having,
               count_of(parts->switches).text, parts->switches == 1 ? "" : "es",
               count_of(parts->cables).text, parts->cables == 1 ? "" : "s", cost,
               fc_show(parts->power_watts, FC_UNIT_WATTS).text);
}

static const char *limit_of(fabric_view view) {
    const fc_topology_spec *spec = &view.spec->topology;
    const bool has_failures = spec->failed_links > 0;
    if (spec->survey != NULL && !spec->survey->listing.is_locality) {
        return view.fabric->working_ports < 1 ? "its slowest node and its fullest links"
                                              : "its fullest links";
    }
    if (spec->oversubscription > 1 || spec->spine_oversubscription > 1) {
        return has_failures ? "the oversubscribed links and the failed ones"
                            : "the oversubscribed links";
    }
    if (has_failures) {
        return "its busiest links and the failed ones";
    }
    return view.result->graph.collisions > 0 ? "flows that collide" : "its busiest links";
}

static void say_limit(fabric_view view, fc_document *document) {
    const fc_graph_measures *graph = &view.result->graph;
    const char *section = view.fabric->site.section;
    if (graph->all_to_all_share < near_full_rate) {
        FC_DOC_SAY(document, "All-to-all reaches %s of the endpoints' rate, limited by %s.",
                   fc_show(graph->all_to_all_share, FC_UNIT_FRACTION).text, limit_of(view));
    }
    if (graph->collisions > 0 &&
        graph->permutation_share < near_full_rate * graph->all_to_all_share) {
        FC_DOC_SAY(document,
                   "With one partner each, endpoints get only %s, because flows pinned to a path "
                   "collide. Adaptive or sprayed routing avoids that, and with ECMP more %s.flows "
                   "lessen it.",
                   fc_show(graph->permutation_share, FC_UNIT_FRACTION).text, section);
    }
}

static void show_graph(fabric_view view, fc_document *document) {
    const fc_graph_measures *graph = &view.result->graph;
    const fc_topology_spec *spec = &view.spec->topology;
    fc_doc_fact(document, "Endpoints", fc_count(graph->endpoints));
    fc_doc_fact(document, "Diameter, links", fc_count(graph->diameter_hops));
    fc_doc_fact(document, "Mean route, links", fc_number(graph->mean_hops, FC_UNIT_NONE));
    fc_doc_fact(document, "Longest latency", fc_number(graph->farthest.latency_s, FC_UNIT_SECONDS));
    fc_doc_fact(document, "Degree", fc_count(graph->degree));
    fc_doc_fact(document, "Bisection, links", fc_count(graph->bisection_links));
    fc_doc_fact(document, "Bisection bandwidth",
                fc_number(view.result->bisection_bytes_per_s, FC_UNIT_BYTES_PER_S));
    fc_doc_fact(document, "All-to-all, each GPU",
                fc_number(view.result->all_to_all_bytes_per_s, FC_UNIT_BYTES_PER_S));
    fc_doc_fact(document, "All-to-all, share of rate", share_cell(graph->all_to_all_share));
    if (!fc_is_absent(graph->permutation_share)) {
        fc_doc_fact(document, "Permutation, share of rate", share_cell(graph->permutation_share));
    }
    fc_doc_fact(document, "Routing", fc_text(fc_routing_names[spec->routing]));
    if (graph->collisions > 0) {
        fc_doc_fact(document, "Flows met on an uplink", fc_number(graph->collisions, FC_UNIT_NONE));
    }
    fc_doc_fact(document, "Virtual channels needed", fc_count(graph->virtual_channels));
}

static void show_layers(const fc_parts *parts, fc_document *document) {
    FC_DOC_TABLE(document, "Layer", "Switches", "Links", "Length", "Medium");
    for (size_t i = 0; i < parts->layer_count; i++) {
        const fc_layer *layer = &parts->layer[i];
        FC_DOC_ROW(document, fc_text(layer->cable_name),
                   layer->switches > 0 ? fc_doc_format(document, "%s %s",
                                                       count_of(layer->switches).text, layer->name)
                                       : fc_text(NULL),
                   fc_count(layer->links), fc_number(layer->cable_length_m, FC_UNIT_METRES),
                   fc_text(fc_medium_names[parts->medium[i]]));
    }
}

static void show_parts(const fc_parts *parts, fc_document *document) {
    FC_DOC_TABLE(document, "Part", "Count", "Each", "Cost", "Power");
    for (int kind = 0; kind < FC_PART_KINDS; kind++) {
        const fc_part *part = &parts->part[kind];
        const double count = (double)part->count;
        if (kind == FC_PART_NIC) {
            FC_DOC_ROW(document, fc_text("Total"), fc_text(NULL), fc_text(NULL),
                       fc_number(parts->cost_usd, FC_UNIT_USD),
                       fc_number(parts->power_watts, FC_UNIT_WATTS));
        }
        if (part->count > 0) {
            FC_DOC_ROW(document,
                       fc_text(kind == FC_PART_NIC ? "NICs, in the servers" : fc_part_labels[kind]),
                       fc_count(part->count), fc_number(part->unit_usd, FC_UNIT_USD),
                       fc_number(fc_is_absent(part->unit_usd) ? FC_ABSENT : count * part->unit_usd,
                                 FC_UNIT_USD),
                       fc_number(count * part->unit_watts, FC_UNIT_WATTS));
        }
    }
}

/* Settings that this size or topology gives nothing to act on. */
static void note_idle_settings(const fc_case *input, fabric_view view, fc_document *document) {
    const fc_topology_spec *spec = &view.spec->topology;
    const size_t layers = view.result->parts.layer_count;
    const bool has_switches = fc_topologies[view.fabric->kind]->has_switches;
    const bool is_dragonfly = view.fabric->kind == FC_TOPOLOGY_DRAGONFLY;
    const struct {
        const void *member;
        bool is_idle;
        const char *reason;
    } settings[] = {
        {&spec->oversubscription, spec->oversubscription > 1 && layers < (is_dragonfly ? 3U : 2U),
         "the fabric is too small to have the links that it tapers"},
        {&spec->spine_oversubscription, spec->spine_oversubscription > 1 && layers < 3,
         "the tree has no third tier"},
        {&spec->failed_links, spec->failed_links > 0 && view.result->graph.working_share >= 1,
         "no link joins two switches, and a node whose only link fails is down"},
        {&spec->flows, spec->routing != FC_ROUTING_ECMP || !has_switches,
         "only ECMP over switches hashes flows"},
        {&spec->radix, !has_switches, "there are no switches"},
        {&spec->ports_per_link, has_switches, "every link to a switch is one port"},
        {&spec->min_switches, !has_switches || layers > 1, "the fabric is not a single stage"},
        {&spec->trunk_length_m, !has_switches || layers < (is_dragonfly ? 3U : 2U),
         "every cable has the length cable_length"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(settings); i++) {
        if (settings[i].is_idle &&
            fc_scenario_member_is_set(&input->scenario, settings[i].member)) {
            const fc_key key = fc_scenario_key_of(&input->scenario, settings[i].member);
            FC_DOC_NOTE(document, "%s has no effect: %s.", fc_key_full_name(key).text,
                        settings[i].reason);
        }
    }
}

static void note_shape(fabric_view view, fc_document *document) {
    const fc_graph_measures *graph = &view.result->graph;
    const fc_site *site = &view.fabric->site;
    const int64_t channels = view.spec->link.credits.channels;
    if (graph->link_ports < 1) {
        FC_DOC_NOTE(document,
                    "A router has fewer ports than links, so each link gets %s of a port's lanes, "
                    "price and power. Raise %s.ports for whole ports.",
                    fc_show(graph->link_ports, FC_UNIT_FRACTION).text, site->section);
    }
    if (!fc_topologies[view.fabric->kind]->has_switches && graph->endpoints > site->gpus) {
        FC_DOC_NOTE(document, "%s of the routers have no GPU; they are cabled and forward traffic.",
                    count_of(graph->endpoints - site->gpus).text);
    }
    if (graph->separate_planes > 1) {
        FC_DOC_NOTE(document,
                    "The %s planes do not meet. Routes and all-to-all are those within a plane; "
                    "other traffic changes plane inside a node or scale-up domain.",
                    count_of(graph->separate_planes).text);
    }
    if (graph->virtual_channels > channels) {
        FC_DOC_NOTE(document,
                    "This routing needs %lld virtual channels to be free of deadlock, but "
                    "%s.virtual_channels gives all the buffer to %lld.",
                    (long long)graph->virtual_channels, site->section, (long long)channels);
    }
}

static void show_fabric(const fc_case *input, const char *heading, fabric_view view,
                        fc_document *document) {
    FC_DOC_HEADING(document, "%s", heading);
    show_graph(view, document);
    if (view.result->parts.layer_count > 0) {
        show_layers(&view.result->parts, document);
        show_parts(&view.result->parts, document);
        fc_note_fabric_prices(input, view.spec, &view.result->parts, document);
        note_idle_settings(input, view, document);
    }
    note_shape(view, document);
}

/* The scale-up fabric is shown in full where it is the only one, or the user's own design. */
static bool wants_scale_up(const fc_case *input) {
    bool is_wanted = !input->system.network.is_built || input->system.alternates;
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        is_wanted = is_wanted || (fc_scenario_is_set(&input->scenario, key) &&
                                  strcmp(fc_key_section(key), "scale_up") == 0);
    }
    return is_wanted;
}

void fc_topology_describe(const fc_case *input, const void *output, fc_document *document) {
    const fc_topology_result *result = output;
    const fc_system *system = &input->system;
    const fc_hardware_spec *hardware = &input->scenario.hardware;
    const fabric_view network = {&hardware->network, &system->network, &result->network};
    const fabric_view scale_up = {system->alternates ? &hardware->network : &hardware->scale_up,
                                  &system->scale_up, &result->scale_up};
    const fc_survey *survey = hardware->network.topology.survey;
    if (survey != NULL) {
        fc_audit_summarise(input, document);
    }
    if (survey != NULL && survey->roles.nodes == 0) {
        fc_audit_describe(input, document);
        return;
    }
    if (system->network.is_built) {
        say_answer("network", system->gpus, network, document);
        say_limit(network, document);
    } else {
        FC_DOC_SAY(document,
                   "The job fits in one scale-up domain of %s and needs no network. Raise "
                   "cluster.gpus to size one.",
                   count_of(system->scale_up_domain).text);
    }
    if (system->scale_up.is_built && wants_scale_up(input)) {
        say_answer("scale-up fabric", system->domains * system->scale_up_domain, scale_up,
                   document);
        say_limit(scale_up, document);
    }
    FC_DOC_SAY(document, "Racks: %s of nodes and %s of switches.",
               count_of(result->node_racks).text,
               count_of(result->racks - result->node_racks).text);
    if (survey != NULL) {
        fc_audit_describe(input, document);
    }
    if (system->network.is_built) {
        show_fabric(input,
                    system->alternates ? "Rail phase, and the parts of both phases" : "Network",
                    network, document);
    }
    if (system->scale_up_domain > 1 && wants_scale_up(input)) {
        show_fabric(input, system->alternates ? "Mesh phase" : "Scale-up fabric", scale_up,
                    document);
    }
    if (system->alternates) {
        FC_DOC_NOTE(document, "The mesh phase replaces the scale-up fabric; of that section only "
                              "scale_up.domain is read.");
    }
    fc_note_case_unused_prices(input, document);
}

static void explain_fabric(fabric_view view, fc_document *document) {
    const fc_topology_formulas *formulas = fc_topologies[view.fabric->kind]->formulas;
    const fc_graph_measures *graph = &view.result->graph;
    const fc_parts *parts = &view.result->parts;
    const fc_shown goodput = fc_show(graph->farthest.bytes_per_s, FC_UNIT_BYTES_PER_S);
    FC_DOC_HEADING(document, "Terms of %s", view.fabric->site.section);
    fc_doc_term(document, "Switches", fc_count(parts->switches), "%s", formulas->switches);
    fc_doc_term(document, "Diameter", fc_count(graph->diameter_hops), "%s", formulas->diameter);
    fc_doc_term(document, "Mean route", fc_number(graph->mean_hops, FC_UNIT_NONE), "%s",
                formulas->mean_hops);
    fc_doc_term(document, "Bisection", fc_count(graph->bisection_links), "%s", formulas->bisection);
    fc_doc_term(document, "All-to-all share", share_cell(graph->all_to_all_share), "%s",
                formulas->all_to_all);
    fc_doc_term(document, "Bisection bandwidth",
                fc_number(view.result->bisection_bytes_per_s, FC_UNIT_BYTES_PER_S),
                "%s links x %g ports each x %s working x %s goodput",
                count_of(graph->bisection_links).text, graph->link_ports,
                fc_show(graph->working_share, FC_UNIT_FRACTION).text, goodput.text);
    fc_doc_term(
        document, "All-to-all", fc_number(view.result->all_to_all_bytes_per_s, FC_UNIT_BYTES_PER_S),
        "share x %g ports for each GPU x %s goodput", view.fabric->ports_per_gpu, goodput.text);
    if (graph->collisions > 0) {
        fc_doc_term(document, "Flows met", fc_number(graph->collisions, FC_UNIT_NONE),
                    "(flows leaving - 1) / working uplinks");
        fc_doc_term(document, "Permutation share", share_cell(graph->permutation_share),
                    "q / E[max(q, flows on the route's most crowded link)], q flows a connection");
    }
    fc_doc_term(document, "Cost", fc_number(parts->cost_usd, FC_UNIT_USD),
                "sum of count x price over switches, cables and optics");
    fc_doc_term(document, "Power", fc_number(parts->power_watts, FC_UNIT_WATTS),
                "sum of count x power over the same parts");
}

void fc_topology_explain(const fc_case *input, const void *output, fc_document *document) {
    const fc_topology_result *result = output;
    const fc_system *system = &input->system;
    if (system->network.is_built) {
        explain_fabric((fabric_view){&system->spec.network, &system->network, &result->network},
                       document);
    }
    if (system->scale_up.is_built) {
        explain_fabric((fabric_view){&system->spec.scale_up, &system->scale_up, &result->scale_up},
                       document);
    }
}
