/* What a config.json leaves unsaid: the structure and defaults that its model_type implies. */
#ifndef FC_SCENARIO_HF_ARCHITECTURES_H
#define FC_SCENARIO_HF_ARCHITECTURES_H

#include "workloads/transformer/shape.h"

typedef enum {
    FC_HF_PLAIN_MLP = 1 << 0, /* two matrices */
    FC_HF_OWN_CODE = 1 << 1,  /* its defaults are unknown */
    FC_HF_POSITIONS = 1 << 2, /* a learned table */
    FC_HF_ENCODER = 1 << 3,   /* no causal mask */
    FC_HF_EXPERTS = 1 << 4,   /* as wide as intermediate_size unless they have their own width */
    FC_HF_LATENT = 1 << 5,    /* MLA */
    FC_HF_GATED_ATTENTION = 1 << 6,
    FC_HF_WINDOWS = 1 << 7,      /* it honours sliding_window */
    FC_HF_WINDOW_SWITCH = 1 << 8 /* but only under use_sliding_window */
} fc_hf_trait;

/* Which layers have the window, where the file does not list them. */
typedef enum {
    FC_HF_WINDOWS_BUT_EVERY, /* all but every period-th; all without a period */
    FC_HF_WINDOWS_EVERY,     /* every period-th */
    FC_HF_WINDOWS_FROM,      /* those from max_window_layers on */
    FC_HF_WINDOWS_ALTERNATE  /* every second one before max_window_layers */
} fc_hf_windowing;

/* Keys that only one architecture has, or that it reads in its own way. */
typedef enum {
    FC_HF_NO_QUIRK,
    FC_HF_MULTI_QUERY,
    FC_HF_MPT,
    FC_HF_OPT,
    FC_HF_CHATGLM,
    FC_HF_LLAMA_4,
    FC_HF_GEMMA_4,
    FC_HF_DELTA_NET,
    FC_HF_KIMI_LINEAR,
    FC_HF_MAMBA,
    FC_HF_BAMBA,
    FC_HF_GRANITE_HYBRID,
    FC_HF_NEMOTRON_H
} fc_hf_quirk;

typedef struct {
    const char *model_types; /* separated by spaces */
    unsigned traits;
    fc_hf_quirk quirk;
    fc_hf_windowing windowing;
    int64_t period;          /* one layer in so many has no window, or no recurrence */
    int64_t window_boundary; /* the default of max_window_layers */
    int64_t shared_width;    /* that of the shared expert's width */
    fc_model_spec defaults;  /* `dense_layers` is the first layer with experts */
} fc_hf_architecture;

/* NULL past the last. */
const fc_hf_architecture *fc_hf_architecture_at(size_t index);

#endif
