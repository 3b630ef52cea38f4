#include "analysis/evidence/trials.h"

#include "scenario/name_list.h"

fc_trial fc_trial_of(const fc_case *input, fc_forecast_kind kind) {
    const fc_hardware_spec *hardware = &input->scenario.hardware;
    const bool crosses = fc_case_crosses_network(input);
    fc_trial trial = {.kind = kind,
                      .gpu = hardware->gpu.preset,
                      .scale_up_link = hardware->scale_up.link.preset,
                      .network_link = crosses ? hardware->network.link.preset : 0,
                      .uses_sharp =
                          crosses && fc_reduction_is_enabled(&hardware->network.reduction),
                      .gpus = (double)input->allocation.gpus};
    fc_forecast_descriptor_of(kind)->describe_work(input, &trial);
    return trial;
}

bool fc_trial_same_hardware(const fc_trial *left, const fc_trial *right) {
    return left->gpu == right->gpu && left->scale_up_link == right->scale_up_link &&
           (left->network_link == right->network_link || left->network_link == 0 ||
            right->network_link == 0);
}

bool fc_trial_same_setup(const fc_trial *left, const fc_trial *right) {
    return left->kind == right->kind && left->gpu == right->gpu &&
           left->scale_up_link == right->scale_up_link &&
           left->network_link == right->network_link && left->stack == right->stack &&
           left->engine == right->engine && left->uses_sharp == right->uses_sharp &&
           left->has_experts == right->has_experts && left->op == right->op;
}

/* Large messages are bound by bandwidth alone, so one of them speaks for all larger ones. */
static bool saw_size(const fc_trial *trial, double size_bytes, const fc_uncertainty_spec *spec) {
    return size_bytes * spec->trial_size_reach >= trial->smallest_bytes &&
           fc_min(size_bytes, spec->large_bytes) <= trial->largest_bytes * spec->trial_size_reach;
}

const fc_trial *fc_covering_trial(const fc_case *input, fc_forecast_kind kind) {
    if (input->inputs->trials == NULL) {
        return NULL;
    }
    const fc_trial wanted = fc_trial_of(input, kind);
    for (const fc_trial *trial = input->inputs->trials; trial != NULL; trial = trial->next) {
        if (fc_trial_same_setup(trial, &wanted) &&
            saw_size(trial, wanted.largest_bytes, &input->scenario.uncertainty)) {
            return trial;
        }
    }
    return NULL;
}

void fc_trial_excuse(const fc_trial *trial, fc_outliers *outliers) {
    if (trial == NULL) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < outliers->count; i++) {
        const fc_outlier *outlier = &outliers->at[i];
        const bool is_the_hardware = outlier->parameter->is_hardware && !outlier->is_set;
        if (!is_the_hardware &&
            !fc_list_has(trial->settings, fc_key_full_name(outlier->parameter->key).text)) {
            outliers->at[kept++] = *outlier;
        }
    }
    outliers->count = kept;
}
