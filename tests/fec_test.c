/* Expected values: the published points of each code, and vectors worked out from the binomial
 * distribution at high precision. */
#include "model/fec.h"
#include "studies/link/study.h"
#include "tests/support/cases.h"

static const double three_digits = 0.005;

static const struct {
    fc_fec_kind kind;
    double input_ber[3]; /* for each of output_bers */
    double gain_db[3];
    double loss[3]; /* at each of raw_bers */
} vectors[] = {
    {FC_FEC_RS528, {5.27e-5, 3.92e-5, 2.18e-5}, {5.17, 5.39, 5.77}, {4.40e-10, 8.93e-8, 5.15e-5}},
    {FC_FEC_RS544, {3.64e-4, 3.10e-4, 2.26e-4}, {6.37, 6.64, 7.10}, {2.67e-23, 1.36e-18, 8.15e-13}},
    {FC_FEC_RS272, {9.44e-5, 7.03e-5, 3.92e-5}, {5.50, 5.71, 6.07}, {2.32e-12, 5.28e-10, 4.17e-7}},
};
static const double output_bers[] = {1e-12, 1e-13, 1e-15};
static const double raw_bers[] = {5e-5, 1e-4, 2.4e-4};

TEST(named_codes_give_the_reference_vectors) {
    for (size_t row = 0; row < FC_COUNT_OF(vectors); row++) {
        const fc_fec_code code = fc_fec_named_code(vectors[row].kind);
        for (size_t i = 0; i < 3; i++) {
            const double input_ber = fc_fec_input_ber(code, 1, output_bers[i]);
            assert_near(input_ber, vectors[row].input_ber[i], three_digits);
            assert_near(fc_coding_gain_db(input_ber, output_bers[i]), vectors[row].gain_db[i],
                        0.001);
            assert_near(study_number(&fc_link_study, "codeword_loss",
                                     "network.fec=%s network.ber=%g",
                                     fc_fec_names[vectors[row].kind], raw_bers[i]),
                        vectors[row].loss[i], three_digits);
        }
    }
}

TEST(a_minimum_ethernet_frame_is_lost_as_published) {
    assert_near(study_number(&fc_link_study, "frame_loss",
                             "network.ber=2.4e-4 network.header=16 link.size=64"),
                1.73e-12, three_digits);
}

TEST(rs544_takes_the_published_time) {
    assert_near(study_number(&fc_link_study, "fec_s", "network.link=roce-400g link.hops=0"),
                62.6e-9, 1e-6);
    assert_near(study_number(&fc_link_study, "fec_s", "network.link=roce-200g link.hops=0"),
                88.2e-9, 1e-6);
    assert_between(study_number(&fc_link_study, "fec_s", "network.link=pcie6 link.hops=0"), 1e-9,
                   10e-9);
}

static double efficiency_beyond_framing(const char *settings) {
    return study_number(&fc_link_study, "efficiency", "network.ber=0 %s", settings) /
           study_number(&fc_link_study, "framing_efficiency", "%s", settings);
}

TEST(parity_is_subtracted_once) {
    assert_near(efficiency_beyond_framing("network.fec=rs544"), 1, 1e-12);
    assert_near(efficiency_beyond_framing("network.fec=rs272"), 1, 1e-12);
    assert_near(efficiency_beyond_framing("network.fec=none"), 1, 1e-12);
    assert_near(efficiency_beyond_framing("network.link=ib-edr network.fec=rs544"), 528.0 / 544,
                1e-12);
    assert_near(efficiency_beyond_framing("network.standard_fec=none"), 514.0 / 544, 1e-12);
}

TEST(a_custom_code_matches_the_named_one) {
    assert_near(study_number(&fc_link_study, "codeword_loss",
                             "network.fec=custom network.fec_n=544 network.fec_k=514 "
                             "network.ber=2.4e-4"),
                8.15e-13, three_digits);
}

TEST(the_shortest_bursts_are_independent_errors) {
    for (size_t row = 0; row < FC_COUNT_OF(vectors); row++) {
        for (size_t i = 0; i < 3; i++) {
            const fc_bit_errors errors = {raw_bers[i], 1 + 1e-12};
            assert_near(fc_fec_codeword_loss(fc_fec_named_code(vectors[row].kind), errors),
                        vectors[row].loss[i], three_digits);
        }
    }
}

