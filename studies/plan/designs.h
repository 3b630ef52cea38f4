/* The combinations of hardware that a goal allows. */
#ifndef FC_STUDIES_PLAN_DESIGNS_H
#define FC_STUDIES_PLAN_DESIGNS_H

#include "studies/plan/study.h"

enum { FC_MAX_CANDIDATES = 16, FC_MAX_DESIGNS = 512 };

typedef struct {
    fc_key key;      /* that it sets */
    fc_key list_key; /* of the list */
    double values[FC_MAX_CANDIDATES];
    size_t count;       /* 0 where the scenario's own value stands */
    bool is_overridden; /* there is a list, but the user fixed the key */
} fc_candidates;

typedef struct {
    fc_candidates of[FC_PLAN_CHOICES];
    size_t count;
} fc_designs;

fc_status fc_designs_read(const fc_scenario *scenario, fc_designs *designs, fc_error *error);

/* Fills at most FC_PLAN_CHOICES settings, and returns how many. */
size_t fc_design_settings(const fc_designs *designs, size_t index, fc_setting *settings);

/* The input with one design's hardware, and that hardware's own presets, constants and prices. The
 * fabric is not prepared. */
fc_status fc_design_load(const fc_case *input, const fc_designs *designs, size_t index,
                         fc_case *loaded, fc_error *error);

fc_design fc_design_of(const fc_case *loaded);

#endif
