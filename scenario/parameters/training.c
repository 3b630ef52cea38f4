#include "scenario/parameters/groups.h"

#define TRAINING(member) FC_FIELD(fc_training_spec, member)

enum {
    MAX_WAYS = 1 << 16,
    MAX_SEQUENCE = 1 << 24,
    MAX_RANKS = 1 << 24,
    MAX_LORA_RANK = 4096,
    MAX_SYNC_STEPS = 1000000
};

static const char *const gradient_collectives[] = {"auto", "allreduce", NULL};
static const char *const context_exchanges[] = {"ring", "alltoall", NULL};
static const char *const tunings[] = {"tuned", "stock", NULL};
static const char *const dispatchers[] = {"auto", "alltoall", "deepep", NULL};

static const fc_parameter rows[] = {
    {"tokens", TRAINING(tokens), FC_UNIT_LARGE_COUNT, 1, 1e18, "15T",
     .help = "Tokens to train on."},
    {"log", TRAINING(log), .initial = "none", "none", .is_path = true,
     .help = "A Megatron log to take the model, GPU count, layout and batch from."},
    {"seq_len", TRAINING(seq_len), FC_UNIT_COUNT, 1, MAX_SEQUENCE, "4096",
     .help = "Tokens in one sequence."},
    {"global_batch", TRAINING(layout.global_batch), FC_UNIT_COUNT, 1, FC_MOST_BATCH, "auto", "auto",
     .help = "Sequences in one step; auto is the fastest of 0.71 to 1.41 times batch_tokens."},
    {"batch_tokens", TRAINING(batch_tokens), FC_UNIT_LARGE_COUNT, 1, 1e11, "auto", "auto",
     .help = "Tokens in one step that an automatic global_batch aims for; auto is one of the next "
             "two."},
    {"pretraining_batch_tokens", TRAINING(pretraining_batch_tokens), FC_UNIT_LARGE_COUNT, 1, 1e11,
     "16777216",
     .help = "The usual batch when all weights are trained; model presets bring their own."},
    {"lora_batch_tokens", TRAINING(lora_batch_tokens), FC_UNIT_LARGE_COUNT, 1, 1e11, "1048576",
     .standing = FC_ASSUMED, .help = "The usual batch of fine-tuning, under lora_rank."},
    {"micro_batch", TRAINING(layout.micro_batch), FC_UNIT_COUNT, 1, MAX_WAYS, "auto", "auto",
     .help = "Sequences in one forward pass; auto is the fastest that fits."},
    {"tp", TRAINING(layout.tp), FC_UNIT_COUNT, 1, MAX_WAYS, "auto", "auto",
     .help = "Tensor-parallel ranks; auto is the fastest that fits."},
    {"pp", TRAINING(layout.pp), FC_UNIT_COUNT, 1, MAX_WAYS, "auto", "auto",
     .help = "Pipeline stages; auto is the fastest that fits."},
    {"cp", TRAINING(layout.cp), FC_UNIT_COUNT, 1, MAX_WAYS, "auto", "auto",
     .help = "Context-parallel ranks, which split each sequence. Left out beside a given tp or pp, "
             "it is 1."},
    {"ep", TRAINING(layout.ep), FC_UNIT_COUNT, 1, MAX_WAYS, "auto", "auto",
     .help = "Expert-parallel ranks; auto is the fastest that fits."},
    {"etp", TRAINING(layout.etp), FC_UNIT_COUNT, 1, MAX_WAYS, "auto", "auto",
     .help =
         "Ranks that split each expert's matrices. Left out beside a given tp, pp or ep, it is 1."},
    {"vpp", TRAINING(layout.vpp), FC_UNIT_COUNT, 1, MAX_WAYS, "auto", "auto",
     .help = "Virtual pipeline stages on each rank; auto is the fastest that fits."},
    {"zero", TRAINING(layout.zero), FC_UNIT_COUNT, 0, FC_LAST_ZERO_STAGE, "auto", "auto",
     .zero_is_a_value = true,
     .help = "ZeRO stage: 1 shards the optimiser state, 2 gradients too, 3 (FSDP) weights too. "
             "Left out beside a given tp or pp, it is 1."},
    {"shard_group", TRAINING(shard_group), FC_UNIT_COUNT, 1, MAX_RANKS, "all", "all",
     .help = "Data-parallel ranks that share one copy of the sharded state; fewer than all is "
             "HSDP."},
    {"recompute", TRAINING(layout.recompute), .initial = "auto", .choices = fc_recompute_names,
     .help = "Forward work repeated to save memory; auto is the fastest that fits."},
    {"schedule", TRAINING(schedule), .initial = "auto", .choices = fc_schedule_names,
     .help = "Pipeline schedule; auto is 1f1b, interleaved where vpp is above 1."},
    {"precision", TRAINING(precision), .initial = "bf16", .choices = fc_precision_names,
     .help = "Of the layers' matrix products. Under FP8 and FP4, attention and the output layer "
             "stay in 16 bits."},
    {"sequence_parallel", TRAINING(sequence_parallel), .initial = "on",
     .help = "Split norms and residuals over the tensor-parallel ranks."},
    {"flash_attention", TRAINING(flash_attention), .initial = "on",
     .help = "Fused attention, which never stores the scores."},
    {"overlap", TRAINING(overlap), .initial = "on",
     .help = "Run communication beside compute where the stack can."},
    {"gradient_collective", TRAINING(gradient_collective), .initial = "auto",
     .choices = gradient_collectives,
     .help = "Auto is ReduceScatter under ZeRO and AllReduce without; allreduce forces the one "
             "that switches can reduce."},
    {"context_exchange", TRAINING(context_exchange), .initial = "ring",
     .choices = context_exchanges,
     .help = "Context parallelism passes keys and values round a ring, or swaps heads for tokens."},
    {"site_split", TRAINING(site_split), .initial = "auto", .choices = fc_site_split_names,
     .help = "What crosses between sites: the gradients of replicas (dp), or the activations of "
             "pipeline stages (pp); auto is the faster."},
    {"sync_steps", TRAINING(sync_steps), FC_UNIT_COUNT, 1, MAX_SYNC_STEPS, "1",
     .help = "Steps that each site trains alone before the sites average their weights, as in "
             "DiLoCo. Convergence is not modelled."},
    {"tuning", TRAINING(tuning), .initial = "tuned", .choices = tunings,
     .help = "A tuned recipe, as benchmarks run, or the framework's stock settings: no captured "
             "graphs, few fused kernels."},
    {"dispatcher", TRAINING(dispatcher), .initial = "auto", .choices = dispatchers,
     .help =
         "What carries tokens to experts: the library's all-to-all, with a copy for each "
         "expert, or kernels like DeepEP's, with one for each GPU or node; auto is the faster."},
    {"lora_rank", TRAINING(lora_rank), FC_UNIT_COUNT, 1, MAX_LORA_RANK, "none", "none",
     .help = "Rank of LoRA's adapters on every matrix of the layers; none trains all the weights."},
    {"fp8_activations", TRAINING(fp8_activations), .initial = "off",
     .help =
         "Under FP8, also dispatch tokens to experts and keep the MLPs' activations in 8 bits."},
    {"alltoall_offload", TRAINING(alltoall_offload), .initial = "off",
     .help = "What if a co-processor ran the experts' all-to-all, so that it held no SMs."},
    {"expert_imbalance", TRAINING(expert_imbalance), FC_UNIT_NONE, 1, 1000, "1",
     .help = "Least load of the busiest expert-parallel rank over the mean, for its experts' "
             "work and for the exchange; expert_load_spread may give more."},
    {"gradient_bytes", TRAINING(gradient_bytes), FC_UNIT_NONE, 1, 4, "auto", "auto",
     .help = "Bytes of one gradient, as accumulated and as reduced. Auto is 4, or 2 under FP16; "
             "tuned FP8 and FP4 recipes accumulate 4 and send 2."},
    {"optimizer_bytes", TRAINING(optimizer_bytes), FC_UNIT_NONE, 0, 32, "12",
     .help = "Optimiser state for one weight; Adam keeps a master weight and two moments in FP32."},
    {"memory_reserve", TRAINING(memory_reserve), FC_UNIT_FRACTION, 0, 0.9, "0",
     .help = "Share of cluster.memory kept free. A device holds about 6% more than its data "
             "sheet's decimal figure, which is left for buffers and fragmentation."},
    {"memory_savers", TRAINING(memory_savers), .initial = "on",
     .help = "Where tp, pp and recompute are set and do not fit, turn on the stack's switches that "
             "save memory, such as 16-bit gradients, before refusing."},
    {"stack", TRAINING(stack), .initial = "megatron", .preset_kind = FC_PRESET_STACK,
     .help = "The training software."},
    {"stack_year", TRAINING(stack_year), FC_UNIT_COUNT, 2015, 2100, "2026",
     .help = "Year of the software; later than 2026 counts as 2026."},
};

FC_DEFINE_PARAMETERS(fc_training_parameters, rows);
