#include <inttypes.h>
#include <math.h>

#include "analysis/evidence/carry_over.h"
#include "calibration/calibrate/steps.h"
#include "calibration/validate/validation.h"
#include "core/text.h"

enum { MOST_OUTLIERS_SHOWN = 8, LIST_BYTES = 4096 };

/* An outlier misses by this many times the noise, within these limits. */
#define OUTLIER_NOISES 4.0
#define LEAST_OUTLIER_FACTOR 1.25
#define SURE_OUTLIER_FACTOR 2.0
/* Measurements this much slower than expected suggest a fault rather than a calibration. */
#define SUSPECT_SLOWDOWN 1.4
/* A fit that was held back to less than this share says so. */
#define NOTED_SHARE 0.8

static const char *const test_names[FC_OPS] = {[FC_OP_ALLREDUCE] = "all_reduce_perf",
                                               [FC_OP_ALLGATHER] = "all_gather_perf",
                                               [FC_OP_ALLTOALL] = "alltoall_perf"};

static void describe_estimates(const fc_calibration *self, fc_document *document) {
    FC_DOC_TABLE(document, "Parameter", "Applies to", "Before", "Fitted", "95% interval");
    for (size_t j = 0; j < self->estimate_count; j++) {
        const fc_estimate *estimate = &self->estimates[j];
        const fc_constant *constant = &estimate->constant;
        const fc_unit unit = fc_key_parameter(constant->key)->unit;
        if (estimate->identification != FC_UNIDENTIFIED) {
            FC_DOC_ROW(document,
                       fc_doc_format(document, "%s", fc_key_full_name(constant->key).text),
                       fc_text(fc_preset_of(constant->scope)->name),
                       fc_number(constant->prior, unit), fc_number(constant->value, unit),
                       fc_doc_format(document, "%s to %s", fc_show(estimate->low, unit).text,
                                     fc_show(estimate->high, unit).text));
        }
    }
}

static fc_status describe_errors(const fc_calibration *self, fc_document *document,
                                 fc_error *error) {
    FC_DOC_TABLE(document, "Kind", "Rows", "Median before", "Median after", "90th before",
                 "90th after");
    for (size_t c = 0; c < FC_ROW_CLASSES; c++) {
        const fc_row_filter filter = {&fc_row_classes[c], NULL};
        fc_accuracy before;
        fc_accuracy after;
        FC_TRY(fc_accuracy_of(self->before, self->row_count, filter, &before, error));
        FC_TRY(fc_accuracy_of(self->after, self->row_count, filter, &after, error));
        if (before.rows > 0) {
            FC_DOC_ROW(document, fc_text(fc_row_classes[c].label), fc_count((int64_t)before.rows),
                       fc_percent_cell(before.median), fc_percent_cell(after.median),
                       fc_percent_cell(before.p90), fc_percent_cell(after.p90));
        }
        if ((c == FC_CLASS_LARGE || c == FC_CLASS_LINK) &&
            1 / (1 + before.bias) > SUSPECT_SLOWDOWN) {
            FC_DOC_NOTE(document,
                        "%s took %.2g times as long as this hardware should. The fit "
                        "now expects that of every forecast; `fabricast check` looks for a fault.",
                        c == FC_CLASS_LINK ? "The link tests" : "Large messages",
                        1 / (1 + before.bias));
        }
    }
    return FC_OK;
}

/* The size of an outlier's error in ln(time); 0 for any other row. */
static double miss_of(const fc_calibration *self, size_t row) {
    const fc_prediction *after = &self->after[row];
    const double miss = after->failure == NULL ? fabs(fc_prediction_log_error(after)) : 0;
    return miss > fc_clamp(OUTLIER_NOISES * self->rows[row].noise, log(LEAST_OUTLIER_FACTOR),
                           log(SURE_OUTLIER_FACTOR))
               ? miss
               : 0;
}

