/* What groups of ranks get from the fabrics, and that preparation is the same by any road. */
#include "studies/collective/study.h"
#include "studies/topology/study.h"
#include "tests/support/cases.h"

static fc_group_path place(const fc_case *input, int64_t ranks, int64_t stride) {
    fc_group_path path;
    fc_system_place(&input->system, &input->allocation, (fc_group){ranks, stride}, &path);
    return path;
}

typedef struct {
    int64_t most_domains, most_ranks, fewest_ranks;
} counted;

/* Over all the groups that fill the job. */
static counted count_ranks(int gpus, int domain, int ranks, int stride) {
    counted worst = {.fewest_ranks = ranks};
    for (int group = 0; group < gpus / ranks; group++) {
        const int first = group / stride * stride * ranks + group % stride;
        int64_t domains = 0;
        for (int rank = 0; rank < ranks; domains++) {
            const int here = (first + rank * stride) / domain;
            int64_t together = 0;
            for (; rank < ranks && (first + rank * stride) / domain == here; rank++) {
                together++;
            }
            worst.most_ranks = fc_max_count(worst.most_ranks, together);
            worst.fewest_ranks = fc_min_count(worst.fewest_ranks, together);
        }
        worst.most_domains = fc_max_count(worst.most_domains, domains);
    }
    return worst;
}

TEST(the_path_is_that_of_the_group_that_lies_worst) {
    static const int domains[] = {1, 2, 4, 8, 64, 72};
    for (size_t i = 0; i < 4 * FC_COUNT_OF(domains); i++) {
        const int domain = domains[i / 4];
        const int copies = 1 + (int)(i % 4 * (i % 4));
        fc_case input;
        load_case(&input, "cluster.gpus_per_node=4 scale_up.domain=%d", domain);
        for (int stride = 1; stride <= 80; stride += 1 + stride / 16) {
            for (int ranks = 1; ranks * stride <= 512; ranks += 1 + ranks / 8) {
                input.scenario.hardware.gpus = (int64_t)copies * ranks * stride;
                assert_int_equal(fc_case_refresh(&input, NULL), FC_OK);
                const counted worst = count_ranks(copies * ranks * stride, domain, ranks, stride);
                const fc_group_path path = place(&input, ranks, stride);
                assert_int_equal(path.network.members, worst.most_domains);
                assert_int_equal(path.fewest_ranks, worst.fewest_ranks);
                assert_in_range(path.scale_up.members, fc_ceil_div(ranks, worst.most_domains),
                                worst.most_ranks);
            }
        }
    }
}

TEST(idle_gpus_keep_groups_inside_their_domains) {
    fc_case input;
    load_case(&input, "cluster.gpu=gb200 cluster.gpus=576");
    assert_int_equal(place(&input, 64, 1).network.members, 2);
    input.allocation = fc_allocation_spaced(&input.system, &input.allocation, 512, 8);
    assert_int_equal(place(&input, 64, 1).network.members, 1);
    assert_int_equal(place(&input, 512, 1).network.members, 8);
    assert_int_equal(place(&input, 512, 1).fewest_ranks, 64);
}

/* PCIe 5 x16 carries 63 GB/s, and an XDR port 100. */
TEST(the_host_link_caps_what_a_nic_delivers) {
    const char *const xdr = "cluster.gpus=256 network.link=ib-xdr cluster.host_efficiency=1";
    fc_case input;
    load_case(&input, "%s cluster.host_bandwidth=63GB/s", xdr);
    const fc_fabric_path path = place(&input, 256, 1).network;
    assert_near(path.neighbour_bytes_per_s, 63e9, 1e-12);
    assert_near(path.exchange_bytes_per_s, 63e9, 1e-12);
    assert_true(path.is_host_bound && fc_system_wastes_nics(&input.system));
    load_case(&input, "%s cluster.host_bandwidth=63GB/s network.nics_per_node=2", xdr);
    assert_near(place(&input, 256, 1).network.neighbour_bytes_per_s, 63e9 / 4, 1e-12);
    load_case(&input, "%s cluster.host_bandwidth=121GB/s", xdr);
    assert_false(fc_system_wastes_nics(&input.system));
    assert_true(place(&input, 256, 1).network.neighbour_bytes_per_s > 95e9);
}

/* Every GPU sends one unit, to the next member of its group or spread over all the others. Returns
 * the load on the busiest leaf's uplinks, in a tree of 16 nodes of 4 GPUs under leaves of 8 ports.
 */
