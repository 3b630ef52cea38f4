/* The closed forms against htsim and OpenSM: 128 hosts on 8 leaves, under 16 or 4 spines. */
#include <stdlib.h>

#include "tests/support/cases.h"
#include "tests/support/shell.h"

enum { HOSTS = 128, MOST_ROWS = 128 };

typedef struct {
    const char *name;
    const char *settings;
    fc_group group;
    bool is_exchange;
} pattern;

/* The job on the even hosts is a scheduled one that finds half of every leaf idle. Each sender of
 * an incast has the receiver's one link to share, as the ranks of an exchange inside a leaf do. */
static const pattern patterns[] = {
    {"shift16", "", {8, 16}, false},
    {"ring_in_order", "", {HOSTS, 1}, false},
    {"ring_scattered", "job.placement=scattered", {HOSTS, 1}, false},
    {"ring_blocks_of_4", "job.placement=scattered job.block=4", {HOSTS, 1}, false},
    {"all_to_all", "", {HOSTS, 1}, true},
    {"job_alone", "job.gpus=64 job.neighbours=idle", {8, 8}, false},
    {"job_with_neighbour", "job.gpus=64", {8, 8}, false},
    {"incast16", "", {16, 1}, true},
    {"incast64", "", {16, 1}, true},
};

static double predicted(const char *csv, size_t row) {
    const pattern *traffic = patterns;
    while (strcmp(traffic->name, csv_text(csv, row, "pattern")) != 0) {
        assert_true(++traffic < patterns + FC_COUNT_OF(patterns));
    }
    const int taper = (int)csv_number(csv, row, "oversubscription");
    fc_case input;
    load_case(&input,
              "cluster.gpus=%d cluster.gpus_per_node=1 network.topology=fat-tree network.radix=%d "
              "network.oversubscription=%d network.routing=%s network.flows=%s %s",
              HOSTS, 16 + 16 / taper, taper, csv_text(csv, row, "routing"),
              csv_text(csv, row, "queue_pairs"), traffic->settings);
    input.allocation.tenancy.holding[0] = (fc_holding){8, 8};
    fc_group_path path;
    fc_system_place(&input.system, &input.allocation, traffic->group, &path);
    const fc_fabric_path *network = &path.network;
    return network->injection_bytes_per_s /
           (traffic->is_exchange ? network->exchange_bytes_per_s : network->neighbour_bytes_per_s);
}

static int by_size(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

TEST(the_last_flow_ends_when_the_simulators_say) {
    const char *csv = shell_ok("cat '%s'", shared_path("measured/simulated.csv"));
    double errors[MOST_ROWS];
    double worst_htsim = 0;
    size_t count = 0;
    for (size_t row = 0; row < csv_row_count(csv) && count < MOST_ROWS; row++) {
        const char *simulator = csv_text(csv, row, "simulator");
        const bool is_htsim = strstr(simulator, "htsim") != NULL;
        if (is_htsim || strstr(simulator, "OpenSM") != NULL) {
            const double error = fabs(predicted(csv, row) / csv_number(csv, row, "sim") - 1);
            errors[count++] = error;
            worst_htsim = is_htsim ? fc_max(worst_htsim, error) : worst_htsim;
        }
    }
    assert_true(count >= 50);
    qsort(errors, count, sizeof errors[0], by_size);
    print_message("%zu rows: median error %.1f%%, worst of htsim's %.1f%%\n", count,
                  100 * errors[count / 2], 100 * worst_htsim);
    assert_between(errors[count / 2], 0, 0.08);
    assert_between(worst_htsim, 0, 0.30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_flow_ends_when_the_simulators_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
