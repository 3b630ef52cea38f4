#include "studies/topology/audit.h"

#include <stdlib.h>

#include "core/text.h"
#include "topologies/files/hostlist.h"
#include "topologies/files/node_set.h"

#define COUNT(value) fc_show((double)(value), FC_UNIT_COUNT).text
#define COUNTED(value, one, many) COUNT(value), (value) == 1 ? (one) : (many)

enum { MOST_FAULTS_SHOWN = 1000, MOST_KINDS_SHOWN = 12 };

static const fc_survey *survey_of(const fc_case *input) {
    return input->system.spec.network.topology.survey;
}

static void say_contents(const fc_survey *survey, fc_document *document) {
    const fc_graph *graph = &survey->graph;
    const fc_listing *listing = &survey->listing;
    const fc_census *census = &survey->census;
    if (listing->is_locality) {
        FC_DOC_SAY(document, "%s (%s) places %s %s under %s %s in %s %s.", survey->path,
                   listing->format, COUNTED(census->hosts, "node", "nodes"),
                   COUNTED(graph->switch_count, listing->has_blocks ? "block" : "switch",
                           listing->has_blocks ? "blocks" : "switches"),
                   COUNTED(survey->roles.tiers, "tier", "tiers"));
    } else if (graph->is_direct) {
        FC_DOC_SAY(document, "%s (%s) joins %s routers by %s %s, with no switches.", survey->path,
                   listing->format, COUNT(graph->switch_count),
                   COUNTED(census->cables, "cable", "cables"));
    } else {
        FC_DOC_SAY(document, "%s (%s) has %s %s on %s %s in %s %s, with %s %s.", survey->path,
                   listing->format, COUNTED(graph->nic_count, "NIC", "NICs"),
                   COUNTED(graph->switch_count, "switch", "switches"),
                   COUNTED(survey->roles.tiers, "tier", "tiers"),
                   COUNTED(census->cables, "cable", "cables"));
    }
}

static void say_faults(const fc_survey *survey, fc_document *document) {
    const uint32_t *cables = survey->faults.cables;
    if (!fc_is_absent(survey->census.worst_oversubscription)) {
        FC_DOC_SAY(document, "The worst leaf is oversubscribed %.3g:1, and the median one %.3g:1.",
                   survey->census.worst_oversubscription, survey->census.median_oversubscription);
    }
    if (survey->faults.count > 0) {
        FC_DOC_SAY(document, "%s %s degraded, %s %s missing, and %s %s on the wrong rail.",
                   COUNTED(cables[FC_FAULT_DEGRADED], "link is", "links are"),
                   COUNTED(cables[FC_FAULT_MISSING], "seems", "seem"),
                   COUNTED(cables[FC_FAULT_WRONG_RAIL], "NIC is", "NICs are"));
    } else if (!survey->listing.is_locality) {
        FC_DOC_SAY(document, "No link %s, and no NIC is on the wrong rail.",
                   survey->graph.usual_bits_per_s > 0 ? "is degraded or seems missing"
                                                      : "seems missing");
    }
}

void fc_audit_summarise(const fc_case *input, fc_document *document) {
    const fc_system *system = &input->system;
    const fc_survey *survey = survey_of(input);
    const fc_link_spec *link = &system->spec.network.link;
    say_contents(survey, document);
    say_faults(survey, document);
    if (survey->roles.nodes == 0) {
        FC_DOC_SAY(document, "It has no compute nodes, so nothing can be forecast on it. If their "
                             "cables are in a sheet of their own, name both: network.file=A,B.");
        return;
    }
    FC_DOC_SAY(document, "Forecasts take it as %s %s, each with %s %s and %s %s of %s (%s).",
               COUNTED(system->network.site.hosts, "node", "nodes"),
               COUNTED(system->gpus_per_node, "GPU", "GPUs"),
               COUNTED(system->nics_per_node, "NIC", "NICs"),
               fc_show(link->rate_bits_per_s, FC_UNIT_BITS_PER_S).text,
               fc_preset_of(link->preset)->name);
}

