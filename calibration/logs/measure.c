#include "calibration/logs/measure.h"

#include <stdio.h>

#include "calibration/logs/setup.h"
#include "core/text.h"
#include "scenario/value.h"

/* Below this size, a bandwidth test measures how fast one core posts messages. */
static const double POSTING_BOUND_BYTES = 64 << 10;

typedef struct {
    const char *name;
    const fc_inputs *inputs;
    fc_measurements *set;
    fc_error *error;
    size_t read, used, empty, damaged, unmodelled;
    char first_skipped[FC_MESSAGE_BYTES]; /* the first run left out, and why */
} log_account;

static bool outruns_link(const fc_log_run *run, const fc_link_spec *link) {
    const double rounding = 1.02;
    for (size_t i = 0; i < run->row_count; i++) {
        const fc_log_row *row = &run->rows[i];
        if (row->size_bytes * FC_BITS_PER_BYTE > rounding * link->rate_bits_per_s * row->time_s) {
            return true;
        }
    }
    return false;
}

static const char *why_run_is_not_fitted(const fc_log_run *run, const fc_scenario *scenario) {
    if (run->has_wrong_results) {
        return "the run gave wrong results";
    }
    if (run->is_loopback) {
        return "a loopback test never reaches the network";
    }
    if (run->probe != FC_PROBE_NONE && outruns_link(run, &scenario->hardware.network.link)) {
        return "the run is faster than network.rate, so it stayed in one node or used another link";
    }
    return NULL;
}

static const char *why_size_is_not_fitted(const fc_log_run *run, double size_bytes) {
    if (run->probe == FC_PROBE_STREAM && size_bytes < POSTING_BOUND_BYTES) {
        return "under 64 KiB, a bandwidth test measures the CPU";
    }
    return run->format->why_not_fitted != NULL ? run->format->why_not_fitted(run, size_bytes)
                                               : NULL;
}

static fc_status add_rows(log_account *account, const fc_log_run *run, fc_run_setup *setup,
                          fc_measurement *measurement) {
    const fc_scenario *scenario = &setup->scenario;
    const bool is_barrier = run->ops == FC_OP_BIT(FC_OP_BARRIER);
    const char *run_reason = why_run_is_not_fitted(run, scenario);
    fc_setting *size = &setup->settings[setup->setting_count];
    *size = (fc_setting){fc_scenario_key_of(scenario, &scenario->collective.size_bytes),
                         .origin = "the log"};
    measurement->setting_count = setup->setting_count + !is_barrier;

    for (size_t i = 0; i < run->row_count; i++) {
        const fc_log_row *row = &run->rows[i];
        if (row->size_bytes == 0 && !is_barrier) {
            account->empty++;
            continue;
        }
        size->value.number =
            row->size_bytes * (run->size_is_per_rank ? (double)*fc_scenario_job_gpus(scenario) : 1);
        if (!is_barrier) {
            FC_TRY_AT(
                fc_value_check(fc_key_parameter(size->key), size->value.number, account->error),
                account->error, "%s:%zu: size", account->name, row->line);
        }
        measurement->probe = (fc_link_probe){run->probe, row->size_bytes};
        measurement->measured_s = row->time_s;
        measurement->line = row->line;
        measurement->not_fitted =
            run_reason != NULL ? run_reason : why_size_is_not_fitted(run, row->size_bytes);
        FC_TRY(fc_measurements_add(account->set, measurement, account->error));
        account->used++;
    }
    return FC_OK;
}

static fc_status add_figures(log_account *account, const fc_log_run *run,
                             fc_measurement *measurement) {
    measurement->kind = run->kind;
    measurement->line = run->line;
    for (size_t i = 0; i < run->row_count; i++) {
        measurement->figure = run->rows[i].figure;
        measurement->measured_s = run->rows[i].time_s;
        measurement->shares_run = i > 0;
        FC_TRY(fc_measurements_add(account->set, measurement, account->error));
        account->used++;
    }
    return FC_OK;
}

