/* The optical study for people, and its terms. */
#include "analysis/shorthand.h"
#include "studies/optical/study.h"

static void describe_answer(const fc_optical_spec *spec, const fc_optical_result *result,
                            fc_document *document) {
    const fc_optical_design *alternating = &result->design[FC_DESIGN_ALTERNATING];
    const fc_optical_design *split = &result->design[FC_DESIGN_STATIC];
    FC_DOC_SAY(document,
               "%s: each switching is an outage of %s. Alternating twice a step, %s GPUs "
               "communicate for %s a step, against %s with a static split and %s through packet "
               "switches.",
               fc_preset_of(spec->preset)->title, SHOW(result->outage_s, SECONDS),
               SHOW((double)result->gpus, COUNT), SHOW(alternating->time_s, SECONDS),
               SHOW(split->time_s, SECONDS),
               SHOW(result->design[FC_DESIGN_PACKET].time_s, SECONDS));
    FC_DOC_SAY(document,
               "Against the static split, switching %s: it breaks even at an outage of %s.",
               alternating->time_s < split->time_s ? "pays" : "does not pay",
               SHOW(split->break_even_s, SECONDS));
}

static void describe_switching(const fc_hardware_spec *hardware, const fc_optical_result *result,
                               fc_document *document) {
    const fc_optical_spec *spec = &hardware->optical;
    FC_DOC_HEADING(document, "One switching, then %s at %s",
                   SHOW(spec->traffic.transfer_bytes, BYTES),
                   SHOW(hardware->network.link.rate_bits_per_s, BITS_PER_S));
    fc_doc_fact(document, "Switching", CELL(spec->switching_s, SECONDS));
    fc_doc_fact(document, "Transceiver relock", CELL(spec->relock_s, SECONDS));
    fc_doc_fact(document, "Link bring-up", CELL(spec->bring_up_s, SECONDS));
    fc_doc_fact(document, "Transfer", CELL(result->transfer_s, SECONDS));
    fc_doc_fact(document, "In all", CELL(result->switched_transfer_s, SECONDS));
}

/* The same network with an outage of switching alone, unless that is what it has. */
static void add_burst_mode_row(const fc_optical_spec *spec, const fc_optical_design *alternating,
                               fc_document *document) {
    if (spec->bring_up_s == 0) {
        return;
    }
    const double saved_s = FC_SWITCHINGS_PER_STEP * spec->bring_up_s;
    FC_DOC_ROW(document, fc_text("  with burst-mode receivers"), CELL(alternating->mesh_s, SECONDS),
               CELL(alternating->rail_s, SECONDS), CELL(alternating->handover_s - saved_s, SECONDS),
               CELL(alternating->time_s - saved_s, SECONDS));
}

static void describe_times(const fc_optical_spec *spec, const fc_optical_result *result,
                           fc_document *document) {
    const fc_optical_traffic *traffic = &spec->traffic;
    FC_DOC_HEADING(document, "One step");
    FC_DOC_SAY(document,
               "%s x %s of %s in each mesh of %s GPUs, then an allreduce of %s along each "
               "rail of %s. A GPU has %s port%s; the static split gives the mesh %s of the lanes.",
               SHOW((double)traffic->mesh_count, COUNT), fc_op_names[traffic->mesh_op],
               SHOW(traffic->mesh_bytes, BYTES), SHOW((double)result->mesh_gpus, COUNT),
               SHOW(traffic->rail_bytes, BYTES), SHOW((double)result->rail_gpus, COUNT),
               SHOW(result->ports_per_gpu, NONE), result->ports_per_gpu == 1 ? "" : "s",
               SHOW(result->static_mesh_share, FRACTION));
    FC_DOC_TABLE(document, "Design", "Mesh", "Rail", "Outages", "In all");
    for (size_t kind = 0; kind < FC_DESIGNS; kind++) {
        const fc_optical_design *design = &result->design[kind];
        FC_DOC_ROW(document, fc_text(fc_optical_design_labels[kind]), CELL(design->mesh_s, SECONDS),
                   CELL(design->rail_s, SECONDS), CELL(design->handover_s, SECONDS),
                   CELL(design->time_s, SECONDS));
        if (kind == FC_DESIGN_ALTERNATING) {
            add_burst_mode_row(spec, design, document);
        }
    }
}

