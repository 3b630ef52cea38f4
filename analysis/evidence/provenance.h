/* Where a study's inputs came from. */
#ifndef FC_ANALYSIS_EVIDENCE_PROVENANCE_H
#define FC_ANALYSIS_EVIDENCE_PROVENANCE_H

#include "analysis/study.h"

/* A table of every input that the study reads, with its value, standing and source. */
void fc_provenance_describe(const fc_study *study, const fc_case *input, fc_document *document);

/* A note that names the assumed inputs on which the headline result depends most. */
void fc_provenance_note(const fc_study *study, const fc_case *input, const void *result,
                        fc_document *document);

/* Notes on the user's calibrations and prices: what does not carry over to this hardware, and what
 * a setting hides. With `even_if_whole`, a calibration that applies in full is named too. */
void fc_provenance_constants(const fc_case *input, bool even_if_whole, fc_document *document);

#endif
