#include "workloads/training/step/replicas.h"

#include "core/counts.h"

/* One reduction of the gradients and one gather of the weights, over all of a stage's weights. */
typedef struct {
    fc_traffic reduction;
    fc_traffic gather;
    fc_traffic across_shards; /* HSDP's AllReduce between the copies of a shard */
    fc_traffic averaging;     /* of weights, between sites that train alone */
    double buckets;
} exchange;

/* The weights that one group of replicas holds on each GPU. */
typedef struct {
    const fc_replicas *replicas;
    double held, trained;
    double layers;
} holding;

/* ZeRO 3 gathers every weight, and the lower stages those that the step changed: ZeRO 1 in buckets
 * of as many bytes as the gradients'. */
static fc_status add_shard_traffic(const fc_job *job, int64_t zero, const fc_group_path *path,
                                   const holding *weights, double buckets, exchange *sum,
                                   fc_error *error) {
    const fc_element_bytes *bytes = &job->bytes;
    const bool scatters = zero > 0 && job->training->gradient_collective == FC_GRADIENTS_AUTO;
    const double bucket_bytes = weights->trained / buckets * bytes->sent_gradient;
    const double narrowing = bytes->gathered_weight / bytes->sent_gradient;
    const double gathered = zero == 3 ? weights->held : weights->trained;
    const double gathers = zero == 1 ? fc_max(buckets * narrowing, 1) : buckets;
    if (scatters && gathers == buckets * narrowing && gathered == weights->trained) {
        fc_traffic scatter;
        fc_traffic gather;
        FC_TRY(fc_traffic_price_pair(job, path, bucket_bytes, &scatter, &gather, error));
        fc_traffic_add(&sum->reduction, &scatter, buckets);
        fc_traffic_add(&sum->gather, &gather, gathers);
        return FC_OK;
    }
    FC_TRY(fc_traffic_price(job, path, scatters ? FC_OP_REDUCESCATTER : FC_OP_ALLREDUCE,
                            bucket_bytes, buckets, &sum->reduction, error));
    return zero == 0 ? FC_OK
                     : fc_traffic_price(job, path, FC_OP_ALLGATHER,
                                        gathered * bytes->gathered_weight / gathers, gathers,
                                        &sum->gather, error);
}

/* Every sync_steps steps the sites average how far their weights have moved, and wait for the
 * result (Douillard et al., DiLoCo, arXiv 2311.08105). Each of a site's `ranks` sends its share. */
static fc_status add_averaging(const fc_job *job, const fc_siting *siting, const holding *weights,
                               int64_t ranks, exchange *sum, fc_error *error) {
    const fc_group sites = {job->islands, ranks * weights->replicas->group.stride};
    fc_group_path path;
    fc_place_replicas(job, siting, weights->replicas, sites, &path);
    return fc_traffic_price(job, &path, FC_OP_ALLREDUCE,
                            weights->trained * job->bytes.plain / (double)ranks,
                            1 / (double)job->training->sync_steps, &sum->averaging, error);
}

/* Megatron Core's buckets grow with the group, so that a ring's pieces stay large. FSDP sends a
 * layer at a time. A stack that hands out weights tensor by tensor pays each one's way through all
 * the ranks. The operations are those of Rajbhandari et al., arXiv 1910.02054, section 7. */
static fc_status add_exchange(const fc_job *job, const fc_siting *siting, int64_t zero,
                              const holding *weights, exchange *sum, fc_error *error) {
    const fc_replicas *replicas = weights->replicas;
    if (replicas->group.ranks == 1 || weights->held == 0) {
        return FC_OK;
    }
    const fc_kernel_spec *kernels = job->kernels;
    const fc_group shard = {replicas->shard_ranks, replicas->group.stride};
    const double bucket_weights =
        fc_max(kernels->bucket_weights, kernels->bucket_weights_per_rank * (double)shard.ranks);
    const double buckets = fc_max(
        zero > 1 ? weights->layers : fc_min(weights->trained / bucket_weights, 2 * weights->layers),
        1);
    const double bucket_bytes = weights->trained / buckets * job->bytes.sent_gradient;
    sum->buckets = fc_max(sum->buckets, buckets);
    fc_group_path path;
    if (shard.ranks > 1) {
        fc_place_replicas(job, siting, replicas, shard, &path);
        FC_TRY(add_shard_traffic(job, zero, &path, weights, buckets, sum, error));
        if (zero == 1 && kernels->broadcasts_shards && path.network.members > 1) {
            sum->gather.time_s +=
                kernels->shard_broadcast_s * weights->layers * (double)shard.ranks;
        }
    }
    const int64_t in_step = fc_quotient(replicas->group.ranks, job->islands);
    if (shard.ranks < in_step) {
        const fc_group copies = {in_step / shard.ranks, shard.stride * shard.ranks};
        fc_place_replicas(job, siting, replicas, copies, &path);
        FC_TRY(fc_traffic_price(job, &path, FC_OP_ALLREDUCE, bucket_bytes / (double)shard.ranks,
                                buckets, &sum->across_shards, error));
    }
    return job->islands > 1 ? add_averaging(job, siting, weights, in_step, sum, error) : FC_OK;
}

