#include "calibration/logs/measure.h"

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
    size_t read, used, empty, damaged, unmodelled, failed_runs;
    char first_skipped[FC_MESSAGE_BYTES]; /* the first run left out, and why */
    fc_error first_refusal;               /* of a run that the scenario does not complete */
} log_account;

/* Why a row says nothing of the hardware as it should be. It may still show that it is not. */
typedef struct {
    const char *not_fitted;
    bool is_judged;
} caveat;

static caveat caveat_of_run(const fc_log_run *run, const fc_run_setup *setup) {
    if (run->notes.outcome == FC_RUN_WRONG) {
        return (caveat){"the run gave wrong results", true};
    }
    if (run->notes.outcome == FC_RUN_UNJOINED) {
        return (caveat){run->notes.symptom, true};
    }
    if (run->is_loopback) {
        return (caveat){"a loopback test never reaches the network", false};
    }
    if (setup->outruns_link) {
        return (caveat){"the run is faster than network.rate, so it stayed in one node, used "
                        "another link, or used the several rails of network.nics_per_node",
                        false};
    }
    return (caveat){setup->shortcoming, true};
}

static caveat caveat_of_size(const fc_log_run *run, double size_bytes) {
    if (run->probe == FC_PROBE_STREAM && size_bytes < POSTING_BOUND_BYTES) {
        return (caveat){"under 64 KiB, a bandwidth test measures the CPU", false};
    }
    const char *reason =
        run->format->why_not_fitted != NULL ? run->format->why_not_fitted(run, size_bytes) : NULL;
    if (reason == NULL && run->timing != NULL && size_bytes < run->timing_bytes) {
        return (caveat){run->timing, run->timing_flatters};
    }
    return (caveat){reason, reason == NULL};
}

static void add_caveats(caveat of_run, caveat of_size, fc_measurement *measurement) {
    measurement->not_fitted = of_run.not_fitted != NULL ? of_run.not_fitted : of_size.not_fitted;
    measurement->not_judged = !of_run.is_judged    ? of_run.not_fitted
                              : !of_size.is_judged ? of_size.not_fitted
                                                   : NULL;
}

