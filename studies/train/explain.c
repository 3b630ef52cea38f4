/* Each term of the training forecast with its formula. Up to any semicolon, a formula's numbers and
 * operators give its value; the words only name them. */
#include "studies/train/study.h"

#include "core/text.h"
#include "workloads/training/step/layer.h"

#define SECONDS(time_s) (fc_show((time_s), FC_UNIT_SECONDS).text)
#define COUNT(count) (fc_show((count), FC_UNIT_LARGE_COUNT).text)

/* A difference below this share is left by floating point. */
static const double rounding = 1e-9;

typedef struct {
    const fc_job *job;
    const fc_step *step;
    fc_layer_costs costs;
    fc_document *document;
} explanation;

static fc_cell seconds(double time_s) {
    return fc_number(time_s, FC_UNIT_SECONDS);
}

static double streaming_bytes_per_s(const fc_job *job) {
    return 1 / (job->rates.streaming_s_per_byte * job->kernels->stack_slowdown);
}

static void explain_rates(const fc_job *job, fc_document *document) {
    const fc_gpu_spec *gpu = &job->system->spec.gpu;
    const fc_kernel_spec *kernels = job->kernels;
    const fc_precision precision = job->training->precision;
    const double age = fc_stack_age(job->training, kernels);
    const double s_per_flop = job->rates.matmul[FC_MATRIX_LAYER].roofline.s_per_flop;
    const double peak = fc_peak_flops_per_s(gpu, precision);
    fc_doc_term(document, "Matmul rate",
                fc_number(1 / (s_per_flop * kernels->stack_slowdown), FC_UNIT_FLOPS_PER_S),
                "peak %s x sustained %.4g / (1 + ageing %.3g x age %g) / stack slowdown %.3g; the "
                "sustained share is the matmul ceiling times the matmul efficiency, in %s",
                fc_show(peak, FC_UNIT_FLOPS_PER_S).text,
                (1 + kernels->matmul_ageing * age) / (s_per_flop * peak), kernels->matmul_ageing,
                age, kernels->stack_slowdown, fc_precision_names[precision]);
    fc_doc_term(document, "Streaming rate",
                fc_number(streaming_bytes_per_s(job), FC_UNIT_BYTES_PER_S),
                "memory %s x efficiencies %.3g x %.3g / (1 + ageing %.3g x age %g) / stock "
                "slowdown %.3g / stack slowdown %.3g / width %g",
                fc_show(gpu->memory_bytes_per_s, FC_UNIT_BYTES_PER_S).text,
                kernels->forward.memory_efficiency, kernels->forward.streaming_efficiency,
                kernels->yearly_overhead, age,
                job->training->tuning == FC_TUNING_STOCK ? kernels->stock_streaming_slowdown : 1,
                kernels->stack_slowdown, job->bytes.plain / FC_HALF_BYTES);
}

static void explain_layer(const explanation *self, const char *name, const fc_layer_cost *cost) {
    const double *part_s = cost->part_s;
    const double exposed_s =
        part_s[FC_PART_TENSOR] + part_s[FC_PART_CONTEXT] + part_s[FC_PART_EXPERT];
    fc_doc_term(self->document, name, seconds(cost->total_s),
                "kernels %s + recomputation %s + exposed traffic %s + launches %s; for one "
                "micro-batch",
                SECONDS(part_s[FC_PART_COMPUTE]), SECONDS(part_s[FC_PART_RECOMPUTE]),
                SECONDS(exposed_s), SECONDS(part_s[FC_PART_LAUNCH]));
    if (cost->host_s > 0) {
        const double gpu_s = cost->total_s - part_s[FC_PART_LAUNCH] - cost->blocking_s;
        const double shorter_s = fc_min(gpu_s, cost->host_s);
        fc_doc_term(self->document, "Its launches", seconds(part_s[FC_PART_LAUNCH]),
                    "host beyond GPU %s + exposure %.3g x shorter %s x %s / longer %s; the host "
                    "needs %s",
                    SECONDS(cost->host_s - shorter_s), self->job->kernels->launch_exposure,
                    SECONDS(shorter_s), SECONDS(shorter_s), SECONDS(fc_max(gpu_s, cost->host_s)),
                    SECONDS(cost->host_s));
    }
}

