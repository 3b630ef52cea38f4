/* The parts of reading a shape. Each starts from the type's defaults, which are in `shape`. */
#ifndef FC_SCENARIO_HF_READER_H
#define FC_SCENARIO_HF_READER_H

#include "scenario/hf/architectures.h"
#include "scenario/hf/keys.h"

#define FC_HF_EXPERT_KEYS "num_local_experts n_routed_experts num_experts moe_num_experts"

typedef struct {
    fc_hf_keys *keys;
    const fc_hf_architecture *architecture;
    fc_model_spec shape;
} fc_hf_reader;

static inline bool fc_hf_has(const fc_hf_reader *self, fc_hf_trait trait) {
    return (self->architecture->traits & trait) != 0;
}

/* Replaces a default by the file's value. The second refuses where there is neither. */
static inline void fc_hf_take(fc_hf_reader *self, const char *names, int64_t *value) {
    *value = fc_hf_count(self->keys, names, *value);
}

static inline void fc_hf_need(fc_hf_reader *self, const char *names, int64_t *value) {
    *value = fc_hf_needed(self->keys, names, *value);
}

/* mixers.c */
void fc_hf_read_windows(fc_hf_reader *self);
void fc_hf_read_layer_overrides(fc_hf_reader *self, const cJSON *layers);
void fc_hf_read_latent_attention(fc_hf_reader *self);
void fc_hf_read_delta_net(fc_hf_reader *self);
void fc_hf_read_kimi_linear(fc_hf_reader *self);

/* With FC_UNSET for the layers, layer_types counts them. */
void fc_hf_read_mamba(fc_hf_reader *self, int64_t recurrent_layers);

/* experts.c */
void fc_hf_read_experts(fc_hf_reader *self);

/* A shared MLP of any width does the work of so many experts. */
void fc_hf_share_mlp(fc_hf_reader *self, const char *width_keys, int64_t usual_width);

#endif
