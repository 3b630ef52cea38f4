/* Everything that the user gave, layer upon layer. A zeroed fc_inputs is empty and ready; free it
 * with fc_arena_free(&inputs.arena). */
#ifndef FC_SCENARIO_INPUTS_H
#define FC_SCENARIO_INPUTS_H

#include "core/arena.h"
#include "scenario/catalog.h"
#include "scenario/hints.h"
#include "scenario/jobs.h"
#include "workloads/phases/phases.h"

/* Whether it is from --set or --versus, and not from a file. */
static inline bool fc_setting_is_option(const fc_setting *setting) {
    return setting->origin != NULL && strncmp(setting->origin, "--", 2) == 0;
}

/* An uncertain input: `low` and `high` are its 10th and 90th percentiles. */
typedef struct {
    fc_key key;
    double low, high;
} fc_input_range;

/* Fabric files that were read, which inputs share with their branches and copies. */
typedef struct {
    fc_arena *arena;
    struct fc_shelved *newest;
} fc_shelf;

enum { FC_SCENARIO_VERSION = 1, FC_MAX_RANGES = 32 };

typedef struct {
    fc_arena arena;
    fc_setting *settings; /* one for each key that was set */
    size_t setting_count;
    fc_constant *constants; /* calibrations and price lists; later ones win */
    size_t constant_count;
    fc_input_range ranges[FC_MAX_RANGES];
    size_t range_count;
    const fc_phase_list *phases;
    fc_job_names jobs;
    const struct fc_trial *trials; /* what each calibration was fitted on */
    const struct fc_quote *quotes; /* that the `quote` study compares */
    size_t quote_count;
    const char *encoding;      /* of the user's files; NULL is UTF-8 */
    const fc_key_filter *read; /* by the study at hand, for hints; may be NULL */
    fc_shelf *shelf;           /* NULL until it is needed */
} fc_inputs;

/* Adds a scenario file; "-" is standard input. */
fc_status fc_inputs_read_file(fc_inputs *inputs, const char *path, fc_error *error);

/* Adds a scenario held in memory; `name` stands for the file in messages. */
fc_status fc_inputs_read_json(fc_inputs *inputs, const char *json, const char *name,
                              fc_error *error);

/* Adds "KEY=VALUE". */
fc_status fc_inputs_assign(fc_inputs *inputs, const char *assignment, const char *origin,
                           fc_error *error);

/* Splits "KEY=TEXT" and looks up the key; `*text` is a trimmed copy in `arena`. */
fc_status fc_assignment_split(const char *assignment, const fc_key_filter *read, fc_arena *arena,
                              fc_key *key, char **text, fc_error *error);

/* Parses "LOW..HIGH" for a numeric key, cutting `text` in two. */
fc_status fc_range_parse(fc_key key, char *text, fc_input_range *range, fc_error *error);

fc_status fc_inputs_add_range(fc_inputs *inputs, fc_input_range range, fc_error *error);

/* The setting of this key, or NULL. */
const fc_setting *fc_inputs_find(const fc_inputs *inputs, fc_key key);

/* Adds "KEY=LOW..HIGH". */
fc_status fc_inputs_assign_range(fc_inputs *inputs, const char *assignment, fc_error *error);

/* A key that names no job also replaces what jobs said of it in earlier layers. */
fc_status fc_inputs_add_setting(fc_inputs *inputs, fc_setting setting, fc_error *error);
fc_status fc_inputs_add_constant(fc_inputs *inputs, fc_constant constant, fc_error *error);

/* The shelf is a cache, so it grows even in constant inputs, which must then stay where they are.
 * Use it within `omp critical(fc_shelf)`. NULL if memory ran out. */
fc_shelf *fc_inputs_shelf(const fc_inputs *inputs);

/* Makes `copy` a further layer on `base`, which must outlive it. */
fc_status fc_inputs_branch(const fc_inputs *base, fc_inputs *copy, fc_error *error);

/* The value at a standard normal deviate: log-normal if the range is positive, else normal, and
 * kept within what the parameter allows. */
double fc_input_range_at(const fc_input_range *range, double deviate);

#endif
