/* Written by `make refit`; do not edit. */
#include "calibration/shipped.h"

// clang-format off
const fc_class_figures fc_shipped_figures[FC_ROW_CLASSES] = {
    /* Collectives, all sizes */
    [0] = {{2606, 0, 0.05927, 0.26642, -0.00468, 0.80430},
           {2606, 0, 0.04451, 0.21815, -0.00218, 0.94628}},
    /* Collectives, under 1 MiB */
    [1] = {{1030, 0, 0.08231, 0.42090, -0.02483, 0.79806},
           {1030, 0, 0.05009, 0.27135, -0.00676, 0.92330}},
    /* Collectives, 1 to 128 MiB */
    [2] = {{704, 0, 0.08679, 0.29841, -0.00651, 0.79545},
           {704, 0, 0.07762, 0.28636, 0.00079, 0.93608}},
    /* Collectives, 128 MiB and up */
    [3] = {{872, 0, 0.03303, 0.11100, 0.00394, 0.81881},
           {872, 0, 0.02737, 0.09404, 0.00050, 0.98165}},
    /* Collectives, SHARP on */
    [4] = {{31, 0, 0.03057, 0.09512, 0.01538, 1.00000},
           {31, 0, 0.02447, 0.07418, -0.00532, 1.00000}},
    /* MoE dispatch and combine */
    [5] = {{142, 0, 0.07973, 0.21862, 0.01245, 0.76056},
           {142, 0, 0.05270, 0.19945, 0.01156, 1.00000}},
    /* Training steps, dense */
    [6] = {{187, 0, 0.06252, 0.17165, -0.00639, 0.81283},
           {187, 0, 0.04264, 0.12581, -0.00206, 0.96257}},
    /* Training steps, MoE */
    [7] = {{78, 0, 0.14414, 0.36958, 0.03768, 0.76923},
           {78, 0, 0.08946, 0.29301, 0.00672, 0.94872}},
    /* Training memory */
    [8] = {{31, 0, 0.00599, 0.02375, 0.00188, FC_ABSENT},
           {31, 0, 0.00599, 0.02375, 0.00187, FC_ABSENT}},
};

const fc_published_point fc_published_points[] = {
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 1.694e-05, 1.469e-05, 1.29e-05, 1.673e-05}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 2.737e-05, 2.746e-05, 2.367e-05, 3.185e-05}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 0.0040294, 0.004214, 0.004025, 0.004413}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 0.031307, 0.0318, 0.03041, 0.03325}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 6.924e-05, 8.241e-05, 4.196e-05, 0.0001619}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 0.0001232, 0.0001228, 7.09e-05, 0.0002127}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 0.033605, 0.03287, 0.03044, 0.03548}},
    {FC_FORECAST_COLLECTIVE, {"coreweave-gb200", 0.020299, 0.01913, 0.0182, 0.02011}},
    {FC_FORECAST_COLLECTIVE, {"coreweave-gb200", 0.045004, 0.02861, 0.01571, 0.05211}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 4.018e-05, 4.075e-05, 2.095e-05, 7.924e-05}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 9.657e-05, 8.752e-05, 5.158e-05, 0.0001485}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 0.08582, 0.0832, 0.07658, 0.09039}},
    {FC_FORECAST_COLLECTIVE, {"amd-aac11-mi325x", 0.047217, 0.04558, 0.04358, 0.04768}},
    {FC_FORECAST_COLLECTIVE, {"amd-aac11-mi325x", 0.048321, 0.04539, 0.04229, 0.04871}},
    {FC_FORECAST_COLLECTIVE, {"together-b200-slinky", 0.0302298, 0.03048, 0.02478, 0.0375}},
    {FC_FORECAST_COLLECTIVE, {"together-b200-slinky", 0.0323576, 0.03335, 0.02673, 0.0416}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000118, 0.0001042, 9.629e-05, 0.0001128}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000195, 0.0001854, 0.0001718, 0.0002002}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000194, 0.0001804, 0.0001671, 0.0001947}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.00036, 0.0003378, 0.000313, 0.0003645}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 1.42, 1.519, 1.32, 1.749}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 1.1, 1.146, 0.99, 1.328}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 18.13, 18.74, 16.43, 21.36}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 13.75, 14.04, 12.29, 16.04}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 49.05, 51.77, 45.51, 58.89}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 37.83, 39.47, 34.67, 44.92}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 94.42, 101.5, 89.27, 115.5}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 71.49, 77.44, 68.05, 88.12}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 0.80003, 0.8024, 0.7045, 0.914}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 2.177, 2.055, 1.793, 2.356}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 5.2588, 4.759, 4.171, 5.43}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 12.716, 12.04, 10.57, 13.71}},
    {FC_FORECAST_TRAINING, {"llama3-paper", 12.504, 12.02, 10.58, 13.66}},
    {FC_FORECAST_TRAINING, {"llama3-paper", 6.7211, 6.408, 5.638, 7.282}},
    {FC_FORECAST_TRAINING, {"deepseek-v3", 19.926, 20.24, 15.82, 25.89}},
};
// clang-format on

const size_t fc_published_point_count = FC_COUNT_OF(fc_published_points);
