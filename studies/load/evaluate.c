/* From shares to each job's figures, which come from its own study. */
#include <stdlib.h>

#include "studies/load/sizing.h"
#include "studies/load/spread.h"
#include "studies/load/study.h"

static const double million = 1e6;

static const char *const kind_names[] = {
    [FC_JOB_RUN] = "run", [FC_JOB_STREAM] = "stream", [FC_JOB_SERVICE] = "service"};

static fc_load_row blank_row(const char *name, const char *kind_name, double load_share) {
    fc_load_row row = {.name = name, .kind_name = kind_name, .load_share = load_share};
    row.off_peak_gpus = row.slots = row.occupancy = row.start_days = row.days = FC_ABSENT;
    row.wait_s = row.allowed_wait_s = row.wait_chance = FC_ABSENT;
    row.requests_per_s = row.ttft_s = row.tpot_s = FC_ABSENT;
    row.tp = row.pp = row.ep = row.global_batch = FC_ABSENT;
    return row;
}

static double number_of(const fc_study *study, const char *name, const void *result) {
    const fc_column *column = fc_study_column(study, name);
    return column != NULL ? fc_column_cell(column, result).number : FC_ABSENT;
}

static void copy_figures(const fc_job_case *job, const void *answer, fc_load_row *row) {
    const fc_study *study = job->workload->study;
    row->used_gpus = number_of(study, "used_gpus", answer);
    row->tp = number_of(study, "tp", answer);
    row->pp = number_of(study, "pp", answer);
    row->ep = number_of(study, "ep", answer);
    row->global_batch = number_of(study, "global_batch", answer);
    row->ttft_s = number_of(study, "ttft_s", answer);
    row->tpot_s = number_of(study, "tpot_s", answer);
    row->basis = fc_column_cell(fc_study_column(study, "basis"), answer).text;
    row->traffic_share = job->workload->traffic_share(answer);
    row->placement = fc_placement_names[job->own.allocation.tenancy.placement];
}

/* Runs the job's own study on its share at the peak, and puts that pace on its curve. */
static fc_status run_job(fc_jobs *jobs, size_t job, void *answer, fc_load_result *result,
                         fc_error *error) {
    fc_load_job *terms = &jobs->load.jobs[job];
    fc_job_case *own = &jobs->cases[job];
    const int64_t gpus =
        terms->kind == FC_JOB_STREAM ? terms->given_gpus : result->shares.sizes[job];
    fc_workload_fit fit;
    FC_TRY(fc_job_fit(jobs, job, gpus, result->cluster_gpus, &fit, error));
    fc_curve_add(&terms->curve, (fc_pace){gpus, 1 / fit.span_days});
    fc_case chosen = own->own;
    chosen.scenario.serving.request_rate *= result->shares.scale;
    own->workload->apply(&fit.choices, &chosen);
    FC_TRY(fc_study_evaluate(own->workload->study, &chosen, answer, error));
    fc_load_row *row = &result->jobs[job];
    *row = blank_row(own->name, kind_names[terms->kind], result->shares.scale);
    row->kind = terms->kind;
    row->gpus = fc_load_held(&jobs->load, &result->shares, job);
    copy_figures(own, answer, row);
    if (jobs->input->with_ranges) {
        fc_spread spread;
        fc_job_spread(own, terms->kind, fit.span_days, answer, &spread);
        row->growth_p90 = fc_spread_quantile(&spread, 0.9);
        for (size_t i = 0; i < FC_SPREAD_SAMPLES; i++) {
            result->spread.factors[i] += row->gpus * spread.factors[i];
        }
    }
    return FC_OK;
}