static double busiest_leaf(bool by_rail, int members, int step, bool is_ring) {
    double leaving[8] = {0};
    double busiest = 0;
    for (int from = 0; from < 64; from++) {
        const int place_in_group = from / step % members;
        for (int hop = 1; hop < (is_ring ? 2 : members); hop++) {
            const int to = from + ((place_in_group + hop) % members - place_in_group) * step;
            const int leaf = by_rail ? from / 32 * 4 + from % 4 : from / 8;
            if (leaf != (by_rail ? to / 32 * 4 + to % 4 : to / 8)) {
                leaving[leaf] += is_ring ? 1 : 1.0 / (members - 1);
                busiest = fc_max(busiest, leaving[leaf]);
            }
        }
    }
    return busiest;
}

TEST(taper_slows_only_what_leaves_a_leaf) {
    for (int by_rail = 0; by_rail < 2; by_rail++) {
        fc_case input;
        load_case(&input,
                  "cluster.gpus=64 cluster.gpus_per_node=4 network.radix=10 "
                  "network.oversubscription=4 network.topology=%s",
                  by_rail ? "rail-optimized" : "fat-tree");
        for (int step = 4; step <= 32; step *= 2) {
            for (int members = 2; members * step <= 64; members *= 2) {
                const fc_fabric_path path = place(&input, members, step).network;
                const double uplinks = 2;
                const double ring = busiest_leaf(by_rail, members, step, true);
                const double exchange = busiest_leaf(by_rail, members, step, false);
                assert_int_equal(path.switch_levels, ring > 0 ? 2 : 1);
                assert_near(path.neighbour_bytes_per_s,
                            path.injection_bytes_per_s / fc_max(1, ring / uplinks), 1e-3);
                assert_near(path.exchange_bytes_per_s,
                            path.injection_bytes_per_s / fc_max(1, exchange / uplinks), 1e-3);
            }
        }
    }
}

TEST(latency_is_that_of_the_link_along_the_route) {
    fc_case input;
    load_case(&input, "cluster.gpus=8192 network.cable_length=10m network.trunk_length=40m");
    static const int64_t ranks[] = {256, 1024, 8192};
    for (size_t tier = 0; tier < FC_COUNT_OF(ranks); tier++) {
        const fc_fabric_path path = place(&input, ranks[tier], 1).network;
        const fc_route route = {(double)(2 * tier + 1), 10, 40};
        assert_int_equal(path.switch_levels, tier + 1);
        assert_near(path.latency_s, fc_link_latency_s(&input.system.network.link, route), 1e-12);
        assert_between(path.neighbour_latency_s, 0, path.latency_s);
    }
}

TEST(rails_meet_only_where_they_are_joined) {
    static const struct {
        const char *settings;
        bool meet;
    } networks[] = {{"network.topology=rail-optimized", true},
                    {"network.topology=rail-only", false},
                    {"network.planes=8", false},
                    {"network.planes=4 network.ports=4", true},
                    {"network.topology=optical-alternating", false}};
    for (size_t i = 0; i < FC_COUNT_OF(networks); i++) {
        fc_case input;
        load_case(&input, "cluster.gpus=512 %s", networks[i].settings);
        assert_int_equal(place(&input, 512, 1).network.cross_rail_bytes_per_s > 0,
                         networks[i].meet);
    }
}

static double rack_gather_s(double oversubscription, int rails) {
    return study_number(
        &fc_collective_study, "time_s",
        "cluster.gpu=gb200 cluster.gpus=576 network.topology=fat-tree collective.op=allgather "
        "collective.size=512GiB scale_up.rate=100Tb/s collective.max_rails=%d "
        "network.oversubscription=%g",
        rails, oversubscription);
}

/* Every hop of a ring over racks leaves its leaf. At 3:1 the uplinks carry 24 of the 72 NICs. */
TEST(idle_nics_leave_the_uplinks_free) {
    assert_near(rack_gather_s(3, 18), rack_gather_s(1, 18), 0.01);
    assert_near(rack_gather_s(3, 36), 1.5 * rack_gather_s(1, 36), 0.02);
    assert_near(rack_gather_s(3, 72), 3 * rack_gather_s(1, 72), 0.03);
}

TEST(a_gpu_gets_its_share_of_the_ports) {
    static const struct {
        const char *settings;
        int ranks;
        double scale_up_ports, network_ports;
    } systems[] = {
        {"cluster.gpu=h100 network.link=efa-100g network.nics_per_node=32", 16, 18, 4},
        {"cluster.gpu=v100 cluster.gpus_per_node=4 scale_up.topology=full-mesh "
         "network.nics_per_node=2",
         128, 6, 0.5},
        {"cluster.gpu=gh200 network.link=slingshot-200g", 32, 18, 1},
        {"cluster.gpu=gh200 network.link=slingshot-200g", 1024, 18, 1},
        {"cluster.gpu=gh200", 2, 6, 1},
        {"cluster.gpu=mi300x", 4, 3, 1},
        {"cluster.gpu=mi300x cluster.gpus_per_node=2", 4, 1, 1},
        {"cluster.gpu=gb200", 256, 18, 1},
        {"cluster.gpu=h800 network.link=roce-400g", 2048, 8, 1},
    };
    for (size_t i = 0; i < FC_COUNT_OF(systems); i++) {
        fc_case input;
        load_case(&input, "%s cluster.gpus=%d", systems[i].settings, systems[i].ranks);
        const fc_group_path path = place(&input, systems[i].ranks, 1);
        assert_near(path.scale_up.neighbour_bytes_per_s,
                    systems[i].scale_up_ports * input.system.scale_up.route[0].bytes_per_s, 1e-9);
        assert_near(path.network.neighbour_bytes_per_s,
                    systems[i].network_ports * input.system.network.route[0].bytes_per_s, 1e-3);
    }
}

