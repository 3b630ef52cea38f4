#include <stdio.h>

#include "studies/train/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define JOB "model.preset=llama-3.1-70b training.tp=8 training.pp=2 "

static double train(const char *column, const char *sizes) {
    return study_number(&fc_train_study, column, JOB "%s", sizes);
}

TEST(the_price_follows_the_cluster_and_the_layout_follows_the_job) {
    const char *const shared = "cluster.gpus=4096 job.gpus=256";
    assert_near(train("gpus", shared), 256, 0);
    assert_near(train("dp", shared), 256.0 / 16, 0);
    assert_near(train("purchase_usd", shared), train("purchase_usd", "cluster.gpus=4096"), 0);
    assert_near(train("goodput", shared), train("goodput", "cluster.gpus=256"), 0.002);
    assert_near(
        train("job_cost_usd", shared) / train("days", shared),
        train("job_cost_usd", "cluster.gpus=4096") / train("days", "cluster.gpus=4096") / 16, 1e-9);
}

TEST(a_cluster_on_auto_grows_to_hold_the_job) {
    assert_near(train("days", "job.gpus=512"), train("days", "cluster.gpus=512"), 0);
}

TEST(a_job_larger_than_its_cluster_is_refused) {
    assert_contains(shell_refused("fabricast collective --set cluster.gpus=64 --set job.gpus=128"),
                    "job.gpus = 128 is more than the cluster's 64 GPUs");
}

TEST(a_smaller_job_is_scheduled_among_neighbours_by_default) {
    fc_case input;
    load_case(&input, "cluster.gpus=4096");
    assert_int_equal(input.allocation.tenancy.placement, FC_PLACEMENT_PACKED);
    assert_false(input.allocation.has_neighbours);
    load_case(&input, "cluster.gpus=4096 job.gpus=256");
    assert_int_equal(input.allocation.tenancy.placement, FC_PLACEMENT_SCHEDULED);
    assert_true(input.allocation.has_neighbours);
}

TEST(the_output_states_the_placement_and_its_cost) {
    const char *text = shell_ok("fabricast collective --set cluster.gpus=4096 --set job.gpus=256 "
                                "--set network.oversubscription=4 --set job.placement=scattered");
    assert_contains(text, "scattered node by node in a cluster of 4,096 GPUs");
    assert_contains(text, "Against packed");
}

/* A job that is busy for 0.2 of its time alone, and 0.5 more for each unit of its neighbours'. */
static fc_status linear_busy_share(const fc_allocation *allocation, void *context,
                                   double *busy_share, fc_error *error) {
    (void)context;
    (void)error;
    *busy_share = 0.2 + 0.5 * allocation->neighbour_duty;
    return FC_OK;
}

TEST(neighbours_send_for_as_long_as_the_job_does) {
    fc_case input;
    load_case(&input, "cluster.gpus=4096 job.gpus=256 network.oversubscription=4");
    assert_int_equal(
        fc_allocation_settle(&input.system, &input.allocation, linear_busy_share, NULL, NULL),
        FC_OK);
    assert_near(input.allocation.neighbour_duty, 0.2 / (1 - 0.5), 0.01);
}

static double exchange_s(const char *compute, const char *neighbours) {
    char phases[200];
    snprintf(phases, sizeof phases,
             "{\"phases\": [{\"op\": \"compute\", \"time\": \"%s\"}, {\"op\": \"alltoall\", "
             "\"size\": \"1 GiB\"}]}",
             compute);
    return csv_number(
        shell_ok("fabricast workload %s --set cluster.gpus=4096 --set job.gpus=256 --set "
                 "network.oversubscription=8 --set job.placement=scattered --set "
                 "job.neighbours=%s --columns exposed_s --format csv",
                 scratch_file("phases.json", phases), neighbours),
        0, "exposed_s");
}

TEST(neighbours_that_mostly_compute_are_hardly_felt) {
    const double alone_s = exchange_s("100 s", "idle");
    assert_near(exchange_s("100 s", "alike"), alone_s, 0.02);
    assert_between(exchange_s("1 us", "alike"), 3 * alone_s, 8 * alone_s);
}

static fc_fabric_path network_path(fc_case *input, fc_group group) {
    fc_group_path path;
    assert_int_equal(fc_case_refresh(input, NULL), FC_OK);
    fc_system_place(&input->system, &input->allocation, group, &path);
    const fc_fabric_path *network = &path.network;
    const double most = network->injection_bytes_per_s * (1 + 1e-9);
    assert_between(network->neighbour_bytes_per_s, 1e3, most);
    assert_between(network->exchange_bytes_per_s, 1e3, most);
    assert_between(network->cross_rail_bytes_per_s, 0, most);
    assert_between(network->neighbour_latency_s, 0, network->latency_s * (1 + 1e-9));
    assert_between(network->neighbour_jobs, 0, (double)input->system.gpus);
    assert_in_range(network->members, 1, group.ranks);
    assert_in_range(path.fewest_ranks, 1, path.scale_up.members);
    return path.network;
}

