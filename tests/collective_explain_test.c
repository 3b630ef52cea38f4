/* Every term that `collective` and `link` explain follows from the numbers printed beside it. */
#include "tests/support/formula.h"
#include "tests/support/shell.h"

TEST(formulas_are_read_as_a_person_reads_them) {
    assert_near(formula_value("2 cables x (SerDes 30 ns + 1 us) - 60 ns; a remark"), 2e-6, 1e-12);
    assert_near(formula_value("max(1,024 KiB, 3) / rate 2 GB/s x 50%"), 0x1p20 / 4e9, 1e-12);
    assert_near(formula_value("1 - (1 - 0.5)^2 + sqrt(min(9, 16))"), 3.75, 1e-12);
}

TEST(a_collectives_terms_work_out) {
    static const char *const cases[] = {
        "cluster.gpus=8",
        "cluster.gpus=1024",
        "cluster.gpus=256 --set collective.op=allgather",
        "cluster.gpus=256 --set network.sharp=on",
        "cluster.gpus=64 --set collective.op=alltoall",
        "cluster.gpus=16 --set cluster.gpus_per_node=1 --set collective.op=alltoall",
        "cluster.gpus=64 --set collective.op=sendrecv",
        "cluster.gpus=64 --set collective.op=broadcast",
        "cluster.gpus=64 --set collective.op=barrier",
        "cluster.gpus=64 --set collective.algorithm=hierarchical",
        "cluster.gpus=64 --set network.link=tcp-100g",
        "cluster.gpus=64 --set network.topology=optical-alternating",
        "cluster.gpus=144 --set cluster.gpu=gb200",
        "cluster.gpus=32 --set cluster.gpu=gb200 --set collective.buffers=symmetric",
        "cluster.gpus=16 --set cluster.gpu=a100-pcie",
        "cluster.gpus=512 --set sites.count=2",
        "cluster.gpus=32 --set sites.count=4 --set collective.op=allgather",
        "cluster.gpus=512 --set sites.count=2 --set collective.op=alltoall",
        "cluster.gpus=4096 --set job.gpus=256 --set network.oversubscription=4",
        "cluster.gpus=8 --set cluster.gpu=mi300x"};
    static const char *const sizes[] = {"1KiB", "2MiB", "4GiB"};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        for (size_t s = 0; s < FC_COUNT_OF(sizes); s++) {
            const char *text =
                shell_ok("fabricast collective --explain --set %s --set collective.size=%s",
                         cases[i], sizes[s]);
            assert_true(assert_terms_work_out(text, "|Ranks n|Size S|Algorithm|") >= 9);
        }
    }
}

TEST(an_exchanges_terms_work_out) {
    static const char *const algorithms[] = {"direct", "per-rank", "hierarchical"};
    for (size_t i = 0; i < FC_COUNT_OF(algorithms); i++) {
        const char *text = shell_ok(
            "fabricast collective --explain --set cluster.gpus=32 --set model.preset=deepseek-v3 "
            "--set collective.op=combine --set collective.algorithm=%s",
            algorithms[i]);
        assert_true(assert_terms_work_out(text, "|Ranks n|Algorithm|") >= 15);
    }
}

TEST(a_links_terms_work_out) {
    static const char *const cases[] = {
        "network.link=ib-ndr",
        "network.ber=4e-4 --set network.load=0.3 --set link.hops=3 --set link.size=1MiB",
        "network.link=roce-400g --set network.switching=store-and-forward --set link.size=8KiB",
        "network.load=0.6 --set network.packet_size_cv=1",
        "network.credit_window=8KiB --set network.virtual_channels=2 --set link.size=64KiB",
        "network.link=efa-100g --set network.ber=5e-4",
        "scale_up.link=ualink-200g --set scale_up.ber=5e-4",
        "scale_up.link=nvlink3 --set scale_up.ber=1e-7",
        "scale_up.link=pcie6"};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        const char *text = shell_ok("fabricast link --explain --set %s", cases[i]);
        assert_true(assert_terms_work_out(text, "") >= 15);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_are_read_as_a_person_reads_them),
        cmocka_unit_test(a_collectives_terms_work_out),
        cmocka_unit_test(an_exchanges_terms_work_out),
        cmocka_unit_test(a_links_terms_work_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
