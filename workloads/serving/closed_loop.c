/* A replica is never idle, so the work of one round of requests gives the length of a round, and by
 * Little's law the mean latency. What remains is to split that between the first token and the
 * rest. Users are shared evenly between the replicas. */
#include "workloads/serving/closed_loop.h"

#include <math.h>

#include "workloads/serving/root.h"

/* Requests that each user sends, and those in service at once. */
typedef struct {
    double users;
    double rounds;
    double admitted;
} loop;

static double middle_s(fc_wave wave) {
    return (wave.first_s + wave.last_s) / 2;
}

/* Users drift apart as their answers differ: after k rounds two of them are N(0, 2 k sd^2) steps
 * apart, so they meet in a given step with chance 1 / (2 sqrt(pi k) sd), until they are spread over
 * a whole round. The mean of 1 / sqrt(k) up to K is about 2 / (1 + sqrt K). */
static double scatter_steps(const fc_traffic_shape *traffic, double rounds) {
    const double deviation = traffic->mix.output_spread * traffic->decode_steps;
    const double drift = sqrt(M_PI) * deviation * (1 + sqrt(fc_max(rounds - 1, 1)));
    return 1 + fc_min(drift, traffic->decode_steps);
}

/* The run ends with its slowest user, who decodes almost alone. Quick users take over requests from
 * slow ones, as do those that wait for a slot, which evens them out but leaves the last round half
 * full. The largest of n normal samples lies about 0.6 deviations under its bound. */
static double drain_steps(const fc_traffic_shape *traffic, const loop *self) {
    const double under_bound = 0.6;
    const double spread = traffic->mix.output_spread;
    const double deviate = fc_max(fc_expected_largest(self->admitted) - under_bound, 0);
    const double slowest = deviate * spread * (1 + spread * deviate / 6);
    const double rounds = self->users * self->rounds / self->admitted;
    const double evened = slowest / 2 + fc_min(rounds - 1, 1) * (1 - 1 / self->admitted) / 2;
    const double waiting = fc_min(self->users / self->admitted - 1, 1);
    const double drifted = fc_min(slowest * sqrt(rounds), fc_max(evened, slowest));
    return traffic->decode_steps * (drifted + waiting * fc_max(evened - drifted, 0));
}

/* Of a round, the part that the first requests spend waiting for a slot: they are let in one batch
 * at a time. */
static double first_wait_share(const loop *self) {
    const double batches = self->users / self->admitted;
    const double whole = floor(batches);
    return whole * (batches - (whole + 1) / 2) / batches;
}

/* The first requests lie evenly around their mean, but the last waits for every batch before its
 * own, each of which takes `batch_s`. */
static void set_first_round(fc_delay *ttft, const loop *self, double first_s, double mean_s,
                            double batch_s) {
    const double earlier_batches = ceil(self->users / self->admitted) - 1;
    ttft->wave_share = 1 / self->rounds;
    ttft->wave_first = first_s;
    ttft->wave_mean = fc_max(mean_s, first_s);
    ttft->wave_last = fc_max(2 * ttft->wave_mean - first_s, first_s + earlier_batches * batch_s);
}

/* In the first round a request's stalls depend on its place in the wave, and weigh more on a short
 * answer. Later they vary only with the few prompts that its life may or may not span. */
static fc_delay time_per_token(const fc_traffic_shape *traffic, const loop *self, double life_s,
                               double decode_s) {
    const double tokens = traffic->mix.output_tokens - 1;
    if (tokens <= 0) {
        return (fc_delay){0};
    }
    const double least_s = traffic->decode_steps * decode_s / tokens;
    const double mean_s = fc_max(life_s / tokens, least_s);
    const double stalls_s = mean_s - least_s;
    const double spread = traffic->mix.output_spread;
    const double first_share = self->admitted / (self->users * self->rounds);
    const double reach_s = stalls_s * (1 + 2 * spread) / (2 - first_share);
    const double varied =
        fc_min((spread + 1 / self->admitted) / sqrt(self->admitted) + spread * spread / 8, 1.0 / 3);
    return (fc_delay){.usual = {mean_s, stalls_s * stalls_s * varied / 2, 0},
                      .least = least_s,
                      .wave_share = first_share,
                      .wave_first = mean_s - reach_s,
                      .wave_last = mean_s + reach_s,
                      .wave_mean = mean_s};
}