static void fill_run(const fc_jobs *jobs, size_t job, fc_load_result *result) {
    const fc_load *load = &jobs->load;
    const fc_shares *shares = &result->shares;
    fc_load_row *row = &result->jobs[job];
    const double days = shares->scale * fc_load_run_days(load, shares, job);
    row->start_days = 0;
    for (size_t other = 0; fc_job_set_has(shares->in_turn, job) && other < load->count; other++) {
        if (fc_job_set_has(shares->in_turn, other) && fc_load_runs_before(load, other, job)) {
            row->start_days += shares->scale * fc_load_run_days(load, shares, other);
        }
    }
    row->days = row->start_days + days;
    double borrowed_gpus = 0;
    if (shares->off_peak[job] > 0) {
        row->off_peak_gpus = fc_load_footprint(load, shares->off_peak[job]);
        borrowed_gpus = result->night * (row->off_peak_gpus - row->gpus);
    }
    row->held_gpus = (row->gpus + borrowed_gpus) * days / result->horizon_days;
    row->busy_gpus = (row->used_gpus + borrowed_gpus) * days / result->horizon_days;
    row->tokens_per_day =
        shares->scale * jobs->cases[job].own.scenario.training.tokens / result->horizon_days;
}

static void fill_stream(const fc_jobs *jobs, size_t job, fc_load_result *result) {
    const fc_stream stream = fc_load_stream(&jobs->load, job, result->shares.scale);
    const int64_t slots = result->shares.sizes[job];
    fc_load_row *row = &result->jobs[job];
    row->slots = (double)slots;
    row->days = stream.run_s / FC_SECONDS_PER_DAY;
    row->wait_s = fc_stream_wait_s(stream, slots);
    row->allowed_wait_s = jobs->load.jobs[job].wait_s;
    row->wait_chance = fc_stream_wait_chance(stream, slots);
    row->held_gpus = row->gpus;
    row->busy_gpus = row->used_gpus * fc_stream_running(stream);
    row->used_gpus *= row->slots;
    row->tokens_per_day =
        stream.arrivals_per_s * FC_SECONDS_PER_DAY * jobs->cases[job].own.scenario.training.tokens;
}

static void fill_service(const fc_jobs *jobs, size_t job, fc_load_result *result) {
    const fc_load_job *terms = &jobs->load.jobs[job];
    const fc_serving_spec *spec = &jobs->cases[job].own.scenario.serving;
    const double freed_gpus = fc_load_freed(&jobs->load, &result->shares, job);
    fc_load_row *row = &result->jobs[job];
    row->off_peak_gpus = freed_gpus > 0 ? row->gpus - freed_gpus : FC_ABSENT;
    row->requests_per_s = result->shares.scale * spec->request_rate;
    row->held_gpus = row->gpus;
    row->busy_gpus = row->used_gpus * (1 - (1 - terms->peak_days) * freed_gpus / row->gpus);
    row->tokens_per_day = row->requests_per_s * spec->mix.output_tokens * FC_SECONDS_PER_DAY *
                          (terms->peak_days + (1 - terms->peak_days) * terms->off_peak);
}

/* A service does not pay for its GPUs while a run has them. */
static void credit_lenders(const fc_load *load, fc_load_result *result) {
    double day_gpus = 0;
    double freed_gpus = 0;
    for (size_t job = 0; job < load->count; job++) {
        const fc_load_row *row = &result->jobs[job];
        const bool borrows = row->kind == FC_JOB_RUN && !fc_is_absent(row->off_peak_gpus);
        if (borrows || fc_job_set_has(result->shares.in_turn, job)) {
            day_gpus = fc_max(day_gpus, row->gpus);
        }
        freed_gpus += fc_load_freed(load, &result->shares, job);
    }
    double lent_gpus = 0;
    for (const fc_load_row *row = result->jobs; row < result->jobs + load->count; row++) {
        if (row->kind == FC_JOB_RUN && !fc_is_absent(row->off_peak_gpus)) {
            lent_gpus += result->night * fc_max(row->off_peak_gpus - day_gpus, 0) *
                         (row->days - row->start_days) / result->horizon_days;
        }
    }
    for (size_t job = 0; lent_gpus > 0 && job < load->count; job++) {
        result->jobs[job].held_gpus -=
            lent_gpus * fc_load_freed(load, &result->shares, job) / freed_gpus;
    }
}