static void explain_layers(const explanation *self, const fc_slice *slice) {
    const fc_stage *whole = &self->job->whole;
    if (whole->dense_layers > 0) {
        explain_layer(self, "Dense layer", &self->costs.dense);
    }
    if (whole->expert_layers > 0) {
        explain_layer(self, "Expert layer", &self->costs.expert);
        fc_doc_term(self->document, "Busiest rank's rows",
                    fc_number(slice->expert_rows, FC_UNIT_LARGE_COUNT),
                    "%s tokens x %lld experts each x etp %lld x imbalance %.4g",
                    COUNT(slice->routed_tokens), (long long)self->job->model.shape.top_k,
                    (long long)self->step->layout.etp, slice->imbalance);
    }
    explain_layer(self, "Output layer", &self->costs.ends);
}

static void explain_kernel_part(const explanation *self, fc_step_part part) {
    const fc_stage *whole = &self->job->whole;
    fc_doc_term(self->document, fc_step_part_label(part), seconds(self->step->part_s[part]),
                "%lld micro-batches x (%g dense layers x %s + %g expert layers x %s + output %s) / "
                "%lld stages",
                (long long)self->step->micro_batches, whole->dense_layers,
                SECONDS(self->costs.dense.part_s[part]), whole->expert_layers,
                SECONDS(self->costs.expert.part_s[part]), SECONDS(self->costs.ends.part_s[part]),
                (long long)self->step->layout.pp);
}

static void explain_traffic(const explanation *self, fc_step_part part, const fc_traffic *traffic,
                            const char *transfers, const char *cover) {
    const fc_kernel_spec *kernels = self->job->kernels;
    if (traffic->time_s == 0) {
        return;
    }
    const double exposed_s = self->step->part_s[part];
    const double slowed_s = traffic->scale_up_slowed_s * kernels->scale_up_slowdown +
                            traffic->network_slowed_s * kernels->network_slowdown;
    const double rest_s =
        slowed_s > (1 - rounding) * traffic->time_s ? 0 : traffic->time_s - slowed_s;
    fc_doc_term(self->document, transfers, seconds(traffic->time_s),
                "benchmark %s x scale-up slowdown %.4g + benchmark %s x network slowdown %.4g + "
                "waiting %s; for slow links or for other ranks",
                SECONDS(traffic->scale_up_slowed_s), kernels->scale_up_slowdown,
                SECONDS(traffic->network_slowed_s), kernels->network_slowdown, SECONDS(rest_s));
    fc_doc_term(self->document, fc_step_part_label(part), seconds(exposed_s),
                "transfers %s x exposed share %.4g; the rest runs beside %s",
                SECONDS(traffic->time_s), exposed_s / traffic->time_s, cover);
}

static void explain_all_traffic(const explanation *self) {
    const fc_step *step = self->step;
    fc_traffic data = step->gradients;
    fc_traffic_add(&data, &step->weights, 1);
    explain_traffic(self, FC_PART_TENSOR, &step->tensor, "Gathers and reductions of blocks",
                    "the products");
    explain_traffic(self, FC_PART_CONTEXT, &step->context, "Keys and values sent", "attention");
    explain_traffic(self, FC_PART_EXPERT, &step->expert,
                    self->costs.expert.dispatcher == FC_DISPATCHER_ALLTOALL
                        ? "Tokens sent, by alltoall"
                        : "Tokens sent, by deepep",
                    "another micro-batch");
    explain_traffic(self, FC_PART_PIPELINE, &step->pipeline, "Sends between stages",
                    "other virtual stages");
    explain_traffic(self, FC_PART_DATA, &data, "Gradients and weights sent",
                    "the last and first passes");
}

