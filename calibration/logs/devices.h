/* GPUs as their drivers name them. */
#ifndef FC_CALIBRATION_LOGS_DEVICES_H
#define FC_CALIBRATION_LOGS_DEVICES_H

#include "scenario/catalog.h"

/* The preset for a device name such as "NVIDIA A100-SXM4-40GB"; 0 if there is none. */
fc_preset_id fc_gpu_of_device(const char *device);

#endif