static void price_row(const fc_load_result *result, fc_load_row *row) {
    row->share = row->held_gpus / (double)result->costs.paid_gpus;
    row->idle_gpus = fc_max(row->held_gpus - row->busy_gpus, 0);
    row->usd_per_day = fc_cost_of_days(result->costs.ownership_usd_per_day, row->share);
    row->job_cost_usd = fc_cost_of_days(row->usd_per_day, result->horizon_days);
    row->usd_per_million_tokens = fc_cost_of_days(row->usd_per_day, million / row->tokens_per_day);
}

static double or_larger(double so_far, double value) {
    return fc_is_absent(so_far) || value > so_far ? value : so_far;
}

static double block_gpus(const fc_load_result *result, size_t job) {
    double gpus = result->jobs[job].gpus;
    for (size_t other = 0; fc_job_set_has(result->shares.in_turn, job) && other < result->job_count;
         other++) {
        gpus = fc_job_set_has(result->shares.in_turn, other)
                   ? fc_max(gpus, result->jobs[other].gpus)
                   : gpus;
    }
    return gpus;
}

/* Runs that take turns hold the same GPUs, and the one that ends nearest its deadline sets them. */
static bool sets_size_before(const fc_load *load, const fc_load_result *result, size_t job,
                             size_t other) {
    if (fc_job_set_has(result->shares.in_turn, job) &&
        fc_job_set_has(result->shares.in_turn, other)) {
        return result->jobs[job].days / load->jobs[job].deadline_days >
               result->jobs[other].days / load->jobs[other].deadline_days;
    }
    return block_gpus(result, job) > block_gpus(result, other);
}

/* The whole pays for every GPU. Its layout and basis are those of the largest job. The jobs'
 * errors are taken to move together, and GPUs to pass from one job to another. */
static void add_up(const fc_load *load, fc_load_result *result) {
    fc_load_row *all = &result->all;
    *all = blank_row("all", "load", result->shares.scale);
    double weight = 0;
    double in_turn_gpus = 0;
    for (size_t job = 0; job < load->count; job++) {
        fc_load_row *row = &result->jobs[job];
        price_row(result, row);
        const bool takes_turns = fc_job_set_has(result->shares.in_turn, job);
        in_turn_gpus = takes_turns ? fc_max(in_turn_gpus, row->used_gpus) : in_turn_gpus;
        all->used_gpus += takes_turns ? 0 : row->used_gpus;
        all->busy_gpus += row->busy_gpus;
        all->tokens_per_day += row->tokens_per_day;
        all->traffic_share += row->gpus * row->traffic_share;
        all->days = row->kind == FC_JOB_RUN ? or_larger(all->days, row->days) : all->days;
        all->wait_s = or_larger(all->wait_s, row->wait_s);
        weight += row->gpus;
        result->largest =
            sets_size_before(load, result, job, result->largest) ? job : result->largest;
    }
    const fc_load_row *largest = &result->jobs[result->largest];
    all->gpus = (double)fc_load_gpus(load, &result->shares);
    all->used_gpus += in_turn_gpus;
    all->held_gpus = (double)result->costs.paid_gpus;
    all->occupancy = result->shares.occupancy;
    all->traffic_share /= weight;
    all->tp = largest->tp;
    all->pp = largest->pp;
    all->ep = largest->ep;
    all->global_batch = largest->global_batch;
    all->basis = largest->basis;
    price_row(result, all);
    result->spread.is_sampled = true;
    for (size_t i = 0; i < FC_SPREAD_SAMPLES; i++) {
        result->spread.factors[i] /= weight;
    }
}

