#include "calibration/validate/targets.h"

#define NETWORK_BOUND "internevo,azure-ib-tcp"

const fc_accuracy_target *fc_accuracy_target_at(size_t index) {
    static const fc_accuracy_target targets[] = {
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_NETWORK, .most = 0.10},
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_LARGE, .most = 0.03},
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_EXCHANGE, .most = 0.09, .is_missed = true},
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_DENSE, .most = 0.05},
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_MOE, .most = 0.09},
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_DENSE, .most = 0.10, .figure = FC_PAIRS_OUT_OF_ORDER,
         .is_missed = true},
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_ANY_MOE, .most = 0.10, .figure = FC_PAIRS_OUT_OF_ORDER,
         .is_missed = true},
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_TPOT, .most = 0.15, .is_missed = true},
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_TTFT, .most = 0.30, .is_missed = true},
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_THROUGHPUT, .most = 0.15},
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_SEPARATE_TPOT, .most = 0.18},
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_SEPARATE_TTFT, .most = 0.35},
        {FC_PUBLISHER_LEFT_OUT, FC_CLASS_SEPARATE_THROUGHPUT, .most = 0.18},
        {FC_GPU_LEFT_OUT, FC_CLASS_TPOT, .most = 0.20},
        {FC_WITH_SHIPPED, FC_CLASS_COLLECTIVES, .most = 0.10},
        {FC_WITH_SHIPPED, FC_CLASS_LARGE, .most = 0.045},
        {FC_WITH_SHIPPED, FC_CLASS_LARGE, .most = 0.20, .figure = FC_P90_ERROR},
        {FC_WITH_SHIPPED, FC_CLASS_SHARP, .most = 0.08},
        {FC_WITH_SHIPPED, FC_CLASS_EXCHANGE, .most = 0.12},
        {FC_WITH_SHIPPED, FC_CLASS_DENSE, .most = 0.08},
        {FC_WITH_SHIPPED, FC_CLASS_DENSE, .most = 0.22, .figure = FC_P90_ERROR},
        {FC_WITH_SHIPPED, FC_CLASS_DENSE, .most = 0.035, .groups = "korthikanti22"},
        {FC_WITH_SHIPPED, FC_CLASS_DENSE, .most = 0.15, .groups = "megatron-h100"},
        {FC_WITH_SHIPPED, FC_CLASS_DENSE, .most = 0.15, .groups = "llama3-paper"},
        {FC_WITH_SHIPPED, FC_CLASS_STEPS, .most = 0.08, .groups = NETWORK_BOUND},
        {FC_WITH_SHIPPED, FC_CLASS_MOE, .most = 0.15},
        {FC_WITH_SHIPPED, FC_CLASS_STOCK_MOE, .most = 0.18},
        {FC_WITH_SHIPPED, FC_CLASS_MEMORY, .most = 0.05},
        {FC_WITH_SHIPPED, FC_CLASS_TPOT, .most = 0.12},
        {FC_WITH_SHIPPED, FC_CLASS_TTFT, .most = 0.25},
        {FC_WITH_SHIPPED, FC_CLASS_THROUGHPUT, .most = 0.12},
    };
    return index < FC_COUNT_OF(targets) ? &targets[index] : NULL;
}

const fc_trial_target *fc_trial_target_at(size_t index) {
    static const fc_trial_target targets[] = {{"alps-gh200", 32, FC_CLASS_COLLECTIVES, 0.15},
                                              {"alps-gh200", 32, FC_CLASS_LARGE, 0.07},
                                              {"abci-v100", 16, FC_CLASS_COLLECTIVES, 0.15},
                                              {"together-b200-slinky", 32, FC_CLASS_LARGE, 0.07},
                                              {"dgxc", 256, FC_CLASS_DENSE, 0.05}};
    return index < FC_COUNT_OF(targets) ? &targets[index] : NULL;
}

const fc_general_targets fc_targets = {
    .coverage = {0.75, 0.88},
    .calibrated_coverage = {0.72, 0.90},
    .harm = 0.03,
    .most_harmed_share = 0.02,
    .fewest_calibrated_rows = 6,
    .most_constants = {
        [FC_MEASURED_COLLECTIVE] = 100, [FC_MEASURED_TRAINING] = 55, [FC_MEASURED_SERVING] = 35}};

fc_status fc_target_figure_of(const fc_accuracy_target *target, const fc_prediction *predictions,
                              size_t count, double *figure, fc_error *error) {
    const fc_row_filter filter = {&fc_row_classes[target->row_class], target->groups};
    if (target->figure == FC_PAIRS_OUT_OF_ORDER) {
        fc_ordering order;
        FC_TRY(fc_ordering_of(predictions, count, filter, &order, error));
        *figure =
            order.pairs > 0 ? 1 - (double)order.pairs_in_order / (double)order.pairs : FC_ABSENT;
        return FC_OK;
    }
    fc_accuracy accuracy;
    FC_TRY(fc_accuracy_of(predictions, count, filter, &accuracy, error));
    *figure = target->figure == FC_P90_ERROR ? accuracy.p90 : accuracy.median;
    return FC_OK;
}
