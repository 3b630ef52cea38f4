/* Each token goes to k experts, drawn evenly without repeats from those that routing allows.
 * Combine retraces dispatch, so the two move the same number of copies. The three kernels
 * are DeepEP's low-latency and normal ones (DeepSeek-V3, arXiv:2412.19437, 3.2.2) and
 * TensorRT-LLM's exchange on NVL72. */
#include "model/moe.h"

#include <math.h>

#include <gsl/gsl_pow_int.h>

#include "model/algorithms/schedule.h"

static const fc_algorithm algorithms[] = {FC_ALGORITHM_HIERARCHICAL, FC_ALGORITHM_PER_RANK,
                                          FC_ALGORITHM_DIRECT};

/* The distinct places that the mean token reaches. */
typedef struct {
    double experts, ranks, domains;
} reach;

/* Of `units` that share E experts, k draws reach units x (1 - C(E - e, k) / C(E, k)), e = E /
 * units (the hypergeometric law; Yao, CACM 20(4), 1977). The ratio is a product of k terms, taken
 * here at their middle one. */
static double distinct(double units, double experts, int64_t top_k) {
    const double draws = (double)top_k;
    const double pool = fc_max(fc_max(experts, units), draws);
    const double missed = fc_max(1 - pool / (units * (pool - (draws - 1) / 2)), 0);
    return fc_min(units * (1 - gsl_pow_uint(missed, (unsigned)top_k)), draws);
}

/* Node-limited routing (arXiv:2412.19437, 2.1.2) first picks the nodes, then draws among their
 * experts. It is there to spare the network, so a whole scale-up domain counts as one node. */
static inline reach reach_of(const fc_group_path *path, const fc_moe_exchange *exchange) {
    const double ranks = (double)path->ranks;
    const double experts = (double)exchange->experts;
    const int64_t top_k = exchange->top_k;
    const int64_t open_ranks =
        exchange->max_nodes_per_token * fc_max_count(path->ranks_per_node, path->scale_up.members);
    reach places = {.experts = (double)top_k, .domains = 1};
    if (path->network.members > 1) {
        places.domains = distinct((double)path->network.members, experts, top_k);
    }
    if (open_ranks == 0 || open_ranks >= path->ranks) {
        places.ranks = distinct(ranks, experts, top_k);
        return places;
    }
    const double open_experts = experts * (double)open_ranks / ranks;
    places.ranks = distinct((double)open_ranks, open_experts, top_k);
    places.domains = fc_min(places.domains,
                            distinct((double)exchange->max_nodes_per_token, open_experts, top_k));
    return places;
}

/* A switch that copies delivers one copy to each rank, however many of its experts want it. */
static bool is_multicast(const fc_fabric_path *fabric, fc_op op) {
    return op == FC_OP_DISPATCH && fc_fabric_multicasts(fabric);
}

static inline fc_moe_copies copies_of(const fc_group_path *path, fc_op op, fc_algorithm algorithm,
                                      const reach *places) {
    const double home = (double)path->scale_up.members / (double)path->ranks;
    if (algorithm == FC_ALGORITHM_HIERARCHICAL) {
        return (fc_moe_copies){.scale_up = places->ranks,
                               .network =
                                   places->domains * (1 - 1 / (double)path->network.members)};
    }
    const double away = fc_far_peers(path) / (double)path->ranks;
    const double each = algorithm == FC_ALGORITHM_DIRECT ? places->experts : places->ranks;
    return (fc_moe_copies){
        .scale_up = (is_multicast(&path->scale_up, op) ? places->ranks : each) * home,
        .network = (is_multicast(&path->network, op) ? places->ranks : each) * away};
}

fc_moe_copies fc_moe_copies_of(const fc_group_path *path, const fc_moe_exchange *exchange,
                               fc_algorithm algorithm) {
    const reach places = reach_of(path, exchange);
    return copies_of(path, exchange->op, algorithm, &places);
}

static double adding_efficiency(const fc_call *call) {
    return call->op == FC_OP_COMBINE ? call->library->moe.combine_efficiency : 1;
}

