#include "studies/review/report.h"

#include "analysis/evidence/provenance.h"
#include "analysis/figures/any_study.h"
#include "analysis/figures/parts.h"
#include "analysis/placement.h"
#include "studies/review/assumptions.h"
#include "studies/review/verdict.h"
#include "studies/topology/study.h"

static const fc_html_section empty_sections[FC_REPORT_SECTIONS] = {
    [FC_REPORT_SUMMARY] = {"Summary", .is_lead = true},
    [FC_REPORT_ALTERNATIVES] = {.title = "Alternatives"},
    [FC_REPORT_FORECAST] = {.title = "Forecast"},
    [FC_REPORT_PARTS] = {.title = "The fabric and its parts"},
    [FC_REPORT_SENSITIVITY] = {.title = "Sensitivity"},
    [FC_REPORT_ACCURACY] = {.title = "Measured accuracy"},
    [FC_REPORT_COMMAND] = {.title = "To reproduce"},
    [FC_REPORT_ASSUMPTIONS] = {"Assumptions", .is_small_print = true},
};

static bool sets_section(const fc_inputs *inputs, const char *section) {
    bool sets = inputs->phases != NULL && strcmp(section, "phases") == 0;
    for (size_t i = 0; i < inputs->setting_count; i++) {
        sets |= strcmp(fc_key_section(inputs->settings[i].key), section) == 0;
    }
    return sets;
}

const fc_study *fc_report_natural_study(const fc_inputs *inputs) {
    const fc_study *natural = NULL;
    const fc_study_entry *entry = NULL;
    for (size_t i = 0; (entry = fc_study_entry_at(i)) != NULL; i++) {
        if (entry->review.claims != NULL && sets_section(inputs, entry->review.claims)) {
            natural = entry->study;
        }
    }
    return natural;
}

static fc_document *document_of(fc_report *report, fc_report_section section) {
    return &report->sections[section].document;
}

/* The block's text and cells stay in the memory of the document that they came from. */
static void add_block(fc_document *document, fc_block block) {
    FC_DOC_SAY(document, "%s", "");
    if (!document->arena.exhausted) {
        document->blocks[document->block_count - 1] = block;
    }
}

fc_figure fc_report_new_figure(fc_report *report) {
    return (fc_figure){.arena = &report->described.arena};
}

void fc_report_add_figure(fc_report *report, fc_report_section section, const fc_figure *figure) {
    fc_figure *kept = fc_arena_alloc(figure->arena, 1, sizeof *kept);
    if (kept != NULL) {
        *kept = *figure;
        add_block(document_of(report, section), (fc_block){FC_BLOCK_FIGURE, .figure = kept});
    }
}

/* A figure that this case does not have is left out. A diagram goes with the parts list. */
static void add_recipe(fc_report *report, const fc_figure_recipe *recipe) {
    const fc_outcome *base = &report->outcomes[0];
    fc_figure figure = fc_report_new_figure(report);
    if (recipe->build(&base->input, base->result, &figure, NULL) == FC_OK &&
        (figure.kind != FC_FIGURE_TIERS || report->entry->review.lists_parts)) {
        fc_report_add_figure(report, FC_REPORT_FORECAST, &figure);
    }
}

/* A study opens with its answer: sentences, and perhaps a table of facts, which has no header. */
static size_t opening_length(const fc_document *document) {
    size_t length = 0;
    for (; length < document->block_count; length++) {
        const fc_block *block = &document->blocks[length];
        const bool is_facts = block->kind == FC_BLOCK_TABLE && block->column_count == 2 &&
                              block->cells[1].text[0] == '\0';
        if (block->kind != FC_BLOCK_PARAGRAPH && !is_facts) {
            break;
        }
    }
    return length;
}

static void add_forecast(fc_report *report) {
    const fc_outcome *base = &report->outcomes[0];
    fc_document *described = &report->described;
    fc_document *summary = document_of(report, FC_REPORT_SUMMARY);
    fc_study_describe(report->study, &base->input, base->result, described);
    if (described->arena.exhausted) {
        return;
    }
    if (report->outcome_count > 1) {
        fc_report_verdict(report->study, report->outcomes, report->outcome_count, summary);
        FC_DOC_HEADING(summary, "A: %s", base->name);
    }
    const fc_figure_recipe *recipe = report->entry->figures;
    add_recipe(report, recipe);
    const size_t opening = opening_length(described);
    for (size_t i = 0; i < described->block_count; i++) {
        add_block(i < opening ? summary : document_of(report, FC_REPORT_FORECAST),
                  described->blocks[i]);
    }
    while ((++recipe)->name != NULL) {
        add_recipe(report, recipe);
    }
    fc_provenance_note(report->study, &base->input, base->result, summary);
}