/* A whole batch of prompts that arrives at once meets cold connections and caches, and trickles in.
 * That costs each prompt a fixed time, but never more than its own prefill again. */
static fc_prompt_costs cold_costs(const fc_replica *replica, fc_prompt_costs costs) {
    const double cold_s = replica->job->kernels->cold_prompt_s;
    costs.prompt_s += cold_s * costs.prompt_s / (cold_s + costs.prompt_s);
    return costs;
}

/* A later request waits for the running step, which began as its user's last request ended. Both
 * that step and its own hold a Poisson number of other prompts. */
static fc_cumulants later_prefill(const fc_prompt_costs *costs, const loop *self, double clump,
                                  double spread, double front_s) {
    const double in_the_way = clump * fc_max(1, costs->lone_steps - 1);
    const double stall_s = fc_stall_among_s(costs, clump);
    const double decoding_s =
        fc_min(self->admitted - 1, 1) * fc_max(costs->decode_s / 2, costs->decode_s - front_s);
    const double running_s =
        fc_min(clump, costs->carried_s > 0 ? clump : 1 / (1 + clump)) * stall_s;
    const double prompts = fc_min(1 + in_the_way, self->admitted);
    const double lone_s = fc_wave_of(costs, 1).last_s;
    const double others_s = middle_s(fc_wave_of(costs, prompts)) - lone_s + running_s;
    const double jump_s = fc_min(stall_s, 2 * costs->prompt_s) * (1 + spread * spread);
    const double own_s = fc_prompt_costs_among(costs, 0).prompt_s;
    const fc_cumulants others = {lone_s - own_s + decoding_s + others_s, others_s * jump_s,
                                 others_s * jump_s * jump_s};
    return fc_cumulants_sum(fc_gamma_cumulants(own_s, spread), others);
}

static void serve_shared(const fc_deployment *deployment, loop *self, fc_service *service) {
    const fc_replica *replica = &deployment->replica;
    const fc_traffic_shape *traffic = &replica->requests.traffic;
    const fc_capacity limit = fc_batch_limit(replica);
    const double steps = traffic->decode_steps;
    const double running = self->admitted = fc_min(self->users, limit.sequences);
    const double requests = self->users * self->rounds;
    const double others = running - 1;
    const double first_share = running / requests;
    const fc_prompt_costs costs = fc_prompt_costs_of(replica, steps > 0 ? running : 0);
    const fc_prompt_costs cold = others > 0 ? cold_costs(replica, costs) : costs;

    /* Prompts that start in the same step as a given one. Mixed steps stagger what exceeds one. */
    const double met = others / scatter_steps(traffic, requests / running);
    const double clump = costs.carried_s > 0 ? fc_min(met, costs.per_step) : met;
    const double later_stall_s = fc_stall_among_s(&costs, clump);
    const double first_stall_s = fc_stall_among_s(&cold, others);
    const double redone = 1 + fc_min(self->users - running, 1) * limit.recomputed;
    const double stall_s = redone * later_stall_s * (1 - first_share) + first_stall_s * first_share;
    const double busy_s =
        running * stall_s + steps * costs.decode_s + costs.lone_steps * costs.carried_s;
    const double cycle_s = steps > 0 ? costs.decode_s + others * stall_s / (steps + 1) : 0;
    const double front_s = fc_front_end_s(deployment, fc_min(others, 1) * cycle_s);
    /* The replica stands idle only while all its users are in the front end. */
    const double round_s = busy_s + front_s / (self->users * self->users);

    fc_cumulants later = later_prefill(&costs, self, clump, traffic->mix.input_spread, front_s);
    const fc_wave wave = fc_wave_of(&cold, running);
    const double first_excess_s = middle_s(wave) - later.mean;
    const double life_s = busy_s - later.mean - first_share * first_excess_s;
    const double first_s = front_s + middle_s(wave) + first_wait_share(self) * round_s;
    later.mean += fc_max((self->users / running - 1) * round_s, front_s);
    service->ttft = (fc_delay){.usual = later, .least = front_s};
    set_first_round(&service->ttft, self, front_s + wave.first_s, first_s, round_s);
    service->tpot = time_per_token(traffic, self, life_s, costs.decode_s);
    service->sequences = running;
    service->decode_s = costs.decode_s;
    service->front_end_s = front_s;
    const double drain_s =
        steps > 0 ? drain_steps(traffic, self) * fc_decode_step_s(replica, 1) : 0;
    service->requests_per_s = requests / (requests / running * round_s + drain_s);
}

