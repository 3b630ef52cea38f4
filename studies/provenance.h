/* Where a study's inputs came from. */
#ifndef FC_STUDIES_PROVENANCE_H
#define FC_STUDIES_PROVENANCE_H

#include "studies/study.h"

/* A table of every input that the study reads, with its value, standing and source. */
void fc_provenance_describe(const fc_study *study, const fc_case *input, fc_document *document);

/* A note that names the assumed inputs on which the headline result depends most. */
void fc_provenance_note(const fc_study *study, const fc_case *input, const void *result,
                        fc_document *document);

/* Notes on the user's constants that a setting hides. */
void fc_provenance_overrides(const fc_case *input, fc_document *document);

#endif