static fc_cell break_even_cell(double outage_s) {
    return fc_is_absent(outage_s) ? fc_text("never") : CELL(outage_s, SECONDS);
}

static void describe_parts(const fc_optical_result *result, fc_document *document) {
    FC_DOC_HEADING(document, "Parts, NICs included");
    fc_doc_mark_details(document);
    FC_DOC_TABLE(document, "Design", "Transceivers", "Cost", "Power",
                 "Alternation is faster below");
    for (size_t kind = 0; kind < FC_DESIGNS; kind++) {
        const fc_optical_design *design = &result->design[kind];
        FC_DOC_ROW(
            document, fc_text(fc_optical_design_labels[kind]), CELL(design->transceivers, COUNT),
            CELL(design->cost_usd, USD), CELL(design->power_watts, WATTS),
            kind == FC_DESIGN_ALTERNATING ? fc_text(NULL) : break_even_cell(design->break_even_s));
    }
    if (!fc_is_absent(result->equal_cost_break_even_s)) {
        FC_DOC_SAY(document,
                   "Against a packet fabric scaled to the same cost, switching pays below an "
                   "outage of %s.",
                   SHOW(result->equal_cost_break_even_s, SECONDS));
    }
}

void fc_optical_describe(const fc_case *input, const void *result, fc_document *document) {
    const fc_hardware_spec *hardware = &input->scenario.hardware;
    describe_answer(&hardware->optical, result, document);
    describe_switching(hardware, result, document);
    describe_times(&hardware->optical, result, document);
    describe_parts(result, document);
    FC_DOC_NOTE(document,
                "Alternation has been tested only between FPGAs, with no training run, and "
                "burst-mode receivers were only proposed. These figures rest on that test and on "
                "assumptions.");
    FC_DOC_NOTE(document,
                "No design here has a scale-up fabric or hides communication behind compute, which "
                "the rivals can do. For a real job, compare with: fabricast train --versus "
                "network.topology=optical-alternating");
}

void fc_optical_explain(const fc_case *input, const void *output, fc_document *document) {
    const fc_optical_result *result = output;
    const fc_hardware_spec *hardware = &input->scenario.hardware;
    const fc_optical_spec *spec = &hardware->optical;
    const fc_optical_design *design = result->design;
    fc_doc_term(document, "outage", CELL(result->outage_s, SECONDS),
                "switching %s + relock %s + bring-up %s", SHOW(spec->switching_s, SECONDS),
                SHOW(spec->relock_s, SECONDS), SHOW(spec->bring_up_s, SECONDS));
    fc_doc_term(document, "transfer", CELL(result->transfer_s, SECONDS), "overhead %s + %s / %s",
                SHOW(spec->transfer_overhead_s, SECONDS), SHOW(spec->traffic.transfer_bytes, BYTES),
                SHOW(hardware->network.link.rate_bits_per_s, BITS_PER_S));
    fc_doc_term(document, "mesh phase", CELL(result->mesh.time_s, SECONDS),
                "%s x the collective's time; a = %s of it is on the wire",
                SHOW((double)spec->traffic.mesh_count, COUNT), SHOW(result->mesh.wire_s, SECONDS));
    fc_doc_term(document, "rail phase", CELL(result->rail.time_s, SECONDS),
                "the allreduce's time; b = %s of it is on the wire",
                SHOW(result->rail.wire_s, SECONDS));
    fc_doc_term(document, "alternating", CELL(design[FC_DESIGN_ALTERNATING].time_s, SECONDS),
                "mesh phase + rail phase + 2 x outage");
    fc_doc_term(document, "mesh's share s", CELL(result->static_mesh_share, FRACTION), "%s",
                spec->traffic.static_mesh_share > 0 ? "optical.static_share"
                                                    : "sqrt(a) / (sqrt(a) + sqrt(b))");
    fc_doc_term(document, "static split", CELL(design[FC_DESIGN_STATIC].time_s, SECONDS),
                "both phases, with a / s for a and b / (1 - s) for b");
    fc_doc_term(document, "break-even outage", CELL(design[FC_DESIGN_STATIC].break_even_s, SECONDS),
                "(static split - mesh phase - rail phase) / 2");
}
