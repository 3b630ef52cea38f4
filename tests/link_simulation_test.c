/* The credit, replay, queueing and incast formulas against seeded simulations. */
#include <gsl/gsl_statistics_double.h>

#include "model/incast.h"
#include "model/link.h"
#include "tests/support/check.h"

static const double mean_tolerance = 0.03;
static const double tail_tolerance = 0.10;

enum { SAMPLES = 1000000, MOST_IN_FLIGHT = 256 };

static double samples[SAMPLES];

static double quantile_of(size_t count, double probability) {
    return gsl_stats_select(samples, 1, count, (size_t)(probability * (double)count));
}

/* One credit is spent in each unit of time. A batch comes back a round trip after its last credit
 * was spent. */
static double simulate_credits(int credits, int batch, double round_trip) {
    enum { SENT = 20000 };
    double usable_at[MOST_IN_FLIGHT] = {0};
    double now = 0;
    for (int sent = 0; sent < SENT; sent++) {
        now = fc_max(now, usable_at[sent % credits]);
        for (int i = 0; (sent + 1) % batch == 0 && i < batch; i++) {
            usable_at[(sent - i) % credits] = now + round_trip;
        }
        now++;
    }
    return SENT / now;
}

TEST(credit_throughput_matches) {
    test_random random = {1};
    for (int trial = 0; trial < 300; trial++) {
        const int window = (int)random_count(&random, 1, 100);
        const int batch = (int)random_count(&random, 1, window);
        const double round_trip = random_log_uniform(&random, 1, 120);
        const fc_credit_spec spec = {
            .window_bytes = window * 64 * 2, .credit_bytes = 64, .batch = batch, .channels = 2};
        fc_credits credits;
        assert_int_equal(fc_credits_prepare(&spec, 256, 4, &credits, NULL), FC_OK);
        assert_near(fc_credits_share(&credits, round_trip),
                    simulate_credits(window, batch, round_trip), 0.01);
        const int full = (int)(fc_credits_full_window_bytes(&credits, round_trip) / (64 * 2));
        assert_near(simulate_credits(full, batch, round_trip), 1, 1e-9);
        assert_true(full == batch || simulate_credits(full - 1, batch, round_trip) < 1);
    }
}

/* A sender fills every slot. The receiver takes only the unit that it expects, and the sender
 * learns of a loss `in_flight` slots later. */
static double simulate_go_back_n(double loss, int in_flight) {
    test_random random = {2};
    int next = 0;
    int expected = 0;
    int rewind_at = -1;
    for (int slot = 0; slot < SAMPLES; slot++) {
        next = slot == rewind_at ? expected : next;
        if (next++ != expected) {
            continue;
        }
        if (random_uniform(&random) < loss) {
            rewind_at = slot + in_flight + 1;
        } else {
            expected++;
        }
    }
    return (double)expected / SAMPLES;
}

TEST(replay_goodput_matches) {
    const struct {
        double loss;
        int in_flight;
    } cases[] = {{1e-3, 40}, {1e-2, 40}, {1e-2, 200}, {0.2, 5}, {0.1, 0}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_near(fc_replay_share(cases[i].loss, cases[i].in_flight),
                    simulate_go_back_n(cases[i].loss, cases[i].in_flight), mean_tolerance);
    }
}

TEST(replay_delay_matches) {
    const struct {
        double loss;
        int stages;
    } cases[] = {{0.02, 1}, {0.02, 4}, {0.3, 6}, {0.9, 1}};
    test_random random = {3};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        for (size_t message = 0; message < SAMPLES; message++) {
            samples[message] = 0;
            for (int stage = 0; stage < cases[i].stages; stage++) {
                while (random_uniform(&random) < cases[i].loss) {
                    samples[message]++;
                }
            }
        }
        assert_near(fc_replay_mean_repeats(cases[i].loss, cases[i].stages),
                    gsl_stats_mean(samples, 1, SAMPLES), mean_tolerance);
        assert_near(fc_replay_repeats_quantile(cases[i].loss, cases[i].stages, 0.99),
                    quantile_of(SAMPLES, 0.99), tail_tolerance);
    }
}

static double exponential(test_random *random) {
    return -log(random_uniform(random));
}

/* A mean of 1: fixed for 0 phases, else Erlang, whose cv is 1 / sqrt(phases). */
static double service_time(test_random *random, int phases) {
    double time = phases == 0 ? 1 : 0;
    for (int phase = 0; phase < phases; phase++) {
        time += exponential(random) / phases;
    }
    return time;
}

