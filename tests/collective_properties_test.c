/* What must hold for every algorithm, on seeded random clusters with the shipped constants. */
#include "studies/collective/study.h"
#include "tests/support/cases.h"

enum { CLUSTERS = 300 };
static const double slack = 1 + 1e-9;

static const char *const hardware[] = {
    "cluster.gpu=v100 network.sharp=auto",
    "cluster.gpu=a100-80gb network.sharp=auto",
    "cluster.gpu=h100",
    "cluster.gpu=h100 network.sharp=on",
    "cluster.gpu=h800 network.topology=rail-only",
    "cluster.gpu=h100 network.link=efa-100g network.nics_per_node=32",
    "cluster.gpu=a100-80gb network.link=efa-100g network.nics_per_node=4",
    "cluster.gpu=h100 network.link=tcp-100g network.nics_per_node=1",
    "cluster.gpu=h100 network.link=tcpxo-200g",
    "cluster.gpu=a100-pcie scale_up.link=pcie4-host",
    "cluster.gpu=h100 cluster.gpus=100000 network.oversubscription=4",
    "cluster.gpu=h100 cluster.gpus_per_node=1 sites.count=2",
    "cluster.gpu=h100 cluster.gpus_per_node=2 sites.count=5 sites.distance=80km",
    "cluster.gpu=gh200",
    "cluster.gpu=b200 network.sharp=on network.multicast=on",
    "cluster.gpu=gb200 network.sharp=on",
    "cluster.gpu=mi300x",
    "cluster.gpu=h100 scale_up.link=ualink-200g scale_up.multicast=on",
    "cluster.gpu=h100 scale_up.link=pcie5",
    "cluster.gpu=h100 network.topology=fat-tree network.oversubscription=4",
    "cluster.gpu=h100 cluster.gpus_per_node=1",
    "cluster.gpu=h100 network.topology=torus",
    "cluster.gpu=h100 network.topology=optical-alternating"};
static const char *const libraries[] = {"",
                                        "",
                                        "collective.offer=all",
                                        "collective.buffers=host",
                                        "collective.buffers=registered",
                                        "collective.buffers=symmetric",
                                        "collective.protocol=ll"};

typedef void (*property)(const fc_collective_job *job, fc_algorithm algorithm, double size_bytes,
                         const fc_collective_time *time);

static const char *pick(test_random *random, const char *const *choices, size_t count) {
    return choices[random_count(random, 0, (int64_t)count - 1)];
}

/* Checks each algorithm that can run each operation, and that every algorithm was met. */
static void for_all(property check) {
    static fc_case input;
    test_random random = {4};
    bool met[FC_ALGORITHMS] = {false};
    for (int i = 0; i < CLUSTERS; i++) {
        const char *machine = pick(&random, hardware, FC_COUNT_OF(hardware));
        const char *library = pick(&random, libraries, FC_COUNT_OF(libraries));
        load_case(&input, "%s %s model.preset=deepseek-v3 %s.gpus=%d", machine, library,
                  strstr(machine, "cluster.gpus=") != NULL ? "job" : "cluster",
                  (int)random_log_uniform(&random, strstr(machine, "sites") != NULL ? 10 : 2,
                                          i % 2 ? 100 : 1e5));
        for (fc_op op = FC_OP_ALLREDUCE; (int)op < FC_OPS; op++) {
            fc_collective_job job;
            input.scenario.collective.op = op;
            assert_int_equal(fc_collective_job_of(&input, &job, NULL), FC_OK);
            for (fc_algorithm algorithm = FC_ALGORITHM_AUTO; (int)algorithm < FC_ALGORITHMS;
                 algorithm++) {
                const double size_bytes = random_log_uniform(&random, 1, 1e11);
                fc_collective_time time;
                const fc_status status =
                    fc_collective_job_time(&job, algorithm, size_bytes, &time, NULL);
                assert_true(status == FC_OK || algorithm != FC_ALGORITHM_AUTO);
                if (status == FC_OK) {
                    met[algorithm] = true;
                    check(&job, algorithm, size_bytes, &time);
                }
            }
        }
    }
    for (int algorithm = 0; algorithm < FC_ALGORITHMS; algorithm++) {
        assert_true(met[algorithm]);
    }
}

