/* The result of the `collective` study, and the same forecast at other sizes and algorithms. */
#ifndef FC_STUDIES_COLLECTIVE_STUDY_H
#define FC_STUDIES_COLLECTIVE_STUDY_H

#include "analysis/evidence/forecast.h"
#include "analysis/figures/recipe.h"
#include "model/moe.h"

typedef struct {
    fc_collective_time time;
    int64_t ranks;
    double size_bytes; /* of an MoE exchange: tokens x top_k x a token's bytes; 0 for a barrier */
    double algbw_bytes_per_s; /* these two are FC_ABSENT where no data moves */
    double busbw_bytes_per_s;
    double copies_bound_s; /* FC_ABSENT but for an MoE exchange */
    double wire_floor_s;
    fc_placement placement;
    double placement_slowdown; /* only under fc_case.with_details */
    const char *basis;
    double time_p10_s, time_p90_s; /* only under fc_case.with_ranges */
} fc_collective_result;

/* The case's operation over all its GPUs. It borrows from the case. */
typedef struct {
    fc_group_path path;
    fc_op op;
    double size_bytes;
    fc_moe_exchange exchange; /* of dispatch and combine */
} fc_collective_job;

fc_status fc_collective_job_of(const fc_case *input, fc_collective_job *job, fc_error *error);

/* The job under another algorithm or size; an MoE exchange changes its tokens to match. */
fc_status fc_collective_job_time(const fc_collective_job *job, fc_algorithm algorithm,
                                 double size_bytes, fc_collective_time *time, fc_error *error);

/* One algorithm's turn, from this size up to the next crossover. */
typedef struct {
    double from_bytes;
    fc_algorithm algorithm;
    fc_protocol protocol;
} fc_crossover;

enum { FC_MAX_CROSSOVERS = 24 };

typedef struct {
    fc_crossover at[FC_MAX_CROSSOVERS]; /* ascending; the first starts at the smallest size */
    size_t count;                       /* 0 if the algorithm cannot run */
} fc_crossovers;

/* The sizes, from 8 B or one token up to 64 GiB, at which the choice of `asked` (auto, sharp or
 * nvls) changes. With `by_protocol`, a change of protocol counts too. */
fc_crossovers fc_collective_crossovers(const fc_collective_job *job, fc_algorithm asked,
                                       bool by_protocol);

fc_forecast fc_collective_forecast(const fc_collective_result *result);

fc_status fc_collective_study_evaluate(const fc_case *input, void *memory, fc_error *error);
void fc_collective_describe(const fc_case *input, const void *result, fc_document *document);
void fc_collective_explain(const fc_case *input, const void *result, fc_document *document);

extern const fc_study fc_collective_study;
extern const fc_figure_recipe fc_collective_figures[];

#endif
