/* The descriptors that log.c lists. */
#ifndef FC_CALIBRATION_LOGS_FORMATS_FORMATS_H
#define FC_CALIBRATION_LOGS_FORMATS_FORMATS_H

#include "calibration/logs/reader.h"

extern const fc_log_format fc_nccl_tests_format, fc_osu_format, fc_perftest_format,
    fc_deepep_format, fc_megatron_format, fc_bench_serving_format, fc_aiperf_format;

#endif