static double time_of(const fc_collective_job *job, fc_algorithm algorithm, double size_bytes) {
    fc_collective_time time;
    assert_int_equal(fc_collective_job_time(job, algorithm, size_bytes, &time, NULL), FC_OK);
    return time.time_s;
}

static void grows(const fc_collective_job *job, fc_algorithm algorithm, double size_bytes,
                  const fc_collective_time *time) {
    static const double ratios[] = {1.001, 1.3, 4};
    for (size_t i = 0; i < FC_COUNT_OF(ratios); i++) {
        assert_between(time->time_s, 0, slack * time_of(job, algorithm, size_bytes * ratios[i]));
    }
}

/* A rank must receive what it lacks, and a domain likewise through its NICs, whatever switches do.
 */
static void respects_the_wire(const fc_collective_job *job, fc_algorithm algorithm,
                              double size_bytes, const fc_collective_time *time) {
    (void)algorithm;
    const fc_group_path *path = &job->path;
    const double port_rate = path->scale_up.injection_bytes_per_s;
    const double nic_rate = path->network.injection_bytes_per_s;
    assert_between(fc_max(path->scale_up.latency_s, path->network.neighbour_latency_s), 0,
                   time->time_s);
    assert_between(time->scale_up_bytes / port_rate, 0, slack * time->scale_up_busy_s);
    assert_between(time->network_bytes / nic_rate, 0, slack * time->network_busy_s);
    assert_between(fc_max(time->scale_up_busy_s, time->network_busy_s), 0,
                   slack * (time->time_s - time->latency_s - time->fill_s) + 1e-15);
    if (job->op == FC_OP_BARRIER || fc_op_is_moe(job->op)) {
        return;
    }
    const double ranks = (double)path->ranks;
    const double members = (double)path->scale_up.members;
    const bool crosses = path->network.members > 1;
    const double lacked = size_bytes * (1 - members / ranks);
    assert_between(size_bytes * (1 - 1 / ranks) /
                       ((members > 1 ? port_rate : 0) + (crosses ? nic_rate : 0)),
                   0, time->time_s);
    assert_between((job->op == FC_OP_ALLTOALL ? lacked : lacked / members) / nic_rate, 0,
                   time->time_s);
}

static void loses_to_auto(const fc_collective_job *job, fc_algorithm algorithm, double size_bytes,
                          const fc_collective_time *time) {
    (void)algorithm;
    if (fc_op_is_moe(job->op) || fc_algorithm_is_offered(&job->path, job->op, time->algorithm)) {
        assert_between(time_of(job, FC_ALGORITHM_AUTO, size_bytes), 0, time->time_s);
    }
}

static void gains_from_better_hardware(const fc_collective_job *job, fc_algorithm algorithm,
                                       double size_bytes, const fc_collective_time *time) {
    for (int fabric = 0; fabric < 2; fabric++) {
        fc_collective_job better = *job;
        fc_fabric_path *path = fabric == 0 ? &better.path.scale_up : &better.path.network;
        path->neighbour_bytes_per_s *= 1.5;
        path->exchange_bytes_per_s *= 1.5;
        path->cross_rail_bytes_per_s *= 1.5;
        const double wider_s = time_of(&better, algorithm, size_bytes);
        assert_between(wider_s, 0, slack * time->time_s);
        path->latency_s /= 2;
        path->neighbour_latency_s /= 2;
        assert_between(time_of(&better, algorithm, size_bytes), 0, slack * wider_s);

        fc_reduction_spec enabled = *path->reduction;
        enabled.use = FC_REDUCTION_AUTO;
        path->reduction = &enabled;
        assert_between(time_of(&better, FC_ALGORITHM_AUTO, size_bytes), 0,
                       slack * time_of(job, FC_ALGORITHM_AUTO, size_bytes));
    }
}

TEST(time_never_falls_as_size_grows) {
    for_all(grows);
}

TEST(nothing_beats_the_wire) {
    for_all(respects_the_wire);
}

TEST(auto_is_never_slower_than_what_it_may_choose) {
    for_all(loses_to_auto);
}

TEST(more_bandwidth_less_latency_or_reduction_never_slows_it) {
    for_all(gains_from_better_hardware);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_never_falls_as_size_grows),
        cmocka_unit_test(nothing_beats_the_wire),
        cmocka_unit_test(auto_is_never_slower_than_what_it_may_choose),
        cmocka_unit_test(more_bandwidth_less_latency_or_reduction_never_slows_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
