#include "workloads/training/step/layout.h"

#include <inttypes.h>

#include "core/counts.h"

static fc_status check_heads(const fc_job *job, const fc_layout *layout, fc_error *error) {
    const fc_model_spec *shape = &job->model.shape;
    if (!fc_divides(layout->tp, shape->heads)) {
        return FC_REFUSE(error, "training.tp is %" PRId64 "; it must divide the %" PRId64 " heads",
                         layout->tp, shape->heads);
    }
    if (!fc_divides(layout->tp, shape->kv_heads) && !fc_divides(shape->kv_heads, layout->tp)) {
        return FC_REFUSE(error,
                         "training.tp is %" PRId64 "; it must divide the %" PRId64
                         " key-value heads or be a multiple of them",
                         layout->tp, shape->kv_heads);
    }
    const int64_t recurrent_heads = shape->recurrent_heads;
    if (!fc_divides(layout->tp * layout->cp, recurrent_heads) ||
        !fc_divides(layout->tp, shape->state_groups)) {
        return FC_REFUSE(error,
                         "training.tp x cp is %" PRId64 " x %" PRId64
                         "; it must divide the %" PRId64 " recurrent heads, and tp their %" PRId64
                         " groups",
                         layout->tp, layout->cp, recurrent_heads, shape->state_groups);
    }
    if (layout->cp == 1) {
        return FC_OK;
    }
    if (!fc_divides(layout->cp, job->training->seq_len)) {
        return FC_REFUSE(error,
                         "training.cp is %" PRId64 "; it must divide training.seq_len, %" PRId64,
                         layout->cp, job->training->seq_len);
    }
    if (job->training->context_exchange == FC_CONTEXT_ALLTOALL &&
        shape->heads % (layout->tp * layout->cp) != 0) {
        return FC_REFUSE(error,
                         "training.tp x training.cp is %" PRId64 "; it must divide the %" PRId64
                         " heads unless training.context_exchange is ring",
                         layout->tp * layout->cp, shape->heads);
    }
    return FC_OK;
}

static fc_status check_experts(const fc_job *job, const fc_layout *layout, fc_error *error) {
    const int64_t experts = job->model.shape.experts;
    if (experts == 0) {
        if (layout->ep == 1 && layout->etp == 1) {
            return FC_OK;
        }
        return FC_REFUSE(error,
                         "training.ep is %" PRId64 " and training.etp is %" PRId64
                         ", but the model has no experts; both must be 1",
                         layout->ep, layout->etp);
    }
    if (!fc_divides(layout->ep, experts)) {
        return FC_REFUSE(error,
                         "training.ep is %" PRId64 "; it must divide the %" PRId64 " experts",
                         layout->ep, experts);
    }
    return FC_OK;
}

/* A group that leaves the optical mesh needs the rails in every layer. */
static fc_status check_mesh(const fc_job *job, const fc_layout *layout, fc_error *error) {
    const int64_t mesh_gpus = job->system->scale_up_domain;
    const int64_t widest = fc_max_count(layout->tp * layout->cp, layout->ep * layout->etp);
    if (widest > mesh_gpus || !fc_divides(layout->tp * layout->cp, mesh_gpus) ||
        !fc_divides(layout->ep * layout->etp, mesh_gpus)) {
        return FC_REFUSE(error,
                         "tensor, context or expert groups of up to %" PRId64 " GPUs leave the "
                         "optical mesh, so their traffic does not alternate; tp x cp and ep x etp "
                         "must divide its %" PRId64 " GPUs",
                         widest, mesh_gpus);
    }
    return FC_OK;
}

fc_status fc_check_groups(const fc_job *job, const fc_layout *layout, fc_error *error) {
    FC_TRY(check_heads(job, layout, error));
    FC_TRY(check_experts(job, layout, error));
    return job->system->alternates ? check_mesh(job, layout, error) : FC_OK;
}

/* The optical switches give every transceiver to one kind of traffic at a time, twice a step. */
static fc_status check_alternation(const fc_layout *layout, fc_error *error) {
    if (layout->pp > 1) {
        return FC_REFUSE(error,
                         "training.pp is %" PRId64 ", but pipeline traffic runs all through the "
                         "step and does not alternate; optical-alternating needs training.pp=1",
                         layout->pp);
    }
    if (layout->zero > 1) {
        return FC_REFUSE(error,
                         "training.zero is %" PRId64 ", whose traffic runs in every layer and does "
                         "not alternate; optical-alternating needs training.zero=0 or 1",
                         layout->zero);
    }
    return FC_OK;
}

int64_t fc_most_vpp(const fc_job *job, int64_t pp) {
    const fc_model_spec *shape = &job->model.shape;
    return fc_quotient(shape->layers + shape->mtp_layers + FC_EXTRA_CHUNKS, pp);
}