void fc_audit_list_faults(const fc_survey *survey, fc_document *document) {
    static const char *const names[FC_FAULT_KINDS] = {"degraded", "missing", "wrong rail"};
    const fc_faults *faults = &survey->faults;
    if (faults->count == 0) {
        return;
    }
    FC_DOC_HEADING(document, "Faults");
    FC_DOC_TABLE(document, "Fault", "Switch", "Port", "Far end", "Its port", "What shows");
    for (uint32_t i = 0; i < faults->count && i < MOST_FAULTS_SHOWN; i++) {
        const fc_fault *fault = &faults->items[i];
        FC_DOC_ROW(document, fc_text(names[fault->kind]),
                   fc_text(fault->at != FC_NOWHERE ? survey->graph.switches[fault->at].name : NULL),
                   fc_text(fault->port), fc_text(fault->far_name), fc_text(fault->far_port),
                   fc_text(fault->detail));
    }
    if (faults->count > MOST_FAULTS_SHOWN) {
        FC_DOC_NOTE(document, "%s more faults are not shown.",
                    COUNT(faults->count - MOST_FAULTS_SHOWN));
    }
    if (faults->cables[FC_FAULT_MISSING] > 0) {
        FC_DOC_NOTE(document,
                    "A missing link is inferred from the pattern of its peers, and so are its "
                    "switch and port. A node that is switched off leaves no trace.");
    }
}

static fc_cell link_kinds(const fc_survey *survey, fc_document *document) {
    const fc_listing *listing = &survey->listing;
    const fc_cable *kinds[MOST_KINDS_SHOWN];
    uint32_t counts[MOST_KINDS_SHOWN] = {0};
    size_t found = 0;
    for (const fc_cable *cable = listing->cables; cable < listing->cables + listing->cable_count;
         cable++) {
        size_t at = 0;
        while (at < found &&
               (kinds[at]->bits_per_s != cable->bits_per_s || kinds[at]->speed != cable->speed)) {
            at++;
        }
        if (at < MOST_KINDS_SHOWN && cable->bits_per_s > 0 &&
            !fc_cable_is_internal(listing, cable)) {
            kinds[at] = cable;
            found += counts[at]++ == 0;
        }
    }
    char text[FC_MESSAGE_BYTES] = "";
    for (size_t i = 0; i < found; i++) {
        fc_text_append(text, sizeof text, "%s%s of %s", i > 0 ? ", " : "", COUNT(counts[i]),
                       fc_cable_kind(&document->arena, kinds[i]));
    }
    return fc_doc_format(document, "%s", found > 0 ? text : "not given");
}

static void show_counts(const fc_survey *survey, fc_document *document) {
    const fc_census *census = &survey->census;
    const struct {
        const char *label;
        uint32_t count;
    } facts[] = {
        {"Named hosts", census->hosts},
        {"NICs that name no host", census->unnamed_nics},
        {"SHARP engines", census->sharp_engines},
        {"Leaves", survey->graph.is_direct ? 0 : survey->roles.leaves},
        {"Parts that no cable joins", survey->graph.part_count > 1 ? survey->graph.part_count : 0}};
    FC_DOC_HEADING(document, "In the file");
    for (size_t i = 0; i < FC_COUNT_OF(facts); i++) {
        if (facts[i].count > 0) {
            fc_doc_fact(document, facts[i].label, fc_count(facts[i].count));
        }
    }
    if (survey->listing.block_sizes != NULL) {
        fc_doc_fact(document, "Block sizes", fc_text(survey->listing.block_sizes));
    }
    if (!survey->listing.is_locality) {
        fc_doc_fact(document, "Links", link_kinds(survey, document));
    }
}

typedef struct {
    const fc_switch *leaf;
    double ratio; /* above all others for a leaf without uplinks */
} ranked_leaf;