/* The two pools in their steady state, with `sequences` decoding on each replica. */
typedef struct {
    double decode_s;
    double life_s;
    double requests_per_s;
} flow;

static flow flow_at(const fc_deployment *deployment, double sequences) {
    const fc_replica *replica = &deployment->replica;
    flow self = {.decode_s = fc_decode_step_s(replica, fc_max(sequences, 1))};
    self.life_s = replica->requests.traffic.decode_steps * self.decode_s;
    self.requests_per_s = (double)deployment->replicas * sequences / self.life_s;
    return self;
}

/* One prefill worker, as its share of the users sees it. */
typedef struct {
    double others;
    double lone_s;    /* of a prompt alone */
    double service_s; /* of one in full steps */
    double variety;   /* the lengths' second moment over the square of their mean */
    double scatter;   /* the share of a round over which their answers' lengths spread the users */
} pool_of_workers;

static pool_of_workers workers_of(const fc_deployment *deployment, const loop *self) {
    const fc_traffic_shape *traffic = &deployment->replica.requests.traffic;
    const double users = self->users;
    const double spread = deployment->worker_costs.spread;
    return (pool_of_workers){.others = fc_max(users / (double)deployment->workers - 1, 0),
                             .lone_s = fc_wave_of(&deployment->worker_costs, 1).last_s,
                             .service_s = 1 / fc_worker_requests_per_s(deployment),
                             .variety = 1 + spread * spread,
                             .scatter = scatter_steps(traffic, self->rounds) /
                                        (traffic->decode_steps + 1)};
}

/* A prompt waits out the running step of a gated queue, whose mean residual at load u is
 * (u s + V) / 2 (1 - u^2) when it is busy, and then shares a step with those that came meanwhile.
 * With N users it sees only N - 1 others, who come more evenly than at random, so no more than
 * about sqrt(N) are ahead unless the pool is the bottleneck. */
static double worker_wait_s(const fc_deployment *deployment, const pool_of_workers *pool,
                            double requests_per_s) {
    const double most_load = 0.999;
    const double rate =
        requests_per_s / (double)deployment->workers * pool->others / (pool->others + 1);
    const double load = fc_min(rate * pool->service_s, most_load);
    const double fixed_s = fc_max(pool->lone_s - pool->service_s, 0);
    const double busy = fc_min(rate * pool->lone_s, 1);
    const double residual_s =
        (load * pool->service_s * pool->variety + busy * fixed_s) / (2 * (1 - load * load));
    /* The first round staggered the users over the share `load` of a round. */
    const double crowding = 1 / fc_min(pool->scatter + load, 1);
    const double wait_s =
        crowding * residual_s * (1 + (1 + fc_min(deployment->worker_costs.per_step - 1, 1)) * load);
    const double most_s = sqrt(pool->others) * pool->service_s + fixed_s;
    return wait_s > 0 ? wait_s * most_s / hypot(wait_s, most_s) : 0;
}

/* Users not accounted for by Little's law over both pools. */
static double excess_users(const fc_deployment *deployment, const pool_of_workers *pool,
                           double users, double sequences, flow *state) {
    *state = flow_at(deployment, sequences);
    const double before_s = fc_front_end_s(deployment, state->decode_s) + pool->lone_s +
                            worker_wait_s(deployment, pool, state->requests_per_s);
    const double used = state->requests_per_s * pool->service_s / (double)deployment->workers;
    return fc_max(state->requests_per_s * (before_s + state->life_s) / users, used) - 1;
}

/* The sequences on each replica, of at most `most`. */
static double settle(const fc_deployment *deployment, const pool_of_workers *pool, double users,
                     double most, flow *state) {
    const double tolerance = 1e-5;
    double sequences = most;
    double excess = excess_users(deployment, pool, users, sequences, state);
    fc_bracket bracket = {0, -1, sequences, excess};
    for (int i = 0; bracket.high_value > 0 && fabs(excess) > tolerance && i < FC_MOST_ROOT_STEPS;
         i++) {
        sequences = fc_bracket_guess(&bracket);
        excess = excess_users(deployment, pool, users, sequences, state);
        fc_bracket_narrow(&bracket, sequences, excess);
    }
    return sequences;
}

