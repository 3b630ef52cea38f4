#include "workloads/training/search/simplify.h"

#include "workloads/training/run.h"
#include "workloads/training/search/batches.h"
#include "workloads/training/search/rules.h"
#include "workloads/training/step/layout.h"

int64_t fc_usual_batch(const fc_search_request *request, const fc_layout *layout) {
    const fc_training_spec *training = request->job->training;
    const double wanted = fc_batch_tokens(training) / (double)training->seq_len;
    if (wanted >= (double)layout->global_batch || request->batches.least == request->batches.most) {
        return layout->global_batch;
    }
    const int64_t at_once = layout->dp * layout->micro_batch;
    return at_once * fc_nearest_micro_batches(request, layout, wanted / (double)at_once);
}

static bool ties(const fc_search_request *request, const fc_layout *layout, double most_days,
                 fc_layout_choice *choice) {
    return fc_layout_evaluate(request, layout, choice, NULL) == FC_OK &&
           choice->days <= most_days && fc_memory_fits(&choice->step.memory) &&
           choice->step.memory.savers == 0;
}

/* The bubble only grows as they get fewer, so the first count that fails ends it. */
static void thin_virtual_stages(const fc_search_request *request, double most_days,
                                fc_layout_choice *choice) {
    const fc_job *job = request->job;
    fc_layout layout = choice->step.layout;
    const int64_t stage_layers = fc_stage_layers(job, layout.pp);
    const bool is_even = fc_stages_are_even(job, layout.pp, layout.vpp);
    for (layout.vpp--; layout.vpp > 1; layout.vpp--) {
        const bool is_worth_trying = is_even ? fc_stages_are_even(job, layout.pp, layout.vpp)
                                             : fc_even_chunks(stage_layers, layout.vpp) >
                                                   fc_even_chunks(stage_layers, layout.vpp - 1);
        fc_layout_choice thinner;
        if (is_worth_trying && !ties(request, &layout, most_days, &thinner)) {
            return;
        }
        *choice = is_worth_trying ? thinner : *choice;
    }
}

fc_status fc_choose_simplest(const fc_search_request *request, const fc_ledger *ledger,
                             fc_layout_choice *choice) {
    const fc_contender *fastest = &ledger->contenders[ledger->count - 1];
    const double fastest_days = fc_run_days(request->job->training, fastest->sequence_s);
    bool is_chosen = false;
    int64_t needed_gpus = 0;
    for (const fc_contender *each = ledger->contenders; each <= fastest; each++) {
        fc_layout layout = each->layout;
        needed_gpus = fc_max_count(needed_gpus, fc_gpus_to_hold(request->job->system, &layout));
        layout.global_batch = fc_usual_batch(request, &layout);
        is_chosen = is_chosen || ties(request, &layout, fastest_days * (1 + ledger->tie), choice);
    }
    if (!is_chosen) {
        FC_TRY(fc_layout_evaluate(request, &ledger->contenders[0].layout, choice, NULL));
    }
    if (request->given.vpp == FC_AUTO) {
        thin_virtual_stages(request, fastest_days * (1 + ledger->tie / 2), choice);
    }
    choice->fastest = fastest->layout;
    choice->fastest_days = fc_min(fastest_days, choice->days);
    choice->needed_gpus = needed_gpus;
    return FC_OK;
}
