/* A design review's report: what the studies say of a scenario and its alternatives, in sections.
 */
#ifndef FC_STUDIES_REVIEW_REPORT_H
#define FC_STUDIES_REVIEW_REPORT_H

#include "analysis/alternative.h"
#include "analysis/case_rows.h"
#include "reports/html.h"
#include "studies/registry.h"

typedef enum {
    FC_REPORT_SUMMARY,
    FC_REPORT_PICTURES,
    FC_REPORT_ALTERNATIVES,
    FC_REPORT_CASES,
    FC_REPORT_FORECAST,
    FC_REPORT_PARTS,
    FC_REPORT_SENSITIVITY,
    FC_REPORT_ACCURACY, /* this and the command are the caller's to fill */
    FC_REPORT_COMMAND,
    FC_REPORT_ASSUMPTIONS,
    FC_REPORT_SECTIONS
} fc_report_section;

/* Start from a zeroed one, and free it with fc_report_free, after a failure too. */
typedef struct {
    const fc_study *study;
    const fc_study_entry *entry; /* the study's */
    fc_outcome outcomes[FC_MAX_ALTERNATIVES];
    size_t outcome_count;
    fc_case_rows rows;     /* of a sweep or a case table */
    fc_case cluster;       /* the base case, or the one that its plan chose */
    fc_document described; /* holds the study's own words, and the figures */
    fc_html_section sections[FC_REPORT_SECTIONS];
    fc_html_page page;
} fc_report;

/* The study that claims these inputs and varied keys, or NULL. */
const fc_study *fc_report_natural_study(const fc_inputs *inputs, const fc_key *varied,
                                        size_t varied_count);

/* They must outlive the report. */
typedef struct {
    const fc_alternative *alternatives; /* the base first */
    size_t alternative_count;
    const fc_sweep *sweep; /* may have no axes */
    const char *cases;     /* a path, or NULL */
} fc_report_subject;

/* The details are those of the base, which must have an answer, or else of the first row of a sweep
 * or case table that has one. */
fc_status fc_report_build(const fc_study *study, const fc_report_subject *subject,
                          fc_report *report, fc_error *error);

/* An empty figure to fill, and then the same added to a section. */
fc_figure fc_report_new_figure(fc_report *report);
void fc_report_add_figure(fc_report *report, fc_report_section section, const fc_figure *figure);

void fc_report_free(fc_report *report);

#endif