static int worst_first(const void *left, const void *right) {
    const ranked_leaf *one = left;
    const ranked_leaf *other = right;
    const double keys[][2] = {{other->ratio, one->ratio},
                              {other->leaf->nics, one->leaf->nics},
                              {other->leaf->trunk_cables, one->leaf->trunk_cables}};
    for (size_t i = 0; i < FC_COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return (one->leaf > other->leaf) - (one->leaf < other->leaf);
}

static bool are_alike(const ranked_leaf *one, const ranked_leaf *other) {
    return one->ratio == other->ratio && one->leaf->nics == other->leaf->nics &&
           one->leaf->trunk_cables == other->leaf->trunk_cables;
}

/* A few names or ranges, so that the table stays narrow. */
static fc_cell names_cell(const char *const *names, size_t count, fc_document *document) {
    enum { MOST_BYTES = 44 };
    fc_buffer text = {0};
    size_t shown = count;
    for (;; shown = (shown + 1) / 2) {
        text.length = 0;
        fc_hostlist_write(names, shown, &text);
        if (text.length <= MOST_BYTES || shown == 1) {
            break;
        }
    }
    const fc_cell cell = fc_doc_format(document, "%s%s", text.exhausted ? "" : text.bytes,
                                       shown < count ? " and more" : "");
    fc_buffer_free(&text);
    return cell;
}

/* Leaves that are alike share a row. */
static void show_leaves(const fc_survey *survey, fc_document *document) {
    const fc_graph *graph = &survey->graph;
    const bool has_links = !survey->listing.is_locality;
    ranked_leaf *leaves = fc_arena_alloc(&document->arena, graph->switch_count, sizeof *leaves);
    const char **names =
        fc_arena_alloc(&document->arena, graph->switch_count, sizeof(const char *));
    size_t count = 0;
    for (uint32_t i = 0; !document->arena.exhausted && i < graph->switch_count; i++) {
        const fc_switch *own = &graph->switches[i];
        const double ratio = own->trunk_capacity > 0 ? fc_switch_oversubscription(own) : INFINITY;
        leaves[count] = (ranked_leaf){own, has_links ? ratio : 0};
        count += own->is_leaf;
    }
    if (count == 0 || graph->is_direct) {
        return;
    }
    qsort(leaves, count, sizeof *leaves, worst_first);
    FC_DOC_HEADING(document, "Leaves, %s first", has_links ? "worst" : "fullest");
    fc_doc_table(
        document,
        (const char *[]){"Count", "Names", has_links ? "NICs" : "Nodes", "Uplinks", "Ratio"},
        has_links ? 5 : 3);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && are_alike(&leaves[first], &leaves[end]); end++) {
            names[end - first] = leaves[end].leaf->name;
        }
        const ranked_leaf *row = &leaves[first];
        const fc_cell cells[] = {
            fc_count((int64_t)(end - first)), names_cell(names, end - first, document),
            fc_count(row->leaf->nics), fc_count(row->leaf->trunk_cables),
            isfinite(row->ratio) ? fc_doc_format(document, "%.3g:1", row->ratio)
                                 : fc_text("no uplinks")};
        fc_doc_row(document, cells, has_links ? 5 : 3);
    }
}

static void show_states(const fc_survey *survey, fc_document *document) {
    const fc_listing *listing = &survey->listing;
    if (listing->state_count > 0) {
        FC_DOC_HEADING(document, "Where the nodes of each state lie");
        FC_DOC_TABLE(document, "Partition", "State", "Nodes", "Leaves", "Whole leaves", "Groups",
                     "Most in a group");
    }
    for (uint32_t i = 0; i < listing->state_count; i++) {
        const fc_node_state *row = &listing->states[i];
        fc_arena scratch = {0};
        fc_node_set set;
        fc_error error;
        if (fc_node_set_locate(survey, row->nodes, true, &scratch, &set, &error) == FC_OK) {
            const fc_tier_spread *groups = &set.spread[survey->tiers.count > 1];
            FC_DOC_ROW(document, fc_text(row->partition), fc_text(row->state), fc_count(set.count),
                       fc_count(set.spread[0].subtrees), fc_count(set.spread[0].whole_subtrees),
                       fc_count(groups->subtrees), fc_count(groups->most_nodes));
        } else {
            FC_DOC_ROW(document, fc_text(row->partition), fc_text(row->state),
                       fc_doc_format(document, "%s", error.message));
        }
        fc_arena_free(&scratch);
    }
}

static void note_loops(const fc_survey *survey, fc_document *document) {
    const fc_graph *graph = &survey->graph;
    for (const fc_switch *own = graph->switches; own < graph->switches + graph->switch_count;
         own++) {
        if (own->loop_capacity > 0 && own->is_leaf && own->trunk_capacity > 0) {
            FC_DOC_NOTE(
                document,
                "%s has cables back to itself. Its ratio counts their ports, but they carry "
                "nothing: without them it is %.3g:1, which forecasts use.",
                own->name, own->nic_capacity / own->trunk_capacity);
        }
    }
}