static double kernel_efficiency(const fc_call *call, fc_algorithm algorithm) {
    const fc_moe_kernels *kernels = &call->library->moe;
    if (is_multicast(call->scale_up.path, call->op)) {
        return 1; /* the switch makes the copies, and the receiver's port sets the pace */
    }
    const double adding = adding_efficiency(call);
    if (algorithm == FC_ALGORITHM_HIERARCHICAL) {
        return adding * kernels->fan_out_efficiency;
    }
    return adding * (algorithm == FC_ALGORITHM_DIRECT ? kernels->direct_efficiency
                                                      : kernels->per_rank_efficiency);
}

static double network_s_per_byte(const fc_call *call, bool stays_on_rail) {
    const fc_leg *network = &call->network;
    const double efficiency = call->library->moe.network_efficiency;
    return fc_max(network->s_per_byte,
                  stays_on_rail ? fc_exchange_s_per_byte(
                                      network, network->path->exchange_bytes_per_s, efficiency)
                                : fc_cross_rail_s_per_byte(call, efficiency));
}

/* What dispatch and combine have in common. */
typedef struct {
    fc_call call;
    reach places;
    double scatter; /* moe_routing_scatter x log2 n, over the tokens */
    double framing; /* a copy with its scales and expert numbers, over the bare token */
    double scale_up_s_per_byte, rail_s_per_byte, cross_rail_s_per_byte;
} routes;

static inline void prepare_routes(const fc_group_path *path, const fc_moe_exchange *exchange,
                                  routes *self) {
    fc_call *call = &self->call;
    fc_call_prepare(path, exchange->op, 0, call);
    self->places = reach_of(path, exchange);
    self->scale_up_s_per_byte = fc_all_to_all_s_per_byte(call, &call->scale_up);
    self->scatter = path->library->moe.routing_scatter * (double)fc_ceil_log2(path->ranks) /
                    fc_max(exchange->tokens, 1);
    const bool crosses = path->network.members > 1;
    self->rail_s_per_byte = crosses ? network_s_per_byte(call, true) : 0;
    self->cross_rail_s_per_byte =
        crosses && fc_path_joins_all(path) ? network_s_per_byte(call, false) : 0;
}

/* The same SMs forward from one fabric to the other, so two stages of like length hinder each
 * other: time = longer x (1 + interference x (shorter / longer)^2). */
static void couple_stages(double interference, fc_load *inner, fc_load *outer) {
    fc_load *longer = outer->transfer_s > inner->transfer_s ? outer : inner;
    const double shorter_s = fc_min(inner->transfer_s, outer->transfer_s);
    longer->transfer_s += interference * shorter_s * shorter_s / longer->transfer_s;
}

/* Every rank waits for the one that chance gives most. A count of c copies, each drawn with
 * probability p, has the variance c (1 - p), and the largest of n such counts lies about
 * sqrt(log2 n) deviations above the mean (1.7 for n = 8 and 2.8 for 256, where the normal law has
 * 1.4 and 2.8). So the busiest has 1 + sqrt(log2 n x (1 - p) / c) times the mean. */
static inline double busiest_over_mean(const routes *self, double copies, double chance) {
    return copies > 0 ? 1 + sqrt(self->scatter * fc_max(1 - chance, 0) / copies) : 1;
}

