/* The counts, rates and names of hardware in a line's words. */
#ifndef FC_SCENARIO_QUOTE_FACTS_H
#define FC_SCENARIO_QUOTE_FACTS_H

#include "scenario/quote/quote.h"
#include "scenario/quote/wording.h"

/* The GPU that the words name, or 0. `*at` is where, or the count of words. */
fc_preset_id fc_gpu_named(const fc_wording *words, size_t *at);

/* The GPUs that they count, as in "8-GPU", "8x H100" or "NVL72"; 0 if they count none. */
double fc_gpus_counted(const fc_wording *words);

/* The GPUs in one server or rack of this preset, as it is usually sold. */
double fc_usual_server_gpus(fc_preset_id gpu);

/* The place from `first` and before `end` where a known model of switch is named, or `end`. */
size_t fc_find_switch_model(const fc_wording *words, size_t first, size_t end);

/* Downlinks for each uplink, from "non-blocking" or "2:1 oversubscribed"; 0 if they do not say. */
double fc_oversubscription_promised(const fc_wording *words);

/* What the words say of a line of this kind. */
fc_line_facts fc_line_facts_of(const fc_wording *words, fc_line_kind kind);

#endif