static void word_binding_target(const fc_jobs *jobs, fc_load_result *result) {
    const fc_job_case *job = &jobs->cases[result->largest];
    const fc_load_job *terms = &jobs->load.jobs[result->largest];
    fc_phrase target = job->workload->deadline_setting(&job->own.scenario);
    if (terms->kind == FC_JOB_STREAM || terms->given_gpus > 0) {
        target.text[0] = '\0';
        fc_text_append(target.text, sizeof target.text, "job.gpus = %s",
                       fc_show((double)terms->given_gpus, FC_UNIT_COUNT).text);
    }
    if (terms->kind == FC_JOB_STREAM) {
        fc_text_append(target.text, sizeof target.text, " with a mean wait of %s",
                       fc_show(terms->wait_s, FC_UNIT_SECONDS).text);
    }
    fc_text_append(result->binding_target.text, sizeof result->binding_target.text,
                   "that of \"%s\", %s", job->name, target.text);
}

/* The load as it is given if it fits, and otherwise the most of it. */
static fc_status share_out(fc_jobs *jobs, fc_shares *shares, fc_error *error) {
    if (fc_jobs_size(jobs, 1, shares, NULL) == FC_OK &&
        fc_jobs_confirm(jobs, shares, NULL) == FC_OK &&
        fc_load_gpus(&jobs->load, shares) <= jobs->input->system.gpus) {
        return FC_OK;
    }
    *shares = (fc_shares){0};
    return fc_jobs_fill(jobs, shares, error);
}

static fc_status evaluate_jobs(fc_jobs *jobs, fc_load_result *result, fc_error *error) {
    static void (*const fill[FC_JOB_KINDS])(const fc_jobs *, size_t, fc_load_result *) = {
        [FC_JOB_RUN] = fill_run, [FC_JOB_STREAM] = fill_stream, [FC_JOB_SERVICE] = fill_service};
    const fc_case *input = jobs->input;
    fc_load *load = &jobs->load;
    result->shares = input->scenario.load.shares;
    if (result->shares.scale == 0) {
        FC_TRY(share_out(jobs, &result->shares, error));
    }
    result->job_count = load->count;
    result->cluster_gpus = input->system.gpus;
    result->night = fc_load_night(load);
    jobs->occupancy = result->shares.occupancy;
    fc_jobs_time_streams(jobs, result->cluster_gpus);
    fc_shares nights = {0};
    for (size_t job = 0; job < load->count; job++) {
        void *answer = malloc(jobs->cases[job].workload->study->result_bytes);
        load->jobs[job].curve.count = 0;
        const fc_status status =
            answer != NULL ? run_job(jobs, job, answer, result, error) : FC_OUT_OF_MEMORY(error);
        free(answer);
        FC_TRY_AT(status, error, "job \"%s\"", jobs->cases[job].name);
        if (load->jobs[job].kind == FC_JOB_RUN) {
            result->horizon_days = fc_max(result->horizon_days, load->jobs[job].deadline_days);
            nights.off_peak[job] = result->shares.off_peak[job];
        }
    }
    result->horizon_days = result->horizon_days > 0 ? result->horizon_days : 1;
    fc_jobs_try(jobs, &nights, result->cluster_gpus, false);
    for (size_t job = 0; job < load->count; job++) {
        fill[load->jobs[job].kind](jobs, job, result);
    }
    credit_lenders(load, result);
    const fc_cost_needs needs = fc_load_needs(input);
    fc_costs_evaluate(&input->scenario.costs, &input->system, &needs, &result->costs);
    add_up(load, result);
    word_binding_target(jobs, result);
    return FC_OK;
}

fc_status fc_load_evaluate(const fc_case *input, void *answer, fc_error *error) {
    fc_jobs jobs;
    fc_status status = fc_jobs_open(input, &jobs, error);
    status = status == FC_OK ? evaluate_jobs(&jobs, answer, error) : status;
    fc_jobs_close(&jobs);
    return status;
}
