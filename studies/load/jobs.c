#include "studies/load/jobs.h"

#include <float.h>
#include <stdlib.h>

#include "scenario/jobs_resolve.h"
#include "studies/serve/study.h"
#include "studies/train/study.h"

/* Without a target, a stream's jobs wait at most this share of their run time. */
static const double usual_wait_share = 0.1;

bool fc_scenario_is_load(const fc_scenario *scenario) {
    return scenario->load.jobs.count > 0 || scenario->demand.arrivals_per_day > 0 ||
           (scenario->demand.off_peak < 1 && scenario->serving.request_rate > 0);
}

static bool says(const fc_scenario *whole, size_t entry, const fc_key_filter *keys) {
    const fc_job_layers *layers = &whole->load;
    for (size_t i = 0; i < layers->setting_count && layers->jobs.count > 0; i++) {
        const fc_key key = layers->settings[i].key;
        if (key.job != NULL && fc_text_same_name(key.job, layers->jobs.names[entry]) &&
            fc_key_passes(keys, fc_key_shared(key))) {
            return true;
        }
    }
    return false;
}

static const fc_key_filter training_keys = {"training", NULL};
static const fc_key_filter serving_keys = {"serving", NULL};

/* A job's own section decides, since the rest of the file may hold defaults for both kinds. */
fc_job_kind fc_job_kind_of(const fc_scenario *whole, size_t entry, const fc_scenario *own) {
    const bool serves = says(whole, entry, &serving_keys) ||
                        (!says(whole, entry, &training_keys) && own->serving.request_rate > 0 &&
                         own->demand.arrivals_per_day == 0);
    return serves ? FC_JOB_SERVICE : own->demand.arrivals_per_day > 0 ? FC_JOB_STREAM : FC_JOB_RUN;
}

static bool says_member(const fc_scenario *whole, const char *job, const void *member) {
    fc_key key = fc_scenario_key_of(whole, member);
    key.job = job;
    return fc_job_value(&whole->load, key) != NULL;
}

static fc_status check_service(const fc_scenario *whole, const fc_job_case *job, fc_error *error) {
    if (says(whole, job->entry, &training_keys)) {
        return FC_REFUSE(error, "it has both \"training\" and \"serving\"; make it two jobs");
    }
    if (says_member(whole, job->name, &whole->demand.arrivals_per_day) ||
        says_member(whole, job->name, &whole->demand.wait_s) ||
        says_member(whole, job->name, &whole->goal.deadline_s)) {
        return FC_REFUSE(error, "job.arrivals_per_day, goal.wait and goal.deadline are for "
                                "training; a service has serving.request_rate and latency targets");
    }
    return job->own.scenario.serving.request_rate > 0
               ? FC_OK
               : FC_REFUSE(error, "a service needs serving.request_rate, its requests a second at "
                                  "the daily peak");
}

static fc_status check_job(const fc_scenario *whole, const fc_job_case *job, fc_job_kind kind,
                           fc_error *error) {
    const fc_scenario *own = &job->own.scenario;
    if (own->job.nodes != NULL) {
        return FC_REFUSE(error, "job.nodes places one job; the plan places those of a load");
    }
    if (kind == FC_JOB_SERVICE) {
        FC_TRY(check_service(whole, job, error));
    } else if (says_member(whole, job->name, &whole->demand.off_peak)) {
        return FC_REFUSE(error, "job.off_peak is for a service, with serving.request_rate");
    } else if (kind == FC_JOB_STREAM && own->job.gpus == FC_AUTO) {
        return FC_REFUSE(error, "a stream needs job.gpus, the GPUs that each of its jobs wants");
    } else if (kind == FC_JOB_RUN && says_member(whole, job->name, &whole->demand.wait_s)) {
        return FC_REFUSE(error, "goal.wait is for a stream, which needs job.arrivals_per_day");
    } else if (kind == FC_JOB_RUN && own->goal.deadline_s == 0) {
        return FC_REFUSE(error, "give goal.deadline for a training run, job.arrivals_per_day for "
                                "a stream of them, or serving.request_rate for a service");
    }
    return job->workload->check(own, error);
}

static void view_inputs(const fc_inputs *whole, fc_job_case *job) {
    job->inputs = *whole;
    job->inputs.range_count = 0;
    for (size_t i = 0; i < whole->range_count; i++) {
        fc_input_range range = whole->ranges[i];
        if (range.key.job == NULL || fc_text_same_name(range.key.job, job->name)) {
            range.key = fc_key_shared(range.key);
            job->inputs.ranges[job->inputs.range_count++] = range;
        }
    }
}

static fc_status resolve_entry(const fc_case *input, size_t entry, fc_scenario *own,
                               fc_error *error) {
    if (input->scenario.load.jobs.count == 0) {
        *own = input->scenario;
        own->demand.name = own->demand.name != NULL ? own->demand.name : "the job";
        return FC_OK;
    }
    return fc_job_resolve(input->inputs, &input->scenario, entry, own, error);
}