/* Lindley's recursion at each port; a packet's waits at the ports are added. */
static void simulate_path(double load, int phases, int ports) {
    test_random random = {4};
    memset(samples, 0, sizeof samples);
    for (int port = 0; port < ports; port++) {
        double wait = 0;
        for (size_t packet = 0; packet < SAMPLES; packet++) {
            wait = fc_max(0, wait + service_time(&random, phases) - exponential(&random) / load);
            samples[packet] += wait;
        }
    }
}

TEST(queueing_matches_up_to_ninety_percent_load) {
    const struct {
        double load;
        int phases, ports;
    } cases[] = {{0.1, 0, 1}, {0.1, 0, 4}, {0.3, 0, 2}, {0.5, 0, 1}, {0.5, 0, 6}, {0.7, 0, 2},
                 {0.9, 0, 1}, {0.9, 0, 4}, {0.2, 1, 2}, {0.6, 1, 1}, {0.9, 1, 4}, {0.8, 2, 2}};
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        const int ports = cases[i].ports;
        const fc_queue queue = {cases[i].load, 1, cases[i].phases ? 1 / sqrt(cases[i].phases) : 0};
        simulate_path(cases[i].load, cases[i].phases, ports);
        assert_near(ports * fc_queue_mean_wait_s(queue), gsl_stats_mean(samples, 1, SAMPLES),
                    mean_tolerance);
        assert_near(fc_queue_wait_quantile_s(queue, ports, 0.99), quantile_of(SAMPLES, 0.99),
                    tail_tolerance);
        assert_near(1 + fc_queue_wait_quantile_s(queue, ports, 0.5), 1 + quantile_of(SAMPLES, 0.5),
                    tail_tolerance);
    }
}

/* Two classes of fixed-size packets; whenever the port is free it takes control packets first. */
static double simulate_priority(double load, double control_share) {
    test_random random = {5};
    double control_at = 0;
    double data_at = 0;
    double free_at = 0;
    double waited = 0;
    double served = 0;
    for (int packet = 0; packet < SAMPLES; packet++) {
        const double start = fc_max(free_at, fc_min(control_at, data_at));
        if (control_at <= start) {
            waited += start - control_at;
            served++;
            control_at += exponential(&random) / (load * control_share);
        } else {
            data_at += exponential(&random) / (load * (1 - control_share));
        }
        free_at = start + 1;
    }
    return waited / served;
}

TEST(priority_wait_matches) {
    assert_near(fc_queue_priority_wait_s((fc_queue){0.9, 1, 0}, 0.1), simulate_priority(0.9, 0.1),
                mean_tolerance);
    assert_near(fc_queue_priority_wait_s((fc_queue){0.5, 1, 0}, 0.6), simulate_priority(0.5, 0.6),
                mean_tolerance);
}

/* Each port moves one byte a tick. Controlled senders fall silent after a round trip, until the
 * backlog is gone. */
static fc_incast simulate_incast(const fc_incast_spec *spec) {
    fc_incast seen = {.time_s = spec->latency_s};
    double unsent = spec->senders * spec->bytes;
    double backlog = 0;
    for (int tick = 0; unsent + backlog > 0; tick++) {
        const bool is_paced = spec->congestion_control && tick >= 2 * spec->latency_s;
        const double offered = fc_min(unsent, is_paced ? backlog == 0 : spec->senders);
        unsent -= offered;
        backlog += offered - 1;
        seen.time_s++;
        seen.queue_bytes = fc_max(seen.queue_bytes, fc_min(backlog, spec->buffer_bytes));
        seen.blocked_s += backlog > spec->buffer_bytes;
    }
    return seen;
}

TEST(incast_matches) {
    for (int variant = 0; variant < 4; variant++) {
        const fc_incast_spec spec = {variant < 2 ? 4 : 32, 10000, 1, 500, 8000, variant % 2};
        const fc_incast predicted = fc_incast_evaluate(&spec);
        const fc_incast seen = simulate_incast(&spec);
        assert_near(predicted.time_s, seen.time_s, 0.001);
        assert_near(predicted.queue_bytes, seen.queue_bytes, 0.001);
        assert_near(predicted.blocked_s, seen.blocked_s, 0.001);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(credit_throughput_matches),
        cmocka_unit_test(replay_goodput_matches),
        cmocka_unit_test(replay_delay_matches),
        cmocka_unit_test(queueing_matches_up_to_ninety_percent_load),
        cmocka_unit_test(priority_wait_matches),
        cmocka_unit_test(incast_matches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