static void note_left_out(const fc_survey *survey, fc_document *document) {
    const fc_roles *roles = &survey->roles;
    const fc_census *census = &survey->census;
    const uint32_t others = census->hosts - roles->nodes - roles->cut_off_hosts;
    if (roles->nodes_are_nics) {
        FC_DOC_NOTE(document,
                    "Most adapters name no host, so network.nics_per_node says how many make "
                    "a node, and rails cannot be checked.");
    } else if (census->unnamed_nics > 0) {
        FC_DOC_NOTE(document,
                    "Forecasts leave out %s %s no host. A host sets its adapters' names once "
                    "rdma-ndd runs on it.",
                    COUNTED(census->unnamed_nics, "NIC that names", "NICs that name"));
    }
    if (!roles->nodes_are_nics && others > 0) {
        FC_DOC_NOTE(document,
                    "Forecasts leave out %s %s with at most half of the usual %u NICs, as "
                    "storage or management.",
                    COUNTED(others, "host", "hosts"), roles->nics_per_node);
    }
    if (roles->cut_off_hosts > 0) {
        FC_DOC_NOTE(document, "Forecasts leave out %s %s cut off from the others.",
                    COUNTED(roles->cut_off_hosts, "node that is", "nodes that are"));
    }
    if (census->loose_cables > 0) {
        FC_DOC_NOTE(document,
                    "%s %s listed from one end only, so the file is an excerpt or was cut.",
                    COUNTED(census->loose_cables, "cable is", "cables are"));
    }
    if (survey->distances.is_sampled) {
        FC_DOC_NOTE(document, "Route lengths are those from a sample of the switches.");
    }
}

static void note_assumed(const fc_case *input, fc_document *document) {
    const fc_survey *survey = survey_of(input);
    const fc_fabric_spec *network = &input->scenario.hardware.network;
    const fc_topology_spec *topology = &network->topology;
    const double usual_bits_per_s = survey->graph.usual_bits_per_s;
    if (survey->listing.is_locality) {
        FC_DOC_NOTE(
            document,
            "Slurm's files give neither links nor rates. Cables, bisection and price follow "
            "from the scenario's link, its NICs and network.oversubscription = %g.%s",
            topology->oversubscription,
            survey->graph.part_count > 1 ? " The file has no root, so one is assumed." : "");
    } else if (usual_bits_per_s == 0) {
        FC_DOC_NOTE(document,
                    "The file gives no rates, so every link has network.rate, and none can "
                    "show as degraded.");
    } else if (fc_survey_counts_nics(survey) && usual_bits_per_s != network->link.rate_bits_per_s) {
        FC_DOC_NOTE(document, "The file's NICs run at %s, but network.rate scales every link.",
                    fc_show(usual_bits_per_s, FC_UNIT_BITS_PER_S).text);
    }
    if (input->system.sites.count > 1) {
        FC_DOC_NOTE(document,
                    "The file is taken as one site, and each other site as a copy of it.");
    }
    const bool reads_tapers = survey->listing.is_locality;
    const void *const replaced[] = {&topology->tiers, &topology->planes, &topology->dims,
                                    reads_tapers ? NULL : &topology->oversubscription,
                                    reads_tapers ? NULL : &topology->spine_oversubscription};
    for (size_t i = 0; i < FC_COUNT_OF(replaced); i++) {
        if (replaced[i] != NULL && fc_scenario_member_is_set(&input->scenario, replaced[i])) {
            FC_DOC_NOTE(document, "%s has no effect: the file gives the wiring.",
                        fc_key_full_name(fc_scenario_key_of(&input->scenario, replaced[i])).text);
        }
    }
}

void fc_audit_describe(const fc_case *input, fc_document *document) {
    const fc_survey *survey = survey_of(input);
    fc_audit_list_faults(survey, document);
    show_counts(survey, document);
    note_left_out(survey, document);
    note_assumed(input, document);
    note_loops(survey, document);
    show_leaves(survey, document);
    show_states(survey, document);
}
