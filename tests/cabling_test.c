/* A design, its cable list, and the fabric that the list reads back as. */
#include <stdio.h>

#include "studies/collective/study.h"
#include "studies/topology/cabling.h"
#include "studies/topology/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"
#include "topologies/files/survey.h"

static const char *list_cables(const fc_case *design) {
    fc_buffer text = {0};
    fc_error error;
    assert_int_equal(fc_cabling_write(design, false, &text, &error), FC_OK);
    const char *path = scratch_file("cables.csv", text.bytes);
    fc_buffer_free(&text);
    return path;
}

static double number_of(const fc_study *study, const char *column, fc_case *input) {
    fc_arena arena = {0};
    const double number = fc_study_number(study, fc_study_column(study, column), input,
                                          fc_arena_alloc(&arena, 1, study->result_bytes));
    fc_arena_free(&arena);
    return number;
}

static void expect_same(const fc_study *study, const char *column, double tolerance, fc_case *cases,
                        const char *design) {
    const double planned = number_of(study, column, &cases[0]);
    const double read = number_of(study, column, &cases[1]);
    if (fc_is_absent(planned) != fc_is_absent(read) || fabs(read - planned) > tolerance * planned) {
        fail_msg("%s: %s is %g, but %g from its list (%s, job of %lld, placement %d)", design,
                 column, planned, read, fc_op_names[cases[0].scenario.collective.op],
                 (long long)cases[0].scenario.job.gpus, cases[0].scenario.job.placement);
    }
}

/* `servers` is all that is said beside the file. */
static void expect_round_trip(const char *servers, const char *network) {
    static fc_case cases[2];
    char design[512];
    snprintf(design, sizeof design, "%s %s", servers, network);
    load_case(&cases[0], "%s", design);
    load_case(&cases[1], "%s network.file=%s", servers, list_cables(&cases[0]));
    const fc_survey *survey = cases[1].system.spec.network.topology.survey;
    if (survey->faults.count > 0) {
        fail_msg("%s: %s", design, survey->faults.items[0].detail);
    }
    assert_true(survey->graph.is_direct ||
                survey->census.degree <= cases[0].system.spec.network.topology.radix);
    const char *const counts[] = {"gpus", "switches", "cables", "tiers", "degraded_links"};
    for (size_t i = 0; i < FC_COUNT_OF(counts); i++) {
        expect_same(&fc_topology_study, counts[i], 0, cases, design);
    }
    expect_same(&fc_topology_study, "network_cost_usd", 1e-9, cases, design);
    expect_same(&fc_topology_study, "worst_oversubscription", 1e-9, cases, design);
    const int64_t domain = cases[0].system.scale_up_domain;
    const int64_t half = fc_max_count(cases[0].system.domains / 2, 1) * domain;
    const fc_op operations[] = {FC_OP_ALLREDUCE, FC_OP_ALLTOALL};
    for (int turn = 0; turn < 16; turn++) {
        for (size_t i = 0; i < 2; i++) {
            fc_scenario *scenario = &cases[i].scenario;
            scenario->collective.op = operations[turn % 2];
            scenario->collective.size_bytes = turn / 2 % 2 == 0 ? 1 << 30 : 1 << 16;
            scenario->job.gpus = turn / 4 % 2 == 0 ? FC_AUTO : half;
            scenario->job.placement = turn / 8 == 0 ? FC_PLACEMENT_AUTO : FC_PLACEMENT_SCATTERED;
        }
        expect_same(&fc_collective_study, "time_s", 0.05, cases, design);
    }
}

TEST(every_kind_of_design_reads_back_as_itself) {
    static const char *const networks[] = {
        "cluster.gpus=32",
        "cluster.gpus=1024",
        "cluster.gpus=4096 network.oversubscription=2 network.spine_oversubscription=2",
        "cluster.gpus=1000 network.topology=fat-tree network.oversubscription=4",
        "cluster.gpus=512 network.link=roce-400g network.oversubscription=3",
        "cluster.gpus=512 network.link=ib-hdr network.nics_per_node=4 network.trunk_length=200m",
        "cluster.gpus=512 network.planes=2",
        "cluster.gpus=1024 network.topology=rail-only",
        "cluster.gpus=64 network.topology=switch",
        "cluster.gpus=2048 network.topology=dragonfly",
        "cluster.gpus=256 network.topology=dragonfly",
        "cluster.gpus=1056 network.topology=dragonfly network.dims=4x8x4",
        "cluster.gpus=256 network.topology=torus",
        "cluster.gpus=512 network.topology=torus network.dims=4x4x4",
        "cluster.gpus=128 network.topology=torus network.dims=2x8",
        "cluster.gpus=144 network.topology=mesh",
        "cluster.gpus=96 network.topology=hypercube",
        "cluster.gpus=64 network.topology=ring",
        "cluster.gpus=64 network.topology=full-mesh network.dims=8",
        "cluster.gpus=64 network.topology=optical-alternating"};
    for (size_t i = 0; i < FC_COUNT_OF(networks); i++) {
        expect_round_trip("cluster.gpu=h100", networks[i]);
    }
    expect_round_trip("cluster.gpu=gb200", "cluster.gpus=1152 network.oversubscription=2");
    expect_round_trip("cluster.gpu=gb200", "cluster.gpus=5184 network.topology=rail-only");
    expect_round_trip("cluster.gpu=h100 network.ports=2", "cluster.gpus=512");
}

