/* The optical study's result: one step's traffic on an alternating network and on its rivals. */
#ifndef FC_STUDIES_OPTICAL_STUDY_H
#define FC_STUDIES_OPTICAL_STUDY_H

#include "analysis/figures/recipe.h"

typedef enum {
    FC_DESIGN_ALTERNATING,
    FC_DESIGN_STATIC,  /* the same transceivers, split for good between mesh and rails */
    FC_DESIGN_DOUBLED, /* a full set of transceivers for each of the two networks */
    FC_DESIGN_PACKET,  /* the same ports into packet switches; only under fc_case.with_details */
    FC_DESIGNS
} fc_optical_design_kind;

extern const char *const fc_optical_design_labels[FC_DESIGNS];

typedef struct {
    double mesh_s;
    double rail_s;
    double handover_s; /* a step's two outages, which are also its barriers; 0 for a rival */
    double time_s;
    double break_even_s; /* the outage at which alternation ties with this design */
    double transceivers;
    double cost_usd;
    double power_watts;
} fc_optical_design;

typedef struct {
    int64_t gpus;
    int64_t mesh_gpus;
    int64_t rail_gpus;
    double ports_per_gpu;
    double outage_s;
    double transfer_s;
    double switched_transfer_s;
    double transfer_bytes_per_s;
    double outage_share;
    double static_mesh_share;
    fc_optical_phase mesh, rail;
    fc_optical_design design[FC_DESIGNS];
    double equal_cost_break_even_s; /* only under fc_case.with_details */
} fc_optical_result;

fc_status fc_optical_prepare(fc_case *input, fc_error *error);
fc_status fc_optical_evaluate(const fc_case *input, void *output, fc_error *error);
void fc_optical_describe(const fc_case *input, const void *result, fc_document *document);
void fc_optical_explain(const fc_case *input, const void *output, fc_document *document);

extern const fc_study fc_optical_study;
extern const fc_figure_recipe fc_optical_figures[];

#endif
