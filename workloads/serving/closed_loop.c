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

/* The first requests lie evenly around their mean. */
static void set_first_round(fc_delay *ttft, const loop *self, double first_s, double mean_s) {
    ttft->wave_share = 1 / self->rounds;
    ttft->wave_first = first_s;
    ttft->wave_last = fc_max(2 * mean_s - first_s, first_s);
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
                      .wave_last = mean_s + reach_s};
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
    set_first_round(&service->ttft, self, front_s + wave.first_s, first_s);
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

/* A worker's step has the prompts that came during the last, so it lasts setup / (1 - u) at
 * utilisation u, and a prompt waits for half of one. With N users, one sees only N - 1 others. */
static double worker_s(const fc_deployment *deployment, double users, double requests_per_s) {
    const fc_prompt_costs *costs = &deployment->worker_costs;
    const double workers = (double)deployment->workers;
    const double others = fc_max(users / workers - 1, 0);
    const double rate = requests_per_s / workers * others / (others + 1);
    const double lone_s = fc_wave_of(costs, 1).last_s;
    const double used = fc_min(rate / fc_worker_requests_per_s(deployment), 1);
    const double full_s = fc_wave_of(costs, fc_min(costs->per_step, others + 1)).last_s;
    const double step_s = fc_min(lone_s / fc_max(1 - used, 1e-9), full_s);
    return step_s * (1 + fc_min(rate * step_s, 1) / 2);
}

/* Users not accounted for by Little's law over both pools. */
static double excess_users(const fc_deployment *deployment, double users, double sequences,
                           flow *state) {
    *state = flow_at(deployment, sequences);
    const double before_s = fc_front_end_s(deployment, state->decode_s) +
                            worker_s(deployment, users, state->requests_per_s);
    const double most = (double)deployment->workers * fc_worker_requests_per_s(deployment);
    return fc_max(state->requests_per_s * (before_s + state->life_s) / users,
                  state->requests_per_s / most) -
           1;
}

static double settle(const fc_deployment *deployment, double users, flow *state) {
    const double tolerance = 1e-6;
    double sequences =
        fc_min(users / (double)deployment->replicas, deployment->replica.requests.slots);
    if (deployment->workers == 0) {
        *state = flow_at(deployment, sequences);
        return sequences;
    }
    double excess = excess_users(deployment, users, sequences, state);
    fc_bracket bracket = {0, -1, sequences, excess};
    for (int i = 0; bracket.high_value > 0 && fabs(excess) > tolerance && i < FC_MOST_ROOT_STEPS;
         i++) {
        sequences = fc_bracket_guess(&bracket);
        excess = excess_users(deployment, users, sequences, state);
        fc_bracket_narrow(&bracket, sequences, excess);
    }
    return sequences;
}

static void serve_separate(const fc_deployment *deployment, loop *self, fc_service *service) {
    const fc_replica *replica = &deployment->replica;
    const fc_traffic_shape *traffic = &replica->requests.traffic;
    flow state;
    service->sequences = fc_max(settle(deployment, self->users, &state), 1);
    service->decode_s = state.decode_s;
    self->admitted = fc_min(self->users, (double)deployment->replicas * replica->requests.slots);
    const double round_s = self->users / state.requests_per_s;
    const double later_s = fc_max(round_s - state.life_s, 0);
    fc_wave wave = {0};
    service->ttft = (fc_delay){0};
    if (deployment->workers > 0) {
        const double front_s = service->front_end_s = fc_front_end_s(deployment, state.decode_s);
        const fc_prompt_costs cold = cold_costs(replica, deployment->worker_costs);
        const double spread = traffic->mix.input_spread;
        wave = fc_wave_of(&cold, fc_max(self->users / (double)deployment->workers, 1));
        const double prompt_s = deployment->worker_costs.prompt_s;
        service->ttft = (fc_delay){.usual = fc_gamma_cumulants(prompt_s, spread), .least = front_s};
        service->ttft.usual.mean = later_s;
        const double slot_wait_s = first_wait_share(self) * state.life_s;
        set_first_round(&service->ttft, self, front_s + wave.first_s,
                        front_s + fc_max(middle_s(wave), slot_wait_s + wave.first_s));
    }
    service->tpot = time_per_token(traffic, self, state.life_s, state.decode_s);
    const double requests = self->users * self->rounds;
    const double drain_s = drain_steps(traffic, self) * fc_decode_step_s(replica, 1);
    const double stagger_s = fc_min(wave.last_s - wave.first_s, state.life_s);
    service->requests_per_s =
        requests / (requests / state.requests_per_s + hypot(stagger_s, drain_s));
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
