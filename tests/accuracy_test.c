/* The targets of calibration/validate/targets.c. Tests that need the full measurement tables skip
 * without them. Leaving out every publisher of every kind takes minutes, so `make refit` judges the
 * left-out targets, and only training's are repeated here. */
#include "calibration/calibrate/calibrate.h"
#include "calibration/measurement_file.h"
#include "calibration/refit/error_model.h"
#include "calibration/refit/refit.h"
#include "calibration/validate/shipped.h"
#include "calibration/validate/targets.h"
#include "tests/support/shell.h"

static const fc_inputs defaults;
static fc_measurements published; /* its arena holds all the tests' memory */
static fc_prediction *predictions;

static void load_published(void) {
    const char *const paths[] = {
        shared_path("measured/collectives.csv"), shared_path("measured/collectives-more.csv"),
        shared_path("measured/moe.csv"),         shared_path("measured/moe-more.csv"),
        shared_path("measured/training.csv"),    shared_path("measured/training-more.csv"),
        shared_path("measured/serving.csv")};
    if (predictions == NULL) {
        assert_int_equal(
            fc_measurements_read(&published, paths, FC_COUNT_OF(paths), &defaults, NULL), FC_OK);
        assert_int_equal(fc_predict_all(&published, &defaults, FC_POINTS_ONLY, &published.arena,
                                        &predictions, NULL),
                         FC_OK);
    }
}

static fc_accuracy accuracy_in(const fc_prediction *rows, size_t count, fc_class_id id) {
    fc_accuracy accuracy;
    assert_int_equal(
        fc_accuracy_of(rows, count, (fc_row_filter){&fc_row_classes[id], NULL}, &accuracy, NULL),
        FC_OK);
    return accuracy;
}

/* Returns how many targets these rows could be held to. */
static size_t check_targets(fc_target_fit fit, const fc_prediction *rows, size_t count) {
    size_t checked = 0;
    const fc_accuracy_target *target = NULL;
    for (size_t t = 0; (target = fc_accuracy_target_at(t)) != NULL; t++) {
        double figure = FC_ABSENT;
        if (target->fit == fit && !target->is_missed) {
            assert_int_equal(fc_target_figure_of(target, rows, count, &figure, NULL), FC_OK);
        }
        if (figure > target->most) {
            fail_msg("target %zu, %s: %.4f is over %.4f", t,
                     fc_row_classes[target->row_class].label, figure, target->most);
        }
        checked += !fc_is_absent(figure);
    }
    return checked;
}

TEST(every_published_run_is_predicted_and_the_shipped_constants_meet_their_targets) {
    load_published();
    for (size_t i = 0; i < published.count; i++) {
        if (predictions[i].failure != NULL) {
            fail_msg("%s:%zu: %s", published.rows[i].file, published.rows[i].line,
                     predictions[i].failure);
        }
    }
    assert_true(check_targets(FC_WITH_SHIPPED, predictions, published.count) > 10);
}

TEST(training_holds_its_accuracy_and_its_ranges_on_publishers_left_out) {
    load_published();
    fc_measurements steps = {0};
    for (size_t i = 0; i < published.count; i++) {
        if (published.rows[i].kind == FC_MEASURED_TRAINING) {
            assert_int_equal(fc_measurements_add(&steps, &published.rows[i], NULL), FC_OK);
        }
    }
    fc_left_out left_out = {0};
    assert_int_equal(fc_predict_left_out(&steps, &defaults, &left_out, NULL), FC_OK);
    check_targets(FC_PUBLISHER_LEFT_OUT, left_out.predictions, steps.count);
    const fc_accuracy all = accuracy_in(left_out.predictions, steps.count, FC_CLASS_STEPS);
    assert_between(all.coverage, fc_targets.coverage.least, fc_targets.coverage.most);
    assert_between(all.publisher_coverage, fc_targets.coverage.least, fc_targets.coverage.most);
    fc_left_out_free(&left_out);
    fc_arena_free(&steps.arena);
}

TEST(the_fitted_constants_are_few) {
    const fc_catalog *catalog = fc_builtin_catalog();
    for (fc_measured_kind kind = 0; kind < (unsigned)FC_MEASURED_KINDS; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < catalog->constant_count; i++) {
            count += fc_kind_fits(kind, &catalog->constants[i]);
        }
        assert_true(count <= fc_targets.most_constants[kind]);
    }
}

/* A group's predictions, which stay until the tests end. */
static fc_prediction *rows_of(const char *group, size_t *count) {
    fc_prediction *rows = NULL;
    *count = 0;
    for (size_t i = 0; i < published.count; i++) {
        if (strcmp(published.rows[i].group, group) == 0) {
            rows = fc_arena_grow(&published.arena, rows, *count, sizeof *rows);
            assert_non_null(rows);
            rows[(*count)++] = predictions[i];
        }
    }
    return rows;
}

