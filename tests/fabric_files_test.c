/* Readers, audit and forecasts, on files whose answers are worked out by hand or by search. */
#include <stdio.h>

#include "core/buffer.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"
#include "topologies/files/hostlist.h"
#include "topologies/files/node_set.h"

static double column_of(const char *text, const char *options, const char *column) {
    return csv_number(
        shell_ok("fabricast topology --set network.file=%s %s --format csv --columns %s",
                 scratch_file("fabric", text), options, column),
        0, column);
}

static const char *refusal_of(const char *text) {
    return shell_refused("fabricast topology --set network.file=%s", scratch_file("fabric", text));
}

static fc_status append_name(const char *name, void *text,
                             __attribute__((unused)) fc_error *error) {
    fc_buffer_format(text, "%s ", name);
    return FC_OK;
}

TEST(hostlists_expand_and_compress) {
    fc_buffer text = {0};
    assert_int_equal(
        fc_hostlist_expand("n[008-010,020],m5 r[1-2]c[9-10]x", append_name, &text, NULL), FC_OK);
    assert_string_equal(text.bytes, "n008 n009 n010 n020 m5 r1c9x r1c10x r2c9x r2c10x ");
    const char *const bad[] = {"n[1-3", "n[3-1]", "n[a]", "n]", "n[]", "n[1,]", "n[1-9999999]"};
    for (size_t i = 0; i < FC_COUNT_OF(bad); i++) {
        assert_int_equal(fc_hostlist_expand(bad[i], append_name, &text, NULL), FC_BAD_INPUT);
    }
    text.length = 0;
    fc_hostlist_write((const char *[]){"n9", "n10", "n011", "n012", "n3", "login", "m1"}, 7, &text);
    assert_string_equal(text.bytes, "n[9-10,011-012,3],login,m1");
    fc_buffer_free(&text);
}

TEST(bad_files_are_refused_with_their_line) {
    assert_contains(refusal_of(""), "fabric:1: the file is empty");
    assert_contains(refusal_of("# a remark\n\n{\"cluster\": 1}\n"),
                    "fabric:3: \"{\"cluster\": 1}\" does not");
    assert_contains(refusal_of("SwitchName=a Nodes=n[1-4]\nSwitchName=b Nodes=n[5-"),
                    "fabric:2: the file ends");
    assert_contains(refusal_of("SwitchName=a Nodes=n1\nSwitchName=t Switches=a,b\n"),
                    "fabric:2: t has the child b");
    assert_contains(refusal_of("SwitchName=a Switches=b\nSwitchName=b Switches=a\n"), "circle");
    assert_contains(refusal_of("SwitchName=a Nodes=n[1-2000000]\n"), "limit of 1000000");
    assert_contains(refusal_of("From,From port,To,To port\nn1,1,sw,1\nn2,1,sw,1\n"),
                    "fabric:3: port 1 of sw");
    assert_contains(refusal_of("From,To,Speed\nn1,sw,400\n"),
                    "fabric:2: the speed \"400\" has no unit");
    assert_contains(refusal_of("From,To\n"), "before its first cable");
    assert_contains(refusal_of("op,nodes,gpus\nallreduce,1,2\n"), "does not start a fabric file");
    assert_contains(shell_refused("fabricast collective --set job.nodes=n1"), "needs network.file");
}

TEST(sheets_are_read_as_people_head_them) {
    const char *const sheets[] = {
        "Cabling, hall 2\n\nSource Device;Source Port;Destination Device;Destination Port;Speed "
        "(Gb/s)\r\n"
        "a;p1;x;1;200\r\nb;p1;x;2;200\r\nc;p1;y;1;200\r\nd;p1;y;2;200\r\nx;3;y;3;100,0\r\n",
        "Device A,Port A,Device B,Port "
        "B,Rate\na,mlx5_0,x,1,HDR\nb,mlx5_0,x,2,4xHDR\nc,mlx5_0,y,1,200G\n"
        "d,mlx5_0,y,2,200000\nx,3,y,3,EDR\nY,3,X,3,EDR\n"};
    for (size_t i = 0; i < FC_COUNT_OF(sheets); i++) {
        assert_near(column_of(sheets[i], "", "worst_oversubscription"), 4, 0);
        assert_near(column_of(sheets[i], "", "cables"), 5, 0);
    }
    assert_near(column_of("nach;np;von;vp\nx;1;a;1\nx;2;b;1\n",
                          "--set network.file_columns=von,vp,nach,np", "endpoints"),
                2, 0);
}

