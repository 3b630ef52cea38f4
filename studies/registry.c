#include "studies/registry.h"

#include "studies/collective/study.h"
#include "studies/link/study.h"
#include "studies/load/review.h"
#include "studies/load/study.h"
#include "studies/optical/study.h"
#include "studies/plan/review.h"
#include "studies/quote/study.h"
#include "studies/serve/study.h"
#include "studies/topology/study.h"
#include "studies/train/study.h"
#include "studies/workload/study.h"

static const fc_study_entry entries[] = {
    {&fc_link_study, fc_link_figures, FC_FORECAST_COLLECTIVE, .borrows_evidence = true},
    {&fc_topology_study, fc_topology_figures, FC_FORECAST_COLLECTIVE, .borrows_evidence = true,
     .review = {.lists_parts = true}},
    {&fc_collective_study, fc_collective_figures, .forecast = FC_FORECAST_COLLECTIVE},
    {&fc_optical_study, fc_optical_figures, FC_FORECAST_COLLECTIVE, .borrows_evidence = true},
    {&fc_train_study, fc_train_figures, FC_FORECAST_TRAINING,
     .review = {"model", .title = fc_train_title}},
    {&fc_serve_study, fc_serve_figures, FC_FORECAST_SERVING,
     .review = {"serving", .title = fc_serve_title}},
    {&fc_workload_study, fc_workload_figures, FC_FORECAST_COLLECTIVE, .borrows_evidence = true,
     .review = {.claims = "phases"}},
    {&fc_load_study, fc_load_figures, FC_FORECAST_TRAINING,
     .review = {.evidence_case = fc_largest_job_case}},
    {&fc_plan_study, fc_plan_figures, FC_FORECAST_TRAINING,
     .review = {"goal", .choose_cluster = fc_plan_cluster, .title = fc_plan_title,
                .subtitle = fc_plan_subtitle, .evidence_case = fc_largest_job_case}},
    {&fc_quote_study, fc_quote_figures, FC_FORECAST_TRAINING,
     .review = {.choose_cluster = fc_quote_best_cluster, .title = fc_quote_title}},
};

const fc_study_entry *fc_study_entry_at(size_t index) {
    return index < FC_COUNT_OF(entries) ? &entries[index] : NULL;
}

const fc_study *fc_study_at(size_t index) {
    return index < FC_COUNT_OF(entries) ? entries[index].study : NULL;
}

const fc_study *fc_study_find(const char *name) {
    const fc_study *study = NULL;
    for (size_t i = 0; (study = fc_study_at(i)) != NULL && strcmp(study->name, name) != 0; i++) {
    }
    return study;
}

const fc_study_entry *fc_study_entry_of(const fc_study *study) {
    const fc_study_entry *entry = entries;
    while (entry->study != study) {
        entry++;
    }
    return entry;
}