typedef struct {
    double codeword_loss;
    double output_ber;
} losses;

/* Sends interleaved codewords bit by bit, and watches the first of each set. */
static losses simulate_bursts(fc_fec_code code, fc_bit_errors errors, int codewords) {
    test_random random = {7};
    const double onset = errors.ber / errors.burst_bits;
    const double ending = (1 - errors.ber) / errors.burst_bits;
    bool wrong = false;
    double lost = 0;
    double wrong_bits_passed = 0;
    for (int word = 0; word < codewords; word++) {
        int64_t wrong_symbols = 0;
        int64_t wrong_bits = 0;
        for (int64_t symbol = 0; symbol < code.n * code.ways; symbol++) {
            const int64_t before = wrong_bits;
            for (int64_t bit = 0; bit < code.m; bit++) {
                wrong ^= random_uniform(&random) < (wrong ? ending : onset);
                wrong_bits += wrong && symbol % code.ways == 0;
            }
            wrong_symbols += wrong_bits > before;
        }
        if (wrong_symbols > (code.n - code.k) / 2) {
            lost++;
            wrong_bits_passed += (double)wrong_bits;
        }
    }
    return (losses){lost / codewords, wrong_bits_passed / codewords / (double)(code.n * code.m)};
}

TEST(burst_losses_match_a_simulation) {
    const fc_bit_errors errors = {0.03, 6};
    for (int64_t ways = 1; ways <= 3; ways += 2) {
        const fc_fec_code code = {.n = 15, .k = 11, .m = 4, .ways = ways};
        const losses simulated = simulate_bursts(code, errors, 200000);
        assert_near(fc_fec_codeword_loss(code, errors), simulated.codeword_loss, 0.03);
        assert_near(fc_fec_output_ber(code, errors), simulated.output_ber, 0.03);
    }
}

TEST(bursts_hurt_and_interleaving_helps) {
    fc_fec_code code = fc_fec_named_code(FC_FEC_RS544);
    const double independent = fc_fec_codeword_loss(code, (fc_bit_errors){1e-5, 1});
    const double bursty = fc_fec_codeword_loss(code, (fc_bit_errors){1e-5, 8});
    code.ways = 4;
    assert_true(bursty > 1e6 * independent);
    assert_true(fc_fec_codeword_loss(code, (fc_bit_errors){1e-5, 8}) < 1e-3 * bursty);
}

/* 1,000 cables x 2 directions x 400e9 / 5140 codewords a second, of which 8.15e-13 are lost. */
TEST(losses_add_up_over_the_fabric) {
    const double one_cable_s = 5140 / (2 * 400e9 * 8.15e-13);
    assert_near(study_number(&fc_link_study, "time_between_losses_s",
                             "network.ber=2.4e-4 link.cables=1000"),
                one_cable_s / 1000, three_digits);
    assert_near(study_number(&fc_link_study, "time_between_losses_s",
                             "network.ber=2.4e-4 cluster.gpus=1024"),
                one_cable_s / 2048, three_digits);
}

TEST(the_light_code_loses_past_the_break_even) {
    const double ber = study_number(&fc_link_study, "break_even_ber", "network.fec=rs272");
    for (int above = 0; above <= 1; above++) {
        const double tried = ber * (above ? 1.02 : 0.98);
        const double light =
            study_number(&fc_link_study, "latency_s", "network.fec=rs272 network.ber=%g", tried);
        const double strong = study_number(&fc_link_study, "latency_s", "network.ber=%g", tried);
        assert_int_equal(light > strong, above);
    }
    assert_near(study_number(&fc_link_study, "break_even_ber", "network.fec=rs544"), ber, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(named_codes_give_the_reference_vectors),
        cmocka_unit_test(a_minimum_ethernet_frame_is_lost_as_published),
        cmocka_unit_test(rs544_takes_the_published_time),
        cmocka_unit_test(parity_is_subtracted_once),
        cmocka_unit_test(a_custom_code_matches_the_named_one),
        cmocka_unit_test(the_shortest_bursts_are_independent_errors),
        cmocka_unit_test(burst_losses_match_a_simulation),
        cmocka_unit_test(bursts_hurt_and_interleaving_helps),
        cmocka_unit_test(losses_add_up_over_the_fabric),
        cmocka_unit_test(the_light_code_loses_past_the_break_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