int64_t fc_least_micro_batches(fc_pipeline_schedule schedule, int64_t pp, int64_t vpp) {
    if (schedule == FC_SCHEDULE_DUALPIPE) {
        return 2 * pp;
    }
    return vpp > 1 || schedule == FC_SCHEDULE_ZERO_BUBBLE ? pp : 1;
}

static fc_status check_schedule(const fc_job *job, const fc_split *split, fc_error *error) {
    const fc_layout *layout = &split->layout;
    const fc_pipeline_schedule schedule = split->schedule;
    const int64_t layers = job->model.shape.layers + job->model.shape.mtp_layers;
    if (layout->vpp > 1 && layout->pp == 1) {
        return FC_REFUSE(error, "training.vpp is %" PRId64 "; it must be 1 without a pipeline",
                         layout->vpp);
    }
    if (layout->vpp > 1 && schedule != FC_SCHEDULE_INTERLEAVED &&
        schedule != FC_SCHEDULE_ZERO_BUBBLE) {
        return FC_REFUSE(error,
                         "training.vpp is %" PRId64 "; it must be 1 when training.schedule is %s",
                         layout->vpp, fc_schedule_names[schedule]);
    }
    if (layout->vpp > fc_most_vpp(job, layout->pp)) {
        return FC_REFUSE(error,
                         "training.pp x training.vpp is %" PRId64 " x %" PRId64
                         "; the model's %" PRId64 " layers fill at most %" PRId64 " virtual stages",
                         layout->pp, layout->vpp, layers, layers + FC_EXTRA_CHUNKS);
    }
    if (schedule == FC_SCHEDULE_DUALPIPE && layout->pp % 2 != 0) {
        return FC_REFUSE(error, "training.pp is %" PRId64 "; dualpipe needs an even number",
                         layout->pp);
    }
    const int64_t least = fc_least_micro_batches(schedule, layout->pp, layout->vpp);
    if (split->micro_batches < least) {
        return FC_REFUSE(error,
                         "the %s schedule needs at least %" PRId64 " micro-batches in each "
                         "pipeline and gets %" PRId64 "; raise training.global_batch, or lower "
                         "training.micro_batch or training.pp",
                         fc_schedule_names[schedule], least, split->micro_batches);
    }
    return FC_OK;
}

void fc_split_recompute(const fc_job *job, fc_recompute recompute, fc_split *split) {
    const fc_layout *layout = &split->layout;
    const fc_pipeline_schedule schedule = split->schedule;
    split->layout.recompute = recompute;
    split->pairs_passes =
        split->micro_batches > 1 && schedule != FC_SCHEDULE_GPIPE &&
        (layout->pp == 1 || layout->vpp > 1 || schedule == FC_SCHEDULE_DUALPIPE) &&
        (recompute != FC_RECOMPUTE_FULL || job->training->rules.overlaps_recomputed_experts);
}

void fc_split_schedule(const fc_job *job, int64_t micro_batches, int64_t vpp, fc_split *split) {
    fc_layout *layout = &split->layout;
    layout->vpp = vpp;
    layout->global_batch = split->dp * layout->micro_batch * micro_batches;
    split->micro_batches = micro_batches;
    split->schedule = job->training->schedule;
    if (split->schedule == FC_SCHEDULE_AUTO) {
        split->schedule = vpp > 1 ? FC_SCHEDULE_INTERLEAVED : FC_SCHEDULE_1F1B;
    }
    split->chunks = 1;
    split->group = layout->pp;
    if (vpp > 1) {
        split->chunks = fc_even_chunks(fc_stage_layers(job, layout->pp), vpp);
        split->group =
            fc_interleaved_group(job->training->rules.interleaving, layout->pp, micro_batches);
    }
}

double fc_straggler_share(const fc_job *job, int64_t gpus) {
    return job->kernels->straggler_spread * fc_expected_largest((double)gpus);
}

int64_t fc_idle_gpus(int64_t domain, int64_t gpus, const fc_layout *layout) {
    const int64_t spans[] = {layout->tp, layout->tp * layout->cp, layout->etp,
                             layout->etp * layout->ep};
    int64_t widest = 1;
    for (size_t i = 0; i < FC_COUNT_OF(spans); i++) {
        widest = spans[i] <= domain ? fc_max_count(widest, spans[i]) : widest;
    }
    return gpus > domain ? domain - fc_quotient(domain, widest) * widest : 0;
}

static fc_replicas replicas_of(const fc_job *job, fc_group group) {
    const int64_t ranks = group.ranks;
    const int64_t shard_group = job->training->shard_group;
    const int64_t sharing = job->islands > 1 ? fc_ceil_div(ranks, job->islands) : ranks;
    const int64_t shard_ranks = shard_group == FC_AUTO ? sharing : fc_gcd(shard_group, sharing);
    return (fc_replicas){
        .group = group, .shard_ranks = shard_ranks, .shard_share = 1 / (double)shard_ranks};
}

