#include "studies/load/study.h"

#define ROW(name, unit, flags, label, help) \
    { #name, FC_FIELD(fc_load_row, name), FC_UNIT_##unit, flags, NULL, label, help }

enum { SHOWN = FC_COLUMN_DEFAULT };

static const fc_column columns[] = {
    {"job", FC_FIELD(fc_load_row, name), FC_UNIT_NONE, SHOWN, NULL, "Job",
     "Its name; the first row is all of them."},
    {"kind", FC_FIELD(fc_load_row, kind_name), FC_UNIT_NONE, 0, NULL, "Kind",
     "A run, a stream, a service, or the whole load."},
    ROW(load_share, FRACTION, SHOWN, "Load carried", "All of it, or the most that fits."),
    ROW(gpus, COUNT, SHOWN | FC_COLUMN_HEADLINE, "GPUs held", "At the daily peak."),
    ROW(off_peak_gpus, COUNT, 0, "GPUs off peak", "Where they differ from the peak's."),
    ROW(used_gpus, COUNT, 0, "GPUs in use", "That the layouts run on at the peak."),
    ROW(share, FRACTION, 0, "Share", "Of the cluster's GPU time, up to the last deadline."),
    ROW(idle_gpus, COUNT, SHOWN, "Idle GPUs", "Paid for but not at work, on average."),
    ROW(occupancy, FRACTION, SHOWN, "Occupancy", "The cluster's busy share at the peak."),
    ROW(start_days, DAYS, 0, "Start", "Of a run, which may wait for another."),
    ROW(days, DAYS, SHOWN, "Time", "Until a run ends, or of one job of a stream."),
    ROW(slots, COUNT, 0, "Jobs at once", "The most of a stream that may run."),
    ROW(wait_s, SECONDS, SHOWN, "Wait", "Mean, of a stream's jobs; the longest such for all."),
    ROW(wait_chance, FRACTION, 0, "Chance of a wait", "That a job finds no GPUs free."),
    ROW(requests_per_s, NONE, 0, "Requests a second", "At a service's peak."),
    ROW(ttft_s, SECONDS, 0, "First token", "Mean, at the peak."),
    ROW(tpot_s, SECONDS, 0, "Time per token", "Mean, at the peak."),
    ROW(tokens_per_day, LARGE_COUNT, 0, "Tokens a day", "Trained on or generated, on average."),
    ROW(job_cost_usd, USD, 0, "Cost", "Its share of ownership up to the last deadline, or a day."),
    ROW(usd_per_million_tokens, USD, SHOWN, "Cost of 1M tokens",
        "Trained on or generated. That of all includes the GPUs that no job holds."),
    ROW(tp, COUNT, 0, "TP", "Tensor-parallel ranks; for all, of the largest job."),
    ROW(pp, COUNT, 0, "PP", "Pipeline stages, likewise."),
    ROW(ep, COUNT, 0, "EP", "Expert-parallel ranks, likewise."),
    ROW(global_batch, COUNT, 0, "Global batch", "Sequences in one step, likewise."),
    ROW(placement, NONE, 0, "Placement", "How its nodes lie."),
    ROW(basis, NONE, SHOWN, "Basis", "What the forecast rests on; for all, the largest job's."),
};

static const void *row(const void *answer, size_t index) {
    const fc_load_result *result = answer;
    return index == 0 ? &result->all : index <= result->job_count ? &result->jobs[index - 1] : NULL;
}

const fc_study fc_load_study = {
    .name = "load",
    .summary = "How a given cluster carries a load: each job's share, wait and cost",
    .examples = "fabricast load --set model.preset=llama-3.1-8b --set training.tokens=5B --set "
                "job.gpus=16 --set job.arrivals_per_day=30 --set cluster.gpus=512",
    .reads = {"cluster job sites scale_up network optical collective model training reliability "
              "serving costs goal",
              FC_COLLECTIVE_QUESTION FC_OPTICAL_QUESTION},
    .columns = columns,
    .column_count = FC_COUNT_OF(columns),
    .result_bytes = sizeof(fc_load_result),
    .takes_load = true,
    .is_slow = true,
    .prepare = fc_load_prepare,
    .evaluate = fc_load_evaluate,
    .describe = fc_load_describe,
    .explain = fc_load_explain,
    .row = row,
};
