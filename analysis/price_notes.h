/* What a reader must know of the prices behind a cost: which are defaults, which are missing and
 * why, and which of the user's own bought nothing. */
#ifndef FC_ANALYSIS_PRICE_NOTES_H
#define FC_ANALYSIS_PRICE_NOTES_H

#include "analysis/case.h"
#include "reports/document.h"

/* The parameter that prices a part, as a member of the scenario. */
const void *fc_part_price(const fc_scenario *scenario, const fc_part *part);

/* For one fabric's parts list. `spec` is its section of the input's scenario. */
void fc_note_fabric_prices(const fc_case *input, const fc_fabric_spec *spec, const fc_parts *parts,
                           fc_document *document);

/* For the cost of a whole cluster. It says nothing where the hardware is as it is sold. */
void fc_note_cluster_prices(const fc_case *input, fc_document *document);

/* Names the hardware of the user's price lists that none of these GPU and link presets is.
 * `remedy` is a sentence. */
void fc_note_unused_prices(const fc_inputs *inputs, const fc_preset_id *bought, size_t count,
                           const char *remedy, fc_document *document);

/* The same, for the hardware of one case. */
void fc_note_case_unused_prices(const fc_case *input, fc_document *document);

#endif
