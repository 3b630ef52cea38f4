/* The base scenario, or a variant of it given by --versus. */
#ifndef FC_ANALYSIS_ALTERNATIVE_H
#define FC_ANALYSIS_ALTERNATIVE_H

#include "scenario/inputs.h"

enum { FC_MAX_ALTERNATIVES = 16 };

typedef struct {
    const char *name;  /* as given */
    const char *words; /* for pictures */
    fc_inputs inputs;
    /* What the variant itself sets. It wins even over a swept value or a case's cell. */
    const fc_setting *own;
    size_t own_count;
} fc_alternative;

/* `versus` is a scenario file, "KEY=VALUE" or "KEY=VALUE,KEY=VALUE"; NULL gives the base itself.
 * Free with fc_arena_free(&alternative->inputs.arena), after a failure too. */
fc_status fc_alternative_make(const fc_inputs *base, const char *versus,
                              fc_alternative *alternative, fc_error *error);

/* "InfiniBand HDR, network oversubscription 4"; NULL if memory ran out. */
const char *fc_settings_in_words(const fc_setting *settings, size_t count, fc_arena *arena);

#endif