static void assert_no_faster(const fc_fabric_path *path, const fc_fabric_path *better,
                             double slack) {
    assert_between(path->neighbour_bytes_per_s, 0, better->neighbour_bytes_per_s * (1 + slack));
    assert_between(path->exchange_bytes_per_s, 0, better->exchange_bytes_per_s * (1 + slack));
    assert_between(path->cross_rail_bytes_per_s, 0, better->cross_rail_bytes_per_s * (1 + slack));
}

/* The closed forms are good to 5%, which is all the help that neighbours may seem to give. */
TEST(neighbours_never_help_and_an_empty_cluster_is_packed) {
    static const char *const fabrics[] = {
        "rail-optimized network.oversubscription=4",
        "fat-tree network.oversubscription=2 network.routing=ecmp",
        "rail-only network.oversubscription=3 network.routing=deterministic",
        "rail-optimized cluster.gpu=gb200 network.oversubscription=2",
        "dragonfly",
        "torus"};
    test_random random = {.state = 17};
    for (size_t f = 0; f < FC_COUNT_OF(fabrics); f++) {
        fc_case input;
        load_case(&input, "network.topology=%s", fabrics[f]);
        fc_allocation_spec *job = &input.scenario.job;
        for (int i = 0; i < 2000; i++) {
            const int64_t gpus = (int64_t)random_log_uniform(&random, 16, 40000);
            input.scenario.hardware.gpus = gpus;
            *job = (fc_allocation_spec){
                .gpus = (int64_t)random_log_uniform(&random, 2, (double)gpus),
                .placement = (fc_placement)random_count(&random, 0, FC_PLACEMENT_SCATTERED),
                .block_nodes = random_count(&random, 0, 1) * random_count(&random, 1, 20),
                .neighbours = FC_NEIGHBOURS_ALIKE,
                .occupancy = fc_min(1.1 * random_uniform(&random), 1)};
            fc_group group = {.stride = (int64_t)random_log_uniform(&random, 1, (double)job->gpus)};
            group.ranks = random_count(&random, 1, job->gpus / group.stride);
            const fc_fabric_path shared = network_path(&input, group);
            job->neighbours = FC_NEIGHBOURS_IDLE;
            const fc_fabric_path alone = network_path(&input, group);
            assert_no_faster(&shared, &alone, 0.05);
            job->occupancy = 0;
            job->placement = FC_PLACEMENT_SCHEDULED;
            const fc_fabric_path in_empty = network_path(&input, group);
            job->placement = FC_PLACEMENT_PACKED;
            const fc_fabric_path packed = network_path(&input, group);
            assert_no_faster(&packed, &in_empty, 1e-9);
            assert_no_faster(&in_empty, &packed, 1e-9);
        }
    }
}

/* Each rail of eight is a tree with one NIC in each node, which the simulations cover. */
TEST(a_rail_behaves_as_a_tree_of_single_gpus) {
    for (fc_placement each = FC_PLACEMENT_PACKED; each <= FC_PLACEMENT_SCATTERED; each++) {
        fc_fabric_path paths[2];
        for (int node = 1, i = 0; node <= 8; node *= 8, i++) {
            fc_case input;
            load_case(&input,
                      "cluster.gpus_per_node=%d cluster.gpus=%d job.gpus=%d job.placement=%s "
                      "network.radix=%d network.oversubscription=4",
                      node, 96 * node, 48 * node, fc_placement_names[each], 60);
            assert_int_equal(input.system.network.shape.tree.tier[0].children, 48);
            paths[i] = network_path(&input, (fc_group){4, (int64_t)12 * node});
        }
        assert_near(paths[1].neighbour_bytes_per_s, paths[0].neighbour_bytes_per_s, 1e-9);
        assert_near(paths[1].exchange_bytes_per_s, paths[0].exchange_bytes_per_s, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_price_follows_the_cluster_and_the_layout_follows_the_job),
        cmocka_unit_test(a_cluster_on_auto_grows_to_hold_the_job),
        cmocka_unit_test(a_job_larger_than_its_cluster_is_refused),
        cmocka_unit_test(a_smaller_job_is_scheduled_among_neighbours_by_default),
        cmocka_unit_test(the_output_states_the_placement_and_its_cost),
        cmocka_unit_test(neighbours_send_for_as_long_as_the_job_does),
        cmocka_unit_test(neighbours_never_help_and_an_empty_cluster_is_packed),
        cmocka_unit_test(a_rail_behaves_as_a_tree_of_single_gpus),
        cmocka_unit_test(neighbours_that_mostly_compute_are_hardly_felt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
