/* The targets of docs/accuracy.md. Tests that need the full measurement tables skip without them.
 */
#include "calibration/calibrate/calibrate.h"
#include "calibration/measurement_file.h"
#include "calibration/refit/refit.h"
#include "calibration/validate/shipped.h"
#include "tests/support/shell.h"

static const fc_inputs defaults;
static fc_measurements published; /* its arena holds all the tests' memory */
static fc_prediction *predictions;

static void load_published(void) {
    const char *const paths[] = {shared_path("measured/collectives.csv"),
                                 shared_path("measured/moe.csv"),
                                 shared_path("measured/training.csv")};
    if (predictions == NULL) {
        assert_int_equal(fc_measurements_read(&published, paths, 3, &defaults, NULL), FC_OK);
        assert_int_equal(fc_predict_all(&published, &defaults, FC_POINTS_ONLY, &published.arena,
                                        &predictions, NULL),
                         FC_OK);
    }
}

static fc_accuracy accuracy_in(const fc_prediction *rows, size_t count, fc_class_id id,
                               const char *group) {
    fc_accuracy accuracy;
    assert_int_equal(
        fc_accuracy_of(rows, count, (fc_row_filter){&fc_row_classes[id], group}, &accuracy, NULL),
        FC_OK);
    assert_int_equal(accuracy.failed, 0);
    return accuracy;
}

static fc_accuracy accuracy_of(fc_class_id id, const char *group) {
    load_published();
    return accuracy_in(predictions, published.count, id, group);
}

TEST(collectives_meet_their_targets) {
    assert_between(accuracy_of(FC_CLASS_COLLECTIVES, NULL).median, 0, 0.10);
    assert_between(accuracy_of(FC_CLASS_LARGE, NULL).median, 0, 0.045);
    assert_between(accuracy_of(FC_CLASS_LARGE, NULL).p90, 0, 0.20);
    assert_between(accuracy_of(FC_CLASS_SHARP, NULL).median, 0, 0.08);
    assert_between(accuracy_of(FC_CLASS_EXCHANGE, NULL).median, 0, 0.12);
}

TEST(training_steps_meet_their_targets) {
    assert_between(accuracy_of(FC_CLASS_DENSE, NULL).median, 0, 0.08);
    assert_between(accuracy_of(FC_CLASS_DENSE, NULL).p90, 0, 0.22);
    assert_between(accuracy_of(FC_CLASS_MOE, NULL).median, 0, 0.15);
    assert_between(accuracy_of(FC_CLASS_DENSE, "korthikanti22").median, 0, 0.035);
    assert_between(accuracy_of(FC_CLASS_DENSE, "megatron-h100").median, 0, 0.15);
    assert_between(accuracy_of(FC_CLASS_DENSE, "llama3-paper").median, 0, 0.15);
    assert_between(accuracy_of(FC_CLASS_MEMORY, NULL).median, 0, 0.05);
}

/* The median error on a group's larger runs, after a calibration on those of up to `gpus`. */
static double error_beyond_trial(const char *group, double gpus, fc_class_id id) {
    load_published();
    fc_measurements small = {0};
    fc_measurements large = {0};
    for (size_t i = 0; i < published.count; i++) {
        if (strcmp(published.rows[i].group, group) == 0) {
            fc_measurements *part = predictions[i].setup.gpus <= gpus ? &small : &large;
            assert_int_equal(fc_measurements_add(part, &published.rows[i], NULL), FC_OK);
        }
    }
    fc_calibration calibration = {0};
    fc_prediction *forecasts = NULL;
    assert_int_equal(fc_calibrate(&small, &defaults, NULL, 0, &calibration, NULL), FC_OK);
    assert_int_equal(
        fc_predict_all(&large, &calibration.inputs, FC_POINTS_ONLY, &large.arena, &forecasts, NULL),
        FC_OK);
    const double median = accuracy_in(forecasts, large.count, id, NULL).median;
    fc_calibration_free(&calibration);
    fc_arena_free(&small.arena);
    fc_arena_free(&large.arena);
    return median;
}

TEST(a_small_trial_forecasts_the_larger_runs) {
    assert_between(error_beyond_trial("alps-gh200", 32, FC_CLASS_COLLECTIVES), 0, 0.15);
    assert_between(error_beyond_trial("alps-gh200", 32, FC_CLASS_LARGE), 0, 0.07);
    assert_between(error_beyond_trial("abci-v100", 16, FC_CLASS_COLLECTIVES), 0, 0.15);
    assert_between(error_beyond_trial("together-b200-slinky", 32, FC_CLASS_LARGE), 0, 0.07);
    assert_between(error_beyond_trial("dgxc", 256, FC_CLASS_DENSE), 0, 0.05);
}

/* If either of the next two fails, a model has changed: run `make refit`. */
TEST(the_stated_figures_are_current) {
    for (fc_class_id id = 0; id < FC_CLASS_LINK; id++) {
        const fc_accuracy now = accuracy_of(id, NULL);
        assert_int_equal(fc_shipped_figures[id].fitted.rows, now.rows);
        assert_between(fc_shipped_figures[id].fitted.median, now.median - 0.002,
                       now.median + 0.002);
    }
}

TEST(a_refit_reproduces_the_shipped_constants) {
    load_published();
    fc_inputs refitted = {0};
    for (fc_measured_kind kind = 0; kind < (unsigned)FC_MEASURED_KINDS; kind++) {
        assert_int_equal(fc_refit(kind, &published, NULL, &refitted, NULL), FC_OK);
    }
    fc_prediction *again = NULL;
    assert_int_equal(
        fc_predict_all(&published, &refitted, FC_POINTS_ONLY, &published.arena, &again, NULL),
        FC_OK);
    size_t close = 0;
    for (size_t i = 0; i < published.count; i++) {
        close += fabs(again[i].reading.time_s / predictions[i].reading.time_s - 1) < 0.01;
    }
    fc_arena_free(&refitted.arena);
    assert_between((double)close / (double)published.count, 0.98, 1);
}

/* Leaving every group out takes half a minute, so this reads what `make refit` recorded. */
TEST(recorded_ranges_hold_70_to_90_percent_of_left_out_rows) {
    static const fc_class_id classes[] = {FC_CLASS_COLLECTIVES, FC_CLASS_SMALL,    FC_CLASS_MEDIUM,
                                          FC_CLASS_LARGE,       FC_CLASS_EXCHANGE, FC_CLASS_DENSE,
                                          FC_CLASS_MOE};
    for (size_t i = 0; i < FC_COUNT_OF(classes); i++) {
        assert_between(fc_shipped_figures[classes[i]].left_out.coverage, 0.7, 0.9);
    }
}

TEST(the_shipped_sample_is_predicted_within_a_quarter) {
    const char *csv = shell_ok("fabricast validate calibration/published.csv --format csv");
    assert_int_equal(csv_row_count(csv), fc_published_point_count);
    for (size_t row = 0; row < fc_published_point_count; row++) {
        assert_between(csv_number(csv, row, "error_pct"), -25, 25);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collectives_meet_their_targets),
        cmocka_unit_test(training_steps_meet_their_targets),
        cmocka_unit_test(a_small_trial_forecasts_the_larger_runs),
        cmocka_unit_test(the_stated_figures_are_current),
        cmocka_unit_test(a_refit_reproduces_the_shipped_constants),
        cmocka_unit_test(recorded_ranges_hold_70_to_90_percent_of_left_out_rows),
        cmocka_unit_test(the_shipped_sample_is_predicted_within_a_quarter),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fc_arena_free(&published.arena);
    return failures;
}
