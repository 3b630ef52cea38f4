/* Written by `make refit`; do not edit. */
#include "calibration/shipped.h"

// clang-format off
const fc_class_figures fc_shipped_figures[FC_ROW_CLASSES] = {
    /* Collectives, all sizes */
    [0] = {{2606, 0, 0.05587, 0.26774, -0.00749, 0.81696},
           {2606, 0, 0.04092, 0.21044, -0.00223, 0.85533}},
    /* Collectives, under 1 MiB */
    [1] = {{1030, 0, 0.08118, 0.42823, -0.02862, 0.82718},
           {1030, 0, 0.04931, 0.27753, -0.00602, 0.87476}},
    /* Collectives, 1 to 128 MiB */
    [2] = {{704, 0, 0.08138, 0.29109, -0.00858, 0.79972},
           {704, 0, 0.06798, 0.25951, -0.00121, 0.83239}},
    /* Collectives, 128 MiB and up */
    [3] = {{872, 0, 0.02746, 0.09971, -0.00020, 0.81881},
           {872, 0, 0.02356, 0.08891, -0.00061, 0.85092}},
    /* Collectives, SHARP on */
    [4] = {{31, 0, 0.03033, 0.06562, -0.01505, 0.93548},
           {31, 0, 0.02469, 0.07167, -0.00671, 0.87097}},
    /* MoE dispatch and combine */
    [5] = {{142, 0, 0.07942, 0.21987, 0.01929, 0.73944},
           {142, 0, 0.05256, 0.19911, 0.01183, 0.86620}},
    /* Training steps, dense */
    [6] = {{187, 0, 0.06045, 0.15899, -0.00604, 0.80214},
           {187, 0, 0.04140, 0.11579, -0.00103, 0.90374}},
    /* Training steps, MoE */
    [7] = {{78, 0, 0.13619, 0.31108, 0.04057, 0.78205},
           {78, 0, 0.09934, 0.28670, 0.00828, 0.82051}},
    /* Training memory */
    [8] = {{31, 0, 0.00599, 0.02375, 0.00187, FC_ABSENT},
           {31, 0, 0.00598, 0.02374, 0.00185, FC_ABSENT}},
};

const fc_published_point fc_published_points[] = {
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 1.694e-05, 1.48e-05, 1.3e-05, 1.685e-05}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 2.737e-05, 2.602e-05, 2.239e-05, 3.023e-05}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 0.0040294, 0.004228, 0.004035, 0.004429}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 0.031307, 0.03196, 0.03052, 0.03346}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 6.924e-05, 7.988e-05, 4.493e-05, 0.000142}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 0.0001232, 0.0001227, 7.373e-05, 0.0002044}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 0.033605, 0.03267, 0.03056, 0.03492}},
    {FC_FORECAST_COLLECTIVE, {"coreweave-gb200", 0.020299, 0.01916, 0.01824, 0.02013}},
    {FC_FORECAST_COLLECTIVE, {"coreweave-gb200", 0.045004, 0.02801, 0.02534, 0.03097}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 4.018e-05, 4.022e-05, 2.339e-05, 6.916e-05}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 9.657e-05, 9.133e-05, 5.552e-05, 0.0001502}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 0.08582, 0.08165, 0.07612, 0.08759}},
    {FC_FORECAST_COLLECTIVE, {"amd-aac11-mi325x", 0.047217, 0.04738, 0.0454, 0.04945}},
    {FC_FORECAST_COLLECTIVE, {"amd-aac11-mi325x", 0.048321, 0.04646, 0.04251, 0.05077}},
    {FC_FORECAST_COLLECTIVE, {"together-b200-slinky", 0.0302298, 0.02957, 0.02725, 0.03208}},
    {FC_FORECAST_COLLECTIVE, {"together-b200-slinky", 0.0323576, 0.03234, 0.02949, 0.03547}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000118, 0.0001042, 8.773e-05, 0.0001236}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000195, 0.000185, 0.000156, 0.0002194}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000194, 0.0001799, 0.0001517, 0.0002134}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.00036, 0.0003365, 0.0002838, 0.0003991}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 1.42, 1.521, 1.339, 1.727}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 1.1, 1.149, 1.011, 1.306}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 18.13, 18.72, 16.56, 21.16}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 13.75, 14.04, 12.42, 15.88}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 49.05, 51.75, 45.83, 58.44}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 37.83, 39.48, 34.96, 44.59}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 94.42, 101.4, 89.13, 115.4}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 71.49, 77.36, 67.98, 88.03}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 0.80003, 0.7964, 0.7035, 0.9015}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 2.177, 2.04, 1.796, 2.317}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 5.2588, 4.742, 4.186, 5.371}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 12.716, 11.99, 10.59, 13.56}},
    {FC_FORECAST_TRAINING, {"llama3-paper", 12.504, 11.95, 10.56, 13.51}},
    {FC_FORECAST_TRAINING, {"llama3-paper", 6.7211, 6.368, 5.533, 7.329}},
    {FC_FORECAST_TRAINING, {"deepseek-v3", 19.926, 19.77, 15.34, 25.49}},
};
// clang-format on

const size_t fc_published_point_count = FC_COUNT_OF(fc_published_points);