static void explain_whole_step(const explanation *self) {
    const fc_job *job = self->job;
    const double *part_s = self->step->part_s;
    double pipeline_s = part_s[FC_PART_BUBBLE];
    for (size_t part = 0; part < FC_LAYER_PARTS; part++) {
        pipeline_s += part_s[part];
    }
    if (part_s[FC_PART_BUBBLE] > 0) {
        const double stage_s =
            (pipeline_s - part_s[FC_PART_BUBBLE]) / (double)self->step->micro_batches;
        fc_doc_term(self->document, fc_step_part_label(FC_PART_BUBBLE),
                    seconds(part_s[FC_PART_BUBBLE]),
                    "mean stage %s x %.4g idle turns; %s fills and drains, and waits for its "
                    "slowest stage",
                    SECONDS(stage_s), part_s[FC_PART_BUBBLE] / stage_s,
                    fc_schedule_names[self->step->schedule]);
    }
    fc_doc_term(
        self->document, fc_step_part_label(FC_PART_OPTIMIZER), seconds(part_s[FC_PART_OPTIMIZER]),
        "memory traffic %s / streaming rate %s + step overhead %s",
        fc_show(self->step->optimizer_traffic_bytes, FC_UNIT_MEMORY_BYTES).text,
        fc_show(streaming_bytes_per_s(job), FC_UNIT_BYTES_PER_S).text, SECONDS(job->host.step_s));
    fc_doc_term(self->document, fc_step_part_label(FC_PART_STRAGGLERS),
                seconds(part_s[FC_PART_STRAGGLERS]),
                "pipeline %s x spread %.4g x sqrt(2 x ln(%lld GPUs))", SECONDS(pipeline_s),
                job->kernels->straggler_spread, (long long)fc_layout_gpus(&self->step->layout));
    if (part_s[FC_PART_SWITCHING] > 0) {
        fc_doc_term(self->document, fc_step_part_label(FC_PART_SWITCHING),
                    seconds(part_s[FC_PART_SWITCHING]),
                    "%d x outage %s; switching, relock and link bring-up", FC_SWITCHINGS_PER_STEP,
                    SECONDS(fc_optical_outage_s(&job->system->spec.optical)));
    }
    char sum[FC_STEP_PARTS * sizeof(fc_shown)] = "";
    for (size_t part = 0; part < FC_STEP_PARTS; part++) {
        if (part_s[part] > 0) {
            fc_text_append(sum, sizeof sum, "%s%s", sum[0] != '\0' ? " + " : "",
                           SECONDS(part_s[part]));
        }
    }
    fc_doc_term(self->document, "Step", seconds(self->step->time_s), "%s", sum);
}

static void explain_run(const fc_job *job, const fc_train_result *result, fc_document *document) {
    const double peak = fc_peak_flops_per_s(&job->system->spec.gpu, job->training->precision);
    fc_doc_term(document, "MFU", fc_number(result->mfu, FC_UNIT_FRACTION),
                "%s FLOPs a token x %s tokens a second / (%lld GPUs x peak %s)",
                COUNT(job->flops_per_token), COUNT(result->tokens_per_s), (long long)result->gpus,
                fc_show(peak, FC_UNIT_FLOPS_PER_S).text);
    fc_doc_term(document, "Without failures", fc_number(result->failure_free_days, FC_UNIT_DAYS),
                "%s tokens / %s a step x %s", COUNT(job->training->tokens),
                COUNT((double)result->global_batch * (double)result->seq_len),
                SECONDS(result->step.time_s));
    fc_doc_term(document, "Goodput", fc_number(result->goodput, FC_UNIT_FRACTION),
                "1 - checkpointing %s - work redone %s - restarting %s",
                fc_show(result->failures.checkpointing, FC_UNIT_FRACTION).text,
                fc_show(result->failures.redoing, FC_UNIT_FRACTION).text,
                fc_show(result->failures.restarting, FC_UNIT_FRACTION).text);
    fc_doc_term(document, "Time to train", fc_number(result->days, FC_UNIT_DAYS),
                "without failures %s / goodput %s",
                fc_show(result->failure_free_days, FC_UNIT_DAYS).text,
                fc_show(result->goodput, FC_UNIT_FRACTION).text);
}

void fc_train_explain(const fc_case *input, const void *answer, fc_document *document) {
    const fc_train_result *result = answer;
    const fc_step *step = &result->step;
    fc_job job;
    fc_split split;
    if (fc_train_job(input, &job, NULL) != FC_OK ||
        fc_split_prepare(&job, &step->layout, &split, NULL) != FC_OK) {
        return;
    }
    job.allocation.neighbour_duty = step->neighbour_duty;
    fc_slice slice;
    fc_slice_prepare(&job, &step->layout, &slice);
    fc_layer_paths paths;
    fc_layer_paths_place(&job, &step->layout, &paths);
    explanation self = {.job = &job, .step = step, .document = document};
    if (fc_layer_costs_evaluate(&job, &split, &paths, &slice, &self.costs, NULL) != FC_OK) {
        return;
    }
    self.costs = *fc_layer_costs_scheduled(&job, &step->layout, &self.costs, &self.costs);
    fc_doc_term(document, "Micro-batches", fc_count(step->micro_batches),
                "global batch %lld / (%lld data-parallel ranks x micro-batch %lld)",
                (long long)result->global_batch, (long long)step->dp,
                (long long)step->layout.micro_batch);
    explain_rates(&job, document);
    explain_layers(&self, &slice);
    for (fc_step_part part = FC_PART_COMPUTE; part <= FC_PART_LAUNCH; part++) {
        if (step->part_s[part] > 0) {
            explain_kernel_part(&self, part);
        }
    }
    explain_all_traffic(&self);
    explain_whole_step(&self);
    explain_run(&job, result, document);
}