/* The worst outlier that misses by less than `*ceiling`, which it then lowers; or NULL. */
static const fc_prediction *next_outlier(const fc_calibration *self, double *ceiling) {
    const fc_prediction *worst = NULL;
    double worst_miss = 0;
    for (size_t i = 0; i < self->row_count; i++) {
        const double miss = miss_of(self, i);
        if (miss > worst_miss && miss < *ceiling) {
            worst = &self->after[i];
            worst_miss = miss;
        }
    }
    *ceiling = worst_miss;
    return worst;
}

static void describe_outliers(const fc_calibration *self, fc_document *document) {
    size_t count = 0;
    for (size_t i = 0; i < self->row_count; i++) {
        count += miss_of(self, i) > 0;
    }
    FC_DOC_HEADING(document, "Outliers");
    if (count == 0) {
        FC_DOC_SAY(document, "None.");
        return;
    }
    FC_DOC_SAY(document, "%zu row%s far from the fit, and had little weight.%s", count,
               count == 1 ? " lies" : "s lie", count > MOST_OUTLIERS_SHOWN ? " The worst:" : "");
    FC_DOC_TABLE(document, "Row", "GPUs", "Size", "Measured", "Fitted");
    double ceiling = INFINITY;
    const fc_prediction *row = NULL;
    for (size_t shown = 0;
         shown < MOST_OUTLIERS_SHOWN && (row = next_outlier(self, &ceiling)) != NULL; shown++) {
        const double size_bytes = row->setup.largest_bytes;
        FC_DOC_ROW(document, fc_doc_format(document, "%s:%zu", row->row->file, row->row->line),
                   fc_number(row->setup.gpus, FC_UNIT_COUNT),
                   fc_number(size_bytes > 0 ? size_bytes : FC_ABSENT, FC_UNIT_BYTES),
                   fc_number(row->row->measured_s, FC_UNIT_SECONDS),
                   fc_number(row->reading.time_s, FC_UNIT_SECONDS));
    }
}

static bool is_listed_earlier(const fc_calibration *self, size_t index) {
    const fc_estimate *estimate = &self->estimates[index];
    for (size_t j = 0; j < index; j++) {
        if (self->estimates[j].identification == estimate->identification &&
            fc_key_equal(self->estimates[j].constant.key, estimate->constant.key)) {
            return true;
        }
    }
    return false;
}

/* Constants of the software's design, which few data could move, are only counted. */
static bool list_keys(const fc_calibration *self, fc_identification wanted, const char *lead,
                      fc_document *document) {
    char list[LIST_BYTES] = "";
    size_t counted = 0;
    for (size_t j = 0; j < self->estimate_count; j++) {
        const fc_key key = self->estimates[j].constant.key;
        if (self->estimates[j].identification != wanted || is_listed_earlier(self, j)) {
            continue;
        }
        if (wanted == FC_UNIDENTIFIED && !self->keys_are_named && fc_key_describes_design(key)) {
            counted++;
        } else {
            fc_text_append(list, sizeof list, "%s%s", list[0] != '\0' ? ", " : "",
                           fc_key_full_name(key).text);
        }
    }
    if (counted > 0) {
        fc_text_append(list, sizeof list, "%s%zu constants of the software's design",
                       list[0] != '\0' ? ", and " : "", counted);
    }
    if (list[0] != '\0') {
        FC_DOC_SAY(document, "%s: %s.", lead, list);
    }
    return list[0] != '\0';
}

static void describe_rival(const fc_calibration *self, fc_document *document) {
    const fc_telling_run *run = &self->telling;
    FC_DOC_HEADING(document, "What to measure next");
    FC_DOC_SAY(document,
               "Run this sweep on one node, and calibrate on both. An AllReduce of %s takes about "
               "%s if the network is slow, and %s if the nodes are:",
               fc_show(run->size_bytes, FC_UNIT_BYTES).text,
               fc_show(run->fitted_s, FC_UNIT_SECONDS).text,
               fc_show(run->rival_s, FC_UNIT_SECONDS).text);
    fc_doc_add(document, FC_BLOCK_COMMAND, "mpirun -np %" PRId64 " %s -b 8 -e 8G -f 2 -g 1",
               run->gpus, test_names[FC_OP_ALLREDUCE]);
}

