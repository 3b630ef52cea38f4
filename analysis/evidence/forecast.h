/* A forecast, as its basis and its range see it. Each kind has a descriptor in kinds/. */
#ifndef FC_ANALYSIS_EVIDENCE_FORECAST_H
#define FC_ANALYSIS_EVIDENCE_FORECAST_H

#include "analysis/case.h"
#include "scenario/trial.h"

typedef struct fc_forecast fc_forecast;

struct fc_forecast {
    fc_forecast_kind kind;
    size_t figure;        /* for a kind that forecasts several */
    const void *choices;  /* what was chosen where the scenario says auto; may be NULL */
    double least_share;   /* of the forecast, that the hardware's peaks alone need */
    double traffic_share; /* of the forecast, that is spent waiting for a fabric */

    /* For ranges: the time for a changed case, or 0 if there is none. It holds `self->choices`
     * fixed, and makes them anew if that is NULL. */
    double (*repeat)(const fc_case *input, const fc_forecast *self);
    const void *context; /* whatever else `repeat` needs */
};

/* The width of the model's own error lies between those of two bands. */
typedef struct {
    fc_error_band first, second;
    double second_share;
} fc_band_mix;

/* A parameter that holds the largest measured job on one family of GPU or link. */
typedef struct {
    size_t offset;          /* of an int64_t in fc_scenario */
    fc_key_fabric hardware; /* FC_NO_FABRIC is the GPU; a fabric counts if it is the outermost */
} fc_reach;

enum { FC_MAX_REGIMES = 3, FC_MAX_REACHES = 3 };

typedef struct {
    const char *sections; /* of the parameters that bear on it, as fc_study spells them */
    const char *unjudged; /* keys, with commas between, that only ask a question or repeat a run */
    size_t choices_offset, choices_bytes; /* where fc_forecast.choices go in fc_scenario */
    fc_reach reaches[FC_MAX_REACHES];
    size_t reach_count;  /* 0 if more GPUs only repeat what fewer do */
    bool is_all_traffic; /* so a fabric's error is the forecast's, and the GPU's peaks hardly count
                          */

    /* The share of left-out rows that `make refit` sets the widths for. A quantile of a dozen
     * clusters flatters the next one, so it may be more than the 80% that a range claims. */
    double aimed_coverage;

    /* Fills the members of a trial that describe the work, and names that work. */
    void (*describe_work)(const fc_case *input, fc_trial *trial);
    const char *(*work_name)(const fc_trial *trial);

    /* Optional: which of up to FC_MAX_REGIMES sorts of work this is. Each sort reads other
     * parameters, and has its own measured values unless it `shares_extents`. */
    size_t (*regime)(const fc_case *input);
    bool shares_extents;

    /* Optional: whether the job, though it spans several domains, sends nothing between them. */
    bool (*keeps_to_domains)(const fc_case *input, const fc_forecast *forecast);

    fc_band_mix (*bands)(const fc_case *input, const fc_forecast *forecast);
} fc_forecast_descriptor;

const fc_forecast_descriptor *fc_forecast_descriptor_of(fc_forecast_kind kind);

/* Whether the job's ranks lie in more than one scale-up domain. */
static inline bool fc_case_crosses_network(const fc_case *input) {
    return input->allocation.domains > 1;
}

/* Whether the forecast rests on the GPU, which it always does, or on this fabric. */
static inline bool fc_forecast_uses(const fc_case *input, const fc_forecast *forecast,
                                    fc_key_fabric part) {
    if (part != FC_NETWORK_FABRIC) {
        return part == FC_NO_FABRIC || input->system.scale_up_domain > 1;
    }
    const fc_forecast_descriptor *kind = fc_forecast_descriptor_of(forecast->kind);
    return fc_case_crosses_network(input) &&
           (kind->keeps_to_domains == NULL || !kind->keeps_to_domains(input, forecast));
}

static inline size_t fc_regime_of(const fc_case *input, fc_forecast_kind kind) {
    const fc_forecast_descriptor *descriptor = fc_forecast_descriptor_of(kind);
    return descriptor->regime != NULL ? descriptor->regime(input) : 0;
}

#endif