static fc_status add_alternatives(fc_report *report, fc_error *error) {
    const fc_study *study = report->study;
    fc_report_alternatives(study, report->outcomes, report->outcome_count,
                           document_of(report, FC_REPORT_ALTERNATIVES));
    fc_figure figure = fc_report_new_figure(report);
    FC_TRY(fc_comparison_figure(study, report->outcomes, report->outcome_count,
                                fc_study_headline(study), &figure, error));
    fc_report_add_figure(report, FC_REPORT_ALTERNATIVES, &figure);
    return FC_OK;
}

static fc_status add_parts(fc_report *report, fc_error *error) {
    fc_topology_result result;
    FC_TRY(fc_study_run(&fc_topology_study, &report->cluster, &result, error));
    fc_figure figure = fc_report_new_figure(report);
    FC_TRY(fc_fabric_figure(&report->cluster, NULL, &figure, error));
    fc_report_add_figure(report, FC_REPORT_PARTS, &figure);
    fc_topology_study.describe(&report->cluster, &result, document_of(report, FC_REPORT_PARTS));
    return FC_OK;
}

static fc_status add_sensitivity(fc_report *report, fc_error *error) {
    fc_sensitivity sensitivity;
    FC_TRY(fc_sensitivity_run(report->study, &report->outcomes[0].input,
                              fc_study_headline(report->study), &sensitivity, error));
    fc_figure figure = fc_report_new_figure(report);
    fc_sensitivity_figure(&sensitivity, &figure);
    fc_report_add_figure(report, FC_REPORT_SENSITIVITY, &figure);
    fc_sensitivity_describe(&sensitivity, document_of(report, FC_REPORT_SENSITIVITY));
    return FC_OK;
}

/* An alternative may have no answer, and the report then says why. */
static fc_status evaluate(fc_report *report, const fc_alternative *alternatives, size_t count,
                          fc_error *error) {
    for (size_t i = 0; i < count; i++) {
        fc_outcome *outcome = &report->outcomes[report->outcome_count++];
        const fc_status status =
            fc_outcome_run(report->study, &alternatives[i].inputs, alternatives[i].name, outcome);
        if (status == FC_FAILED || (status != FC_OK && i == 0)) {
            *error = outcome->error;
            return status;
        }
    }
    const fc_outcome *base = &report->outcomes[0];
    report->cluster = base->input;
    const fc_review_part *part = &report->entry->review;
    return part->choose_cluster != NULL
               ? part->choose_cluster(&base->input, base->result, &report->cluster, error)
               : FC_OK;
}

static void name_page(fc_report *report, bool has_cluster) {
    const fc_review_part *part = &report->entry->review;
    const fc_case *cluster = &report->cluster;
    fc_figure words = fc_report_new_figure(report);
    const char *title = part->title != NULL
                            ? part->title(&words, cluster)
                            : fc_figure_text(&words, "Fabricast %s study", report->study->name);
    const char *subtitle = part->subtitle != NULL
                               ? part->subtitle(&words, cluster, report->outcomes[0].result)
                           : has_cluster ? fc_figure_cluster(&words, cluster)
                                         : report->study->summary;
    report->page = (fc_html_page){title, subtitle, report->sections, FC_REPORT_SECTIONS};
}

fc_status fc_report_build(const fc_study *study, const fc_alternative *alternatives, size_t count,
                          fc_report *report, fc_error *error) {
    report->study = study;
    report->entry = fc_study_entry_of(study);
    memcpy(report->sections, empty_sections, sizeof empty_sections);
    FC_TRY(evaluate(report, alternatives, count, error));
    const bool has_cluster = !study->skips_system || report->entry->review.choose_cluster != NULL;
    name_page(report, has_cluster);
    add_forecast(report);
    if (count > 1) {
        FC_TRY(add_alternatives(report, error));
    }
    if (has_cluster && !report->entry->review.lists_parts) {
        FC_TRY(add_parts(report, error));
    }
    if (alternatives[0].inputs.range_count > 0) {
        FC_TRY(add_sensitivity(report, error));
    }
    fc_document *assumptions = document_of(report, FC_REPORT_ASSUMPTIONS);
    fc_provenance_constants(&report->cluster, true, assumptions);
    fc_report_assumptions(study, &report->cluster, assumptions);
    return report->described.arena.exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK;
}

void fc_report_free(fc_report *report) {
    for (size_t i = 0; i < report->outcome_count; i++) {
        fc_outcome_free(&report->outcomes[i]);
    }
    for (size_t i = 0; i < FC_REPORT_SECTIONS; i++) {
        fc_arena_free(&report->sections[i].document.arena);
    }
    fc_arena_free(&report->described.arena);
}