TEST(a_small_trial_forecasts_the_larger_runs) {
    load_published();
    const fc_trial_target *aim = NULL;
    for (size_t t = 0; (aim = fc_trial_target_at(t)) != NULL; t++) {
        size_t count = 0;
        const fc_prediction *rows = rows_of(aim->group, &count);
        fc_split_outcome outcome;
        assert_int_equal(fc_split_try(rows, count, &defaults,
                                      (fc_split){FC_SPLIT_SCALE, aim->gpus, false},
                                      &fc_row_classes[aim->row_class], &outcome, NULL),
                         FC_OK);
        assert_false(outcome.was_refused);
        assert_between(outcome.after.median, 0, aim->most);
    }
}

TEST(every_published_group_calibrates) {
    load_published();
    fc_groups groups;
    assert_int_equal(fc_groups_find(&published, &published.arena, &groups, NULL), FC_OK);
    for (size_t g = 0; g < groups.count; g++) {
        fc_measurements set = {0};
        for (size_t i = 0; i < published.count; i++) {
            if (groups.of_row[i] == g) {
                assert_int_equal(fc_measurements_add(&set, &published.rows[i], NULL), FC_OK);
            }
        }
        fc_calibration calibration = {0};
        fc_error error;
        if (set.count >= fc_targets.fewest_calibrated_rows &&
            fc_calibrate(&set, &defaults, NULL, 0, &calibration, &error) != FC_OK) {
            fail_msg("%s: %s", groups.names[g], error.message);
        }
        fc_calibration_free(&calibration);
        fc_arena_free(&set.arena);
    }
}

/* If either of the next two fails, a model has changed: run `make refit`. */
TEST(the_stated_figures_are_current) {
    load_published();
    for (fc_class_id id = 0; id < FC_CLASS_LINK; id++) {
        const fc_accuracy now = accuracy_in(predictions, published.count, id);
        assert_int_equal(fc_shipped_figures[id].fitted.rows, now.rows);
        assert_true(now.rows == 0 ||
                    fabs(fc_shipped_figures[id].fitted.median - now.median) < 0.002);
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

/* One publisher has 990 rows that all miss by 1%, and 99 others have ten each that are 1 to 99%
 * slower in ln(time). By row alone a width of 0.6 would hold 80%, and only 61% of the publishers.
 */
TEST(a_range_is_learnt_from_publishers_as_well_as_rows) {
    enum { SMALL = 99, EACH = 10, ROWS = 2 * SMALL * EACH };
    static fc_measurement rows[ROWS];
    static fc_prediction misses[ROWS];
    static size_t publisher[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        publisher[i] = i < ROWS / 2 ? 1 + i / EACH : 0;
        rows[i].measured_s = exp(0.01 * fc_max((double)publisher[i], 1));
        misses[i] = (fc_prediction){.row = &rows[i],
                                    .reading.time_s = 1,
                                    .exposure = {.widening = 1, .slow_widening = 1},
                                    .has_range = true};
    }
    fc_inputs learnt = {0};
    const fc_groups groups = {.count = SMALL + 1, .of_row = publisher};
    assert_int_equal(fc_error_model_widths(misses, ROWS, &groups, &learnt, NULL), FC_OK);
    assert_int_equal(learnt.constant_count, 2);
    const double slow_share = learnt.constants[1].value;
    assert_between(slow_share, 0.9, 1);
    assert_between(2 * learnt.constants[0].value * slow_share, 0.74, 0.83);
    fc_arena_free(&learnt.arena);
}

TEST(the_shipped_sample_is_predicted_within_a_quarter) {
    const char *csv = shell_ok("fabricast validate calibration/published.csv --format csv");
    assert_true(csv_row_count(csv) > 30);
    for (size_t row = 0; row < csv_row_count(csv); row++) {
        assert_between(csv_number(csv, row, "error_pct"), -25, 25);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            every_published_run_is_predicted_and_the_shipped_constants_meet_their_targets),
        cmocka_unit_test(training_holds_its_accuracy_and_its_ranges_on_publishers_left_out),
        cmocka_unit_test(the_fitted_constants_are_few),
        cmocka_unit_test(a_small_trial_forecasts_the_larger_runs),
        cmocka_unit_test(every_published_group_calibrates),
        cmocka_unit_test(the_stated_figures_are_current),
        cmocka_unit_test(a_refit_reproduces_the_shipped_constants),
        cmocka_unit_test(a_range_is_learnt_from_publishers_as_well_as_rows),
        cmocka_unit_test(the_shipped_sample_is_predicted_within_a_quarter),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fc_arena_free(&published.arena);
    return failures;
}