/* Optical switches connect the mesh or the rails, so a collective cannot use both at once. */
static void take_phases_in_turn(const fc_job *job, fc_traffic *traffic) {
    const double in_turn_s = traffic->scale_up_busy_s + traffic->network_busy_s;
    if (in_turn_s * job->kernels->network_slowdown > traffic->time_s) {
        traffic->time_s = in_turn_s * job->kernels->network_slowdown;
        traffic->network_slowed_s = in_turn_s;
        traffic->scale_up_slowed_s = 0;
    }
}

/* The stage with most weights finishes last. */
static const fc_stage *heaviest_stage(const fc_split *split, fc_weights *most) {
    const fc_stage *heaviest = split->stages;
    *most = split->weights[0];
    for (size_t kind = 1; kind < FC_STAGE_KINDS; kind++) {
        const fc_weights *weights = &split->weights[kind];
        if (weights->common + weights->routed > most->common + most->routed) {
            heaviest = &split->stages[kind];
            *most = *weights;
        }
    }
    return heaviest;
}

/* Traffic can start once a bucket's gradients are final, which is during the last backward pass,
 * and weights are needed from the first forward pass on. Interleaved, v - 1 of a rank's v chunks
 * still have p micro-batches to run at that point. Sharded gradients (ZeRO 2) and weights (ZeRO 3)
 * are exchanged again for every p micro-batches. The last bucket has nothing left to hide behind.
 */
static void overlap_exchange(const fc_job *job, const fc_split *split, const fc_cover *cover,
                             const exchange *once, fc_replica_cost *cost) {
    const fc_layout *layout = &split->layout;
    const double micro_batches = (double)split->micro_batches;
    const double stages = (double)layout->pp;
    const double chunks = split->chunks;
    const double rounds = fc_max(micro_batches / stages, 1);
    const double reductions = layout->zero >= 2 ? rounds : 1;
    const double gathers = layout->zero == 3 ? rounds : 1;
    fc_traffic_add(&cost->gradients, &once->reduction, reductions);
    fc_traffic_add(&cost->gradients, &once->across_shards, 1);
    fc_traffic_add(&cost->weights, &once->gather, gathers);

    const fc_traffic forward = cost->weights;
    fc_traffic backward = cost->gradients;
    if (layout->zero == 3) {
        fc_traffic_add(&backward, &forward, 1);
        fc_traffic_add(&cost->weights, &forward, 1);
    }
    const double taken_s = backward.network_busy_s > 0 ? cover->network_taken_s : 0;
    const double free_share = fc_max(1 - taken_s / (cover->forward_s + cover->backward_s), 0);
    const double passes = free_share * fc_last_passes(stages, chunks);
    const double stack_share = layout->zero == 1 ? job->kernels->zero1_overlap : 1;
    const double hideable = job->hideable.data * stack_share * (1 - 1 / once->buckets);
    cost->exposed_s =
        fc_traffic_overlap(job, &forward, gathers * passes * cover->forward_s, hideable).exposed_s +
        fc_traffic_overlap(job, &backward, reductions * passes * cover->backward_s, hideable)
            .exposed_s;
}

fc_status fc_replica_cost_evaluate(const fc_job *job, const fc_split *split,
                                   const fc_siting *siting, const fc_cover *cover,
                                   fc_replica_cost *cost, fc_error *error) {
    fc_weights weights;
    const fc_stage *stage = heaviest_stage(split, &weights);
    const double copies = split->schedule == FC_SCHEDULE_DUALPIPE ? 2 : 1;
    const int64_t zero = split->layout.zero;
    const fc_weights trained = fc_trained_weights(job, &weights);
    cost->trained_weights = copies * (trained.common + trained.routed);
    cost->updated_weights = zero == 0 ? cost->trained_weights : fc_sharded_weights(split, &trained);
    cost->gradients = cost->weights = (fc_traffic){0};
    exchange once;
    once.reduction = once.gather = once.across_shards = once.averaging = (fc_traffic){0};
    once.buckets = 1;
    const holding common = {&split->replicas, copies * weights.common, copies * trained.common,
                            copies * (stage->dense_layers + stage->expert_layers)};
    const holding routed = {&split->expert_replicas, copies * weights.routed,
                            copies * trained.routed, copies * stage->expert_layers};
    FC_TRY(add_exchange(job, siting, zero, &common, &once, error));
    FC_TRY(add_exchange(job, siting, zero, &routed, &once, error));
    if (job->system->alternates) {
        take_phases_in_turn(job, &once.reduction);
        take_phases_in_turn(job, &once.gather);
    }
    overlap_exchange(job, split, cover, &once, cost);
    fc_traffic_add(&cost->gradients, &once.averaging, 1);
    cost->exposed_s += once.averaging.time_s;
    return FC_OK;
}