/* A stream's jobs take the nodes that are free, and the others keep theirs from the start. */
static void fill_job(const fc_scenario *whole, fc_job_case *job, fc_load_job *terms) {
    fc_scenario *own = &job->own.scenario;
    if (!says_member(whole, job->name, &whole->job.placement)) {
        own->job.placement = whole->job.placement;
    }
    if (own->job.placement == FC_PLACEMENT_AUTO && terms->kind != FC_JOB_STREAM) {
        own->job.placement = FC_PLACEMENT_PACKED;
    }
    const fc_key size = fc_scenario_key_of(own, &own->hardware.gpus);
    own->user_set[size.group] &= ~(UINT64_C(1) << size.row);
    terms->given_gpus = own->job.gpus;
    terms->deadline_days = own->goal.deadline_s / FC_SECONDS_PER_DAY;
    terms->resize_days =
        (own->reliability.restart_s + own->reliability.checkpoint_pause_s) / FC_SECONDS_PER_DAY;
    terms->stream = (fc_stream){.arrivals_per_s = own->demand.arrivals_per_day / FC_SECONDS_PER_DAY,
                                .spread = own->demand.run_spread};
    terms->peak = 1;
    terms->peak_days = own->demand.peak_s / FC_SECONDS_PER_DAY;
    terms->off_peak = terms->peak_days < 1 ? own->demand.off_peak : 1;
}

static fc_status add_job(fc_jobs *jobs, size_t entry, fc_error *error) {
    const fc_case *input = jobs->input;
    fc_job_case *job = &jobs->cases[jobs->load.count];
    fc_load_job *terms = &jobs->load.jobs[jobs->load.count++];
    job->own = (fc_case){.inputs = &job->inputs, .system = input->system};
    FC_TRY(resolve_entry(input, entry, &job->own.scenario, error));
    job->name = job->own.scenario.demand.name;
    job->entry = entry;
    view_inputs(input->inputs, job);
    *terms = (fc_load_job){.kind = fc_job_kind_of(&input->scenario, entry, &job->own.scenario)};
    job->workload = terms->kind == FC_JOB_SERVICE ? &fc_serving_plannable : &fc_training_plannable;
    FC_TRY_AT(check_job(&input->scenario, job, terms->kind, error), error, "job \"%s\"", job->name);
    fill_job(&input->scenario, job, terms);
    return FC_OK;
}

static size_t count_entries(const fc_scenario *scenario) {
    return scenario->load.jobs.count > 0 ? scenario->load.jobs.count : 1;
}

