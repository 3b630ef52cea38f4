#include "workloads/training/search/batches.h"

#include "core/counts.h"
#include "workloads/training/search/space.h"

/* The least multiple of `unit` whose product with `factor` is a multiple of `whole`. */
static int64_t unit_for(int64_t unit, int64_t factor, int64_t whole) {
    return whole == 1 ? unit
                      : unit * fc_quotient(whole, fc_gcd(whole, unit % whole * factor % whole));
}

fc_packing fc_packing_of(const fc_search_request *request, const fc_layout *layout) {
    const fc_job *job = request->job;
    const int64_t gpus = job->allocation.gpus;
    const int64_t domain = job->system->scale_up_domain;
    const int64_t idle = fc_idle_gpus(domain, gpus, layout);
    fc_packing packing = {
        .width = layout->tp * layout->cp, .most_gpus = gpus, .domain_gpus = domain - idle};
    if (idle > 0) {
        const fc_layout plainest = fc_plainest_layout(&request->given);
        if (!fc_dp_is_fixed(request) || idle > fc_idle_gpus(domain, gpus, &plainest)) {
            packing.most_gpus = fc_min_count(gpus, job->allocation.domains * packing.domain_gpus);
        }
    }
    packing.dp_unit = unit_for(unit_for(1, packing.width, layout->ep * layout->etp), layout->cp,
                               fc_max_count(job->training->shard_group, 1));
    packing.whole_unit =
        unit_for(packing.dp_unit * job->allocation.sites, packing.width, packing.domain_gpus);
    return packing;
}

static int64_t round_down(int64_t count, int64_t unit) {
    return unit == 1 ? count : count < unit ? 0 : fc_quotient(count, unit) * unit;
}

int64_t fc_most_dp(const fc_search_request *request, const fc_packing *packing, int64_t pp) {
    const fc_layout *given = &request->given;
    const int64_t copy_gpus = packing->width * pp;
    if (copy_gpus > packing->most_gpus) {
        return 0;
    }
    const int64_t room = fc_quotient(packing->most_gpus, copy_gpus);
    if (given->dp != FC_AUTO) {
        return given->dp <= room && given->dp % packing->dp_unit == 0 ? given->dp : 0;
    }
    const int64_t most = round_down(room, packing->dp_unit);
    return !fc_dp_is_fixed(request) || most * copy_gpus == request->job->allocation.gpus ? most : 0;
}

int64_t fc_micro_batches_at_most(const fc_batch_walk *walk, int64_t most) {
    if (most < walk->least_micro_batches) {
        return 0;
    }
    return walk->rule == FC_INTERLEAVING_NONE ? most
                                              : fc_interleaved_at_most(walk->rule, walk->pp, most);
}

static int64_t micro_batches_at_least(const fc_batch_walk *walk, int64_t least) {
    const int64_t count = fc_max_count(least, walk->least_micro_batches);
    return walk->rule == FC_INTERLEAVING_NONE
               ? count
               : fc_interleaved_at_least(walk->rule, walk->pp, count);
}

int64_t fc_fewest_micro_batches(const fc_batch_walk *walk) {
    return micro_batches_at_least(walk, fc_quotient(walk->least + walk->dp - 1, walk->dp));
}

static int64_t dp_with_more_micro_batches(const fc_batch_walk *walk) {
    return fc_quotient(walk->most, micro_batches_at_least(walk, walk->micro_batches + 1));
}

/* Goes to the first dp from this one down whose batch is in the window. */
static bool settle(fc_batch_walk *walk, int64_t dp) {
    for (walk->dp = round_down(dp, walk->dp_unit); walk->dp > 0 && walk->dp >= walk->least_dp;
         walk->dp = round_down(dp_with_more_micro_batches(walk), walk->dp_unit)) {
        walk->micro_batches = fc_micro_batches_at_most(walk, fc_quotient(walk->most, walk->dp));
        if (walk->dp * walk->micro_batches >= walk->least) {
            return true;
        }
    }
    return false;
}

/* FC_INTERLEAVING_NONE where any count of micro-batches will do. The stack's rule gives way where
 * the user has left no count to choose. */
static fc_interleaving binding_rule(const fc_search_request *request, int64_t vpp) {
    const fc_layout *given = &request->given;
    const bool is_forced = given->vpp != FC_AUTO && given->pp != FC_AUTO &&
                           fc_dp_is_fixed(request) && given->global_batch != FC_AUTO &&
                           given->micro_batch != FC_AUTO;
    return vpp == 1 || is_forced ? FC_INTERLEAVING_NONE
                                 : request->job->training->rules.interleaving;
}

static void set_rules(const fc_search_request *request, const fc_layout *layout,
                      fc_batch_walk *walk) {
    const int64_t micro_batch = layout->micro_batch;
    walk->least = fc_quotient(request->batches.least + micro_batch - 1, micro_batch);
    walk->most = fc_quotient(request->batches.most, micro_batch);
    walk->pp = layout->pp;
    walk->least_micro_batches =
        fc_least_micro_batches(request->job->training->schedule, layout->pp, layout->vpp);
    walk->rule = binding_rule(request, layout->vpp);
}

int64_t fc_nearest_micro_batches(const fc_search_request *request, const fc_layout *layout,
                                 double wanted) {
    fc_batch_walk walk;
    set_rules(request, layout, &walk);
    walk.dp = layout->dp;
    const int64_t fewest = fc_fewest_micro_batches(&walk);
    const int64_t below = fc_max_count(fc_micro_batches_at_most(&walk, (int64_t)wanted), fewest);
    const int64_t above = micro_batches_at_least(&walk, below + 1);
    const bool is_nearer = (double)(below * above) < wanted * wanted &&
                           above * layout->dp * layout->micro_batch <= layout->global_batch;
    return is_nearer ? above : below;
}

bool fc_batch_walk_start(const fc_search_request *request, const fc_packing *packing,
                         const fc_layout *layout, fc_batch_walk *walk) {
    const int64_t dp = fc_most_dp(request, packing, layout->pp);
    set_rules(request, layout, walk);
    walk->least_dp = fc_dp_is_fixed(request) ? dp : 0;
    walk->dp_unit = packing->dp_unit;
    walk->whole_unit = packing->whole_unit;
    return settle(walk, dp);
}

bool fc_batch_walk_next(fc_batch_walk *walk, int64_t stop_dp) {
    const int64_t whole_dp = round_down(walk->dp, walk->whole_unit);
    int64_t dp = dp_with_more_micro_batches(walk);
    dp = whole_dp < walk->dp ? fc_max_count(dp, whole_dp) : dp;
    return settle(walk, stop_dp < walk->dp ? fc_max_count(dp, stop_dp) : dp);
}