/* On a 4x4x4 torus a GPU has six links. A row's rings use two and a plane's four; an all-to-all
 * over a row puts 1/3 + 1/6 + 1/6 of a unit on each link. */
TEST(a_group_on_a_torus_uses_the_axes_that_it_spans) {
    fc_case input;
    load_case(&input, "scale_up.topology=torus scale_up.dims=4x4x4 scale_up.ports=6");
    const double link = input.system.scale_up.route[0].bytes_per_s;
    assert_near(place(&input, 4, 1).scale_up.neighbour_bytes_per_s, 2 * link, 1e-3);
    assert_near(place(&input, 4, 16).scale_up.neighbour_bytes_per_s, 2 * link, 1e-3);
    assert_near(place(&input, 16, 1).scale_up.neighbour_bytes_per_s, 4 * link, 1e-3);
    assert_near(place(&input, 64, 1).scale_up.neighbour_bytes_per_s, 6 * link, 1e-3);
    assert_near(place(&input, 4, 1).scale_up.exchange_bytes_per_s, 1.5 * link, 1e-3);
}

/* Nine groups of 8 GPUs have one link for each pair of groups. Sent to the next group, all 8 share
 * it unless they detour over the other 7, at half rate. */
TEST(a_dragonfly_needs_detours_for_a_shift) {
    const char *dragonfly =
        "network.topology=dragonfly network.radix=8 cluster.gpus_per_node=1 cluster.gpus=72";
    fc_case input;
    load_case(&input, "%s network.routing=sprayed", dragonfly);
    const double link = input.system.network.route[0].bytes_per_s;
    assert_near(place(&input, 9, 8).network.neighbour_bytes_per_s, link / 8, 1e-3);
    load_case(&input, "%s network.routing=adaptive", dragonfly);
    assert_near(place(&input, 9, 8).network.neighbour_bytes_per_s, link * (1 + 7 / 2.0) / 8, 1e-3);
}

TEST(each_optical_phase_has_all_the_transceivers) {
    fc_case input;
    load_case(&input, "cluster.gpus=128 network.topology=optical-alternating network.ports=9");
    const double all = 9 * input.system.network.route[0].bytes_per_s;
    const fc_group_path mesh = place(&input, 8, 1);
    const fc_group_path rail = place(&input, 16, 8);
    assert_int_equal(mesh.network.members, 1);
    assert_int_equal(rail.scale_up.members, 1);
    assert_near(mesh.scale_up.exchange_bytes_per_s, all, 1e-9);
    assert_near(rail.network.neighbour_bytes_per_s, all, 1e-9);
    assert_near(rail.network.neighbour_latency_s, 1.61e-6, 1e-9);
}

static void vary_fabric(fc_fabric_spec *fabric, bool is_network, test_random *random) {
    fc_topology_spec *spec = &fabric->topology;
    spec->kind = (fc_topology_kind)random_count(
        random, 0, is_network ? FC_TOPOLOGY_OPTICAL_ALTERNATING : FC_TOPOLOGY_SWITCH);
    spec->routing = (fc_routing)random_count(random, 0, FC_ROUTING_SPRAYED);
    spec->radix = (int64_t)random_log_uniform(random, 4, 2000);
    spec->ports = random_count(random, 1, 4);
    spec->tiers = random_count(random, 0, 4) == 0 ? random_count(random, 1, FC_MAX_TIERS) : FC_AUTO;
    spec->oversubscription =
        random_count(random, 0, 2) == 0 ? random_log_uniform(random, 1, 64) : 1;
    spec->spine_oversubscription =
        random_count(random, 0, 5) == 0 ? random_log_uniform(random, 1, 64) : 1;
    spec->failed_links = random_count(random, 0, 1) == 0 ? 0.9 * random_uniform(random) : 0;
}

