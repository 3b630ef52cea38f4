#include "studies/load/sizing.h"

#include <math.h>

/* Rounds stop at the first count once there is an answer, and at the second without one. */
enum { USUAL_ROUNDS = 8, MOST_ROUNDS = 22 };

/* After these rounds, a guess of this many times the largest cluster allowed is given up. */
enum { ROUGH_ROUNDS = 2 };
static const double far_too_large = 1.5;

/* A job is sought up to this size, however small the cluster may be. */
enum { SEARCHED_GPUS = 1 << 17 };

/* An answer within these shares of the guess stands: of the GPUs needed, and of the load carried.
 */
static const double size_tolerance = 0.003;
static const double fill_tolerance = 0.01;

/* A cluster with this share free has room for more. */
static const double notable_room = 0.03;

/* The first guess is this many times the GPUs that the arithmetic alone needs. */
static const double first_guess = 3;

static void forget_paces(fc_jobs *jobs) {
    for (size_t job = 0; job < jobs->load.count; job++) {
        fc_job_case *trial = &jobs->cases[job];
        trial->own.allocation = fc_whole_cluster(&trial->own.system);
        const double gpu_days = first_guess * trial->workload->least_gpu_days(&trial->own);
        jobs->load.jobs[job].curve.count = 0;
        jobs->load.jobs[job].curve.pace_per_gpu = gpu_days > 0 ? 1 / gpu_days : 1;
    }
}

/* At the peak, runs and services keep their GPUs busy, and a stream those of its running jobs. */
static void settle_occupancy(fc_jobs *jobs, const fc_shares *shares, int64_t cluster_gpus) {
    const fc_load *load = &jobs->load;
    double busy_gpus = (double)fc_load_gpus(load, shares);
    for (size_t job = 0; job < load->count; job++) {
        if (load->jobs[job].kind == FC_JOB_STREAM && shares->sizes[job] > 0) {
            const double running = fc_stream_running(fc_load_stream(load, job, shares->scale));
            busy_gpus -= fc_load_held(load, shares, job) * (1 - running / shares->sizes[job]);
        }
    }
    jobs->occupancy = fc_clamp(busy_gpus / (double)cluster_gpus, 0, 1);
    fc_jobs_time_streams(jobs, cluster_gpus);
}

static int64_t whole_racks(const fc_load *load, const fc_shares *shares) {
    const int64_t racks = fc_ceil_div(fc_load_gpus(load, shares), load->rack_gpus);
    return fc_min_count(racks * load->rack_gpus, FC_MAX_GPUS);
}

/* Says why no share will do for the job. */
static fc_status refuse_job(fc_jobs *jobs, size_t job, double scale, fc_error *error) {
    const fc_load_job *terms = &jobs->load.jobs[job];
    const char *name = jobs->cases[job].name;
    const fc_pace best = fc_curve_known(&terms->curve, INT64_MAX);
    if (error == NULL) {
        return FC_INFEASIBLE;
    }
    if (best.pace == 0 && terms->stream.run_s == 0) {
        const int64_t gpus = terms->given_gpus > 0 ? terms->given_gpus : jobs->input->system.gpus;
        fc_workload_fit fit;
        FC_TRY_AT(fc_job_fit(jobs, job, gpus, jobs->input->system.gpus, &fit, error), error,
                  "job \"%s\"", name);
        return FC_NO_ANSWER(error, "job \"%s\" runs on none of the sizes tried", name);
    }
    if (terms->kind == FC_JOB_STREAM) {
        return FC_NO_ANSWER(
            error, "each job of \"%s\" runs for %s on job.gpus = %lld, %s", name,
            fc_show(terms->stream.run_s, FC_UNIT_SECONDS).text, (long long)terms->given_gpus,
            terms->wait_s > 0 ? "and too many arrive for any cluster" : "past its goal.deadline");
    }
    const fc_scenario *own = &jobs->cases[job].own.scenario;
    const fc_plannable *workload = jobs->cases[job].workload;
    return FC_NO_ANSWER(
        error, "job \"%s\" %s (%s): its best is %s%s, on %s%s GPUs%s%s", name, workload->misses,
        workload->deadline_setting(own).text,
        fc_show(workload->shown_span(own, (terms->kind == FC_JOB_RUN ? scale : 1) / best.pace),
                workload->span_unit)
            .text,
        terms->kind == FC_JOB_RUN ? "" : " requests a second",
        terms->given_gpus > 0 ? "its given " : "", fc_show((double)best.gpus, FC_UNIT_COUNT).text,
        workload->size_limit != NULL ? " " : "",
        workload->size_limit != NULL ? workload->size_limit(own).text : "");
}

