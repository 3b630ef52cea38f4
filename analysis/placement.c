#include "analysis/placement.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/own_fabric.h"

#define SHOW(value, unit) fc_show((double)(value), FC_UNIT_##unit).text

fc_placement_words fc_placement_in_words(const fc_case *input) {
    const fc_allocation *job = &input->allocation;
    const fc_tenancy *tenancy = &job->tenancy;
    const double run_nodes = tenancy->run_gpus / (double)input->system.gpus_per_node;
    char how[80] = "packed on consecutive nodes";
    if (tenancy->placement == FC_PLACEMENT_SCHEDULED) {
        snprintf(how, sizeof how, "scheduled under the fewest switches");
    } else if (tenancy->placement == FC_PLACEMENT_SCATTERED && run_nodes > 1) {
        snprintf(how, sizeof how, "scattered in runs of %s nodes", SHOW(run_nodes, COUNT));
    } else if (tenancy->placement == FC_PLACEMENT_SCATTERED) {
        snprintf(how, sizeof how, "scattered node by node");
    }
    if (tenancy->placement == FC_PLACEMENT_LISTED) {
        snprintf(how, sizeof how, "on the %s nodes of job.nodes", SHOW(job->nodes, COUNT));
    }
    char sites[104] = "";
    if (job->sites > 1) {
        snprintf(sites, sizeof sites, " across %s sites %s apart", SHOW(job->sites, COUNT),
                 SHOW(input->system.spec.sites.distance_m, METRES));
    }
    fc_placement_words words;
    if (job->nodes == input->system.nodes) {
        snprintf(words.text, sizeof words.text, "%s%s, with the cluster to itself", how, sites);
    } else {
        snprintf(words.text, sizeof words.text,
                 "%s%s in a cluster of %s GPUs, where %s of the other nodes %s", how, sites,
                 SHOW(input->system.gpus, COUNT), SHOW(tenancy->occupancy, FRACTION),
                 job->has_neighbours ? "run jobs like it" : "are taken but send nothing");
    }
    return words;
}

/* `changed` is a copy of a case with a new scenario. */
static double number_of(const fc_study *study, const fc_column *column, fc_case *changed) {
    void *result = malloc(study->result_bytes);
    if (result == NULL) {
        return FC_ABSENT;
    }
    fc_case_want(changed, column->flags);
    const double number = fc_study_number(study, column, changed, result);
    free(result);
    return number;
}

double fc_placed_number(const fc_study *study, const fc_column *column, const fc_case *input,
                        fc_placement placement) {
    fc_case moved = *input;
    moved.scenario.job.placement = placement;
    return number_of(study, column, &moved);
}

static fc_cell change_cell(double from, double to, fc_document *document) {
    const double percent = fc_percent_change(from, to);
    return fc_is_absent(percent) ? fc_text(NULL) : fc_doc_format(document, "%+.1f%%", percent);
}

static void describe_holding(const fc_case *input, fc_document *document) {
    const fc_fabric *network = &input->system.network;
    const fc_allocation *job = &input->allocation;
    if (job->tenancy.placement != FC_PLACEMENT_SCHEDULED || network->levels == 0) {
        return;
    }
    const double node_gpus = (double)input->system.gpus_per_node;
    const fc_holding held = job->tenancy.holding[0];
    if ((double)job->site_gpus > held.most_gpus && network->level_gpus[0] > node_gpus) {
        FC_DOC_SAY(document, "Of the %.3g nodes under a first switch, it gets about %.3g.",
                   network->level_gpus[0] / node_gpus, round(held.mean_gpus / node_gpus));
    }
}

/* A job that is packed into its own cluster is told what scattering would cost only where the
 * fabric can make that matter. */
static void describe_placement(const fc_study *study, const fc_case *input, double answer,
                               fc_document *document) {
    const fc_allocation *job = &input->allocation;
    const fc_placement own = job->tenancy.placement;
    const bool is_shared = job->nodes < input->system.nodes;
    if (!is_shared && own == FC_PLACEMENT_PACKED && !input->system.network.can_congest) {
        FC_DOC_SAY(document, "The job is %s.", fc_placement_in_words(input).text);
        return;
    }
    const fc_column *headline = fc_study_compared_by(study, input);
    FC_DOC_HEADING(document, "Placement");
    FC_DOC_SAY(document, "The job is %s.", fc_placement_in_words(input).text);
    describe_holding(input, document);
    FC_DOC_TABLE(document, "job.placement", headline->label, "Against packed");
    double packed = answer;
    for (fc_placement each = FC_PLACEMENT_PACKED; each <= FC_PLACEMENT_SCATTERED || each <= own;
         each++) {
        if (each == FC_PLACEMENT_SCHEDULED && each != own && !is_shared) {
            continue;
        }
        const double number = each == own ? answer : fc_placed_number(study, headline, input, each);
        packed = each == FC_PLACEMENT_PACKED ? number : packed;
        FC_DOC_ROW(document,
                   fc_doc_format(document, "%s%s", fc_placement_names[each],
                                 each == own ? " (this job)" : ""),
                   fc_number(number, headline->unit),
                   each == FC_PLACEMENT_PACKED ? fc_text(NULL)
                                               : change_cell(packed, number, document));
    }
}