static void vary(fc_hardware_spec *spec, test_random *random) {
    switch (random_count(random, 0, 4)) {
    case 0:
        vary_fabric(&spec->network, true, random);
        break;
    case 1:
        vary_fabric(&spec->scale_up, false, random);
        break;
    case 2:
        spec->gpus_per_node = 1 << random_count(random, 0, 3);
        spec->scale_up_domain = random_count(random, 0, 1) ? 8 * random_count(random, 0, 9)
                                                           : 1 << random_count(random, 0, 2);
        spec->nics_per_node = random_count(random, 0, 32);
        break;
    case 3:
        spec->network.link.rate_bits_per_s = random_log_uniform(random, 1e11, 8e11);
        break;
    default:
        spec->gpus = (int64_t)random_log_uniform(random, 1, FC_MAX_GPUS);
    }
}

static void check_fabric_path(const fc_fabric_path *path, const fc_fabric_path *fresh,
                              const fc_fabric_path *repaired) {
    const double most = path->injection_bytes_per_s * (1 + 1e-9);
    assert_between(most, 1e-9, 1e16);
    assert_between(path->neighbour_bytes_per_s, 1e-9, most);
    assert_between(path->exchange_bytes_per_s, 1e-9, most);
    assert_between(path->cross_rail_bytes_per_s, 0, most);
    assert_between(path->latency_s, 0, 100);
    assert_between(path->neighbour_latency_s, 0, path->latency_s * (1 + 1e-9));
    assert_near(path->latency_s, fresh->latency_s, 0);
    assert_near(path->neighbour_bytes_per_s, fresh->neighbour_bytes_per_s, 0);
    assert_near(path->exchange_bytes_per_s, fresh->exchange_bytes_per_s, 0);
    assert_between(path->neighbour_bytes_per_s, 0, repaired->neighbour_bytes_per_s * 1.001);
    assert_between(path->exchange_bytes_per_s, 0, repaired->exchange_bytes_per_s * 1.001);
}

/* One system is prepared over and over, and compared with a fresh one and one with no failures. */
TEST(any_accepted_fabric_gives_sound_paths) {
    test_random random = {.state = 3};
    fc_case input;
    load_case(&input, "cluster.gpus=64");
    fc_hardware_spec *spec = &input.scenario.hardware;
    int accepted = 0;
    for (int i = 0; i < 30000; i++) {
        vary(spec, &random);
        fc_system fresh = {0};
        const fc_status status = fc_system_prepare(spec, &input.system, NULL);
        assert_int_equal(fc_system_prepare(spec, &fresh, NULL), status);
        if (status != FC_OK) {
            continue;
        }
        accepted++;
        fc_system repaired = fresh;
        fc_hardware_spec whole = *spec;
        whole.network.topology.failed_links = 0;
        whole.scale_up.topology.failed_links = 0;
        assert_int_equal(fc_system_prepare(&whole, &repaired, NULL), FC_OK);
        fc_group group = {.stride =
                              (int64_t)random_log_uniform(&random, 1, (double)fresh.gpus + 1)};
        group.ranks = random_count(&random, 1, fresh.gpus / group.stride);
        fc_group_path paths[3];
        const fc_allocation job = fc_whole_cluster(&fresh);
        fc_system_place(&input.system, &job, group, &paths[0]);
        fc_system_place(&fresh, &job, group, &paths[1]);
        fc_system_place(&repaired, &job, group, &paths[2]);
        check_fabric_path(&paths[0].scale_up, &paths[1].scale_up, &paths[2].scale_up);
        check_fabric_path(&paths[0].network, &paths[1].network, &paths[2].network);
        fc_topology_result result;
        assert_int_equal(fc_study_evaluate(&fc_topology_study, &input, &result, NULL), FC_OK);
        assert_between(result.network.graph.all_to_all_share, 0, 1 + 1e-9);
        assert_true(result.network.parts.cables >= 0 && result.network.graph.bisection_links >= 0);
    }
    assert_true(accepted > 5000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_path_is_that_of_the_group_that_lies_worst),
        cmocka_unit_test(idle_gpus_keep_groups_inside_their_domains),
        cmocka_unit_test(the_host_link_caps_what_a_nic_delivers),
        cmocka_unit_test(taper_slows_only_what_leaves_a_leaf),
        cmocka_unit_test(latency_is_that_of_the_link_along_the_route),
        cmocka_unit_test(rails_meet_only_where_they_are_joined),
        cmocka_unit_test(idle_nics_leave_the_uplinks_free),
        cmocka_unit_test(a_gpu_gets_its_share_of_the_ports),
        cmocka_unit_test(a_group_on_a_torus_uses_the_axes_that_it_spans),
        cmocka_unit_test(a_dragonfly_needs_detours_for_a_shift),
        cmocka_unit_test(each_optical_phase_has_all_the_transceivers),
        cmocka_unit_test(any_accepted_fabric_gives_sound_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
