/* Written by `make refit`; do not edit. */
#include "calibration/shipped.h"

// clang-format off
const fc_class_figures fc_shipped_figures[FC_ROW_CLASSES] = {
    /* Collectives, all sizes */
    [0] = {{2606, 0, 0.05426, 0.27138, -0.00599, 0.81581},
           {2606, 0, 0.04073, 0.21030, -0.00183, 0.85994}},
    /* Collectives, under 1 MiB */
    [1] = {{1030, 0, 0.07921, 0.42767, -0.02262, 0.82524},
           {1030, 0, 0.04908, 0.26755, -0.00398, 0.88252}},
    /* Collectives, 1 to 128 MiB */
    [2] = {{704, 0, 0.08158, 0.29398, -0.00765, 0.79688},
           {704, 0, 0.06986, 0.25203, -0.00192, 0.83523}},
    /* Collectives, 128 MiB and up */
    [3] = {{872, 0, 0.02665, 0.09965, -0.00013, 0.81995},
           {872, 0, 0.02336, 0.08618, -0.00057, 0.85321}},
    /* Collectives, SHARP on */
    [4] = {{31, 0, 0.03022, 0.06573, -0.01513, 0.93548},
           {31, 0, 0.02468, 0.07168, -0.00669, 0.87097}},
    /* MoE dispatch and combine */
    [5] = {{142, 0, 0.07907, 0.21770, 0.01847, 0.73944},
           {142, 0, 0.05267, 0.19903, 0.01182, 0.86620}},
    /* Training steps, dense */
    [6] = {{187, 0, 0.06021, 0.16036, -0.00763, 0.79144},
           {187, 0, 0.04154, 0.12635, 0.00019, 0.88770}},
    /* Training steps, MoE */
    [7] = {{78, 0, 0.14182, 0.30072, 0.04093, 0.76923},
           {78, 0, 0.09872, 0.28941, 0.00824, 0.82051}},
    /* Training memory */
    [8] = {{31, 0, 0.00599, 0.02375, 0.00187, FC_ABSENT},
           {31, 0, 0.00598, 0.02374, 0.00186, FC_ABSENT}},
};

const fc_published_point fc_published_points[] = {
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 1.694e-05, 1.482e-05, 1.3e-05, 1.69e-05}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 2.737e-05, 2.602e-05, 2.239e-05, 3.023e-05}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 0.0040294, 0.004229, 0.004037, 0.004431}},
    {FC_FORECAST_COLLECTIVE, {"nvidia-dgxc-h100", 0.031307, 0.03198, 0.03055, 0.03348}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 6.924e-05, 7.973e-05, 4.441e-05, 0.0001432}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 0.0001232, 0.0001226, 7.44e-05, 0.0002019}},
    {FC_FORECAST_COLLECTIVE, {"aws-p5-awsome", 0.033605, 0.03263, 0.03069, 0.03471}},
    {FC_FORECAST_COLLECTIVE, {"coreweave-gb200", 0.020299, 0.01917, 0.01826, 0.02014}},
    {FC_FORECAST_COLLECTIVE, {"coreweave-gb200", 0.045004, 0.02799, 0.02568, 0.0305}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 4.018e-05, 4.022e-05, 2.32e-05, 6.972e-05}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 9.657e-05, 9.228e-05, 5.635e-05, 0.0001511}},
    {FC_FORECAST_COLLECTIVE, {"azure-ndv4-aml", 0.08582, 0.08167, 0.07654, 0.08714}},
    {FC_FORECAST_COLLECTIVE, {"amd-aac11-mi325x", 0.047217, 0.04746, 0.04547, 0.04954}},
    {FC_FORECAST_COLLECTIVE, {"amd-aac11-mi325x", 0.048321, 0.04652, 0.043, 0.05032}},
    {FC_FORECAST_COLLECTIVE, {"together-b200-slinky", 0.0302298, 0.02957, 0.02716, 0.03219}},
    {FC_FORECAST_COLLECTIVE, {"together-b200-slinky", 0.0323576, 0.03234, 0.0294, 0.03558}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000118, 0.0001041, 8.77e-05, 0.0001236}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000195, 0.000185, 0.0001559, 0.0002195}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.000194, 0.0001799, 0.0001517, 0.0002135}},
    {FC_FORECAST_COLLECTIVE, {"deepep-h800", 0.00036, 0.0003366, 0.0002838, 0.0003992}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 1.42, 1.519, 1.337, 1.726}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 1.1, 1.148, 1.009, 1.305}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 18.13, 18.71, 16.54, 21.16}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 13.75, 14.04, 12.41, 15.89}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 49.05, 51.77, 45.81, 58.5}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 37.83, 39.5, 34.95, 44.64}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 94.42, 101.4, 89.11, 115.5}},
    {FC_FORECAST_TRAINING, {"korthikanti22", 71.49, 77.4, 67.99, 88.12}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 0.80003, 0.7954, 0.7021, 0.9011}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 2.177, 2.039, 1.794, 2.318}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 5.2588, 4.745, 4.186, 5.378}},
    {FC_FORECAST_TRAINING, {"megatron-h100", 12.716, 12, 10.6, 13.58}},
    {FC_FORECAST_TRAINING, {"llama3-paper", 12.504, 11.96, 10.56, 13.55}},
    {FC_FORECAST_TRAINING, {"llama3-paper", 6.7211, 6.374, 5.534, 7.342}},
    {FC_FORECAST_TRAINING, {"deepseek-v3", 19.926, 19.74, 15.48, 25.18}},
};
// clang-format on

const size_t fc_published_point_count = FC_COUNT_OF(fc_published_points);
