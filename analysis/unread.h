/* Keys that the user set and a study never reads. */
#ifndef FC_ANALYSIS_UNREAD_H
#define FC_ANALYSIS_UNREAD_H

#include "analysis/study.h"

/* Start from a zeroed one, and add each key that the user gave. */
typedef struct {
    uint64_t given[FC_MAX_GROUPS]; /* one bit for each key */
    bool choices_vary;             /* from row to row, so no one scenario tells what is read */
} fc_given_keys;

void fc_given_add(fc_given_keys *self, fc_key key);

/* A key whose value differs from row to row, or between alternatives. */
void fc_given_add_varied(fc_given_keys *self, fc_key key);

/* Those set, and those with a range. */
void fc_given_add_inputs(fc_given_keys *self, const fc_inputs *inputs);

/* One note for each unread key that has a counterpart, and one for all the others. */
void fc_unread_describe(const fc_study *study, const fc_inputs *inputs, const fc_given_keys *given,
                        fc_document *document);

#endif
