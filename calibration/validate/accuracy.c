#include "calibration/validate/accuracy.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#include "calibration/refit/groups.h"
#include "scenario/name_list.h"

#include "analysis/serving_case.h"

#define MEDIUM_BYTES (1024.0 * 1024)
#define LARGE_BYTES (128 * MEDIUM_BYTES)

/* Two runs that differ by less than this factor may swap places from one day to the next. */
#define TELLING_FACTOR 1.05

/* A run is paired with at most this many before it. */
enum { FEWEST_RANKED_RUNS = 3, MOST_PAIRED_RUNS = 1000 };

static bool is_exchange(const fc_prediction *prediction) {
    return fc_op_is_moe(prediction->setup.op);
}

static bool is_plain(const fc_prediction *prediction) {
    return !is_exchange(prediction);
}

static bool is_small(const fc_prediction *prediction) {
    return is_plain(prediction) && prediction->setup.largest_bytes < MEDIUM_BYTES;
}

static bool is_large(const fc_prediction *prediction) {
    return prediction->setup.largest_bytes >= LARGE_BYTES;
}

static bool is_medium(const fc_prediction *prediction) {
    return prediction->setup.largest_bytes >= MEDIUM_BYTES && !is_large(prediction);
}

static bool uses_sharp(const fc_prediction *prediction) {
    return prediction->setup.uses_sharp;
}

static bool has_experts(const fc_prediction *prediction) {
    return prediction->setup.has_experts;
}

static bool is_dense(const fc_prediction *prediction) {
    return !has_experts(prediction);
}

static bool has_memory(const fc_prediction *prediction) {
    return prediction->row->measured_memory_bytes > 0;
}

static bool crosses_network(const fc_prediction *prediction) {
    return is_plain(prediction) && prediction->setup.network_link != 0;
}

static bool is_extrapolated(const fc_prediction *prediction) {
    return prediction->basis != NULL && strcmp(prediction->basis, "validated") != 0 &&
           strncmp(prediction->basis, "calibrated", strlen("calibrated")) != 0;
}

static bool is_stock(const fc_prediction *prediction) {
    return prediction->exposure.bands.first == FC_BAND_STOCK_MOE_STEP;
}

static bool is_tuned(const fc_prediction *prediction) {
    return has_experts(prediction) && !is_stock(prediction);
}

static bool has_two_pools(const fc_prediction *prediction) {
    fc_serving_layout layout;
    memcpy(&layout, prediction->reading.choices, sizeof layout);
    return layout.pools == FC_POOLS_SEPARATE;
}

#define SERVED(figure) .kind = FC_MEASURED_SERVING, .figures = 1U << FC_SERVED_##figure
#define COLLECTIVES .kind = FC_MEASURED_COLLECTIVE, .accepts
#define STEPS .kind = FC_MEASURED_TRAINING, .accepts

