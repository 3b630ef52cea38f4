/* In their usual order, ranks fill one site after another, so a pipeline's stages cross between
 * sites and each stage's replicas stay in one. The other way gives every site whole copies of the
 * model, so that only gradients and weights cross, as in NVIDIA's NeMo across two sites (2025). */
#include "workloads/training/step/siting.h"

#include <inttypes.h>

#include "core/counts.h"

/* A whole copy holds every expert, so it may take several data-parallel ranks. */
static int64_t whole_copies(const fc_split *split) {
    return fc_gcd(split->dp, split->expert_replicas.group.ranks);
}

/* Sites that train alone must be equals, and all take part. */
static bool deals_copies(const fc_job *job, const fc_split *split, const fc_allocation *used) {
    const int64_t copies = whole_copies(split);
    if (job->islands > 1) {
        return used->sites == job->islands && fc_divides(used->sites, copies);
    }
    return copies >= used->sites &&
           fc_ceil_div(copies, used->sites) * (split->gpus / copies) <= job->system->sites.gpus;
}

static fc_status refuse_split(const fc_job *job, const fc_split *split, int64_t sites,
                              fc_error *error) {
    const bool wants_stages = job->training->site_split == FC_SITE_SPLIT_PP;
    if (wants_stages && job->islands > 1) {
        return FC_REFUSE(error,
                         "training.sync_steps is %" PRId64 ", but sites can train alone only "
                         "with whole copies of the model; set training.site_split to dp or auto",
                         job->training->sync_steps);
    }
    if (wants_stages) {
        return FC_REFUSE(error,
                         "training.pp is %" PRId64 "; under training.site_split=pp it must "
                         "be a multiple of the %" PRId64 " sites",
                         split->layout.pp, sites);
    }
    return FC_REFUSE(error,
                     "%s gives each of the %" PRId64 " sites whole copies of the model, but "
                     "this layout has %" PRId64 "; lower training.pp, training.tp or training.ep",
                     job->islands > 1 ? "training.sync_steps" : "training.site_split=dp",
                     fc_max_count(sites, job->islands), whole_copies(split));
}

fc_status fc_sitings_of(const fc_job *job, const fc_split *split, fc_siting *sitings, size_t *count,
                        fc_error *error) {
    fc_siting *siting = sitings;
    siting->used = siting->one_part =
        fc_allocation_spaced(job->system, &job->allocation, split->gpus, split->idle_gpus);
    siting->split = FC_SITE_SPLIT_AUTO;
    siting->whole_sites = 1;
    *count = 1;
    const int64_t sites = siting->used.sites;
    if (sites == 1 && job->islands == 1) {
        return FC_OK;
    }
    const fc_siting in_order = *siting;
    const fc_site_split wanted = job->training->site_split;
    if (wanted != FC_SITE_SPLIT_PP && deals_copies(job, split, &in_order.used)) {
        const int64_t copies = whole_copies(split);
        siting->split = FC_SITE_SPLIT_DP;
        siting->whole_sites = sites;
        siting->one_part = fc_allocation_spaced(job->system, &job->allocation,
                                                fc_ceil_div(copies, sites) * (split->gpus / copies),
                                                split->idle_gpus);
        siting++;
    }
    const bool is_last_resort = wanted == FC_SITE_SPLIT_AUTO && siting == sitings;
    if (wanted != FC_SITE_SPLIT_DP && job->islands == 1 &&
        (fc_divides(sites, split->layout.pp) || is_last_resort)) {
        *siting = in_order;
        siting->split = split->layout.pp > 1 ? FC_SITE_SPLIT_PP : FC_SITE_SPLIT_DP;
        siting++;
    }
    *count = (size_t)(siting - sitings);
    return *count > 0 ? FC_OK : refuse_split(job, split, sites, error);
}

void fc_place_replicas(const fc_job *job, const fc_siting *siting, const fc_replicas *replicas,
                       fc_group group, fc_group_path *path) {
    const fc_group *all = &replicas->group;
    if (siting->whole_sites > 1 &&
        group.ranks * group.stride > fc_ceil_div(all->ranks, siting->whole_sites) * all->stride) {
        fc_system_place_across_sites(job->system, &siting->used, group, path);
    } else {
        fc_system_place(job->system, &siting->one_part, group, path);
    }
}
