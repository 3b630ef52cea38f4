#include "studies/review/report.h"

#include "analysis/evidence/provenance.h"
#include "analysis/figures/any_study.h"
#include "analysis/figures/parts.h"
#include "analysis/placement.h"
#include "core/text.h"
#include "scenario/key_words.h"
#include "studies/review/assumptions.h"
#include "studies/review/variations.h"
#include "studies/review/verdict.h"
#include "studies/topology/study.h"

static const fc_html_section empty_sections[FC_REPORT_SECTIONS] = {
    [FC_REPORT_SUMMARY] = {"Summary", .is_lead = true},
    [FC_REPORT_PICTURES] = {.title = "In pictures"},
    [FC_REPORT_ALTERNATIVES] = {.title = "Alternatives"},
    [FC_REPORT_CASES] = {.title = "Cases"},
    [FC_REPORT_FORECAST] = {.title = "Forecast"},
    [FC_REPORT_PARTS] = {.title = "The fabric and its parts"},
    [FC_REPORT_SENSITIVITY] = {.title = "Sensitivity"},
    [FC_REPORT_ACCURACY] = {.title = "Evidence"},
    [FC_REPORT_COMMAND] = {.title = "To reproduce"},
    [FC_REPORT_ASSUMPTIONS] = {"Assumptions", .is_small_print = true},
};

static bool sets_section(const fc_inputs *inputs, const fc_key *varied, size_t varied_count,
                         const char *section) {
    bool sets = (inputs->phases != NULL && strcmp(section, "phases") == 0) ||
                (inputs->jobs.count > 0 && strcmp(section, "goal") == 0);
    for (size_t i = 0; i < inputs->setting_count; i++) {
        sets |= strcmp(fc_key_section(inputs->settings[i].key), section) == 0;
    }
    for (size_t i = 0; i < varied_count; i++) {
        sets |= strcmp(fc_key_section(varied[i]), section) == 0;
    }
    return sets;
}

