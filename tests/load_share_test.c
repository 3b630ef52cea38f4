/* Sharing out GPUs among jobs whose paces are in proportion to their GPUs, worked by hand. */
#include "tests/support/check.h"
#include "workloads/load/load.h"

static fc_load *empty_load(int64_t node_gpus, int64_t rack_gpus) {
    static fc_load load;
    load = (fc_load){
        .node_gpus = node_gpus, .rack_gpus = rack_gpus, .most_gpus = 90 * rack_gpus, .lends = true};
    return &load;
}

/* A hair is added, so that a size that meets its target exactly does so after rounding too. */
static fc_load_job *add_job(fc_load *load, fc_job_kind kind, double gpu_days) {
    fc_load_job *job = &load->jobs[load->count++];
    *job = (fc_load_job){.kind = kind, .peak = 1, .off_peak = 1};
    for (int64_t gpus = load->rack_gpus; gpus <= load->most_gpus; gpus += load->rack_gpus) {
        fc_curve_add(&job->curve, (fc_pace){gpus, (1 + 1e-9) * (double)gpus / gpu_days});
    }
    return job;
}

static int64_t gpus_for(const fc_load *load, fc_shares *shares) {
    assert_int_equal(fc_load_share(load, FC_PACES_KNOWN, 1, shares), load->count);
    return fc_load_gpus(load, shares);
}

/* Side by side they need 4800 / 30 + 4800 / 60 = 240 GPUs. In turn, 160 end the first on day 30
 * and the second on day 60. With one deadline, turns save nothing. */
TEST(runs_take_turns_where_that_saves_gpus) {
    fc_load *load = empty_load(8, 8);
    add_job(load, FC_JOB_RUN, 4800)->deadline_days = 60;
    add_job(load, FC_JOB_RUN, 4800)->deadline_days = 30;
    fc_shares shares;
    assert_int_equal(gpus_for(load, &shares), 160);
    assert_int_equal(shares.in_turn, 3);
    assert_true(fc_load_runs_before(load, 1, 0));
    load->jobs[0].deadline_days = 30;
    assert_int_equal(gpus_for(load, &shares), 320);
    assert_int_equal(shares.in_turn, 0);
}

/* The service needs 320 GPUs for half the day and 160 for the rest. The run needs 240 all day, or G
 * with G / 2 + (G + 160) / 2 = 240. An hour lost in each resize makes that G / 2 + (G + 160) x 10 /
 * 24 = 240, or G = 189.1. */
TEST(a_run_borrows_what_a_service_frees) {
    fc_load *load = empty_load(8, 8);
    fc_load_job *run = add_job(load, FC_JOB_RUN, 240 * 30);
    fc_load_job *service = add_job(load, FC_JOB_SERVICE, 320);
    run->deadline_days = 30;
    service->off_peak = service->peak_days = 0.5;
    fc_shares shares;
    assert_int_equal(gpus_for(load, &shares), 320 + 160);
    assert_int_equal(shares.off_peak[0], 320);
    assert_int_equal(shares.off_peak[1], 160);
    assert_near(fc_load_run_days(load, &shares, 0), 30, 1e-6);
    run->resize_days = 1.0 / 24;
    assert_int_equal(gpus_for(load, &shares), 320 + 192);
    load->lends = false;
    assert_int_equal(gpus_for(load, &shares), 320 + 240);
}

TEST(a_smaller_cluster_carries_its_part) {
    fc_load *load = empty_load(8, 8);
    add_job(load, FC_JOB_RUN, 240 * 30)->deadline_days = 30;
    add_job(load, FC_JOB_SERVICE, 320);
    fc_shares shares;
    fc_load_fill(load, FC_PACES_KNOWN, 280, &shares);
    assert_near(shares.scale, 0.5, 1e-3);
    assert_int_equal(shares.sizes[0], 120);
    fc_load_fill(load, FC_PACES_KNOWN, 8, &shares);
    assert_true(shares.scale == 0);
}

/* In racks of 72: one job of 64, two of 32, 18 of 4 or 72 of 1. One of 80 takes two racks. */
TEST(a_job_keeps_its_part_of_a_rack_from_others) {
    const fc_load *load = empty_load(4, 72);
    const int64_t sizes[][2] = {{64, 72}, {32, 36}, {4, 4}, {1, 1}, {3, 4}, {80, 144}};
    for (size_t i = 0; i < FC_COUNT_OF(sizes); i++) {
        assert_near(fc_load_footprint(load, sizes[i][0]), (double)sizes[i][1], 1e-12);
    }
}

/* Whatever is chosen meets every deadline when it is played out, needs no more than the runs side
 * by side, and no less than their work up to any deadline. */
TEST(random_runs_meet_their_deadlines) {
    test_random random = {11};
    for (int trial = 0; trial < 200; trial++) {
        fc_load *load = empty_load(8, 8);
        double work[4];
        double side_by_side = 0;
        for (size_t job = 0; job < FC_COUNT_OF(work); job++) {
            const double days = (double)random_count(&random, 5, 90);
            work[job] = days * random_log_uniform(&random, 8, 160);
            add_job(load, FC_JOB_RUN, work[job])->deadline_days = days;
            side_by_side += 8 * ceil(work[job] / days / 8);
        }
        fc_shares shares;
        const double gpus = (double)gpus_for(load, &shares);
        for (size_t job = 0; job < load->count; job++) {
            double end_days = 0;
            double due_work = 0;
            for (size_t other = 0; other < load->count; other++) {
                const bool is_due = other == job || fc_load_runs_before(load, other, job);
                const bool shares_gpus = other == job || (fc_job_set_has(shares.in_turn, job) &&
                                                          fc_job_set_has(shares.in_turn, other));
                end_days += is_due && shares_gpus ? work[other] / shares.sizes[other] : 0;
                due_work += is_due ? work[other] : 0;
            }
            assert_between(end_days, 0, load->jobs[job].deadline_days * (1 + 1e-6));
            assert_between(gpus, due_work / load->jobs[job].deadline_days - 1e-6, side_by_side);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_take_turns_where_that_saves_gpus),
        cmocka_unit_test(a_run_borrows_what_a_service_frees),
        cmocka_unit_test(a_smaller_cluster_carries_its_part),
        cmocka_unit_test(a_job_keeps_its_part_of_a_rack_from_others),
        cmocka_unit_test(random_runs_meet_their_deadlines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
