#include "workloads/serving/search.h"

#include <math.h>

#include "workloads/serving/layouts.h"
#include "workloads/serving/merit.h"
#include "workloads/serving/operating_point.h"
#include "workloads/serving/overflow.h"

/* Within this share, the simpler deployment wins: no pipeline, and one pool. */
static const double simpler_margin = 0.02;

/* The replicas that fit, of one pool. */
typedef struct {
    bool is_given; /* one layout was open, whether or not others would fit */
    size_t count;
    fc_replica replicas[FC_MOST_REPLICA_LAYOUTS];
} pool;

typedef struct {
    const fc_serving_job *job;
    const fc_serving_layout *given;
    fc_traffic_shape traffic;
    fc_deployment *best;
    bool has_best;
    fc_merit merit; /* of `best`, or the least that is wanted */
} search;

/* A fabric that cannot run one layout's collectives only rules that layout out. */
static fc_status fill_pool(const search *self, const fc_replica_layout *given, int64_t gpus,
                           const char *prefix, pool *out, fc_error *error) {
    fc_replica_layouts list;
    FC_TRY(fc_replica_layouts_list(self->job, given, gpus, prefix, &list, error));
    fc_status status = FC_OK;
    out->count = 0;
    out->is_given = list.count == 1;
    for (size_t i = 0; i < list.count; i++) {
        fc_replica *replica = &out->replicas[out->count];
        fc_replica_size(self->job, &list.layouts[i], &self->traffic, replica);
        if (fc_replica_fits(replica)) {
            status = fc_replica_prepare(replica, error);
            out->count += status == FC_OK;
        }
    }
    return out->count > 0    ? FC_OK
           : status != FC_OK ? status
                             : fc_serving_overflow(self->job, given, gpus, prefix, error);
}

static int complexity(const fc_deployment *deployment) {
    return (deployment->replica.layout.pp > 1) + deployment->is_separate +
           (deployment->workers > 0 && deployment->worker.layout.pp > 1);
}

/* The merit, less a margin for each complication. */
static fc_merit consider(search *self, const fc_deployment *deployment, fc_merit rival) {
    const double handicap = 1 + simpler_margin * complexity(deployment);
    fc_merit merit = fc_merit_of(deployment, (fc_merit){rival.succeeds, rival.value * handicap});
    merit.value /= handicap;
    if (fc_merit_beats(merit, self->merit, 0)) {
        *self->best = *deployment;
        self->merit = merit;
        self->has_best = true;
    }
    return merit;
}

static int64_t working(const fc_replica *replica, int64_t count) {
    return count - fc_spares_among(&replica->job->spares, count, fc_replica_gpus(&replica->layout));
}

static void deploy_alone(const search *self, const fc_replica *replica, bool is_separate,
                         fc_deployment *deployment) {
    deployment->replica = *replica;
    deployment->is_separate = is_separate;
    deployment->is_given = false;
    deployment->replicas =
        working(replica, fc_replicas_beside(self->job, fc_replica_gpus(&replica->layout), 0, 1));
    deployment->workers = deployment->spare_workers = 0;
}

/* Replicas that do both jobs, or that decode alone. */
static void search_one_pool(search *self, const pool *replicas, bool is_separate, bool has_rivals) {
    if (replicas->count == 1 && !has_rivals) {
        deploy_alone(self, &replicas->replicas[0], is_separate, self->best);
        self->has_best = self->best->replicas > 0;
        self->best->is_given = replicas->is_given;
        return;
    }
    for (size_t i = 0; i < replicas->count; i++) {
        fc_deployment deployment;
        deploy_alone(self, &replicas->replicas[i], is_separate, &deployment);
        if (deployment.replicas > 0) {
            consider(self, &deployment, self->merit);
        }
    }
}

/* Two layouts, and the rate that one of each sustains when the other pool is no obstacle. */
typedef struct {
    const fc_replica *replica, *worker;
    double replica_rate, worker_rate;
    int64_t bought_workers;
    int64_t workers, replicas; /* without the spares */
} pairing;

