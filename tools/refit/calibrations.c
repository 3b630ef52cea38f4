/* What `calibrate` does on part of each published group, starting from constants that were fitted
 * without the group's publisher. */
#include "calibration/validate/validation.h"
#include "core/parallel.h"
#include "tools/refit/refit.h"

enum { SEED = 1, SIDES = 2, SPLITS = SIDES * FC_SPLIT_AXES };

typedef struct {
    const fc_prediction *rows;
    size_t count;
    const fc_inputs *start;
} cluster;

/* Without rows if there is no such group, or if memory ran out. */
static cluster cluster_of(const refit_results *results, const char *group, fc_arena *arena) {
    fc_prediction *rows = NULL;
    cluster found = {0};
    for (size_t i = 0; i < results->set->count && !arena->exhausted; i++) {
        if (strcmp(results->set->rows[i].group, group) != 0) {
            continue;
        }
        rows = fc_arena_grow(arena, rows, found.count, sizeof *rows);
        if (rows == NULL) {
            return (cluster){0};
        }
        rows[found.count++] = results->fitted[i];
        found.start = &results->left_out.fits[results->left_out.folds.of_row[i]];
    }
    found.rows = rows;
    return found;
}

fc_status refit_describe_trials(const refit_results *results, fc_document *document,
                                fc_error *error) {
    FC_DOC_TABLE(document, "Group", "Fitted up to GPUs", "Larger runs", "At most",
                 "Left out, uncalibrated", "Left out, calibrated", "In 80% range",
                 "Shipped, calibrated");
    const fc_trial_target *aim = NULL;
    for (size_t t = 0; (aim = fc_trial_target_at(t)) != NULL; t++) {
        const cluster tried = cluster_of(results, aim->group, &document->arena);
        const fc_split split = {FC_SPLIT_SCALE, aim->gpus, false};
        const fc_row_class *judged = &fc_row_classes[aim->row_class];
        if (tried.count == 0) {
            continue;
        }
        fc_split_outcome fair;
        fc_split_outcome shipped;
        FC_TRY(fc_split_try(tried.rows, tried.count, tried.start, split, judged, &fair, error));
        FC_TRY(
            fc_split_try(tried.rows, tried.count, results->ranges, split, judged, &shipped, error));
        FC_DOC_ROW(document, fc_text(aim->group), fc_number(aim->gpus, FC_UNIT_COUNT),
                   fc_text(judged->label), fc_percent_cell(aim->most),
                   fc_percent_cell(fair.before.median), fc_percent_cell(fair.after.median),
                   fc_percent_cell(fair.after.coverage),
                   refit_judged(document, shipped.after.median, (fc_share_target){0, aim->most}));
    }
    return FC_OK;
}

typedef struct {
    cluster tried;
    fc_split_outcome outcomes[SPLITS]; /* without rows where the group has no such split */
} attempt;

static fc_status try_splits(const void *context, size_t group, fc_error *error) {
    attempt *self = &(*(attempt *const *)context)[group];
    const cluster *tried = &self->tried;
    unsigned short random[3] = {0, SEED, (unsigned short)group};
    for (size_t s = 0; tried->count >= fc_targets.fewest_calibrated_rows && s < SPLITS; s++) {
        fc_split split = {.axis = (fc_split_axis)(s / SIDES), .fits_upper = s % SIDES == 1};
        if (fc_split_draw(tried->rows, tried->count, random, &split)) {
            FC_TRY(fc_split_try(tried->rows, tried->count, tried->start, split, NULL,
                                &self->outcomes[s], error));
        }
    }
    return FC_OK;
}

typedef struct {
    double splits, refused, harmed, helped, rows, held;
} tally;

static void count_outcome(const fc_split_outcome *outcome, tally *sum) {
    if (fc_is_absent(outcome->after.coverage) || outcome->after.rows == 0) {
        return;
    }
    const double rise = outcome->after.median - outcome->before.median;
    sum->splits++;
    sum->refused += outcome->was_refused;
    sum->harmed += rise > fc_targets.harm;
    sum->helped += rise < -fc_targets.harm;
    sum->rows += (double)outcome->after.rows;
    sum->held += (double)outcome->after.rows * outcome->after.coverage;
}

static void describe_tally(const char *label, const tally *sum, fc_document *document) {
    if (sum->splits > 0) {
        FC_DOC_ROW(document, fc_text(label), fc_number(sum->splits, FC_UNIT_COUNT),
                   fc_number(sum->refused, FC_UNIT_COUNT),
                   fc_percent_cell(sum->helped / sum->splits),
                   refit_judged(document, sum->harmed / sum->splits,
                                (fc_share_target){0, fc_targets.most_harmed_share}),
                   refit_judged(document, sum->held / sum->rows, fc_targets.calibrated_coverage));
    }
}

fc_status refit_describe_splits(const refit_results *results, fc_document *document,
                                fc_error *error) {
    fc_groups groups;
    FC_TRY(fc_groups_find(results->set, &document->arena, &groups, error));
    attempt *attempts = fc_arena_alloc(&document->arena, groups.count, sizeof *attempts);
    for (size_t g = 0; attempts != NULL && g < groups.count; g++) {
        attempts[g].tried = cluster_of(results, groups.names[g], &document->arena);
    }
    if (attempts == NULL || document->arena.exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    FC_TRY(fc_parallel_each(groups.count, try_splits, &attempts, error));
    tally of_kind[FC_MEASURED_KINDS] = {{0}};
    tally all = {0};
    for (size_t g = 0; g < groups.count; g++) {
        for (size_t s = 0; attempts[g].tried.count > 0 && s < SPLITS; s++) {
            count_outcome(&attempts[g].outcomes[s], &of_kind[attempts[g].tried.rows->row->kind]);
            count_outcome(&attempts[g].outcomes[s], &all);
        }
    }
    FC_DOC_TABLE(document, "Kind", "Splits", "Refused", "Better", "Worse", "In 80% range");
    for (fc_measured_kind kind = 0; kind < (unsigned)FC_MEASURED_KINDS; kind++) {
        describe_tally(fc_measured_descriptor_of(kind)->name, &of_kind[kind], document);
    }
    describe_tally("all", &all, document);
    return FC_OK;
}
