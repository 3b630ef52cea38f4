/* What a config.json leaves unsaid: the structure and defaults that its model_type implies. */
#ifndef FC_SCENARIO_HF_ARCHITECTURES_H
#define FC_SCENARIO_HF_ARCHITECTURES_H

#include "workloads/transformer/shape.h"

typedef enum {
    FC_HF_PLAIN_MLP = 1 << 0,     /* two matrices */
    FC_HF_USUAL_FFN = 1 << 1,     /* the MLP's width may be left out, and is then 4 x hidden */
    FC_HF_USUAL_KV = 1 << 2,      /* key-value heads may be left out, and are then one per head */
    FC_HF_TIED = 1 << 3,          /* unless tie_word_embeddings says otherwise */
    FC_HF_POSITIONS = 1 << 4,     /* a learned table */
    FC_HF_ENCODER = 1 << 5,       /* no causal mask */
    FC_HF_EXPERTS = 1 << 6,       /* as wide as intermediate_size unless it gives their own width */
    FC_HF_FINE_EXPERTS = 1 << 7,  /* it must give their width */
    FC_HF_LATENT = 1 << 8,        /* MLA */
    FC_HF_WINDOWS = 1 << 9,       /* it honours sliding_window */
    FC_HF_WINDOW_SWITCH = 1 << 10 /* but only under use_sliding_window */
} fc_hf_trait;

/* Keys that only one architecture has, or that it reads in its own way. */
typedef enum {
    FC_HF_NO_QUIRK,
    FC_HF_MULTI_QUERY,
    FC_HF_MPT,
    FC_HF_OPT,
    FC_HF_CHATGLM,
    FC_HF_LLAMA_4,
    FC_HF_GEMMA_4
} fc_hf_quirk;

typedef struct {
    const char *model_types; /* separated by spaces */
    unsigned traits;
    fc_hf_quirk quirk;
    int64_t global_period; /* every so many layers one has no window; 0 if all have one */
    fc_model_spec defaults;
} fc_hf_architecture;

/* NULL past the last. */
const fc_hf_architecture *fc_hf_architecture_at(size_t index);

#endif
