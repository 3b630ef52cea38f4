#include "studies/plan/columns.h"

#define OWN(name, member, unit, flags, label, help) \
    { name, FC_FIELD(fc_plan, member), FC_UNIT_##unit, flags, NULL, label, help }
#define JOB(name, unit, flags, label, help) OWN(#name, job.name, unit, flags, label, help)

enum { SHOWN = FC_COLUMN_DEFAULT, RANGE = FC_COLUMN_RANGE, DETAIL = FC_COLUMN_DETAIL };

const fc_column fc_plan_columns[] = {
    OWN("gpus", proposal.gpus, COUNT, SHOWN, "GPUs", "The value of cluster.gpus."),
    JOB(days, DAYS, SHOWN, "Time to train", "With failures and checkpoints."),
    OWN("cost_usd", proposal.cost_usd, USD, SHOWN | FC_COLUMN_HEADLINE, "Cost",
        "What the plan is ranked by: the purchase price, unless goal.cost is ownership."),
    OWN("power_watts", costs.facility_watts, WATTS, SHOWN, "Power",
        "Rated power at the facility, with the PUE."),
    OWN("gpu", design.gpu, NONE, SHOWN, "GPU", "The value of cluster.gpu."),
    OWN("link", design.link, NONE, SHOWN, "Link", "The value of network.link."),
    {"topology", FC_FIELD(fc_plan, design.topology), FC_UNIT_NONE, SHOWN, fc_topology_names,
     "Topology", "Of the network."},
    OWN("oversubscription", design.oversubscription, NONE, SHOWN, "Oversubscription",
        "At the network's leaves."),
    OWN("sharp", design.sharp, NONE, SHOWN, "SHARP", "Whether the network's switches reduce."),
    OWN("paid_gpus", costs.paid_gpus, COUNT, SHOWN, "GPUs bought", "Idle ones included."),
    JOB(tp, COUNT, SHOWN, "TP", "Tensor-parallel ranks."),
    JOB(pp, COUNT, SHOWN, "PP", "Pipeline stages."),
    JOB(ep, COUNT, SHOWN, "EP", "Expert-parallel ranks."),
    JOB(global_batch, COUNT, SHOWN, "Global batch", "Sequences in one step."),
    OWN("verdict", verdict, NONE, SHOWN, "Verdict", "Why it won or lost."),
    JOB(used_gpus, COUNT, SHOWN, "GPUs in use", "That the layout runs on."),
    JOB(usd_per_million_tokens, USD, SHOWN, "Cost of 1M tokens",
        "Trained on or generated, from the cost of ownership."),
    OWN("scale_up_link", design.scale_up_link, NONE, 0, "Scale-up link",
        "The value of scale_up.link."),
    OWN("scale_up_domain", scale_up_domain, COUNT, 0, "Scale-up domain", "GPUs in each."),
    OWN("servers", costs.servers, COUNT, 0, "Servers", "Or racks, as costs.server_gpus says."),
    OWN("switches", switches, COUNT, 0, "Switches", "Of the network."),
    OWN("cables", cables, COUNT, 0, "Cables", "Of the network."),
    OWN("transceivers", transceivers, COUNT, 0, "Transceivers", "Of the network."),
    OWN("nic_use", proposal.nic_use, FRACTION, 0, "NIC use",
        "The share of the NICs' rate that the GPUs' host links can feed."),
    JOB(cp, COUNT, 0, "CP", "Context-parallel ranks."),
    JOB(dp, COUNT, 0, "DP", "Data-parallel ranks."),
    JOB(etp, COUNT, 0, "ETP", "Ranks that split an expert."),
    JOB(vpp, COUNT, 0, "VPP", "Virtual stages on each rank."),
    JOB(micro_batch, COUNT, 0, "Micro-batch", "Sequences in one forward pass."),
    JOB(zero, COUNT, 0, "ZeRO", "The ZeRO stage."),
    JOB(recompute, NONE, 0, "Recompute", "Forward work repeated to save memory."),
    JOB(step_time_s, SECONDS, 0, "Step time", "One optimiser step."),
    JOB(mfu, FRACTION, 0, "MFU", "As `train` counts it."),
    JOB(memory_bytes, MEMORY_BYTES, 0, "Memory", "Peak on one GPU of the fullest stage."),
    JOB(failure_free_days, DAYS, 0, "Without failures", "The time to train if nothing failed."),
    JOB(stock_days, DAYS, DETAIL, "Time to train, stock",
        "Of this layout with training.tuning=stock; for models with experts."),
    OWN("scattered_days", scattered_days, DAYS, 0, "Time to train, scattered",
        "Of this layout with job.placement=scattered; empty where the fabric makes no difference."),
    JOB(attention_dp, COUNT, 0, "Attention DP", "Of a serving replica, as `serve` gives it."),
    JOB(replicas, COUNT, 0, "Replicas", "That decode."),
    JOB(prefill_gpus, COUNT, 0, "Prefill GPUs", "In a pool of their own."),
    JOB(ttft_s, SECONDS, 0, "First token", "Mean, at serving.request_rate."),
    JOB(tpot_s, SECONDS, 0, "Time per token", "Mean, at serving.request_rate."),
    JOB(ttft_p99_s, SECONDS, 0, "First token, p99", "Over requests."),
    JOB(tpot_p99_s, SECONDS, 0, "Time per token, p99", "Over requests."),
    JOB(output_tokens_per_s, LARGE_COUNT, 0, "Output tokens a second", "Of the whole fleet."),
    JOB(max_requests_per_s, PER_S, DETAIL, "Highest rate",
        "That meets the targets with every replica working."),
    JOB(load_share, FRACTION, 0, "Load carried", "Of `jobs`: all, or the most that fits."),
    JOB(occupancy, FRACTION, 0, "Occupancy", "The cluster's busy share at a load's peak."),
    JOB(wait_s, SECONDS, 0, "Wait", "The longest mean wait of a load's streams."),
    JOB(idle_gpus, COUNT, 0, "Idle GPUs", "Paid for but not at work on a load, on average."),
    OWN("servers_usd", costs.servers_usd, USD, 0, "Servers' price", "As sold, NICs included."),
    OWN("fabric_usd", costs.fabric_usd, USD, 0, "Fabric's price", "Switches, cables and optics."),
    OWN("purchase_usd", costs.purchase_usd, USD, 0, "Purchase price",
        "Servers, fabric and spares."),
    OWN("ownership_usd", costs.ownership_usd, USD, 0, "Cost of ownership",
        "Purchase, energy, hosting and support over the service life."),
    JOB(job_cost_usd, USD, 0, "Job's share", "Of the cost of ownership."),
    OWN("rental_usd", rental_usd, USD, 0, "Renting", "The same GPUs for the job's days."),
    OWN("break_even_cost_usd", break_even_cost_usd, USD, DETAIL, "Break-even cost",
        "The cost of the recommended cluster above which this plan would be the better."),
    OWN("break_even_server_usd", break_even_server_usd, USD, DETAIL, "Break-even server price",
        "The same as a price of one of its servers, for a plan with another GPU."),
    OWN("value_gpus", value_gpus, COUNT, DETAIL, "GPUs of the best value",
        "Of the plan with the least cost x time within goal.value_slack of the fastest."),
    OWN("value_cost_usd", value_cost_usd, USD, DETAIL, "Cost of the best value", "Of that plan."),
    OWN("tied", is_tied, NONE, 0, "Tied",
        "Whether the model's error hides the difference from the recommendation."),
    OWN("traffic_share", traffic_share, FRACTION, 0, "Waiting for a fabric",
        "The share of the job's time."),
    JOB(days_p10, DAYS, RANGE, "Time, p10", "One run in ten should be faster."),
    JOB(days_p90, DAYS, RANGE, "Time, p90", "One run in ten should be slower."),
    OWN("deadline_chance", chance, FRACTION, RANGE, "Chance",
        "Of meeting the deadline, or of carrying the load."),
    OWN("confident_gpus", confident_gpus, COUNT, RANGE, "GPUs for confidence",
        "The recommended design's size that does so with goal.confidence."),
    OWN("confident_cost_usd", confident_cost_usd, USD, RANGE, "Cost of confidence",
        "Of that size."),
    JOB(basis, NONE, SHOWN, "Basis", "What the forecast rests on."),
};

static bool is_copied(const fc_column *column) {
    const size_t offset = column->field.offset;
    return offset >= offsetof(fc_plan, job) &&
           offset < offsetof(fc_plan, job) + sizeof(fc_plan_figures_row);
}

static bool is_filled(const fc_column *column, const fc_case *chosen) {
    return column != NULL && (chosen->with_ranges || (column->flags & RANGE) == 0) &&
           (chosen->with_details || (column->flags & DETAIL) == 0);
}

void fc_plan_copy_figures(const fc_study *study, const fc_case *chosen, const void *result,
                          fc_plan *plan) {
    for (const fc_column *own = fc_plan_columns; own < fc_plan_columns + FC_PLAN_COLUMNS; own++) {
        if (!is_copied(own)) {
            continue;
        }
        const fc_column *source = fc_study_column(study, own->name);
        fc_value value = {.number = FC_ABSENT};
        if (own->field.type == FC_TYPE_TEXT) {
            value.text = is_filled(source, chosen) ? fc_column_cell(source, result).text : NULL;
        } else if (is_filled(source, chosen)) {
            value.number = fc_field_number(source->field, result);
        }
        fc_field_store(own->field, plan, value);
    }
}