/* `cluster_gpus` is 0 for a cluster that follows the shares. */
static fc_status refine_sizes(fc_jobs *jobs, double scale, int64_t cluster_gpus, fc_shares *shares,
                              fc_error *error) {
    const fc_load *load = &jobs->load;
    size_t lacking = 0;
    for (int round = 0;; round++) {
        fc_shares guess;
        lacking = fc_load_share(load, FC_PACES_KNOWN, scale, shares);
        const size_t hopeless = fc_load_share(load, FC_PACES_GUESSED, scale, &guess);
        if (hopeless < load->count) {
            return refuse_job(jobs, hopeless, scale, error);
        }
        const double guessed_gpus = (double)fc_load_gpus(load, &guess);
        if (error == NULL && round >= ROUGH_ROUNDS &&
            guessed_gpus > far_too_large * (double)jobs->input->system.gpus) {
            return FC_INFEASIBLE;
        }
        const int64_t gpus = fc_load_gpus(load, shares);
        const bool stands =
            lacking == load->count && (gpus <= cluster_gpus || round >= USUAL_ROUNDS ||
                                       (double)gpus <= (1 + size_tolerance) * guessed_gpus);
        if (stands || round == MOST_ROUNDS ||
            !fc_jobs_try(jobs, &guess, cluster_gpus > 0 ? cluster_gpus : whole_racks(load, &guess),
                         true)) {
            break;
        }
    }
    shares->occupancy = jobs->occupancy;
    return lacking == load->count ? FC_OK : refuse_job(jobs, lacking, scale, error);
}

fc_status fc_jobs_size(fc_jobs *jobs, double scale, fc_shares *shares, fc_error *error) {
    fc_load *load = &jobs->load;
    load->most_gpus = fc_max_count(jobs->input->system.gpus, SEARCHED_GPUS);
    forget_paces(jobs);
    fc_jobs_time_streams(jobs, 0);
    if (fc_load_share(load, FC_PACES_GUESSED, scale, shares) == load->count) {
        settle_occupancy(jobs, shares, whole_racks(load, shares));
    }
    return refine_sizes(jobs, scale, 0, shares, error);
}

fc_status fc_jobs_confirm(fc_jobs *jobs, fc_shares *shares, fc_error *error) {
    const int64_t cluster_gpus = jobs->input->system.gpus;
    jobs->load.most_gpus = fc_max_count(cluster_gpus, SEARCHED_GPUS);
    forget_paces(jobs);
    jobs->occupancy = shares->occupancy;
    fc_jobs_time_streams(jobs, cluster_gpus);
    settle_occupancy(jobs, shares, cluster_gpus);
    fc_jobs_try(jobs, shares, cluster_gpus, false);
    return refine_sizes(jobs, shares->scale, cluster_gpus, shares, error);
}

bool fc_jobs_have_room(const fc_jobs *jobs, const fc_shares *shares) {
    return (double)fc_load_gpus(&jobs->load, shares) <
           (1 - notable_room) * (double)jobs->input->system.gpus;
}

static fc_status refuse_cluster(fc_jobs *jobs, fc_error *error) {
    fc_shares least;
    const size_t lacking =
        fc_load_share(&jobs->load, FC_PACES_GUESSED, FC_LEAST_LOAD_SCALE, &least);
    if (lacking < jobs->load.count) {
        return refuse_job(jobs, lacking, 1, error);
    }
    for (size_t job = 0; error != NULL && job < jobs->load.count; job++) {
        fc_workload_fit fit;
        const int64_t gpus = jobs->input->system.gpus;
        if (jobs->load.jobs[job].given_gpus == 0) {
            FC_TRY_AT(fc_job_fit(jobs, job, gpus, gpus, &fit, error), error, "job \"%s\"",
                      jobs->cases[job].name);
        }
    }
    return FC_NO_ANSWER(error, "the jobs do not fit side by side; they need at least %s GPUs",
                        fc_show((double)fc_load_gpus(&jobs->load, &least), FC_UNIT_COUNT).text);
}

fc_status fc_jobs_fill(fc_jobs *jobs, fc_shares *shares, fc_error *error) {
    const fc_load *load = &jobs->load;
    const int64_t gpus = jobs->input->system.gpus;
    const bool is_settled = shares->scale > 0 && !fc_jobs_have_room(jobs, shares);
    forget_paces(jobs);
    jobs->load.most_gpus = is_settled ? gpus : fc_max_count(gpus + load->rack_gpus, SEARCHED_GPUS);
    jobs->occupancy = is_settled ? shares->occupancy : 1;
    fc_jobs_time_streams(jobs, gpus);
    fc_shares guess = *shares;
    if (!is_settled) {
        fc_load_fill(load, FC_PACES_GUESSED, gpus, &guess);
        settle_occupancy(jobs, &guess, gpus);
    }
    *shares = (fc_shares){0};
    for (int round = 1; fc_jobs_try(jobs, &guess, gpus, !is_settled) || round == 1; round++) {
        fc_load_fill(load, FC_PACES_KNOWN, gpus, shares);
        if (shares->scale > 0 ? is_settled || round >= USUAL_ROUNDS : round == MOST_ROUNDS) {
            break;
        }
        fc_load_fill(load, FC_PACES_GUESSED, gpus, &guess);
        if (shares->scale >= (1 - fill_tolerance) * guess.scale) {
            break;
        }
    }
    shares->occupancy = jobs->occupancy;
    return shares->scale > 0 ? FC_OK : refuse_cluster(jobs, error);
}