void fc_split_replicate(const fc_job *job, int64_t dp, fc_split *split) {
    const fc_layout *layout = &split->layout;
    split->layout.dp = split->dp = dp;
    split->gpus = fc_layout_gpus(layout);
    split->idle_gpus = fc_idle_gpus(job->system->scale_up_domain, split->gpus, layout);
    split->replicas = replicas_of(job, fc_rank_group(fc_layout_grid(layout), FC_RANKS_COPIES));
    split->expert_replicas =
        replicas_of(job, fc_rank_group(fc_layout_grid(layout), FC_RANKS_EXPERT_COPIES));
}

static fc_status check_shard_group(const fc_job *job, const fc_split *split, fc_error *error) {
    const int64_t shard_group = job->training->shard_group;
    if (shard_group == FC_AUTO) {
        return FC_OK;
    }
    if (split->layout.zero == 0) {
        return FC_REFUSE(error,
                         "training.shard_group is %" PRId64 ", but training.zero=0 shards nothing",
                         shard_group);
    }
    if (!fc_divides(shard_group, split->replicas.group.ranks)) {
        return FC_REFUSE(error,
                         "training.shard_group is %" PRId64 "; it must divide the %" PRId64
                         " data- and context-parallel ranks",
                         shard_group, split->replicas.group.ranks);
    }
    return FC_OK;
}

static fc_status count_replicas(const fc_job *job, const fc_layout *layout, int64_t *dp,
                                fc_error *error) {
    const int64_t gpus = job->allocation.gpus;
    const int64_t model_gpus = layout->tp * layout->cp * layout->pp;
    const int64_t most = model_gpus > gpus ? 0 : fc_quotient(gpus, model_gpus);
    *dp = layout->dp != FC_AUTO ? layout->dp : most;
    if (*dp > most) {
        return FC_REFUSE(error,
                         "training.tp x cp x pp x dp is %" PRId64 " x %" PRId64 " x %" PRId64
                         " x %" PRId64 "; it can be at most %s, %" PRId64,
                         layout->tp, layout->cp, layout->pp, *dp, job->allocation.size_key, gpus);
    }
    if (layout->dp == FC_AUTO && (most == 0 || most * model_gpus != gpus)) {
        return FC_REFUSE(error,
                         "training.tp x cp x pp is %" PRId64 " x %" PRId64 " x %" PRId64
                         " = %" PRId64 "; it must divide %s, %" PRId64 "%s",
                         layout->tp, layout->cp, layout->pp, model_gpus, job->allocation.size_key,
                         gpus, most > 0 ? ", unless training.dp leaves the rest idle" : "");
    }
    return FC_OK;
}

static fc_status check_replicas(const fc_layout *layout, int64_t dp, fc_error *error) {
    const int64_t stage_gpus = dp * layout->tp * layout->cp;
    if (layout->ep * layout->etp > stage_gpus ||
        !fc_divides(layout->ep * layout->etp, stage_gpus)) {
        return FC_REFUSE(error,
                         "training.ep x training.etp is %" PRId64 " x %" PRId64
                         "; it must divide the %" PRId64 " GPUs of a pipeline stage",
                         layout->ep, layout->etp, stage_gpus);
    }
    const int64_t at_once = dp * layout->micro_batch;
    if (at_once > layout->global_batch || !fc_divides(at_once, layout->global_batch)) {
        return FC_REFUSE(error,
                         "training.global_batch is %" PRId64 "; it must be a multiple of %" PRId64
                         ": %" PRId64 " data-parallel ranks x training.micro_batch %" PRId64,
                         layout->global_batch, at_once, dp, layout->micro_batch);
    }
    return FC_OK;
}

fc_status fc_split_prepare(const fc_job *job, const fc_layout *layout, fc_split *split,
                           fc_error *error) {
    int64_t dp = 0;
    FC_TRY(count_replicas(job, layout, &dp, error));
    if (layout->pp > job->model.shape.layers) {
        return FC_REFUSE(error,
                         "training.pp is %" PRId64 "; it can be at most the %" PRId64 " layers",
                         layout->pp, job->model.shape.layers);
    }
    FC_TRY(fc_check_groups(job, layout, error));
    if (job->system->alternates) {
        FC_TRY(check_alternation(layout, error));
    }
    FC_TRY(check_replicas(layout, dp, error));
    split->layout = *layout;
    fc_fill_stages(job, layout->pp, split->stages);
    fc_split_weigh(job, split);
    fc_split_replicate(job, dp, split);
    FC_TRY(check_shard_group(job, split, error));
    fc_split_schedule(job, fc_quotient(layout->global_batch, dp * layout->micro_batch), layout->vpp,
                      split);
    fc_split_recompute(job, layout->recompute, split);
    split->straggler_share = fc_straggler_share(job, split->gpus);
    return check_schedule(job, split, error);
}