/* The replicas that the workers leave room for, with the larger of the two placed first. */
static void set_workers(const search *self, pairing *pair, int64_t workers) {
    const int64_t replica_gpus = fc_replica_gpus(&pair->replica->layout);
    const int64_t worker_gpus = fc_replica_gpus(&pair->worker->layout);
    const int64_t taken = fc_max_count(workers * worker_gpus, self->given->prefill_gpus);
    const int64_t most = (self->job->allocation.gpus - taken) / replica_gpus;
    pair->bought_workers = workers;
    pair->workers = working(pair->worker, fc_max_count(workers, 0));
    pair->replicas = 0;
    if (pair->workers < 1 || most < 1 ||
        workers > fc_replicas_beside(self->job, worker_gpus, 0, 1)) {
        return;
    }
    const bool fits_all = most <= fc_replicas_beside(self->job, replica_gpus, 0, 1) &&
                          workers <= fc_replicas_beside(self->job, worker_gpus, most, replica_gpus);
    pair->replicas = working(
        pair->replica, fits_all ? most
                                : fc_min_count(most, fc_replicas_beside(self->job, replica_gpus,
                                                                        workers, worker_gpus)));
}

static double paired_rate(const pairing *pair) {
    return fc_min((double)pair->workers * pair->worker_rate,
                  (double)pair->replicas * pair->replica_rate);
}

/* What the two would sustain on `gpus`, if they could be cut to any size. */
static double balanced_rate(const pairing *pair, int64_t gpus) {
    return (double)gpus / ((double)fc_replica_gpus(&pair->replica->layout) / pair->replica_rate +
                           (double)fc_replica_gpus(&pair->worker->layout) / pair->worker_rate);
}

/* The pools keep pace where workers x their rate = replicas x theirs. Each count is rounded both
 * ways, and the other pool takes the rest. */
static void balance(const search *self, pairing *pair) {
    const int64_t replica_gpus = fc_replica_gpus(&pair->replica->layout);
    const int64_t worker_gpus = fc_replica_gpus(&pair->worker->layout);
    if (self->given->prefill_gpus != FC_UNSET) {
        set_workers(self, pair, self->given->prefill_gpus / worker_gpus);
        return;
    }
    const fc_spare_policy *spares = &self->job->spares;
    const int64_t gpus = self->job->allocation.gpus;
    const int64_t spare_workers = fc_spares_among(spares, gpus / worker_gpus / 2, worker_gpus);
    const int64_t spare_replicas = fc_spares_among(spares, gpus / replica_gpus / 2, replica_gpus);
    const double rate = balanced_rate(
        pair, fc_max_count(gpus - spare_workers * worker_gpus - spare_replicas * replica_gpus, 0));
    const int64_t workers = (int64_t)(rate / pair->worker_rate) + spare_workers;
    const int64_t replicas = fc_max_count((int64_t)(rate / pair->replica_rate), 1) + spare_replicas;
    const int64_t counts[] = {
        workers + 1, fc_replicas_beside(self->job, worker_gpus, replicas, replica_gpus),
        fc_replicas_beside(self->job, worker_gpus, replicas + 1, replica_gpus)};
    set_workers(self, pair, workers);
    for (size_t i = 0; i < FC_COUNT_OF(counts); i++) {
        pairing other = *pair;
        set_workers(self, &other, counts[i]);
        if (paired_rate(&other) > paired_rate(pair)) {
            *pair = other;
        }
    }
}

static fc_status deploy_pair(const pairing *pair, fc_deployment *deployment, fc_error *error) {
    deployment->replica = *pair->replica;
    deployment->worker = *pair->worker;
    deployment->is_separate = true;
    deployment->is_given = false;
    deployment->replicas = pair->replicas;
    deployment->workers = pair->workers;
    deployment->spare_workers = pair->bought_workers - pair->workers;
    return fc_deployment_join(deployment, error);
}

static fc_merit try_pair(search *self, const pairing *pair, fc_merit rival) {
    fc_deployment deployment;
    return pair->replicas > 0 && deploy_pair(pair, &deployment, NULL) == FC_OK
               ? consider(self, &deployment, rival)
               : (fc_merit){0};
}

/* Moves GPUs between the pools in ever smaller steps, for as long as that helps. */
static void climb(search *self, pairing pair, fc_merit merit) {
    const int64_t per_replica =
        fc_ceil_div(fc_replica_gpus(&pair.replica->layout), fc_replica_gpus(&pair.worker->layout));
    int64_t stride = fc_max_count(pair.bought_workers / 2, per_replica);
    while (self->given->prefill_gpus == FC_UNSET && stride > 0) {
        bool has_moved = false;
        for (int64_t sign = 1; sign >= -1 && !has_moved; sign -= 2) {
            pairing next = pair;
            set_workers(self, &next, pair.bought_workers + sign * stride);
            const fc_merit found = try_pair(self, &next, merit);
            has_moved = fc_merit_beats(found, merit, 0);
            pair = has_moved ? next : pair;
            merit = has_moved ? found : merit;
        }
        stride = has_moved ? stride : stride / 2;
    }
}