const fc_row_class fc_row_classes[FC_ROW_CLASSES] = {
    [FC_CLASS_COLLECTIVES] = {"Collectives, all sizes", COLLECTIVES = is_plain,
                              .headline = "collectives", .sizes_a_range = true},
    [FC_CLASS_SMALL] = {"Collectives, under 1 MiB", COLLECTIVES = is_small, .sizes_a_range = true},
    [FC_CLASS_MEDIUM] = {"Collectives, 1 to 128 MiB", COLLECTIVES = is_medium,
                         .sizes_a_range = true},
    [FC_CLASS_LARGE] = {"Collectives, 128 MiB and up", COLLECTIVES = is_large,
                        .sizes_a_range = true},
    [FC_CLASS_NETWORK] = {"Collectives across nodes", COLLECTIVES = crosses_network,
                          .sizes_a_range = true},
    [FC_CLASS_SHARP] = {"Collectives, SHARP on", COLLECTIVES = uses_sharp},
    [FC_CLASS_EXCHANGE] = {"MoE dispatch and combine", COLLECTIVES = is_exchange,
                           .headline = "MoE exchanges", .sizes_a_range = true},
    [FC_CLASS_FAR_COLLECTIVES] = {"Collectives, extrapolated", COLLECTIVES = is_extrapolated},
    [FC_CLASS_STEPS] = {"Training steps, all", .kind = FC_MEASURED_TRAINING},
    [FC_CLASS_DENSE] = {"Training steps, dense", STEPS = is_dense,
                        .headline = "dense training steps", .sizes_a_range = true},
    [FC_CLASS_ANY_MOE] = {"Training steps, MoE", STEPS = has_experts, .sizes_a_range = true},
    [FC_CLASS_MOE] = {"Training steps, tuned MoE", STEPS = is_tuned, .headline = "tuned MoE steps"},
    [FC_CLASS_STOCK_MOE] = {"Training steps, stock MoE", STEPS = is_stock},
    [FC_CLASS_FAR_STEPS] = {"Training steps, extrapolated", STEPS = is_extrapolated},
    [FC_CLASS_MEMORY] = {"Training memory", STEPS = has_memory, .is_memory = true},
    [FC_CLASS_TPOT] = {"Serving, time per token", SERVED(TPOT), .headline = "times per token",
                       .sizes_a_range = true},
    [FC_CLASS_TTFT] = {"Serving, first token", SERVED(TTFT), .headline = "first tokens",
                       .sizes_a_range = true},
    [FC_CLASS_THROUGHPUT] = {"Serving, closed-loop throughput", SERVED(THROUGHPUT),
                             .sizes_a_range = true},
    [FC_CLASS_SEPARATE_TPOT] = {"Disaggregated, time per token", SERVED(TPOT),
                                .accepts = has_two_pools},
    [FC_CLASS_SEPARATE_TTFT] = {"Disaggregated, first token", SERVED(TTFT),
                                .accepts = has_two_pools},
    [FC_CLASS_SEPARATE_THROUGHPUT] = {"Disaggregated, throughput", SERVED(THROUGHPUT),
                                      .accepts = has_two_pools},
    [FC_CLASS_TTFT_P99] = {"Serving, first token p99", SERVED(TTFT_P99)},
    [FC_CLASS_LINK] = {"Link tests", .kind = FC_MEASURED_LINK}};

bool fc_row_passes(fc_row_filter filter, const fc_prediction *prediction) {
    const fc_row_class *row_class = filter.row_class;
    if (row_class != NULL &&
        (row_class->kind != prediction->row->kind ||
         (row_class->figures != 0 && (row_class->figures >> prediction->row->figure & 1) == 0) ||
         (row_class->accepts != NULL && !row_class->accepts(prediction)))) {
        return false;
    }
    return filter.group == NULL || strcmp(filter.group, prediction->row->group) == 0 ||
           fc_list_has(filter.group, prediction->row->group);
}

double fc_quantile(double *values, size_t count, double probability) {
    gsl_sort(values, 1, count);
    return count > 0 ? gsl_stats_quantile_from_sorted_data(values, 1, count, probability)
                     : FC_ABSENT;
}

double fc_mean_log_error(const fc_prediction *predictions, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += predictions[i].failure == NULL ? fabs(fc_prediction_log_error(&predictions[i])) : 0;
    }
    return sum / (double)count;
}

/* The rows of one publisher that have a range, and those that it holds. */
typedef struct {
    const char *name;
    size_t ranged, held;
} publisher_tally;

/* Publishers past the last that there is room for are counted with it. */
static void count_range(const fc_prediction *prediction, publisher_tally *tallies, size_t *count) {
    const char *name = prediction->row->publisher != NULL ? prediction->row->publisher : "";
    size_t i = 0;
    while (i + 1 < FC_MAX_MEASURED_GROUPS && tallies[i].name != NULL &&
           strcmp(tallies[i].name, name) != 0) {
        i++;
    }
    *count += tallies[i].name == NULL;
    tallies[i].name = name;
    tallies[i].ranged++;
    tallies[i].held += fc_prediction_is_within(prediction);
}

static void sum_coverage(const publisher_tally *tallies, fc_accuracy *accuracy) {
    double ranged = 0;
    double held = 0;
    double shares = 0;
    for (size_t i = 0; i < accuracy->publishers; i++) {
        ranged += (double)tallies[i].ranged;
        held += (double)tallies[i].held;
        shares += (double)tallies[i].held / (double)tallies[i].ranged;
    }
    accuracy->coverage = ranged > 0 ? held / ranged : FC_ABSENT;
    accuracy->publisher_coverage = ranged > 0 ? shares / (double)accuracy->publishers : FC_ABSENT;
}