/* Fills the first token's time, and returns by how long the first round is staggered. */
static double pass_workers(const fc_deployment *deployment, const loop *self,
                           const pool_of_workers *pool, const flow *state, fc_service *service) {
    const fc_prompt_costs *costs = &deployment->worker_costs;
    const fc_prompt_costs cold =
        pool->others > 0 ? cold_costs(&deployment->replica, *costs) : *costs;
    const fc_wave wave = fc_wave_of(&cold, pool->others + 1);
    const double front_s = service->front_end_s = fc_front_end_s(deployment, state->decode_s);
    const double wait_s = worker_wait_s(deployment, pool, state->requests_per_s);
    const double mean_s =
        fc_max(self->users / state->requests_per_s - state->life_s, front_s + pool->lone_s);
    /* A pool that is the bottleneck has the same backlog for everyone. */
    const double by_chance =
        wait_s > 0 ? wait_s / fc_max(mean_s - front_s - pool->lone_s, wait_s) : 0;
    const double jump_s = (pool->lone_s / 2 + wait_s) * by_chance * by_chance;
    const double own_s = fc_prompt_costs_among(costs, 0).prompt_s;
    service->ttft = (fc_delay){
        .usual = fc_cumulants_sum(fc_gamma_cumulants(own_s, costs->spread),
                                  (fc_cumulants){0, wait_s * jump_s, 2 * wait_s * jump_s * jump_s}),
        .least = front_s};
    service->ttft.usual.mean = mean_s;
    const double slot_wait_s = first_wait_share(self) * state->life_s;
    set_first_round(&service->ttft, self, front_s + wave.first_s,
                    front_s + fc_max(middle_s(wave), slot_wait_s + wave.first_s), state->life_s);
    return wave.last_s - wave.first_s;
}

/* The batch is smaller while the first round comes in and the last drains: by a third of the share
 * of a life that the stagger takes, and by the lives that a request does not overlap. */
static void serve_separate(const fc_deployment *deployment, loop *self, fc_service *service) {
    const fc_replica *replica = &deployment->replica;
    const fc_traffic_shape *traffic = &replica->requests.traffic;
    self->admitted = fc_min(self->users, (double)deployment->replicas * replica->requests.slots);
    double sequences = self->admitted / (double)deployment->replicas;
    double stagger_s = 0;
    flow state;
    service->ttft = (fc_delay){0};
    if (deployment->workers > 0) {
        const pool_of_workers pool = workers_of(deployment, self);
        sequences = settle(deployment, &pool, self->users, sequences, &state);
        stagger_s = pass_workers(deployment, self, &pool, &state, service);
    } else {
        state = flow_at(deployment, sequences);
    }
    const double requests = self->users * self->rounds;
    const double ramp_s = fc_min(stagger_s, state.life_s);
    const double apart = ramp_s / (3 * state.life_s) + 1 - fc_life_overlap(traffic);
    const double edge_share = sequences * (double)deployment->replicas / requests;
    const double thinning = fc_min(apart * edge_share, 1);
    service->sequences = fc_max(sequences * (1 - thinning), 1);
    service->decode_s = fc_decode_step_s(replica, service->sequences);
    const double life_s = traffic->decode_steps * service->decode_s;
    service->tpot = time_per_token(traffic, self, life_s, service->decode_s);
    service->tpot.usual.variance =
        pow((state.life_s - life_s) / (traffic->mix.output_tokens - 1), 2) / 4;
    const double lone_s = fc_decode_step_s(replica, 1);
    const double drain_s = drain_steps(traffic, self) * lone_s;
    const double last_s = ramp_s * (1 + lone_s / state.decode_s) / 2;
    service->requests_per_s = requests / (requests / state.requests_per_s + hypot(last_s, drain_s));
}

void fc_closed_loop(const fc_deployment *deployment, double users, double requests,
                    fc_service *service) {
    const double started = fc_min(users, requests);
    loop self = {.users = started, .rounds = requests / started};
    if (deployment->is_separate) {
        serve_separate(deployment, &self, service);
        return;
    }
    const double busy_replicas = fc_min((double)deployment->replicas, started);
    self.users /= busy_replicas;
    serve_shared(deployment, &self, service);
    service->requests_per_s *= busy_replicas;
}
