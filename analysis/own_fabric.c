#include "analysis/own_fabric.h"

#include "topologies/files/node_set.h"

#define COUNT(value) fc_show((double)(value), FC_UNIT_COUNT).text

static double answer_in_better_order(const fc_study *study, const fc_case *input) {
    const fc_node_set *given = input->scenario.hardware.network.topology.job_nodes;
    const fc_column *headline = fc_study_compared_by(study, input);
    fc_arena arena = {0};
    fc_node_set better;
    fc_case moved = *input;
    void *result = fc_arena_alloc(&arena, 1, study->result_bytes);
    double answer = FC_ABSENT;
    if (result != NULL &&
        fc_node_set_locate(given->survey, given->better_order, false, &arena, &better, NULL) ==
            FC_OK &&
        fc_node_set_weigh(&better, &arena, NULL) == FC_OK) {
        moved.scenario.hardware.network.topology.job_nodes = &better;
        fc_case_want(&moved, headline->flags);
        answer = fc_study_number(study, headline, &moved, result);
    }
    fc_arena_free(&arena);
    return answer;
}

static void describe_spread(const fc_node_set *nodes, fc_document *document) {
    const fc_tier_spread *leaves = &nodes->spread[0];
    FC_DOC_SAY(document, "The %s nodes lie on %s %s, of which they fill %s.", COUNT(nodes->count),
               COUNT(leaves->subtrees), leaves->subtrees == 1 ? "leaf" : "leaves",
               COUNT(leaves->whole_subtrees));
    if (nodes->survey->tiers.count > 2) {
        FC_DOC_SAY(document, "One tier up they lie in %s of %s groups, at most %s in one.",
                   COUNT(nodes->spread[1].subtrees), COUNT(nodes->survey->tiers.tier[1].count),
                   COUNT(nodes->spread[1].most_nodes));
    }
}

/* The audit says all this at length; a forecast says what bears on its number. */
static void describe_file(const fc_case *input, fc_document *document) {
    const fc_system *system = &input->system;
    const fc_topology_spec *network = &system->spec.network.topology;
    const fc_survey *survey = network->survey;
    const uint32_t *faults = survey->faults.cables;
    FC_DOC_SAY(document,
               "The fabric is that of %s, taken as %s nodes of %s GPUs, each with %s x %s.",
               survey->path, COUNT(system->nodes), COUNT(system->gpus_per_node),
               COUNT(system->nics_per_node * network->ports),
               fc_show(system->spec.network.link.rate_bits_per_s, FC_UNIT_BITS_PER_S).text);
    if (survey->listing.is_locality) {
        FC_DOC_NOTE(document,
                    "That file gives no links, so its leaves are taken to be %g:1; "
                    "network.oversubscription sets that.",
                    network->oversubscription);
    }
    if (faults[FC_FAULT_DEGRADED] + faults[FC_FAULT_MISSING] > 0) {
        const fc_weakest *weakest =
            network->job_nodes != NULL ? &network->job_nodes->weakest
                                       : fc_weakest_of_first(&survey->ranking, survey->roles.nodes);
        FC_DOC_NOTE(
            document,
            "It has %s degraded and %s missing links, which `fabricast topology` lists. "
            "A job waits for its slowest node, and the slowest %s has %s of the usual rate.",
            COUNT(faults[FC_FAULT_DEGRADED]), COUNT(faults[FC_FAULT_MISSING]),
            network->job_nodes != NULL ? "of job.nodes" : "of all",
            fc_show(fc_min(weakest->nic_share, 1), FC_UNIT_FRACTION).text);
    }
}

void fc_own_fabric_describe(const fc_study *study, const fc_case *input, double answer,
                            fc_document *document) {
    const fc_node_set *nodes = input->scenario.hardware.network.topology.job_nodes;
    if (study != NULL && input->system.spec.network.topology.survey != NULL) {
        describe_file(input, document);
    }
    if (nodes == NULL || input->allocation.tenancy.placement != FC_PLACEMENT_LISTED ||
        nodes->count < 2) {
        return;
    }
    FC_DOC_HEADING(document, "The job's nodes");
    describe_spread(nodes, document);
    if (nodes->better_order == NULL) {
        FC_DOC_SAY(document, "Their order already follows the switches.");
        return;
    }
    FC_DOC_SAY(
        document,
        "In the order given, %s of a ring's hops leave their leaf; in the better order "
        "below, %s do.",
        fc_show(fc_node_set_traffic(nodes, 1, nodes->count)->tier[0].hop_share, FC_UNIT_FRACTION)
            .text,
        fc_show(nodes->better_ring.tier[0].hop_share, FC_UNIT_FRACTION).text);
    const double better = study != NULL ? answer_in_better_order(study, input) : FC_ABSENT;
    if (study != NULL && !fc_is_absent(fc_percent_change(answer, better))) {
        const fc_column *headline = fc_study_compared_by(study, input);
        FC_DOC_SAY(document, "%s would then be %s: %+.1f%%.", headline->label,
                   fc_show(better, headline->unit).text, fc_percent_change(answer, better));
    }
    fc_doc_add(document, FC_BLOCK_COMMAND, "%s", nodes->better_order);
}
