/* Reads a request trace: the Azure and BurstGPT tables, or Mooncake's JSON lines. */
#ifndef FC_SCENARIO_TRACE_H
#define FC_SCENARIO_TRACE_H

#include "core/status.h"
#include "workloads/serving/spec.h"

/* Overwrites the lengths, their spreads and the burstiness in `mix`, and the prefix hits if the
 * trace names its prompts' blocks. Failed requests, which have no tokens, are left out. */
fc_status fc_trace_read(const char *path, const char *encoding, fc_request_mix *mix,
                        fc_error *error);

#endif