TEST(random_trees_read_back_as_themselves) {
    static const char *const kinds[] = {"fat-tree", "rail-optimized", "rail-only"};
    static const char *const routings[] = {"adaptive", "ecmp", "deterministic"};
    test_random random = {13};
    for (int i = 0; i < 60; i++) {
        char servers[128];
        char network[256];
        snprintf(servers, sizeof servers, "cluster.gpu=h100 network.routing=%s network.radix=%lld",
                 routings[random_count(&random, 0, 2)], (long long)random_count(&random, 2, 8) * 8);
        snprintf(network, sizeof network,
                 "cluster.gpus=%lld network.topology=%s network.nics_per_node=%d "
                 "network.oversubscription=%lld",
                 (long long)random_count(&random, 9, 200) * 8, kinds[i % 3],
                 1 << random_count(&random, 0, 3), (long long)random_count(&random, 1, 4));
        expect_round_trip(servers, network);
    }
}

/* 16 nodes of 8 NICs on 8-port switches: 32 leaves, 32 spines and 16 cores. */
TEST(an_installer_gets_each_port_once) {
    shell_ok("fabricast topology --set cluster.gpus=128 --set network.radix=8 --cabling "
             "$SCRATCH/list.csv");
    assert_string_equal(
        shell_ok("tail -n +2 $SCRATCH/list.csv | awk -F, '{ print $1, $2; print $3, $4 }' | "
                 "sort -u | awk '{ n++; used[$1]++ } END { for (d in used) full += used[d] == 8; "
                 "print n, full }'"),
        "768 96\n");
    assert_contains(shell_refused("fabricast topology --cabling $SCRATCH/list.csv"),
                    "has no network");
    assert_contains(
        shell_refused("fabricast topology --set cluster.gpus=1000000 --cabling $SCRATCH/list.csv"),
        "from 1 to 1000000");
    assert_string_equal(shell_ok("wc -l < $SCRATCH/list.csv"), "385\n");
}

#define ORDER "--set cluster.gpus=512 --set network.oversubscription=2"

static const char *verdict_on(const char *edit, const char *order, const char *check) {
    const shell_result result =
        shell("fabricast topology " ORDER
              " --cabling $SCRATCH/plan.csv >/dev/null && %s $SCRATCH/plan.csv > "
              "$SCRATCH/built.csv && fabricast check $SCRATCH/built.csv %s --format csv",
              edit, order);
    assert_int_equal(result.status, strstr(result.out, ",fail") != NULL);
    for (size_t row = 0; row < csv_row_count(result.out); row++) {
        if (strcmp(csv_text(result.out, row, "check"), check) == 0) {
            return csv_text(result.out, row, "verdict");
        }
    }
    return result.status == 0 ? "all pass" : "some fail";
}

TEST(a_delivery_is_held_to_its_order) {
    assert_string_equal(verdict_on("cat", ORDER, ""), "all pass");
    assert_string_equal(verdict_on("cat", "--set cluster.gpus=512", "worst_oversubscription"),
                        "fail");
    assert_string_equal(verdict_on("cat", ORDER " --set network.link=ib-xdr", "rate_bits_per_s"),
                        "fail");
    assert_string_equal(
        verdict_on("cat", ORDER " --set network.topology=fat-tree", "node_ports_on_leaf"), "fail");
    assert_string_equal(verdict_on("sed /^node07/d", ORDER, "gpus"), "fail");
    assert_string_equal(verdict_on("sed '$d'", ORDER, "missing_links"), "fail");
    assert_string_equal(verdict_on("sed '$d'", ORDER " --tolerance 10%", ""), "all pass");
    assert_string_equal(verdict_on("sed '$s/400000/200000/'", ORDER, "degraded_links"), "fail");
    assert_string_equal(verdict_on("sed 's/^node07,nic0/node07,nic9/'", ORDER, "wrong_rail_nics"),
                        "fail");
    assert_string_equal(verdict_on("cat", "--set network.file=$SCRATCH/plan.csv", ""), "all pass");
    assert_string_equal(verdict_on("sed 's/^node07/nodeX/; s/^node63/node07/; s/^nodeX/node63/'",
                                   "--set network.file=$SCRATCH/plan.csv", "misplaced_cables"),
                        "fail");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_design_reads_back_as_itself),
        cmocka_unit_test(random_trees_read_back_as_themselves),
        cmocka_unit_test(an_installer_gets_each_port_once),
        cmocka_unit_test(a_delivery_is_held_to_its_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
