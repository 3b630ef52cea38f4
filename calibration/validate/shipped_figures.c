/* Written by `make refit`; do not edit. */
#include "calibration/validate/shipped.h"

// clang-format off
const fc_class_figures fc_shipped_figures[FC_ROW_CLASSES] = {
    /* Collectives, all sizes */
    [0] = {{2606, 0, 0.05569, 0.26292, -0.00790, 0.81773},
           {2606, 0, 0.04046, 0.20259, -0.00243, 0.85457}},
    /* Collectives, under 1 MiB */
    [1] = {{1030, 0, 0.08224, 0.42894, -0.02761, 0.82427},
           {1030, 0, 0.04905, 0.27387, -0.00604, 0.87767}},
    /* Collectives, 1 to 128 MiB */
    [2] = {{704, 0, 0.08072, 0.28482, -0.01393, 0.80398},
           {704, 0, 0.06953, 0.25096, -0.00304, 0.82386}},
    /* Collectives, 128 MiB and up */
    [3] = {{872, 0, 0.02696, 0.09671, -0.00036, 0.82110},
           {872, 0, 0.02385, 0.08341, -0.00052, 0.85206}},
    /* Collectives, SHARP on */
    [4] = {{31, 0, 0.03099, 0.06507, -0.01425, 0.93548},
           {31, 0, 0.02488, 0.07146, -0.00652, 0.87097}},
    /* MoE dispatch and combine */
    [5] = {{142, 0, 0.07936, 0.21979, 0.01984, 0.74648},
           {142, 0, 0.05252, 0.19917, 0.01156, 0.86620}},
    /* Training steps, dense */
    [6] = {{187, 0, 0.05789, 0.16644, -0.00437, 0.78075},
           {187, 0, 0.04107, 0.11872, -0.00231, 0.90374}},
    /* Training steps, MoE */
    [7] = {{78, 0, 0.11014, 0.33434, 0.02469, 0.79487},
           {78, 0, 0.08542, 0.29831, 0.00508, 0.87179}},
    /* Training memory */
    [8] = {{31, 0, 0.00599, 0.02376, 0.00189, FC_ABSENT},
           {31, 0, 0.00599, 0.02375, 0.00188, FC_ABSENT}},
};

const fc_published_point fc_published_points[] = {
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 1.694e-05, 1.486e-05, 1.299e-05, 1.7e-05}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 2.737e-05, 2.579e-05, 2.227e-05, 2.986e-05}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 0.0040294, 0.00422, 0.004024, 0.004427}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 0.031307, 0.03197, 0.0305, 0.03351}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 6.924e-05, 7.977e-05, 4.458e-05, 0.0001427}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 0.0001232, 0.000124, 7.686e-05, 0.0002}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 0.033605, 0.03274, 0.03104, 0.03453}},
    {FC_FORECAST_COLLECTIVE, {"coreweave-gb200", 0.020299, 0.01907, 0.01814, 0.02004}},
    {FC_FORECAST_COLLECTIVE, {"coreweave-gb200", 0.045004, 0.03348, 0.03116, 0.03598}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 4.018e-05, 4.021e-05, 2.282e-05, 7.086e-05}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 9.657e-05, 9.207e-05, 5.734e-05, 0.0001479}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 0.08582, 0.08165, 0.0771, 0.08646}},
    {FC_FORECAST_COLLECTIVE, {"amd-aac11-mi325x", 0.047217, 0.04737, 0.04535, 0.04948}},
    {FC_FORECAST_COLLECTIVE, {"amd-aac11-mi325x", 0.048321, 0.04642, 0.04331, 0.04975}},
    {FC_FORECAST_COLLECTIVE, {"together-b200-slinky", 0.0302298, 0.02959, 0.02761, 0.03171}},
    {FC_FORECAST_COLLECTIVE, {"together-b200-slinky", 0.0323576, 0.03237, 0.02983, 0.03512}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000118, 0.0001041, 8.786e-05, 0.0001234}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000195, 0.000185, 0.0001562, 0.000219}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000194, 0.0001799, 0.0001519, 0.000213}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.00036, 0.0003365, 0.0002842, 0.0003984}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 1.42, 1.514, 1.333, 1.721}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 1.1, 1.146, 1.008, 1.303}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 18.13, 18.67, 16.5, 21.11}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 13.75, 14.02, 12.4, 15.87}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 49.05, 51.65, 45.71, 58.36}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 37.83, 39.45, 34.91, 44.58}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 94.42, 101.1, 88.84, 115.2}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 71.49, 77.24, 67.83, 87.94}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 0.80003, 0.7965, 0.7033, 0.9022}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 2.177, 2.056, 1.809, 2.336}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 5.2588, 4.77, 4.209, 5.405}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 12.716, 12.03, 10.63, 13.62}},
    {FC_FORECAST_TRAINING, {"llama3-paper", 12.504, 12.02, 10.58, 13.65}},
    {FC_FORECAST_TRAINING, {"llama3-paper", 6.7211, 6.406, 5.538, 7.409}},
    {FC_FORECAST_TRAINING, {"deepseek-v3", 19.926, 20.06, 15.54, 33.45}},
};
// clang-format on

const size_t fc_published_point_count = FC_COUNT_OF(fc_published_points);
