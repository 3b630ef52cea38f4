/* Keys that the user gave and that can make no difference to the answer. */
#ifndef FC_ANALYSIS_UNREAD_H
#define FC_ANALYSIS_UNREAD_H

#include "analysis/alternative.h"
#include "analysis/comparison.h"

/* What a study is asked: its alternatives, and the keys that sweeps, columns or a search vary. */
typedef struct {
    const fc_study *study;
    const fc_alternative *alternatives;
    size_t alternative_count;
    const fc_key *varied;
    size_t varied_count;
    const fc_outcome *outcomes; /* of the alternatives, which spare a search; or NULL */
} fc_asked;

/* One note for each such key that has a counterpart, and one for all the others. A key is unread if
 * the study declares so, or if no value of it changes the answer to a scenario. */
void fc_unread_describe(const fc_asked *asked, fc_document *document);

#endif
