#include "studies/plan/study.h"

#include "studies/plan/describe.h"
#include "studies/plan/planner.h"

static const void *row(const void *answer, size_t index) {
    const fc_plan_result *result = answer;
    if (index == 0 || result->rows == FC_ROWS_RANKING) {
        return index == 0 || index < result->ranked_count ? &result->ranked[index] : NULL;
    }
    return index <= result->frontier_count ? &result->frontier[index - 1] : NULL;
}

#define PLAN(member) FC_FIELD(fc_plan, member)
#define COUNT(name, member, flags, label, help) \
    { name, PLAN(member), FC_UNIT_COUNT, flags, NULL, label, help }
#define USD(name, member, flags, label, help) \
    { name, PLAN(member), FC_UNIT_USD, flags, NULL, label, help }
#define DAYS(name, member, flags, label, help) \
    { name, PLAN(member), FC_UNIT_DAYS, flags, NULL, label, help }
#define WORD(name, member, flags, choices, label, help) \
    { name, PLAN(member), FC_UNIT_NONE, flags, choices, label, help }

enum { SHOWN = FC_COLUMN_DEFAULT, RANGE = FC_COLUMN_RANGE };

static const fc_column columns[] = {
    COUNT("gpus", train.gpus, SHOWN, "GPUs", "That the job runs on."),
    DAYS("days", train.days, SHOWN, "Time to train", "With failures and checkpoints."),
    USD("cost_usd", cost_usd, SHOWN | FC_COLUMN_HEADLINE, "Cost",
        "What the plan is ranked by: the purchase price, unless goal.cost is ownership."),
    {"power_watts", PLAN(costs.facility_watts), FC_UNIT_WATTS, SHOWN, NULL, "Power",
     "Rated power at the facility, with the PUE."},
    WORD("gpu", design.gpu, SHOWN, NULL, "GPU", "The value of cluster.gpu."),
    WORD("link", design.link, SHOWN, NULL, "Link", "The value of network.link."),
    WORD("topology", design.topology, SHOWN, fc_topology_names, "Topology", "Of the network."),
    WORD("oversubscription", design.oversubscription, SHOWN, NULL, "Oversubscription",
         "At the network's leaves."),
    WORD("sharp", design.sharp, SHOWN, NULL, "SHARP", "Whether the network's switches reduce."),
    COUNT("paid_gpus", costs.paid_gpus, SHOWN, "GPUs bought", "Idle ones included."),
    COUNT("tp", train.step.layout.tp, SHOWN, "TP", "Tensor-parallel ranks."),
    COUNT("pp", train.step.layout.pp, SHOWN, "PP", "Pipeline stages."),
    COUNT("ep", train.step.layout.ep, SHOWN, "EP", "Expert-parallel ranks."),
    COUNT("global_batch", train.global_batch, SHOWN, "Global batch", "Sequences in one step."),
    WORD("verdict", verdict, SHOWN, NULL, "Verdict", "Why it won or lost."),
    WORD("scale_up_link", design.scale_up_link, 0, NULL, "Scale-up link",
         "The value of scale_up.link."),
    COUNT("scale_up_domain", scale_up_domain, 0, "Scale-up domain", "GPUs in use in each."),
    COUNT("servers", costs.servers, 0, "Servers", "Or racks, as costs.server_gpus says."),
    COUNT("switches", switches, 0, "Switches", "Of the network."),
    COUNT("cables", cables, 0, "Cables", "Of the network."),
    COUNT("transceivers", transceivers, 0, "Transceivers", "Of the network."),
    COUNT("cp", train.step.layout.cp, 0, "CP", "Context-parallel ranks."),
    COUNT("dp", train.step.dp, 0, "DP", "GPUs / (tp x cp x pp)."),
    COUNT("vpp", train.step.layout.vpp, 0, "VPP", "Virtual stages on each rank."),
    COUNT("micro_batch", train.step.layout.micro_batch, 0, "Micro-batch",
          "Sequences in one forward pass."),
    COUNT("zero", train.step.layout.zero, 0, "ZeRO", "The ZeRO stage."),
    WORD("recompute", train.step.layout.recompute, 0, fc_recompute_names, "Recompute",
         "Forward work repeated to save memory."),
    {"step_time_s", PLAN(train.step.time_s), FC_UNIT_SECONDS, 0, NULL, "Step time",
     "One optimiser step."},
    {"mfu", PLAN(train.mfu), FC_UNIT_FRACTION, 0, NULL, "MFU", "As `train` counts it."},
    {"memory_bytes", PLAN(train.step.memory.total_bytes), FC_UNIT_MEMORY_BYTES, 0, NULL, "Memory",
     "Peak on one GPU of the fullest stage."},
    DAYS("failure_free_days", train.failure_free_days, 0, "Without failures",
         "The time to train if nothing failed."),
    USD("servers_usd", costs.servers_usd, 0, "Servers' price", "As sold, NICs included."),
    USD("fabric_usd", costs.fabric_usd, 0, "Fabric's price", "Switches, cables and optics."),
    USD("purchase_usd", costs.purchase_usd, 0, "Purchase price", "Servers, fabric and spares."),
    USD("ownership_usd", costs.ownership_usd, 0, "Cost of ownership",
        "Purchase, energy, hosting and support over the service life."),
    USD("job_cost_usd", train.job_cost_usd, 0, "Job's share", "Of the cost of ownership."),
    USD("rental_usd", rental_usd, 0, "Renting", "The same GPUs for the job's days."),
    DAYS("days_p10", train.days_p10, RANGE, "Time, p10", "One run in ten should be faster."),
    DAYS("days_p90", train.days_p90, RANGE, "Time, p90", "One run in ten should be slower."),
    {"deadline_chance", PLAN(chance), FC_UNIT_FRACTION, RANGE, NULL, "Chance",
     "Of meeting the deadline."},
    COUNT("confident_gpus", confident_gpus, RANGE, "GPUs for confidence",
          "The recommended design's size that meets the deadline with goal.confidence."),
    USD("confident_cost_usd", confident_cost_usd, RANGE, "Cost of confidence", "Of that size."),
    WORD("basis", train.basis, SHOWN, NULL, "Basis", "What the forecast rests on."),
};

const fc_study fc_plan_study = {
    .name = "plan",
    .summary = "The cheapest cluster that meets a deadline, or the fastest within a budget",
    .examples = "fabricast plan --set model.preset=llama-3.1-70b --set goal.deadline=30d\n"
                "fabricast plan --set model.preset=llama-3.1-8b --set goal.budget=20M "
                "--set goal.candidate_gpus=h100,b200,mi355x\n"
                "fabricast plan --set model.preset=qwen3-30b-a3b --set goal.power=2MW --format csv",
    .reads = {"cluster job sites scale_up network optical collective model training reliability "
              "costs goal uncertainty",
              FC_COLLECTIVE_QUESTION FC_OPTICAL_QUESTION},
    .columns = columns,
    .column_count = FC_COUNT_OF(columns),
    .result_bytes = sizeof(fc_plan_result),
    .skips_system = true,
    .is_slow = true,
    .evaluate = fc_plan_evaluate,
    .describe = fc_plan_describe,
    .explain = fc_plan_explain,
    .row = row,
    .pin = fc_plan_pin,
};
