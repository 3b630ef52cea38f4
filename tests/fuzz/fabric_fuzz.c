/* A fabric file of any format. What is accepted can be audited, drawn, listed and forecast on. */
#include "studies/collective/study.h"
#include "studies/topology/audit.h"
#include "studies/topology/cabling.h"
#include "studies/topology/study.h"
#include "tests/fuzz/harness.h"

/* A few bytes of hostlist make a million nodes, which only slows the search. */
enum { MOST_NODES_FORECAST = 2000 };

static void run(const fc_study *study, fc_case *input, fc_document *document) {
    fc_error error = {""};
    void *result = fc_arena_alloc(&document->arena, 1, study->result_bytes);
    if (fuzz_accepted(fc_study_run(study, input, result, &error), &error)) {
        study->describe(input, result, document);
    }
}

static void use(fc_inputs *inputs, fc_case *input) {
    const fc_survey *survey = input->system.spec.network.topology.survey;
    FUZZ_REQUIRE(survey->census.trunks <= survey->census.cables);
    FUZZ_REQUIRE(survey->roles.nodes <= survey->graph.host_count);
    fc_error error = {""};
    fc_document document = {0};
    fc_buffer text = {0};
    run(&fc_topology_study, input, &document);
    run(&fc_collective_study, input, &document);
    fuzz_accepted(
        fc_audit_wiring_figure(input, NULL, &(fc_figure){.arena = &document.arena}, &error),
        &error);
    fuzz_accepted(fc_cabling_write(input, false, &text, &error), &error);
    text.length = 0;
    fc_buffer_add_text(&text, "job.nodes=");
    for (uint32_t i = survey->roles.nodes; i-- > 0;) {
        fc_buffer_format(&text, "%s,", survey->graph.hosts[survey->tiers.nodes[i]].name);
    }
    if (fuzz_accepted(fc_inputs_assign(inputs, text.bytes, "--set", &error), &error) &&
        fuzz_accepted(fc_case_load(input, NULL, 0, &error), &error)) {
        run(&fc_collective_study, input, &document);
    }
    fc_buffer_free(&text);
    fc_arena_free(&document.arena);
}

void fuzz_target(const fuzz_input *input) {
    fc_inputs inputs = {0};
    fc_error error = {""};
    fc_case loaded = {.inputs = &inputs};
    const char *assignment = fc_arena_format(&inputs.arena, "network.file=%s", input->path);
    FUZZ_REQUIRE(fc_inputs_assign(&inputs, assignment, "--set", NULL) == FC_OK);
    if (fuzz_accepted(fc_case_load(&loaded, NULL, 0, &error), &error) &&
        loaded.system.nodes <= MOST_NODES_FORECAST) {
        use(&inputs, &loaded);
    }
    fc_arena_free(&inputs.arena);
}
