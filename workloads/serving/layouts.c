#include "workloads/serving/layouts.h"

#include "core/counts.h"
#include "workloads/serving/replica.h"

/* `auto` stays within what has been deployed: DeepSeek decodes on 144 ranks, and on 320 in the
 * DeepSeek-V3 Technical Report. */
enum { MOST_TP = 16, MOST_TP_BESIDE_DP = 8, MOST_PP = 8, MOST_STAGE_GPUS = 320, MOST_CHOICES = 24 };

typedef struct {
    size_t count;
    int64_t values[MOST_CHOICES];
} choices;

static void offer(choices *self, int64_t value, int64_t most) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->values[i] == value) {
            return;
        }
    }
    if (value >= 1 && value <= most && self->count < MOST_CHOICES) {
        self->values[self->count++] = value;
    }
}

/* The given value, or else the powers of two. */
static choices powers_of_two(int64_t given, int64_t most) {
    choices self;
    self.count = 0;
    if (given != FC_AUTO) {
        self.values[self.count++] = given;
    }
    for (int64_t value = 1; given == FC_AUTO && value <= most; value *= 2) {
        self.values[self.count++] = value;
    }
    return self;
}

/* Attention goes data-parallel only beside experts, on whole nodes or an even part of one. */
static choices attention_ranks(const fc_serving_job *job, const fc_replica_layout *given,
                               fc_replica_layout layout, int64_t gpus) {
    const int64_t experts = job->model.shape.experts;
    const bool is_open = experts > 0 && (given->tp != FC_AUTO || layout.tp <= MOST_TP_BESIDE_DP) &&
                         (given->pp != FC_AUTO || layout.pp == 1);
    const int64_t most = is_open ? fc_min_count(fc_min_count(gpus, experts), MOST_STAGE_GPUS) : 1;
    choices self = powers_of_two(given->attention_dp, fc_max_count(most / layout.tp, 1));
    if (given->attention_dp != FC_AUTO) {
        return self;
    }
    const int64_t domain = job->system->scale_up_domain;
    const int64_t sizes[] = {given->ep, domain / 3, domain / 2, 2 * domain / 3, domain, 2 * domain};
    for (size_t i = 0; i < FC_COUNT_OF(sizes); i++) {
        const bool is_whole = i == 0 || sizes[i] % job->system->gpus_per_node == 0;
        if (is_whole && sizes[i] % layout.tp == 0) {
            offer(&self, sizes[i] / layout.tp, (i == 0 ? gpus : most) / layout.tp);
        }
    }
    return self;
}

/* Experts are cut over the tensor-parallel ranks, or each rank of the stage holds its own. */
static choices expert_ranks(const fc_serving_job *job, int64_t given, fc_replica_layout layout) {
    const int64_t stage_gpus = layout.tp * layout.attention_dp;
    const int64_t experts = job->model.shape.experts;
    const bool may_cut = layout.attention_dp == 1 || stage_gpus > experts;
    choices self = powers_of_two(given, may_cut);
    if (given == FC_AUTO) {
        offer(&self, stage_gpus, experts);
    }
    return self;
}

static fc_status check(const fc_serving_job *job, const fc_replica_layout *layout, int64_t gpus,
                       const char *prefix, fc_error *error) {
    const int64_t needed = fc_replica_gpus(layout);
    if (needed > gpus) {
        return FC_REFUSE(error,
                         "%stp x %sattention_dp x %spp = %lld GPUs, but the pool has only %lld; "
                         "%s is %lld",
                         prefix, prefix, prefix, (long long)needed, (long long)gpus,
                         job->allocation.size_key, (long long)job->allocation.gpus);
    }
    return fc_replica_layout_check(&job->model, layout, prefix, error);
}

static void add_splits(const fc_serving_job *job, const fc_replica_layout *given,
                       fc_replica_layout layout, int64_t gpus, fc_replica_layouts *list) {
    const choices ranks = attention_ranks(job, given, layout, gpus);
    for (size_t i = 0; i < ranks.count; i++) {
        layout.attention_dp = ranks.values[i];
        const choices groups = expert_ranks(job, given->ep, layout);
        for (size_t j = 0; j < groups.count && list->count < FC_MOST_REPLICA_LAYOUTS; j++) {
            layout.ep = groups.values[j];
            if (check(job, &layout, gpus, "", NULL) == FC_OK) {
                list->layouts[list->count++] = layout;
            }
        }
    }
}

/* Engines do not draft tokens in a pipeline. */
fc_status fc_replica_layouts_list(const fc_serving_job *job, const fc_replica_layout *given,
                                  int64_t gpus, const char *prefix, fc_replica_layouts *list,
                                  fc_error *error) {
    const int64_t most_pp = job->spec->draft_tokens > 0 ? 1 : MOST_PP;
    const choices stages = powers_of_two(given->pp, fc_min_count(gpus, most_pp));
    const choices tensor = powers_of_two(given->tp, fc_min_count(gpus, MOST_TP));
    list->count = 0;
    for (size_t i = 0; i < stages.count; i++) {
        for (size_t j = 0; j < tensor.count; j++) {
            const fc_replica_layout layout = {.tp = tensor.values[j], .pp = stages.values[i]};
            add_splits(job, given, layout, gpus, list);
        }
    }
    if (list->count > 0) {
        return FC_OK;
    }
    fc_replica_layout least = {.tp = fc_max_count(given->tp, 1),
                               .pp = fc_max_count(given->pp, 1),
                               .ep = fc_max_count(given->ep, 1)};
    least.attention_dp =
        given->attention_dp != FC_AUTO ? given->attention_dp : fc_ceil_div(least.ep, least.tp);
    FC_TRY(check(job, &least, gpus, prefix, error));
    return FC_REFUSE(error, "no layout has %sep = %lld; set %stp and %sattention_dp too", prefix,
                     (long long)given->ep, prefix, prefix);
}

/* The others fill one domain after another; these take what is left in each. */
int64_t fc_replicas_beside(const fc_serving_job *job, int64_t gpus, int64_t others,
                           int64_t other_gpus) {
    const int64_t total = job->allocation.gpus;
    const int64_t domain = job->system->scale_up_domain;
    const int64_t left = total - others * other_gpus;
    if (left < gpus) {
        return 0;
    }
    if (job->really_ran || total <= domain || gpus > domain) {
        return fc_quotient(left, gpus);
    }
    const int64_t per_domain = other_gpus <= domain ? fc_quotient(domain, other_gpus) : 0;
    const int64_t shared_domains = per_domain > 0 ? fc_quotient(others, per_domain) : 0;
    const int64_t taken = (others - shared_domains * per_domain) * other_gpus % domain;
    const int64_t in_last = taken > 0 ? fc_min_count(domain - taken, left) : 0;
    const int64_t gaps = shared_domains * (domain - per_domain * other_gpus);
    const int64_t rest = fc_max_count(left - gaps - in_last, 0);
    const int64_t placed = shared_domains * fc_quotient(domain - per_domain * other_gpus, gpus) +
                           fc_quotient(in_last, gpus) +
                           fc_quotient(rest, domain) * fc_quotient(domain, gpus) +
                           fc_quotient(rest % domain, gpus);
    return fc_min_count(placed, fc_quotient(left, gpus));
}