const fc_study *fc_report_natural_study(const fc_inputs *inputs, const fc_key *varied,
                                        size_t varied_count) {
    const fc_study *natural = NULL;
    const fc_study_entry *entry = NULL;
    for (size_t i = 0; (entry = fc_study_entry_at(i)) != NULL; i++) {
        if (entry->study->takes_quotes && inputs->quote_count > 0) {
            return entry->study;
        }
        if (entry->review.claims != NULL &&
            sets_section(inputs, varied, varied_count, entry->review.claims)) {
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

/* A figure that this case does not have is left out. The diagram of a fabric comes with its parts.
 */
static void add_recipe(fc_report *report, const fc_figure_recipe *recipe) {
    const fc_outcome *base = &report->outcomes[0];
    fc_figure figure = fc_report_new_figure(report);
    if (recipe->build(&base->input, base->result, &figure, NULL) == FC_OK &&
        (figure.kind != FC_FIGURE_TIERS || report->entry->review.lists_parts)) {
        fc_report_add_figure(report, FC_REPORT_PICTURES, &figure);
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
        FC_DOC_HEADING(summary, "A: %s", base->words);
    }
    if (report->rows.count > 0) {
        FC_DOC_HEADING(summary, "In detail: %s", base->words);
    }
    const size_t opening = opening_length(described);
    for (size_t i = 0; i < described->block_count; i++) {
        add_block(i < opening ? summary : document_of(report, FC_REPORT_FORECAST),
                  described->blocks[i]);
    }
    for (const fc_figure_recipe *recipe = report->entry->figures; recipe->name != NULL; recipe++) {
        add_recipe(report, recipe);
    }
}

/* What a reader who signs should know last: the soft spots, and what no figure includes. */
static void add_caveats(fc_report *report, const fc_sensitivity *sensitivity) {
    const fc_outcome *base = &report->outcomes[0];
    fc_document *summary = document_of(report, FC_REPORT_SUMMARY);
    if (sensitivity != NULL) {
        const fc_swing *widest = &sensitivity->swings[0];
        const fc_unit unit = sensitivity->column->unit;
        const fc_words input = fc_key_in_words(widest->range.key);
        if (fc_is_absent(widest->ends[0].result) || fc_is_absent(widest->ends[1].result)) {
            FC_DOC_NOTE(summary, "%s matters most: part of its range has no answer.", input.text);
        } else {
            FC_DOC_NOTE(summary, "%s matters most: its range moves the result from %s to %s.",
                        input.text, fc_show(widest->ends[0].result, unit).text,
                        fc_show(widest->ends[1].result, unit).text);
        }
    }
    fc_provenance_note(report->study, &base->input, base->result, summary);
    if (fc_text_has_word(report->study->reads.sections, "costs")) {
        FC_DOC_NOTE(summary, "Not counted: %sstaff, tax, the building and resale value.",
                    report->cluster.scenario.costs.bill == FC_BILL_HARDWARE
                        ? "storage, other networks, racks, installation, licences, capital, "
                        : "");
    }
}

static fc_status add_rows(fc_report *report, const fc_report_subject *subject, fc_error *error) {
    const fc_study *study = report->study;
    const fc_column *headline = fc_study_headline(study);
    fc_figure figure = fc_report_new_figure(report);
    if (subject->cases != NULL) {
        FC_TRY(fc_cases_figure(study, &report->rows, headline, &figure, error));
    } else {
        FC_TRY(fc_sweep_figure(study, &subject->alternatives->inputs, subject->sweep, headline,
                               FC_SWEEP_NATURAL, &figure, error));
    }
    fc_report_add_figure(report, FC_REPORT_PICTURES, &figure);
    fc_report_cases_span(study, &report->rows, document_of(report, FC_REPORT_SUMMARY));
    fc_report_cases(study, &report->rows, document_of(report, FC_REPORT_CASES));
    return FC_OK;
}

static fc_status add_alternatives(fc_report *report, fc_error *error) {
    const fc_study *study = report->study;
    fc_report_alternatives(study, report->outcomes, report->outcome_count,
                           document_of(report, FC_REPORT_ALTERNATIVES));
    fc_figure figure = fc_report_new_figure(report);
    FC_TRY(fc_comparison_figure(study, report->outcomes, report->outcome_count,
                                fc_study_compared_by(study, &report->outcomes[0].input), &figure,
                                error));
    fc_report_add_figure(report, FC_REPORT_PICTURES, &figure);
    return FC_OK;
}

static fc_status add_parts(fc_report *report, fc_error *error) {
    fc_topology_result result;
    FC_TRY(fc_study_run(&fc_topology_study, &report->cluster, &result, error));
    fc_figure figure = fc_report_new_figure(report);
    FC_TRY(fc_fabric_figure(&report->cluster, NULL, &figure, error));
    fc_report_add_figure(report, FC_REPORT_PICTURES, &figure);
    fc_topology_study.describe(&report->cluster, &result, document_of(report, FC_REPORT_PARTS));
    return FC_OK;
}

static fc_status add_sensitivity(fc_report *report, fc_sensitivity *sensitivity, fc_error *error) {
    FC_TRY(fc_sensitivity_run(report->study, &report->outcomes[0].input,
                              fc_study_compared_by(report->study, &report->outcomes[0].input),
                              sensitivity, error));
    fc_figure figure = fc_report_new_figure(report);
    fc_sensitivity_figure(sensitivity, &figure);
    fc_report_add_figure(report, FC_REPORT_PICTURES, &figure);
    fc_sensitivity_describe(sensitivity, document_of(report, FC_REPORT_SENSITIVITY));
    return FC_OK;
}

static fc_status evaluate_rows(fc_report *report, const fc_report_subject *subject,
                               fc_error *error) {
    const fc_inputs *inputs = &subject->alternatives->inputs;
    fc_case_rows *rows = &report->rows;
    FC_TRY(subject->cases != NULL
               ? fc_case_rows_run(report->study, inputs, subject->cases, rows, error)
               : fc_sweep_rows_run(report->study, inputs, subject->sweep, rows, error));
    size_t first = 0;
    while (first + 1 < rows->count && rows->outcomes[first].status != FC_OK) {
        first++;
    }
    fc_outcome *base = &report->outcomes[report->outcome_count++];
    if (fc_outcome_run(report->study, &rows->inputs[first], rows->outcomes[first].name, base) !=
        FC_OK) {
        *error = base->error;
    }
    return base->status;
}

/* An alternative may have no answer, and the report then says why. */
static fc_status evaluate_alternatives(fc_report *report, const fc_report_subject *subject,
                                       fc_error *error) {
    for (size_t i = 0; i < subject->alternative_count; i++) {
        const fc_alternative *alternative = &subject->alternatives[i];
        fc_outcome *outcome = &report->outcomes[report->outcome_count++];
        const fc_status status =
            fc_outcome_run(report->study, &alternative->inputs, alternative->name, outcome);
        outcome->words = alternative->words;
        if (status == FC_FAILED || (status != FC_OK && i == 0)) {
            *error = outcome->error;
            return status;
        }
    }
    return FC_OK;
}

static fc_status evaluate(fc_report *report, const fc_report_subject *subject, fc_error *error) {
    const bool has_rows = subject->cases != NULL || subject->sweep->axis_count > 0;
    FC_TRY((has_rows ? evaluate_rows : evaluate_alternatives)(report, subject, error));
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
    if (report->rows.count > 0) {
        title = fc_figure_text(&words, "%s in %s%zu cases", fc_study_headline(report->study)->label,
                               report->rows.has_more ? "over " : "", report->rows.count);
        subtitle = report->study->summary;
    }
    report->page = (fc_html_page){title, subtitle, report->sections, FC_REPORT_SECTIONS};
}

fc_status fc_report_build(const fc_study *study, const fc_report_subject *subject,
                          fc_report *report, fc_error *error) {
    report->study = study;
    report->entry = fc_study_entry_of(study);
    memcpy(report->sections, empty_sections, sizeof empty_sections);
    FC_TRY(evaluate(report, subject, error));
    const bool has_cluster = !study->skips_system || report->entry->review.choose_cluster != NULL;
    name_page(report, has_cluster);
    if (report->rows.count > 0) {
        FC_TRY(add_rows(report, subject, error));
    }
    if (report->outcome_count > 1) {
        FC_TRY(add_alternatives(report, error));
    }
    add_forecast(report);
    fc_sensitivity sensitivity;
    const bool has_ranges = subject->alternatives->inputs.range_count > 0;
    if (has_ranges) {
        FC_TRY(add_sensitivity(report, &sensitivity, error));
    }
    if (has_cluster && !report->entry->review.lists_parts) {
        FC_TRY(add_parts(report, error));
    }
    add_caveats(report, has_ranges ? &sensitivity : NULL);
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
    fc_case_rows_free(&report->rows);
    fc_arena_free(&report->described.arena);
}
