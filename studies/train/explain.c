/* Each term of the training forecast with its formula. */
#include "studies/train/study.h"

#include "workloads/training/step/layer.h"

static fc_cell seconds(double time_s) {
    return fc_number(time_s, FC_UNIT_SECONDS);
}

static fc_shown show_s(double time_s) {
    return fc_show(time_s, FC_UNIT_SECONDS);
}

static void explain_layer(const char *name, double count, const fc_layer_cost *cost,
                          fc_document *document) {
    if (count > 0) {
        const double *part_s = cost->part_s;
        fc_doc_term(
            document, name, seconds(cost->total_s),
            "one micro-batch, %g of them in the model: kernels %s + recomputation %s + "
            "exposed traffic %s + launches %s",
            count, show_s(part_s[FC_PART_COMPUTE]).text, show_s(part_s[FC_PART_RECOMPUTE]).text,
            show_s(part_s[FC_PART_TENSOR] + part_s[FC_PART_CONTEXT] + part_s[FC_PART_EXPERT]).text,
            show_s(part_s[FC_PART_LAUNCH]).text);
    }
}

static void explain_layers(const fc_job *job, const fc_layout *layout, fc_document *document) {
    fc_doc_term(
        document, "Matmul rate",
        fc_number(1 / job->rates.matmul[FC_MATRIX_LAYER].roofline.s_per_flop, FC_UNIT_FLOPS_PER_S),
        "%s peak x the GPU's matmul ceiling x matmul efficiency, less for an older stack",
        fc_precision_names[job->training->precision]);
    fc_doc_term(
        document, "Streaming rate",
        fc_number(1 / job->rates.streaming_s_per_byte, FC_UNIT_BYTES_PER_S),
        "memory bandwidth x memory efficiency x streaming efficiency / %.3g for the stack's age",
        1 + job->kernels->yearly_overhead * fc_stack_age(job->training, job->kernels));
    fc_slice slice;
    fc_slice_prepare(job, layout, &slice);
    if (job->whole.expert_layers > 0) {
        fc_doc_term(document, "Expert imbalance", fc_number(slice.imbalance, FC_UNIT_NONE),
                    "1 + sqrt(2 ln ep) x the spread of one rank's load");
    }
    fc_layer_paths paths;
    fc_layer_paths_place(job, layout, &paths);
    fc_layer_costs costs;
    fc_split split;
    if (fc_split_prepare(job, layout, &split, NULL) == FC_OK &&
        fc_layer_costs_evaluate(job, &split, &paths, &slice, &costs, NULL) == FC_OK) {
        explain_layer("Dense layer", job->whole.dense_layers, &costs.dense, document);
        explain_layer("Expert layer", job->whole.expert_layers, &costs.expert, document);
        explain_layer("Output layer", job->whole.outputs, &costs.ends, document);
    }
}

static const char *const formulas[FC_STEP_PARTS] = {
    [FC_PART_COMPUTE] = "micro-batches x the layers' roofline times / pp",
    [FC_PART_RECOMPUTE] = "micro-batches x the forward kernels repeated / pp",
    [FC_PART_LAUNCH] = "(gpu^4 + host^4)^(1/4) - gpu, in each layer",
    [FC_PART_TENSOR] = "gathers and reductions round each block, less what the products hide",
    [FC_PART_CONTEXT] = "keys and values between ranks, less what attention hides",
    [FC_PART_EXPERT] = "a dispatch and a combine in each pass, less what the layer hides",
    [FC_PART_PIPELINE] = "2 x vpp sends for each micro-batch less those hidden, + 2 (pp - 1) sends",
    [FC_PART_DATA] = "gradient reduction and weight gathers, less what the passes beside them hide",
    [FC_PART_BUBBLE] = "the schedule's fill and drain + micro-batches x (slowest - mean stage)",
    [FC_PART_OPTIMIZER] = "Adam's memory traffic / streaming rate + training.step_overhead",
    [FC_PART_STRAGGLERS] = "pipeline time x training.straggler_spread x sqrt(2 ln GPUs)",
    [FC_PART_SWITCHING] = "2 x (switching + relock + link bring-up)",
};

void fc_train_explain(const fc_case *input, const void *answer, fc_document *document) {
    const fc_train_result *result = answer;
    const fc_step *step = &result->step;
    fc_job job;
    if (fc_train_job(input, &job, NULL) != FC_OK) {
        return;
    }
    fc_doc_term(document, "Micro-batches", fc_count(step->micro_batches),
                "global batch %lld / (%lld data-parallel ranks x micro-batch %lld)",
                (long long)result->global_batch, (long long)step->dp,
                (long long)step->layout.micro_batch);
    explain_layers(&job, &step->layout, document);
    for (fc_step_part part = FC_PART_COMPUTE; part <= FC_PART_SWITCHING; part++) {
        if (step->part_s[part] > 0) {
            fc_doc_term(document, fc_step_part_label(part), seconds(step->part_s[part]), "%s",
                        formulas[part]);
        }
    }
    fc_doc_term(document, "Step", seconds(step->time_s), "the sum of the parts");
    fc_doc_term(document, "MFU", fc_number(result->mfu, FC_UNIT_FRACTION),
                "%.4g FLOPs a token x %s tokens a second / (GPUs x peak)", job.flops_per_token,
                fc_show(result->tokens_per_s, FC_UNIT_LARGE_COUNT).text);
    fc_doc_term(document, "Without failures", fc_number(result->failure_free_days, FC_UNIT_DAYS),
                "%s tokens / %s a step x %s",
                fc_show(job.training->tokens, FC_UNIT_LARGE_COUNT).text,
                fc_show(job.tokens_per_step, FC_UNIT_LARGE_COUNT).text, show_s(step->time_s).text);
    fc_doc_term(document, "Goodput", fc_number(result->goodput, FC_UNIT_FRACTION),
                "1 - checkpointing %s - work redone %s - restarting %s",
                fc_show(result->failures.checkpointing, FC_UNIT_FRACTION).text,
                fc_show(result->failures.redoing, FC_UNIT_FRACTION).text,
                fc_show(result->failures.restarting, FC_UNIT_FRACTION).text);
    fc_doc_term(document, "Time to train", fc_number(result->days, FC_UNIT_DAYS),
                "days without failures / goodput");
}
