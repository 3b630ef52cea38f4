/* `check` on published sweeps: the healthy pass, the unhealthy fail, and a fault that is put into a
 * healthy one is named. */
#include <math.h>

#include "calibration/check/check.h"
#include "calibration/measurement_file.h"
#include "calibration/predict.h"
#include "tests/support/shell.h"

enum { MOST_SETTINGS = 32, SWEEP_STRIDE = 3 };

static const fc_inputs no_inputs;

static fc_measurements read_tables(const char *first, const char *second) {
    const char *paths[] = {shared_path(first), second != NULL ? shared_path(second) : NULL};
    fc_measurements set = {0};
    assert_int_equal(fc_measurements_read(&set, paths, 1 + (second != NULL), &no_inputs, NULL),
                     FC_OK);
    return set;
}

static fc_check check_of(const fc_measurements *set, fc_arena *arena) {
    fc_check check;
    fc_error error;
    if (fc_check_run(set, &no_inputs, FC_ABSENT, arena, &check, &error) != FC_OK) {
        fail_msg("%s", error.message);
    }
    return check;
}

TEST(nineteen_in_twenty_healthy_sweeps_pass) {
    fc_measurements set = read_tables("measured/collectives.csv", "measured/collectives-more.csv");
    const fc_check check = check_of(&set, &set.arena);
    print_message("%zu of %zu pass\n", check.judged - check.failed, check.judged);
    assert_true(check.judged > 250);
    assert_between((double)check.failed / (double)check.judged, 0, 0.05);
    fc_arena_free(&set.arena);
}

TEST(every_unhealthy_cluster_fails) {
    fc_measurements set = read_tables("measured/unhealthy.csv", NULL);
    const fc_check check = check_of(&set, &set.arena);
    assert_int_equal(check.cluster_count, 4);
    for (size_t i = 0; i < check.cluster_count; i++) {
        const fc_cluster *cluster = &check.clusters[i];
        assert_true(2 * cluster->failed > cluster->sweep_count);
        if (strcmp(cluster->name, "aicr-b200-network") == 0) {
            assert_contains(cluster->inferred.at[0]->name, "PCIe path");
        }
    }
    fc_arena_free(&set.arena);
}

/* Each fault is a change of the scenario's own parameters, which the diagnosis never sees. */
typedef struct {
    const char *cause;
    const char *key;
    const char *word; /* the new value, or NULL for the healthy one times `factor` */
    double factor;
} injection;

static const injection injections[] = {
    {"half the link rate", "network.rate", NULL, 0.5},
    {"half the link rate", "scale_up.rate", NULL, 0.5},
    {"a quarter of the link rate", "network.rate", NULL, 0.25},
    {"a missing NIC", "network.nics_per_node", NULL, 0.75},
    {"a missing NIC", "network.nics_per_node", NULL, 0.5},
    {"high latency", "network.endpoint_latency", "40us", 0},
    {"GPUDirect RDMA not in use", "collective.buffers", "host", 0},
    {"socket fallback", "network.link", "tcp-100g", 0},
    {"ACS", "cluster.host_bandwidth", "4GB/s", 0},
    {"peer-to-peer off", "scale_up.link", "pcie4-host", 0},
    {"a congested spine", "network.oversubscription", "8", 0},
};

static double time_with(const fc_measurement *row, const fc_setting *extra, fc_case *input) {
    fc_setting settings[MOST_SETTINGS];
    fc_measurement changed = *row;
    memcpy(settings, row->settings, row->setting_count * sizeof *settings);
    if (extra != NULL) {
        settings[changed.setting_count++] = *extra;
    }
    changed.settings = settings;
    *input = (fc_case){.inputs = &no_inputs};
    fc_reading reading;
    return fc_measurement_predict(&changed, input, &reading, NULL) == FC_OK ? reading.time_s : 0;
}

/* Slows each real time as the fault slows its forecast. False if the run cannot have the fault. */
static bool inject(const injection *fault, fc_measurement *rows, size_t count) {
    fc_inputs parsed = {0};
    fc_setting setting = {0};
    fc_case input;
    time_with(rows, NULL, &input);
    assert_int_equal(fc_key_find(fault->key, &setting.key, NULL), FC_OK);
    if (fault->word != NULL) {
        const char *assignment = fc_arena_format(&parsed.arena, "%s=%s", fault->key, fault->word);
        assert_int_equal(fc_inputs_assign(&parsed, assignment, "test", NULL), FC_OK);
        setting.value = parsed.settings->value;
        fc_arena_free(&parsed.arena);
    } else {
        const bool is_count = strstr(fault->key, "nics") != NULL;
        const double healthy = is_count ? (double)input.system.nics_per_node
                                        : fc_scenario_get(&input.scenario, setting.key).number;
        setting.value.number = floor(healthy * fault->factor);
    }
    if (fault->word == NULL && setting.value.number < 1) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const double faulty_s = time_with(&rows[i], &setting, &input);
        if (faulty_s == 0) {
            return false;
        }
        rows[i].measured_s *= faulty_s / time_with(&rows[i], NULL, &input);
    }
    return true;
}

typedef struct {
    double failed, first, named, listed;
} tally;

static void try_fault(const injection *fault, const fc_sweep *sweep, tally *counts) {
    const size_t count = sweep->point_count + sweep->unjudged_rows;
    fc_measurements set = {.count = count};
    set.rows = fc_arena_alloc(&set.arena, count, sizeof *set.rows);
    memcpy(set.rows, sweep->first, count * sizeof *set.rows);
    const fc_check check =
        inject(fault, set.rows, count) ? check_of(&set, &set.arena) : (fc_check){0};
    if (check.failed > 0) {
        const fc_causes *causes = &check.clusters->inferred;
        bool is_named = false;
        for (size_t i = 0; i < causes->count; i++) {
            is_named |= strstr(causes->at[i]->name, fault->cause) != NULL;
        }
        counts->failed++;
        counts->first += strstr(causes->at[0]->name, fault->cause) != NULL;
        counts->named += is_named;
        counts->listed += (double)causes->count;
    }
    fc_arena_free(&set.arena);
}

TEST(nine_in_ten_injected_faults_are_named) {
    fc_measurements set = read_tables("measured/collectives.csv", "measured/collectives-more.csv");
    const fc_check healthy = check_of(&set, &set.arena);
    tally counts = {0};
    size_t turn = 0;
    for (size_t c = 0; c < healthy.cluster_count; c++) {
        for (size_t s = 0; s < healthy.clusters[c].sweep_count; s++) {
            const fc_sweep *sweep = healthy.clusters[c].sweeps[s];
            for (size_t f = 0; f < FC_COUNT_OF(injections) && fc_sweep_passes(sweep); f++) {
                if (turn++ % SWEEP_STRIDE == 0) {
                    try_fault(&injections[f], sweep, &counts);
                }
            }
        }
    }
    print_message("of %.0f that fail, %.0f have the cause first and %.0f among %.1f named\n",
                  counts.failed, counts.first, counts.named, counts.listed / counts.failed);
    assert_true(counts.failed > 100);
    assert_between(counts.named / counts.failed, 0.9, 1);
    fc_arena_free(&set.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nineteen_in_twenty_healthy_sweeps_pass),
        cmocka_unit_test(every_unhealthy_cluster_fails),
        cmocka_unit_test(nine_in_ten_injected_faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
