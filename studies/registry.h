/* The only list of studies, with what the program needs of each beyond its evaluation. */
#ifndef FC_STUDIES_REGISTRY_H
#define FC_STUDIES_REGISTRY_H

#include "analysis/figures/recipe.h"

/* A study's part in the report. Every member is optional. */
typedef struct {
    /* A scenario with this section is reported by this study, unless a later study claims it. */
    const char *claims;
    bool lists_parts; /* its own answer is the fabric and its parts */

    /* For a study that chooses a cluster: the loaded case of its choice. */
    fc_status (*choose_cluster)(const fc_case *input, const void *result, fc_case *cluster,
                                fc_error *error);

    /* For a study of several kinds of job: the case that measurements of one kind are sought for,
     * or false if it has none of that kind. */
    bool (*evidence_case)(const fc_case *cluster, fc_forecast_kind kind, fc_case *own);

    /* The page's title and subtitle, kept in `words`. */
    const char *(*title)(fc_figure *words, const fc_case *cluster);
    const char *(*subtitle)(fc_figure *words, const fc_case *cluster, const void *result);
} fc_review_part;

typedef struct {
    const fc_study *study;
    const fc_figure_recipe *figures;
    fc_forecast_kind forecast; /* whose measured errors speak for it */
    bool borrows_evidence;     /* those errors are of the nearest study, not of this one */
    fc_review_part review;
} fc_study_entry;

/* In the order of the chain; NULL past the last. */
const fc_study_entry *fc_study_entry_at(size_t index);
const fc_study *fc_study_at(size_t index);

const fc_study *fc_study_find(const char *name); /* NULL if there is none */

/* `study` must be one of the list. */
const fc_study_entry *fc_study_entry_of(const fc_study *study);

#endif