static void describe_limits(const fc_calibration *self, fc_document *document) {
    FC_DOC_HEADING(document, "What the data leave open");
    const bool entangled = list_keys(
        self, FC_ENTANGLED,
        "Fixed only in combination with others, so the priors share out the change", document);
    if (!list_keys(self, FC_UNIDENTIFIED, "Left unchanged", document) && !entangled) {
        FC_DOC_SAY(document, "Nothing: every parameter is identified.");
    }
    const fc_next_run *next = &self->next;
    if (self->rival_count > 0) {
        describe_rival(self, document);
    } else if (next->nodes > 0) {
        FC_DOC_HEADING(document, "What to measure next");
        FC_DOC_SAY(document, "This sweep on %" PRId64 " node%s would add most, above all about %s:",
                   next->nodes, next->nodes == 1 ? "" : "s",
                   fc_key_full_name(next->sharpened).text);
        fc_doc_add(document, FC_BLOCK_COMMAND,
                   "mpirun -np %" PRId64 " -N %" PRId64 " %s -b 8 -e 8G -f 2 -g 1",
                   next->nodes * next->gpus_per_node, next->gpus_per_node, test_names[next->op]);
    }
}

static void explain_rise(const fc_calibration *self, fc_document *document) {
    const double before = expm1(fc_mean_log_error(self->before, self->row_count));
    const double after = expm1(fc_mean_log_error(self->after, self->row_count));
    FC_DOC_SAY(document, "The mean error goes from %.1f%% to %.1f%%. %s", 100 * before, 100 * after,
               after < before
                   ? "The median rose because the fit gave up a little on rows that were close, to "
                     "gain more on rows that were far off."
                   : "The fit is no better overall than the constants that it started from, which "
                     "already describe this cluster as well as the model can.");
}

fc_status fc_calibration_describe(const fc_calibration *calibration, fc_document *document,
                                  fc_error *error) {
    const fc_calibration *self = calibration;
    fc_accuracy before;
    fc_accuracy after;
    FC_TRY(fc_accuracy_of(self->before, self->row_count, (fc_row_filter){0}, &before, error));
    FC_TRY(fc_accuracy_of(self->after, self->row_count, (fc_row_filter){0}, &after, error));
    FC_DOC_SAY(document, "The median error on %zu measurement%s goes from %.1f%% to %.1f%%.",
               self->row_count, self->row_count == 1 ? "" : "s", 100 * before.median,
               100 * after.median);
    if (after.median > before.median) {
        explain_rise(self, document);
    }
    if (self->inputs.trials != NULL) {
        FC_DOC_SAY(document, "Fitted on %s.", fc_trials_summary(self->inputs.trials, NULL).text);
    }
    if (self->rival_count > 0) {
        FC_DOC_SAY(
            document,
            "Two explanations fit equally well: a slow network, or a slow fabric inside each "
            "node. The fit blames the network, which is likelier, and every range holds "
            "both. A sweep on one node tells them apart; see the end.");
    }
    if (self->kept_share < NOTED_SHARE) {
        FC_DOC_SAY(
            document,
            "The miss is not much larger than the rows' noise, so the fit makes only %.0f%% of "
            "the change that it suggests. The ranges allow for the rest.",
            100 * self->kept_share);
    }
    describe_estimates(self, document);
    FC_TRY(describe_errors(self, document, error));
    for (size_t i = 0; i < self->omission_count; i++) {
        FC_DOC_NOTE(document, "%s.", self->omissions[i]);
    }
    describe_outliers(self, document);
    describe_limits(self, document);
    return document->arena.exhausted ? FC_OUT_OF_MEMORY(error) : (fc_status)FC_OK;
}