static fc_status add_rows(log_account *account, const fc_log_run *run, fc_run_setup *setup,
                          fc_measurement *measurement) {
    const fc_scenario *scenario = &setup->scenario;
    const fc_op op = scenario->collective.op;
    const bool has_size = run->probe != FC_PROBE_NONE || (op != FC_OP_BARRIER && !fc_op_is_moe(op));
    const double factor = run->format->time_factor != NULL ? run->format->time_factor(scenario) : 1;
    fc_setting *size = &setup->settings[setup->setting_count];
    *size = (fc_setting){fc_scenario_key_of(scenario, &scenario->collective.size_bytes),
                         .origin = "the log"};
    measurement->setting_count = setup->setting_count + has_size;

    for (size_t i = 0; i < run->row_count; i++) {
        const fc_log_row *row = &run->rows[i];
        if (row->time_s == 0 || (row->size_bytes == 0 && has_size)) {
            account->empty++;
            continue;
        }
        size->value.number =
            row->size_bytes * (run->size_is_per_rank ? (double)*fc_scenario_job_gpus(scenario) : 1);
        if (has_size &&
            fc_value_check(fc_key_parameter(size->key), size->value.number, NULL) != FC_OK) {
            account->damaged++;
            continue;
        }
        measurement->probe = (fc_link_probe){run->probe, row->size_bytes};
        measurement->measured_s = row->time_s * factor;
        measurement->line = row->line;
        add_caveats(caveat_of_run(run, setup), caveat_of_size(run, row->size_bytes), measurement);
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

/* The run's notes in the set's own memory, at the head of its list; NULL without memory. */
static fc_run_notes *keep_notes(log_account *account, const fc_log_run *run, size_t number) {
    fc_arena *arena = &account->set->arena;
    fc_run_notes *notes = fc_arena_alloc(arena, 1, sizeof *notes);
    const char **hosts = fc_arena_alloc(arena, run->notes.host_count + 1, sizeof *hosts);
    if (notes == NULL || hosts == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < run->notes.host_count; i++) {
        hosts[i] = fc_arena_copy(arena, run->notes.hosts[i]);
    }
    const char *slash = strrchr(account->name, '/');
    *notes = run->notes;
    notes->hosts = hosts;
    notes->file = fc_arena_copy(arena, account->name);
    notes->id = fc_arena_format(arena, "%s#%zu", slash != NULL ? slash + 1 : account->name, number);
    notes->line = run->line;
    notes->earlier = account->set->last_run;
    account->set->last_run = notes;
    return arena->exhausted ? NULL : notes;
}

static fc_status skip_run(log_account *account, const fc_log_run *run, fc_run_notes *notes,
                          const char *reason) {
    const bool has_failed = notes->outcome != FC_RUN_SOUND;
    notes->skipped =
        fc_arena_format(&account->set->arena, "%s%s%s: %s%s%s", run->format->name,
                        run->test != NULL ? " " : "", run->test != NULL ? run->test : "", reason,
                        has_failed ? "; also, " : "", has_failed ? notes->symptom : "");
    if (notes->skipped == NULL) {
        return FC_OUT_OF_MEMORY(account->error);
    }
    if (account->first_skipped[0] == '\0') {
        fc_text_append(account->first_skipped, sizeof account->first_skipped, "; line %zu has %s",
                       run->line, notes->skipped);
    }
    account->unmodelled += run->row_count;
    return fc_measurements_remark(account->set, account->error, "%s:%zu: skipped %s", account->name,
                                  run->line, notes->skipped);
}

static fc_status tell_run(log_account *account, const fc_log_run *run, const fc_run_setup *setup) {
    char text[2 * FC_MESSAGE_BYTES] = "";
    const char *reason = caveat_of_run(run, setup).not_fitted;
    if (reason != NULL) {
        fc_text_append(text, sizeof text, "; not calibration data, since %s", reason);
    } else if (run->notes.outcome != FC_RUN_SOUND) {
        fc_text_append(text, sizeof text, "; it did not finish: %s", run->notes.symptom);
    }
    if (run->timing != NULL) {
        fc_text_append(text, sizeof text, "; %s, so those are not calibration data", run->timing);
    }
    return fc_measurements_remark(account->set, account->error, "%s:%zu: %s%s", account->name,
                                  run->line, setup->account, text);
}

static fc_status add_run(log_account *account, const fc_log_run *run, size_t number) {
    fc_run_notes *notes = keep_notes(account, run, number);
    if (notes == NULL) {
        return FC_OUT_OF_MEMORY(account->error);
    }
    account->failed_runs += notes->outcome != FC_RUN_SOUND;
    account->read += run->row_count + run->damaged_rows;
    account->damaged += run->damaged_rows;
    if (run->damaged_rows > 0) {
        FC_TRY(fc_measurements_remark(
            account->set, account->error,
            "%s:%zu: skipped a row that is cut, garbled or outside a table (%zu in this run)",
            account->name, run->first_damaged_line, run->damaged_rows));
    }
    if (run->unmodelled != NULL || run->row_count == 0) {
        return skip_run(account, run, notes,
                        run->unmodelled != NULL ? run->unmodelled : "it has no rows");
    }
    if (run->most_ranks == 1) {
        return skip_run(account, run, notes, "one rank communicates with no other");
    }
    fc_run_setup setup;
    fc_error refusal;
    if (fc_run_set_up(run, account->inputs, &setup, &refusal) != FC_OK) {
        if (account->first_refusal.message[0] == '\0') {
            fc_error_set(&account->first_refusal, "%s:%zu: %s: %s", account->name, run->line,
                         run->format->name, refusal.message);
        }
        return skip_run(account, run, notes, refusal.message);
    }
    FC_TRY(tell_run(account, run, &setup));
    const bool is_probe = run->probe != FC_PROBE_NONE;
    notes->clues = setup.clues;
    notes->falls_short = setup.shortcoming != NULL;
    notes->times_mpi = run->format->times_mpi;
    fc_measurement measurement = {.kind = is_probe ? FC_MEASURED_LINK : FC_MEASURED_COLLECTIVE,
                                  .settings = setup.settings,
                                  .setting_count = setup.setting_count,
                                  .id = notes->id,
                                  .source = run->format->name,
                                  .file = account->name,
                                  .is_mpi = run->format->times_mpi && !is_probe,
                                  .notes = notes};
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
    if (account.used == 0 && !(set->takes_failed_runs && account.failed_runs > 0)) {
        if (account.first_refusal.message[0] != '\0') {
            return FC_REFUSE(error, "%s", account.first_refusal.message);
        }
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