/* The rate of one replica or worker within the targets, beside a boundless other pool. One that
 * misses them keeps a sliver of its capacity, so that it still ranks. */
static double lone_rate(const pairing *pair, bool of_worker) {
    const double sliver = 1e-6;
    fc_deployment deployment;
    pairing lone = *pair;
    lone.replicas = of_worker ? FC_MAX_GPUS : 1;
    lone.workers = lone.bought_workers = of_worker;
    fc_latency_targets targets = pair->replica->job->spec->targets;
    *(of_worker ? &targets.tpot_s : &targets.ttft_s) = 0;
    targets.latency_s = of_worker ? 0 : targets.latency_s;
    if (deploy_pair(&lone, &deployment, NULL) != FC_OK) {
        return sliver;
    }
    const fc_throughput_limit capacity = fc_deployment_capacity(&deployment);
    const fc_sustained_rate rate = fc_highest_rate(&deployment, &capacity, &targets);
    return rate.requests_per_s > 0 ? rate.requests_per_s
                                   : sliver * capacity.requests_per_s / rate.idle_ratio;
}

enum { FINALISTS = 4 };

typedef struct {
    pairing pair;
    fc_merit merit;
} finalist;

static void keep_finalist(finalist *kept, finalist entry) {
    for (size_t i = 0; i < FINALISTS; i++) {
        if (fc_merit_beats(entry.merit, kept[i].merit, 0)) {
            const finalist displaced = kept[i];
            kept[i] = entry;
            entry = displaced;
        }
    }
}

/* Each replica is tried with the worker that keeps pace with it best. The best few are then tried
 * with every worker, and have their ratio refined. */
static void search_two_pools(search *self, const pool *replicas, const pool *workers) {
    double worker_rates[FC_MOST_REPLICA_LAYOUTS];
    for (size_t i = 0; i < workers->count; i++) {
        const fc_replica *worker = &workers->replicas[i];
        worker_rates[i] = lone_rate(&(pairing){.replica = worker, .worker = worker}, true);
    }
    finalist kept[FINALISTS] = {0};
    for (size_t i = 0; i < replicas->count; i++) {
        pairing pair = {.replica = &replicas->replicas[i], .worker = &replicas->replicas[i]};
        pair.replica_rate = lone_rate(&pair, false);
        pairing best = pair;
        for (size_t j = 0; j < workers->count; j++) {
            pair.worker = &workers->replicas[j];
            pair.worker_rate = worker_rates[j];
            if (balanced_rate(&pair, self->job->allocation.gpus) > paired_rate(&best)) {
                balance(self, &pair);
                best = paired_rate(&pair) > paired_rate(&best) ? pair : best;
            }
        }
        keep_finalist(kept, (finalist){best, try_pair(self, &best, kept[FINALISTS - 1].merit)});
    }
    for (size_t i = 0; i < FINALISTS && kept[i].pair.replica != NULL; i++) {
        pairing pair = kept[i].pair;
        for (size_t j = 0; j < workers->count; j++) {
            pair.worker = &workers->replicas[j];
            pair.worker_rate = worker_rates[j];
            balance(self, &pair);
            const fc_merit merit = try_pair(self, &pair, kept[i].merit);
            kept[i] = fc_merit_beats(merit, kept[i].merit, 0) ? (finalist){pair, merit} : kept[i];
        }
        climb(self, kept[i].pair, kept[i].merit);
    }
}

static fc_status refuse_split(const search *self, fc_error *error) {
    return FC_NO_ANSWER(error,
                        "%s = %lld cannot hold both a prefill worker and a decode replica; use "
                        "more GPUs, or serving.pools=together",
                        self->job->allocation.size_key, (long long)self->job->allocation.gpus);
}

static fc_status search_separate(search *self, const pool *replicas, fc_error *error) {
    const fc_serving_layout *given = self->given;
    const bool is_split = given->prefill_gpus != FC_UNSET;
    const int64_t gpus = is_split ? given->prefill_gpus : self->job->allocation.gpus;
    pool workers;
    FC_TRY(fill_pool(self, &given->prefill, gpus, "serving.prefill_", &workers, error));
    if (is_split && replicas->count == 1 && workers.count == 1) {
        pairing pair = {.replica = &replicas->replicas[0], .worker = &workers.replicas[0]};
        balance(self, &pair);
        FC_TRY(pair.replicas > 0 ? deploy_pair(&pair, self->best, error)
                                 : refuse_split(self, error));
        self->best->is_given = replicas->is_given && workers.is_given;
        return FC_OK;
    }
    search_two_pools(self, replicas, &workers);
    return self->has_best ? FC_OK : refuse_split(self, error);
}

