/* The layout search's own settings, and the rules that a stack's preset gives it. */
#include "scenario/parameters/groups.h"

#define RULE(member) FC_FIELD(fc_training_spec, rules.member)

static const char *const interleavings[] = {"none", "groups", "rounds", "any", NULL};

static const char no_limit[] = "No limit, unless the stack's preset has one";

static const fc_parameter rows[] = {
    {"dp", FC_FIELD(fc_training_spec, layout.dp), FC_UNIT_COUNT, 1, FC_MAX_GPUS, "auto", "auto",
     .help = "Data-parallel ranks. GPUs beyond tp x cp x pp x dp stay idle; auto is the fastest."},
    {"layout_tie", FC_FIELD(fc_training_spec, layout_tie), FC_UNIT_FRACTION, 0, 0.5, "2%",
     .help =
         "Of the layouts this close to the fastest, auto takes the simplest, at its usual batch."},
    {"interleaving", RULE(interleaving), .initial = "any", .choices = interleavings,
     .standing = FC_ASSUMED, .source = no_limit,
     .help = "How the stack runs virtual stages: not at all, in whole groups of pp micro-batches, "
             "in floor(micro-batches / pp) equal rounds, or with any number from pp."},
    {"usual_zero", RULE(usual_zero), FC_UNIT_COUNT, 0, FC_LAST_ZERO_STAGE, "1",
     .standing = FC_ASSUMED, .source = "A distributed optimiser is the common choice",
     .help = "The ZeRO stage that auto counts as the simplest on this stack."},
    {"most_zero", RULE(most_zero), FC_UNIT_COUNT, 0, FC_LAST_ZERO_STAGE, "3",
     .standing = FC_ASSUMED, .source = no_limit, .help = "The highest ZeRO stage that auto takes."},
    {"most_pipeline_zero", RULE(most_pipeline_zero), FC_UNIT_COUNT, 0, FC_LAST_ZERO_STAGE, "3",
     .standing = FC_ASSUMED, .source = no_limit,
     .help = "The highest ZeRO stage that auto takes beside a pipeline."},
    {"context_chunks", RULE(context_chunks), FC_UNIT_COUNT, 1, 64, "2", .standing = FC_PUBLISHED,
     .source = "The Llama 3 Herd of Models, arXiv 2407.21783, 3.3.2",
     .help = "Equal pieces of a sequence that each context-parallel rank takes; two even out the "
             "work under a causal mask."},
    {"overlaps_recomputed_experts", RULE(overlaps_recomputed_experts), .initial = "on",
     .standing = FC_ASSUMED, .source = no_limit,
     .help = "Whether expert traffic still runs beside another micro-batch under full "
             "recomputation."},
    {"defers_weight_gradients", RULE(defers_weight_gradients), .initial = "on",
     .standing = FC_ASSUMED, .source = no_limit,
     .help = "Whether the stack comes with the zero-bubble and dualpipe schedules."},
};

FC_DEFINE_PARAMETERS(fc_layout_parameters, rows);