static void describe_sites_cost(const fc_study *study, const fc_case *input, double answer,
                                fc_document *document) {
    const fc_column *headline = fc_study_compared_by(study, input);
    fc_case joined = *input;
    joined.scenario.hardware.gpus = input->system.gpus;
    joined.scenario.hardware.sites.count = 1;
    const double in_one = number_of(study, headline, &joined);
    const double percent = fc_percent_change(in_one, answer);
    if (!fc_is_absent(percent)) {
        FC_DOC_SAY(document, "%s is %s on %s sites and would be %s on one: %+.1f%%.",
                   headline->label, fc_show(answer, headline->unit).text,
                   SHOW(input->allocation.sites, COUNT), fc_show(in_one, headline->unit).text,
                   percent);
    }
}

static void describe_sites(const fc_system *system, fc_document *document) {
    const fc_sites *sites = &system->sites;
    const fc_sites_spec *spec = &system->spec.sites;
    fc_doc_fact(document, "Sites",
                fc_doc_format(document, "%s of %s GPUs, %s apart", SHOW(sites->count, COUNT),
                              SHOW(sites->gpus, COUNT), SHOW(spec->distance_m, METRES)));
    fc_doc_fact(document, "Long links",
                fc_doc_format(document, "%s of %s; %s for each site", SHOW(sites->links, COUNT),
                              SHOW(system->spec.network.link.rate_bits_per_s, BITS_PER_S),
                              SHOW(spec->rate_bits_per_s, BITS_PER_S)));
    fc_doc_fact(document, "Goodput out of a site",
                fc_number(sites->bytes_per_s * FC_BITS_PER_BYTE, FC_UNIT_BITS_PER_S));
    fc_doc_fact(document, "Round trip", fc_number(2 * sites->latency_s, FC_UNIT_SECONDS));
    fc_doc_fact(document, "Window that a port needs",
                fc_number(sites->full_window_bytes, FC_UNIT_BYTES));
    fc_doc_fact(document, "Most for one GPU",
                fc_number(sites->gpu_bytes_per_s, FC_UNIT_BYTES_PER_S));
    if (sites->credit_share < 1) {
        FC_DOC_NOTE(document,
                    "Credits hold the long links to %s of their rate. Set sites.link=ethernet for "
                    "gateways with deep buffers, or sites.credit_window to a long-haul port's.",
                    SHOW(sites->credit_share, FRACTION));
    }
}

static void describe_host_link(const fc_system *system, fc_document *document) {
    const double use = fc_system_nic_use(system);
    if (use < 1) {
        FC_DOC_NOTE(document,
                    "The host link feeds each GPU's NICs %s, which is %s of what they carry; the "
                    "rest is wasted. cluster.host_bandwidth sets it.",
                    SHOW(system->host_bytes_per_s, BYTES_PER_S), SHOW(use, FRACTION));
    }
}

static bool reads(const fc_study *study, const fc_case *input, const void *member) {
    return fc_study_reads(study, fc_scenario_key_of(&input->scenario, member));
}

void fc_study_describe(const fc_study *study, const fc_case *input, const void *result,
                       fc_document *document) {
    study->describe(input, result, document);
    fc_doc_end_details(document);
    const bool ranks_designs = study->row != NULL;
    if (study->skips_system || ranks_designs) {
        return;
    }
    const fc_system *system = &input->system;
    const bool has_job = reads(study, input, &input->scenario.job.placement);
    const double answer = fc_column_cell(fc_study_compared_by(study, input), result).number;
    if (has_job && input->allocation.domains > 1) {
        describe_placement(study, input, answer, document);
    }
    fc_own_fabric_describe(has_job ? study : NULL, input, answer, document);
    if (system->sites.count > 1) {
        FC_DOC_HEADING(document, "Between the sites");
        if (has_job && input->allocation.sites > 1) {
            describe_sites_cost(study, input, answer, document);
        } else if (has_job) {
            FC_DOC_SAY(document, "The job fits in one site, and does not use the long links.");
        }
        describe_sites(system, document);
    }
    if (!has_job || input->allocation.domains > 1) {
        describe_host_link(system, document);
    }
}