/* On auto, any setting of the prefill pool asks for one, and a replica's tp given without any is a
 * deployment in itself. */
static fc_status resolve_pools(const fc_serving_job *job, const fc_serving_layout *given,
                               fc_pools *pools, fc_error *error) {
    const fc_replica_layout *prefill = &given->prefill;
    const bool names_prefill = given->prefill_gpus != FC_UNSET || prefill->tp != FC_AUTO ||
                               prefill->ep != FC_AUTO || prefill->attention_dp != FC_AUTO ||
                               prefill->pp > 1;
    const bool decodes = job->spec->mix.output_tokens > 1;
    if (given->pools == FC_POOLS_TOGETHER && names_prefill) {
        return FC_REFUSE(error, "serving.pools is together, so there is no prefill pool; leave "
                                "serving.prefill_gpus and the other prefill_ settings on auto");
    }
    *pools = given->pools != FC_POOLS_AUTO              ? given->pools
             : names_prefill                            ? FC_POOLS_SEPARATE
             : given->replica.tp != FC_AUTO || !decodes ? FC_POOLS_TOGETHER
                                                        : FC_POOLS_AUTO;
    if (*pools == FC_POOLS_SEPARATE && !decodes) {
        return FC_REFUSE(error, "serving.output_tokens = 1 leaves a decode pool nothing to do; "
                                "give the workers' layout as serving.tp and so on, in one pool");
    }
    if (given->prefill_gpus >= job->allocation.gpus) {
        return FC_REFUSE(error,
                         "serving.prefill_gpus = %lld must leave some of %s = %lld to decode",
                         (long long)given->prefill_gpus, job->allocation.size_key,
                         (long long)job->allocation.gpus);
    }
    return FC_OK;
}

fc_status fc_deployment_search(const fc_serving_job *job, const fc_serving_layout *given,
                               fc_deployment *best, fc_error *error) {
    search self = {job, given, fc_traffic_shape_of(job, fc_load_kind_of(job->spec)), best,
                   .merit = {job->least_rate > 0, job->least_rate}};
    fc_pools pools = FC_POOLS_AUTO;
    FC_TRY(resolve_pools(job, given, &pools, error));
    const int64_t gpus = job->allocation.gpus - fc_max_count(given->prefill_gpus, 0);
    pool replicas;
    FC_TRY(fill_pool(&self, &given->replica, gpus, "serving.", &replicas, error));
    if (pools == FC_POOLS_SEPARATE && given->prefill_gpus != 0) {
        return search_separate(&self, &replicas, error);
    }
    search_one_pool(&self, &replicas, pools == FC_POOLS_SEPARATE, pools == FC_POOLS_AUTO);
    if (pools == FC_POOLS_AUTO) {
        search_separate(&self, &replicas, NULL);
    }
    return self.has_best ? FC_OK
                         : FC_NO_ANSWER(error,
                                        "%lld GPUs leave no replica beside the spares that "
                                        "serving.availability asks for",
                                        (long long)job->allocation.gpus);
}

fc_serving_layout fc_deployment_layout(const fc_deployment *deployment) {
    fc_serving_layout layout = {.pools =
                                    deployment->is_separate ? FC_POOLS_SEPARATE : FC_POOLS_TOGETHER,
                                .replica = deployment->replica.layout,
                                .prefill_gpus = deployment->is_separate ? 0 : FC_UNSET};
    if (deployment->workers > 0) {
        layout.prefill = deployment->worker.layout;
        layout.prefill_gpus =
            (deployment->workers + deployment->spare_workers) * fc_replica_gpus(&layout.prefill);
    }
    return layout;
}

static int64_t least_replica_gpus(const fc_replica_layout *given) {
    const int64_t stage_gpus = fc_max_count(given->tp, 1) * fc_max_count(given->attention_dp, 1);
    return fc_max_count(stage_gpus, given->ep) * fc_max_count(given->pp, 1);
}

int64_t fc_least_gpus_of(const fc_serving_layout *given) {
    return fc_max_count(least_replica_gpus(&given->replica), least_replica_gpus(&given->prefill));
}