fc_status fc_accuracy_of(const fc_prediction *predictions, size_t count, fc_row_filter filter,
                         fc_accuracy *accuracy, fc_error *error) {
    *accuracy = (fc_accuracy){0};
    double *errors = calloc(count + 1, sizeof *errors);
    if (errors == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    const bool is_memory = filter.row_class != NULL && filter.row_class->is_memory;
    publisher_tally tallies[FC_MAX_MEASURED_GROUPS] = {{0}};
    size_t predicted = 0;
    for (size_t i = 0; i < count; i++) {
        const fc_prediction *prediction = &predictions[i];
        if (!fc_row_passes(filter, prediction)) {
            continue;
        }
        accuracy->failed += prediction->failure != NULL;
        if (fc_prediction_counts(prediction)) {
            errors[predicted++] =
                is_memory ? fc_memory_error(prediction) : fc_prediction_error(prediction);
            if (!is_memory && prediction->has_range) {
                count_range(prediction, tallies, &accuracy->publishers);
            }
        }
    }
    accuracy->rows = predicted + accuracy->failed;
    sum_coverage(tallies, accuracy);
    accuracy->bias = fc_quantile(errors, predicted, 0.5);
    for (size_t i = 0; i < predicted; i++) {
        errors[i] = fabs(errors[i]);
    }
    accuracy->median = fc_quantile(errors, predicted, 0.5);
    accuracy->p90 = fc_quantile(errors, predicted, 0.9);
    free(errors);
    return FC_OK;
}

static bool is_run_of(const fc_prediction *prediction, fc_row_filter filter) {
    return prediction->failure == NULL && prediction->reading.job.tokens_per_step > 0 &&
           fc_row_passes(filter, prediction);
}

static void count_pair(const fc_prediction *left, const fc_prediction *right,
                       fc_ordering *ordering) {
    const fc_job_size *job = &left->reading.job;
    const fc_job_size *other = &right->reading.job;
    if (job->parameters != other->parameters || job->seq_len != other->seq_len ||
        job->precision != other->precision || left->setup.gpus != right->setup.gpus ||
        left->setup.gpu != right->setup.gpu) {
        return;
    }
    const double batches = job->tokens_per_step / other->tokens_per_step;
    const double measured = log(left->row->measured_s / (batches * right->row->measured_s));
    const double predicted = log(left->reading.time_s / (batches * right->reading.time_s));
    if (fabs(measured) > log(TELLING_FACTOR) && strcmp(left->row->group, right->row->group) == 0) {
        ordering->pairs++;
        ordering->pairs_in_order += measured * predicted > 0;
    }
}

fc_status fc_ordering_of(const fc_prediction *predictions, size_t count, fc_row_filter filter,
                         fc_ordering *ordering, fc_error *error) {
    *ordering = (fc_ordering){.rank_correlation = FC_ABSENT};
    double *measured = calloc(4 * count + 1, sizeof *measured); /* and twice that as workspace */
    if (measured == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    double *predicted = measured + count;
    for (size_t i = 0; i < count; i++) {
        const fc_prediction *run = &predictions[i];
        if (!is_run_of(run, filter)) {
            continue;
        }
        measured[ordering->runs] = run->reading.job.flops_per_gpu / run->row->measured_s;
        predicted[ordering->runs++] = run->reading.job.flops_per_gpu / run->reading.time_s;
        for (size_t k = i > MOST_PAIRED_RUNS ? i - MOST_PAIRED_RUNS : 0; k < i; k++) {
            if (is_run_of(&predictions[k], filter)) {
                count_pair(run, &predictions[k], ordering);
            }
        }
    }
    if (ordering->runs >= FEWEST_RANKED_RUNS) {
        const double rho =
            gsl_stats_spearman(measured, 1, predicted, 1, ordering->runs, predicted + count);
        ordering->rank_correlation = isfinite(rho) ? rho : FC_ABSENT;
    }
    free(measured);
    return FC_OK;
}
