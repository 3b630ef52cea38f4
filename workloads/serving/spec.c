#include "workloads/serving/spec.h"

const char *const fc_number_format_names[] = {"auto", "bf16", "fp16", "fp8", "fp4", "int4", NULL};
const char *const fc_pools_names[] = {"auto", "together", "separate", NULL};
const char *const fc_batching_names[] = {"mixed", "prefill-first", NULL};
const char *const fc_admission_names[] = {"reserve", "evict", NULL};
const char *const fc_two_batch_names[] = {"auto", "off", "on", NULL};