TEST(slurm_files_take_their_taper_from_the_scenario) {
    const char *tree =
        "switchname = s0 nodes=n[01-08] LinkSpeed=9 # rack\nSWITCHNAME=s1 \\\n Nodes=n[09-16]\n";
    assert_near(column_of(tree, "", "gpus"), 128, 0);
    /* 8 of a node's 15 peers lie beyond its leaf, whose 8 NICs share 2 uplinks. */
    assert_near(column_of(tree, "--set network.oversubscription=4 --set network.nics_per_node=1",
                          "all_to_all_share"),
                2 / (8 * 8.0 / 15), 1e-5);
    const char *blocks =
        "BlockName=b1 BlockIndex=0 Nodes=n[01-16] BlockSize=16\nBlockName=b2 Nodes=n[17-32]\n"
        "AggregatedBlock=b[1-2] BlockIndex=2 Nodes=n[01-32] BlockSize=32\n";
    assert_near(column_of(blocks, "--set cluster.gpu=gb200", "switches"), 2, 0);
    static fc_case racks;
    load_case(&racks, "cluster.gpu=gb200 network.file=%s", scratch_file("blocks", blocks));
    assert_int_equal(racks.system.scale_up_domain, 64);
}

TEST(the_example_shows_its_three_faults_by_switch_and_port) {
    const char *audit =
        shell_ok("fabricast topology --set network.file=examples/fabric-delivered.txt | tr -s ' '");
    assert_contains(audit, "degraded leaf1 5 spine1 1 1xNDR");
    assert_contains(audit, "missing leaf2 8 spine2");
    assert_contains(audit, "wrong rail leaf4 3 gpu07 mlx5_0 belongs on leaf3");
}

TEST(a_cable_that_a_regular_graph_lacks_is_found) {
    const char *const kinds[] = {"torus",     "mesh",      "hypercube",
                                 "full-mesh", "dragonfly", "fat-tree"};
    for (size_t i = 0; i < FC_COUNT_OF(kinds); i++) {
        assert_string_equal(shell_ok("fabricast topology --set cluster.gpus=64 --set "
                                     "network.radix=8 --set network.topology=%s "
                                     "--cabling $SCRATCH/all.csv >/dev/null && sed '$d' "
                                     "$SCRATCH/all.csv | fabricast topology "
                                     "--set network.file=- --format csv --columns missing_links",
                                     kinds[i]),
                            "missing_links\n1\n");
    }
}

/* Four leaves of four nodes under two spines, one link to each. */
static const char *small_tree(const char *first_uplink, const char *last_nic) {
    fc_buffer text = {0};
    fc_buffer_add_text(&text, "From,To,Speed\n");
    for (int node = 0; node < 16; node++) {
        fc_buffer_format(&text, "node%d.lab,leaf%d,%s\n", node, node / 4,
                         node == 15 ? last_nic : "400G");
    }
    for (int link = 0; link < 8; link++) {
        fc_buffer_format(&text, "leaf%d,spine%d,%s\n", link / 2, link % 2,
                         link == 0 ? first_uplink : "400G");
    }
    const char *path = scratch_file("tree.csv", text.bytes);
    fc_buffer_free(&text);
    return path;
}

static double share_of(const char *path, const char *routing) {
    return csv_number(
        shell_ok("fabricast topology --set network.file=%s --set network.routing=%s --format csv "
                 "--columns all_to_all_share",
                 path, routing),
        0, "all_to_all_share");
}

/* A leaf sends out 4 x 12/15 = 3.2. Adaptive routing fills 1.25 uplinks; pinned routes put half on
 * the link that has a quarter of the rate. */
TEST(throughput_follows_the_fullest_link) {
    assert_near(share_of(small_tree("400G", "400G"), "adaptive"), 2 / 3.2, 1e-5);
    assert_near(share_of(small_tree("100G", "400G"), "adaptive"), 1.25 / 3.2, 1e-5);
    assert_near(share_of(small_tree("100G", "400G"), "sprayed"), 0.25 / 1.6, 1e-5);
}

static double send_time_s(const char *path, const char *job) {
    return csv_number(
        shell_ok("fabricast collective --set network.file=%s --set cluster.gpus_per_node=1 --set "
                 "scale_up.domain=1 --set job.neighbours=idle --set collective.op=allgather --set "
                 "collective.algorithm=ring --set collective.size=64GiB %s --format csv",
                 path, job),
        0, "time_s");
}

TEST(a_job_meets_only_the_faults_of_its_own_nodes) {
    const char *path = small_tree("400G", "100G");
    const double sound_s = send_time_s(path, "--set 'job.nodes=node[8-11]'");
    assert_between(send_time_s(path, "--set 'job.nodes=node[12-15]'") / sound_s, 3.5, 4.05);
    assert_near(send_time_s(path, "--set job.gpus=4 --set job.placement=packed"), sound_s, 1e-6);
}

