/* Written by `make refit`; do not edit. */
#include "calibration/shipped.h"

// clang-format off
const fc_class_figures fc_shipped_figures[FC_ROW_CLASSES] = {
    /* Collectives, all sizes */
    [0] = {{2606, 0, 0.05927, 0.26642, -0.00468, 0.80238},
           {2606, 0, 0.04451, 0.21815, -0.00218, 0.69685}},
    /* Collectives, under 1 MiB */
    [1] = {{1030, 0, 0.08231, 0.42090, -0.02483, 0.79417},
           {1030, 0, 0.05009, 0.27135, -0.00676, 0.76117}},
    /* Collectives, 1 to 128 MiB */
    [2] = {{704, 0, 0.08679, 0.29841, -0.00651, 0.79830},
           {704, 0, 0.07762, 0.28636, 0.00079, 0.62074}},
    /* Collectives, 128 MiB and up */
    [3] = {{872, 0, 0.03303, 0.11100, 0.00394, 0.81537},
           {872, 0, 0.02737, 0.09404, 0.00050, 0.68234}},
    /* Collectives, SHARP on */
    [4] = {{31, 0, 0.03057, 0.09512, 0.01538, 0.93548},
           {31, 0, 0.02447, 0.07418, -0.00532, 0.87097}},
    /* MoE dispatch and combine */
    [5] = {{142, 0, 0.07973, 0.21862, 0.01245, 0.74648},
           {142, 0, 0.05270, 0.19945, 0.01156, 0.52817}},
    /* Training steps, dense */
    [6] = {{187, 0, 0.06252, 0.17165, -0.00639, 0.81818},
           {187, 0, 0.04264, 0.12581, -0.00206, 0.75936}},
    /* Training steps, MoE */
    [7] = {{78, 0, 0.14414, 0.36958, 0.03768, 0.75641},
           {78, 0, 0.08946, 0.29301, 0.00672, 0.60256}},
    /* Training memory */
    [8] = {{31, 0, 0.00599, 0.02375, 0.00188, FC_ABSENT},
           {31, 0, 0.00599, 0.02375, 0.00187, FC_ABSENT}},
};

const fc_published_point fc_published_points[] = {
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 1.694e-05, 1.469e-05, 1.278e-05, 1.689e-05}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 2.737e-05, 2.746e-05, 2.353e-05, 3.204e-05}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 0.0040294, 0.004214, 0.004039, 0.004398}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 0.031307, 0.0318, 0.0305, 0.03316}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 6.924e-05, 8.241e-05, 4.14e-05, 0.0001641}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 0.0001232, 0.0001228, 6.886e-05, 0.000219}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 0.033605, 0.03287, 0.03018, 0.03579}},
    {FC_FORECAST_COLLECTIVE, {"coreweave-gb200", 0.020299, 0.01913, 0.01829, 0.02002}},
    {FC_FORECAST_COLLECTIVE, {"coreweave-gb200", 0.045004, 0.02861, 0.02626, 0.03118}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 4.018e-05, 4.075e-05, 2.061e-05, 8.058e-05}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 9.657e-05, 8.752e-05, 5.037e-05, 0.0001521}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 0.08582, 0.0832, 0.07606, 0.09102}},
    {FC_FORECAST_COLLECTIVE, {"amd-aac11-mi325x", 0.047217, 0.04558, 0.04371, 0.04753}},
    {FC_FORECAST_COLLECTIVE, {"amd-aac11-mi325x", 0.048321, 0.04539, 0.04166, 0.04945}},
    {FC_FORECAST_COLLECTIVE, {"together-b200-slinky", 0.0302298, 0.03048, 0.0276, 0.03366}},
    {FC_FORECAST_COLLECTIVE, {"together-b200-slinky", 0.0323576, 0.03335, 0.02993, 0.03716}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000118, 0.0001042, 8.824e-05, 0.0001231}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000195, 0.0001854, 0.0001572, 0.0002188}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000194, 0.0001804, 0.0001529, 0.0002128}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.00036, 0.0003378, 0.0002863, 0.0003984}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 1.42, 1.519, 1.326, 1.742}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 1.1, 1.146, 0.9993, 1.315}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 18.13, 18.74, 16.41, 21.39}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 13.75, 14.04, 12.3, 16.03}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 49.05, 51.77, 45.4, 59.03}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 37.83, 39.47, 34.61, 45.01}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 94.42, 101.5, 89.05, 115.8}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 71.49, 77.44, 67.91, 88.3}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 0.80003, 0.8024, 0.7031, 0.9158}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 2.177, 2.055, 1.795, 2.354}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 5.2588, 4.759, 4.168, 5.435}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 12.716, 12.04, 10.56, 13.73}},
    {FC_FORECAST_TRAINING, {"llama3-paper", 12.504, 12.02, 10.55, 13.7}},
    {FC_FORECAST_TRAINING, {"llama3-paper", 6.7211, 6.408, 5.622, 7.304}},
    {FC_FORECAST_TRAINING, {"deepseek-v3", 19.926, 20.24, 15.78, 25.97}},
};
// clang-format on

const size_t fc_published_point_count = FC_COUNT_OF(fc_published_points);