fc_status fc_jobs_open(const fc_case *input, fc_jobs *jobs, fc_error *error) {
    const fc_system *system = &input->system;
    const size_t entries = count_entries(&input->scenario);
    jobs->input = input;
    jobs->occupancy = 1;
    jobs->load.count = 0;
    jobs->load.node_gpus = system->gpus_per_node;
    jobs->load.rack_gpus = system->scale_up_domain <= input->scenario.costs.server_gpus
                               ? fc_max_count(system->scale_up_domain, system->gpus_per_node)
                               : system->gpus_per_node;
    jobs->load.most_gpus = system->gpus;
    jobs->load.lends = input->scenario.demand.lends;
    jobs->cases = malloc(entries * sizeof *jobs->cases);
    if (jobs->cases == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    for (size_t entry = 0; entry < entries; entry++) {
        if (!fc_job_set_has(input->scenario.load.left_out, entry)) {
            FC_TRY(add_job(jobs, entry, error));
        }
    }
    return FC_OK;
}

void fc_jobs_close(fc_jobs *jobs) {
    free(jobs->cases);
}

/* A size that this fabric does not come in is tried in the input's cluster. */
static fc_status place(const fc_jobs *jobs, fc_case *own, int64_t gpus, int64_t cluster_gpus,
                       fc_error *error) {
    fc_scenario *scenario = &own->scenario;
    scenario->job.gpus = gpus;
    scenario->hardware.gpus = fc_max_count(cluster_gpus, gpus);
    const double others = (double)(scenario->hardware.gpus - gpus);
    if (others > 0 && !fc_scenario_member_is_set(scenario, &scenario->job.occupancy)) {
        const double busy = jobs->occupancy * (double)scenario->hardware.gpus - (double)gpus;
        scenario->job.occupancy = fc_clamp(busy / others, 0, 1);
    }
    if (fc_case_refresh(own, NULL) == FC_OK) {
        return FC_OK;
    }
    scenario->hardware.gpus = jobs->input->system.gpus;
    return fc_case_refresh(own, error);
}

static fc_status fit_within(fc_jobs *jobs, size_t job, int64_t gpus, int64_t cluster_gpus,
                            double most_days, fc_workload_fit *fit, fc_error *error) {
    fc_job_case *trial = &jobs->cases[job];
    FC_TRY(place(jobs, &trial->own, gpus, cluster_gpus, error));
    /* A size that the plan chose need not be filled, as one that the user gave must be. */
    trial->own.scenario.job.gpus = jobs->load.jobs[job].given_gpus;
    const fc_status status = trial->workload->fit(&trial->own, most_days, fit, error);
    trial->own.scenario.job.gpus = gpus;
    if (status == FC_OK && jobs->load.jobs[job].given_gpus > 0 && fit->spilled_idle_gpus > 0) {
        jobs->load.jobs[job].spilt_gpus = fc_max_count(fit->needed_gpus - gpus, 0);
    }
    return status;
}

fc_status fc_job_fit(fc_jobs *jobs, size_t job, int64_t gpus, int64_t cluster_gpus,
                     fc_workload_fit *fit, fc_error *error) {
    return fit_within(jobs, job, gpus, cluster_gpus, FLT_MAX, fit, error);
}

static double allowed_wait_s(const fc_scenario *own, double run_s) {
    const double deadline_s = own->goal.deadline_s;
    if (deadline_s == 0) {
        return own->demand.wait_s > 0 ? own->demand.wait_s : usual_wait_share * run_s;
    }
    return own->demand.wait_s > 0 ? fc_min(own->demand.wait_s, deadline_s - run_s)
                                  : deadline_s - run_s;
}

void fc_jobs_time_streams(fc_jobs *jobs, int64_t cluster_gpus) {
    for (size_t job = 0; job < jobs->load.count; job++) {
        fc_load_job *terms = &jobs->load.jobs[job];
        if (terms->kind == FC_JOB_STREAM) {
            fc_workload_fit fit;
            const bool runs =
                fc_job_fit(jobs, job, terms->given_gpus, cluster_gpus, &fit, NULL) == FC_OK;
            terms->stream.run_s = runs ? fit.span_days * FC_SECONDS_PER_DAY : 0;
            terms->wait_s = allowed_wait_s(&jobs->cases[job].own.scenario, terms->stream.run_s);
        }
    }
}

static bool try_size(fc_jobs *jobs, size_t job, int64_t gpus, int64_t cluster_gpus, bool trims) {
    const fc_load *load = &jobs->load;
    fc_load_job *terms = &jobs->load.jobs[job];
    if (gpus == 0 || fc_curve_has(&terms->curve, gpus)) {
        return false;
    }
    fc_workload_fit fit;
    const double to_beat = fc_curve_known(&terms->curve, gpus).pace;
    const double most_days = trims && to_beat > 0 ? 1 / to_beat : FLT_MAX;
    const bool runs = fit_within(jobs, job, gpus, cluster_gpus, most_days, &fit, NULL) == FC_OK &&
                      (terms->given_gpus > 0 || fit.spilled_idle_gpus == 0);
    fc_curve_add(&terms->curve, (fc_pace){gpus, runs ? 1 / fit.span_days : trims ? to_beat : 0});
    if (runs && trims && terms->given_gpus == 0) {
        const int64_t step = fit.needed_gpus > load->rack_gpus ? load->rack_gpus : load->node_gpus;
        const int64_t needed_gpus = fc_min_count(fc_ceil_div(fit.needed_gpus, step) * step, gpus);
        fc_curve_add(&terms->curve, (fc_pace){needed_gpus, 1 / fit.span_days});
    }
    return true;
}

bool fc_jobs_try(fc_jobs *jobs, const fc_shares *shares, int64_t cluster_gpus, bool trims) {
    bool is_new = false;
    for (size_t job = 0; job < jobs->load.count; job++) {
        if (jobs->load.jobs[job].kind != FC_JOB_STREAM) {
            is_new |= try_size(jobs, job, shares->sizes[job], cluster_gpus, trims);
            is_new |= try_size(jobs, job, shares->off_peak[job], cluster_gpus, trims);
        }
    }
    return is_new;
}

/* Storage keeps every job's checkpoints, a day's worth of a stream's, and a service's weights. A
 * stream that trains adapters shares one model. */
fc_cost_needs fc_load_needs(const fc_case *sized) {
    fc_cost_needs all = fc_case_needs(sized, FC_STORES_WEIGHTS, 0);
    all.checkpoint_bytes = 0;
    fc_case job = *sized;
    for (size_t entry = 0; entry < count_entries(&sized->scenario); entry++) {
        const fc_scenario *own = &job.scenario;
        if (fc_job_set_has(sized->scenario.load.left_out, entry) ||
            resolve_entry(sized, entry, &job.scenario, NULL) != FC_OK) {
            continue;
        }
        const fc_job_kind kind = fc_job_kind_of(&sized->scenario, entry, own);
        const fc_cost_needs needs = fc_case_needs(
            &job, kind == FC_JOB_SERVICE ? FC_STORES_WEIGHTS : FC_STORES_CHECKPOINTS, 0);
        const double kept = fc_max(own->costs.site.kept_checkpoints, 1);
        const double copies = kind == FC_JOB_STREAM && own->training.lora_rank == 0
                                  ? fc_max(own->demand.arrivals_per_day / kept, 1)
                                  : 1;
        all.checkpoint_bytes += copies * needs.checkpoint_bytes;
        all.write_bytes_per_s = fc_max(all.write_bytes_per_s, needs.write_bytes_per_s);
    }
    return all;
}