/* Taking two leaves in turn, all 4 hops of a leaf leave by its 2 uplinks. */
TEST(a_bad_order_costs_its_crossings_and_a_better_one_is_offered) {
    const char *path = small_tree("400G", "400G");
    const char *mixed = "--set 'job.nodes=node[0,4,1,5,2,6,3,7]'";
    assert_between(send_time_s(path, mixed) / send_time_s(path, "--set 'job.nodes=node[0-7]'"),
                   1.75, 2.02);
    assert_contains(shell_ok("fabricast collective --set network.file=%s %s", path, mixed),
                    "node0.lab,node1.lab,node2.lab,node3.lab,node4.lab");
    assert_contains(
        shell_refused("fabricast collective --set network.file=%s --set job.nodes=node1,node77",
                      path),
        "node77 is not in");
    assert_contains(
        shell_refused("fabricast collective --set network.file=%s --set job.gpus=256", path),
        "128");
}

/* Standard input can be read only once. */
TEST(a_sweep_and_its_alternatives_read_the_file_once) {
    assert_string_equal(
        shell_ok("fabricast collective --set network.file=- --sweep cluster.gpu=h100,b200,h200 "
                 "--sweep job.gpus=16,32 --versus network.routing=ecmp --threads 2 --format csv "
                 "--columns status < %s | grep -c ok",
                 small_tree("400G", "400G")),
        "12\n");
}

enum { SWITCHES = 12 };

/* Floyd and Warshall's search, against a ring with chords and nodes on most switches. */
TEST(distances_match_a_search_of_random_graphs) {
    test_random random = {7};
    for (int round = 0; round < 20; round++) {
        double hops[SWITCHES][SWITCHES];
        double nics[SWITCHES];
        fc_buffer text = {0};
        fc_buffer_add_text(&text, "From,To\n");
        for (int i = 0; i < SWITCHES; i++) {
            nics[i] = (double)random_count(&random, i < 2, 3);
            for (int n = 0; n < nics[i]; n++) {
                fc_buffer_format(&text, "host%d-%d,sw%d\n", i, n, i);
            }
            for (int j = 0; j <= i; j++) {
                const bool is_joined = j < i && (j + 1 == i || random_uniform(&random) < 0.1);
                hops[i][j] = hops[j][i] = is_joined ? 1 : i == j ? 0 : SWITCHES;
                fc_buffer_format(&text, is_joined ? "sw%d,sw%d\n" : "\n", i, j);
            }
        }
        for (int at = 0; at < SWITCHES * SWITCHES * SWITCHES; at++) {
            const int via = at / SWITCHES / SWITCHES;
            double *direct = &hops[at / SWITCHES % SWITCHES][at % SWITCHES];
            *direct =
                fc_min(*direct, hops[at / SWITCHES % SWITCHES][via] + hops[via][at % SWITCHES]);
        }
        double pairs = 0;
        double sum = 0;
        double longest = 0;
        for (int at = 0; at < SWITCHES * SWITCHES; at++) {
            const int i = at / SWITCHES;
            const int j = at % SWITCHES;
            const double count = nics[i] * (nics[j] - (i == j));
            pairs += count;
            sum += count * (hops[i][j] + 2);
            longest = fc_max(longest, count > 0 ? hops[i][j] + 2 : 0);
        }
        static fc_case loaded;
        load_case(&loaded, "network.file=%s", scratch_file("random.csv", text.bytes));
        const fc_distances *found = &loaded.system.spec.network.topology.survey->distances;
        assert_near(found->diameter_hops, longest, 0);
        assert_near(found->mean_hops, sum / pairs, 1e-12);
        fc_buffer_free(&text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hostlists_expand_and_compress),
        cmocka_unit_test(bad_files_are_refused_with_their_line),
        cmocka_unit_test(sheets_are_read_as_people_head_them),
        cmocka_unit_test(slurm_files_take_their_taper_from_the_scenario),
        cmocka_unit_test(the_example_shows_its_three_faults_by_switch_and_port),
        cmocka_unit_test(a_cable_that_a_regular_graph_lacks_is_found),
        cmocka_unit_test(throughput_follows_the_fullest_link),
        cmocka_unit_test(a_job_meets_only_the_faults_of_its_own_nodes),
        cmocka_unit_test(a_bad_order_costs_its_crossings_and_a_better_one_is_offered),
        cmocka_unit_test(a_sweep_and_its_alternatives_read_the_file_once),
        cmocka_unit_test(distances_match_a_search_of_random_graphs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
