#include <omp.h>

#include "core/parallel.h"
#include "tests/support/check.h"

enum { JOBS = 100, FIRST_FAILURE = 37 };

typedef struct {
    int *runs;
} tally;

static fc_status count_run(const void *context, size_t index, fc_error *error) {
    (void)error;
    ((const tally *)context)->runs[index]++;
    return FC_OK;
}

static fc_status fail_late(const void *context, size_t index, fc_error *error) {
    (void)context;
    if (index < FIRST_FAILURE) {
        return FC_OK;
    }
    return index == FIRST_FAILURE ? FC_REFUSE(error, "job %zu", index) : FC_FAIL(error, "later");
}

TEST(every_job_runs_once) {
    for (size_t count = 0; count <= JOBS; count += 3) {
        int runs[JOBS] = {0};
        assert_int_equal(fc_parallel_each(count, count_run, &(tally){runs}, NULL), FC_OK);
        for (size_t i = 0; i < JOBS; i++) {
            assert_int_equal(runs[i], i < count);
        }
    }
}

TEST(the_first_failure_is_reported_on_any_threads) {
    for (int threads = 1; threads <= 4; threads++) {
        omp_set_num_threads(threads);
        fc_error error;
        assert_int_equal(fc_parallel_each(JOBS, fail_late, NULL, &error), FC_BAD_INPUT);
        assert_string_equal(error.message, "job 37");
        assert_int_equal(fc_parallel_each(JOBS, fail_late, NULL, NULL), FC_BAD_INPUT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_runs_once),
        cmocka_unit_test(the_first_failure_is_reported_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