static fc_status skip_run(log_account *account, const fc_log_run *run, const char *reason) {
    char text[FC_MESSAGE_BYTES];
    snprintf(text, sizeof text, "%s%s%s: %s", run->format->name, run->test != NULL ? " " : "",
             run->test != NULL ? run->test : "", reason);
    if (account->first_skipped[0] == '\0') {
        fc_text_append(account->first_skipped, sizeof text, "; line %zu has %s", run->line, text);
    }
    account->unmodelled += run->row_count;
    return fc_measurements_remark(account->set, account->error, "%s:%zu: skipped %s%s",
                                  account->name, run->line, text,
                                  run->has_wrong_results ? "; it also gave wrong results" : "");
}

static fc_status add_run(log_account *account, const fc_log_run *run, size_t number) {
    account->read += run->row_count + run->damaged_rows;
    account->damaged += run->damaged_rows;
    if (run->damaged_rows > 0) {
        FC_TRY(fc_measurements_remark(
            account->set, account->error,
            "%s:%zu: skipped a row that is cut, garbled or outside a table (%zu in this run)",
            account->name, run->first_damaged_line, run->damaged_rows));
    }
    if (run->unmodelled != NULL || run->row_count == 0) {
        return skip_run(account, run, run->unmodelled != NULL ? run->unmodelled : "it has no rows");
    }
    if (run->most_ranks == 1) {
        return skip_run(account, run, "one rank communicates with no other");
    }

    fc_run_setup setup;
    FC_TRY_AT(fc_run_set_up(run, account->inputs, &setup, account->error), account->error, "%s:%zu",
              account->name, run->line);
    const char *reason = why_run_is_not_fitted(run, &setup.scenario);
    FC_TRY(fc_measurements_remark(
        account->set, account->error, "%s:%zu: %s%s%s%s", account->name, run->line, setup.account,
        run->stopped_early ? "; it stops before its closing lines" : "",
        reason != NULL ? "; not calibration data, since " : "", reason != NULL ? reason : ""));

    char id[FC_MESSAGE_BYTES];
    const char *slash = strrchr(account->name, '/');
    snprintf(id, sizeof id, "%s#%zu", slash != NULL ? slash + 1 : account->name, number);
    const bool is_probe = run->probe != FC_PROBE_NONE;
    fc_measurement measurement = {.kind = is_probe ? FC_MEASURED_LINK : FC_MEASURED_COLLECTIVE,
                                  .settings = setup.settings,
                                  .setting_count = setup.setting_count,
                                  .id = id,
                                  .source = run->format->name,
                                  .file = account->name,
                                  .is_mpi = run->format->times_mpi && !is_probe,
                                  .has_wrong_results = run->has_wrong_results};
    return fc_log_run_is_job(run) ? add_figures(account, run, &measurement)
                                  : add_rows(account, run, &setup, &measurement);
}

static void tally(char *text, size_t count, const char *what) {
    if (count > 0) {
        fc_text_append(text, FC_MESSAGE_BYTES, "%s%zu %s", text[0] == '\0' ? ": " : ", ", count,
                       what);
    }
}

fc_status fc_log_measure(const fc_log *log, const char *name, const fc_inputs *inputs,
                         fc_measurements *set, fc_error *error) {
    log_account account = {.name = name, .inputs = inputs, .set = set, .error = error};
    for (size_t i = 0; i < log->run_count; i++) {
        FC_TRY(add_run(&account, &log->runs[i], i + 1));
    }
    char skipped[FC_MESSAGE_BYTES] = "";
    tally(skipped, account.empty, "of size 0");
    tally(skipped, account.damaged, "damaged");
    tally(skipped, account.unmodelled, "in runs that are not modelled");
    if (account.used == 0) {
        return FC_REFUSE(error, "%s: read %zu rows and skipped them all%s%s", name, account.read,
                         skipped, account.first_skipped);
    }
    return fc_measurements_remark(set, error, "%s: read %zu row%s in %zu run%s, skipped %zu%s",
                                  name, account.read, account.read == 1 ? "" : "s", log->run_count,
                                  log->run_count == 1 ? "" : "s", account.read - account.used,
                                  skipped);
}

fc_status fc_log_add_measurements(const char *path, const fc_inputs *inputs, fc_measurements *set,
                                  fc_error *error) {
    fc_log log = {0};
    fc_status status = fc_log_read(path, inputs->encoding, &log, error);
    if (status == FC_OK) {
        status = fc_log_measure(&log, path, inputs, set, error);
    }
    fc_arena_free(&log.arena);
    return status;
}