/* Replaces `best` if this algorithm is faster. False if its network bytes alone take longer. */
static bool compete(const routes *self, fc_algorithm algorithm, fc_collective_time *best) {
    const fc_call *call = &self->call;
    const fc_moe_copies copies = copies_of(call->path, call->op, algorithm, &self->places);
    const bool fans_out = algorithm == FC_ALGORITHM_HIERARCHICAL;
    const double payload_bytes = copies.scale_up * call->size_bytes;
    const double network_bytes = copies.network * call->size_bytes;
    const double network_s = network_bytes * self->framing *
                             (fans_out ? self->rail_s_per_byte : self->cross_rail_s_per_byte);
    if (network_s >= best->time_s) {
        return false;
    }
    const fc_moe_kernels *kernels = &call->library->moe;
    const double chance =
        algorithm == FC_ALGORITHM_DIRECT ? 0 : self->places.ranks / (double)call->path->ranks;
    const double kernel_bytes =
        payload_bytes * self->framing * busiest_over_mean(self, copies.scale_up, chance);
    fc_schedule exchange;
    fc_load *inner = &exchange.scale_up;
    fc_load *outer = &exchange.network;
    fc_schedule_begin(call, &exchange, FC_STYLE_FLAT);
    fc_load_far(inner, &call->scale_up, 1, payload_bytes * call->scale_up.others);
    fc_load_far(outer, &call->network, kernels->network_hops, network_bytes);
    inner->fill_s = outer->fill_s = 0; /* tokens are chunks of a fixed size */
    inner->transfer_s =
        kernel_bytes * self->scale_up_s_per_byte / kernel_efficiency(call, algorithm);
    outer->transfer_s =
        network_s *
        busiest_over_mean(self, copies.network,
                          fans_out ? self->places.domains / call->network.members : chance);
    exchange.start_s += kernels->start_s + (fans_out ? kernels->layout_s : 0);
    if (call->network.members > 1 && fans_out && !call->takes_turns) {
        fc_load_hold(inner, kernel_bytes / (kernels->forward_bytes_per_s * adding_efficiency(call)),
                     FC_LIMIT_CHANNELS);
        couple_stages(kernels->stage_interference, inner, outer);
    }
    fc_schedule_compete(call, &exchange, algorithm, best);
    return true;
}

/* The busiest rank receives `imbalance` times the mean, and every rank waits for it. */
static fc_status price(routes *self, const fc_moe_exchange *exchange, fc_op op, double token_bytes,
                       fc_collective_time *time, fc_error *error) {
    const fc_algorithm asked = exchange->algorithm;
    fc_call *call = &self->call;
    const fc_group_path *path = call->path;
    if (path->ranks <= 1) {
        *time = (fc_collective_time){.algorithm = asked};
        return FC_OK;
    }
    call->op = op;
    call->size_bytes = exchange->tokens * token_bytes * exchange->imbalance;
    self->framing = 1 + path->library->moe.token_overhead_bytes / token_bytes;
    time->time_s = INFINITY;
    for (size_t i = 0; i < FC_COUNT_OF(algorithms); i++) {
        const fc_algorithm algorithm = algorithms[i];
        if ((asked == FC_ALGORITHM_AUTO || asked == algorithm) &&
            (algorithm == FC_ALGORITHM_HIERARCHICAL || fc_path_joins_all(path))) {
            if (!compete(self, algorithm, time) && algorithm == FC_ALGORITHM_PER_RANK) {
                break; /* direct sends at least as many copies by the same routes */
            }
        }
    }
    if (time->time_s == INFINITY) {
        return FC_REFUSE(
            error, "collective.algorithm: %s cannot run this %s; allowed: auto, hierarchical%s",
            fc_algorithm_names[asked], fc_op_names[op],
            fc_path_joins_all(path) ? ", direct, per-rank"
                                    : ", since the rails of this network.topology do not meet");
    }
    time->sms = path->library->moe.sms;
    return FC_OK;
}

fc_status fc_moe_work_out(const fc_group_path *path, const fc_moe_exchange *exchange,
                          fc_collective_time *time, fc_terms *terms, fc_error *error) {
    routes self;
    prepare_routes(path, exchange, &self);
    self.call.terms = terms;
    return price(&self, exchange, exchange->op, exchange->token_bytes, time, error);
}

fc_status fc_moe_evaluate(const fc_group_path *path, const fc_moe_exchange *exchange,
                          fc_collective_time *time, fc_error *error) {
    return fc_moe_work_out(path, exchange, time, NULL, error);
}

fc_status fc_moe_round_trip(const fc_group_path *path, const fc_moe_exchange *dispatch,
                            double combine_token_bytes, fc_collective_time time[2],
                            fc_error *error) {
    routes self;
    prepare_routes(path, dispatch, &self);
    FC_TRY(price(&self, dispatch, FC_OP_DISPATCH, dispatch->token_bytes, &time[0], error));
    return price(&self, dispatch, FC_OP_COMBINE, combine_token_bytes, &time[1], error);
}
