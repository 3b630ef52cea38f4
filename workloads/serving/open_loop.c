/* Prompts go before decoding, and the sequences of a batch share its steps as in a
 * processor-sharing queue. By Little's law a request finds n = rate x steps x (step time at n)
 * others beside it. */
#include "workloads/serving/open_loop.h"

#include <math.h>

#include "workloads/serving/prompt_queue.h"
#include "workloads/serving/root.h"

/* These shape the approximations below, and belong to no hardware or engine. They are set by the
 * simulation of the batching loop in tests/serve_simulation_test.c. */
static const struct {
    double cluster_steps;  /* over which mixed steps spread a cluster, times 1 - stalled */
    double cluster_fill;   /* more of them, over the steps that its prompts would fill */
    double inherited_room; /* of the steps' unused budget, the share that a backlog can take */
    double stall_skew;     /* third moment of a request's stalls, over a Poisson stream's */
    double peak_share;     /* of a cluster that adds to the batch at once, over 1 - stalled */
    double least_variety;  /* of answers' lengths that the wait for a slot sees */
    double slot_stalls;    /* further variety, over the share of the time that is stalled */
    double full_narrowing; /* of the time per token, over the chance that the batch is full */
    double queue_filling;  /* of the steps that a long queue meets, over the gain x stalled^2 */
} shape = {2.2, 1.6, 0.11, 1.7, 1.4, 0.2, 0.2, 16, 0.25};

static const double most_stalled = 0.999;

/* One replica at one rate and one batch. */
typedef struct {
    const fc_replica *replica;
    bool prefills;
    fc_arrivals arrivals;
    double overlap;       /* the share of a request's life that it spends beside a companion */
    fc_prompt_costs line; /* as fc_prompt_costs_of gives it; zero until the first trial */
    fc_prompt_costs costs;
    fc_prompt_queue queue;
    double stalled; /* share of the time that goes to prefill */
    double cycle_s; /* from one decode step to the next */
} station;

/* Random routing thins a clump as it does the rate. */
static fc_arrivals arrivals_of(const fc_traffic_shape *traffic, double requests_per_s,
                               int64_t servers) {
    return (fc_arrivals){.per_s = requests_per_s / (double)servers,
                         .companions = traffic->companions / (double)servers,
                         .spread = traffic->mix.input_spread};
}

/* Counted in steps, arrivals come in the clusters of a busy period, since more arrive during a
 * stall. This is the variance over the mean of those in a request's life. Mixed steps spread a
 * cluster over 1 / (1 - stalled) steps, or more where they are full, and a life sees only a part.
 */
static double dispersion_of(const station *self) {
    const double stalled = self->stalled;
    const double spread = self->arrivals.spread;
    const double clumped = 1 + self->arrivals.companions;
    const double clustered =
        (clumped + stalled * stalled * spread * spread) / ((1 - stalled) * (1 - stalled));
    const double life = self->replica->requests.traffic.decode_steps;
    const double span = self->costs.carried_s > 0
                            ? shape.cluster_steps / (1 - stalled) +
                                  shape.cluster_fill * clustered / self->costs.per_step
                            : 0;
    return 1 + (clustered - 1) * life / fc_max(life + span, 1);
}

/* The costs at the steps that these arrivals make: a step of fixed time V lasts V / (1 - load), or
 * as long as its launches, and takes what arrived during the one before. Most prompts are in the
 * longer steps. */
static fc_prompt_costs costs_under(const fc_prompt_costs *costs, const fc_arrivals *arrivals) {
    const double least_spare = 0.01;
    const double spare = fc_max(1 - arrivals->per_s * costs->prompt_s, least_spare);
    const double step_s =
        fc_max(costs->setup_s + costs->carried_s + (1 - spare) * costs->prompt_s, 0) / spare;
    const double longer_s = fc_max(step_s, costs->least_s + costs->carried_s);
    return fc_prompt_costs_among(costs, arrivals->companions + 2 * arrivals->per_s * longer_s);
}

/* Returns the batch that a request would find, if the steps were those of `sequences`. */
static double run_at(station *self, double sequences) {
    const double steps = self->replica->requests.traffic.decode_steps;
    if (self->prefills) {
        self->line = self->line.decode_s > 0
                         ? fc_prompt_costs_moved(self->replica, self->line, sequences)
                         : fc_prompt_costs_of(self->replica, steps > 0 ? sequences : 0);
        self->costs = costs_under(&self->line, &self->arrivals);
        self->queue = fc_prompt_queue_of(&self->costs, &self->arrivals);
        self->stalled = fc_min(self->arrivals.per_s * self->queue.stall_s, most_stalled);
    } else {
        self->costs.decode_s = fc_decode_step_s(self->replica, sequences);
    }
    self->cycle_s = self->costs.decode_s / (1 - self->stalled);
    const double clustered = dispersion_of(self) - 1;
    return 1 + clustered * self->overlap + self->arrivals.per_s * steps * self->cycle_s;
}

/* The batch n at which a request finds n, by secants from the batch without any prefill, and in
 * `gain` the slope of what it finds. The last small move is made along the secant. */
static double settle(station *self, double most, double *gain) {
    const double tolerance = 5e-3;
    const double most_gain = 0.98;
    const double steps = self->replica->requests.traffic.decode_steps;
    double last =
        fc_min(1 + self->arrivals.per_s * steps * fc_decode_step_s(self->replica, 1), most);
    double last_found = run_at(self, last);
    double sequences = fc_min(last_found, most);
    *gain = 0;
    for (int i = 0; i < FC_MOST_ROOT_STEPS && sequences != last; i++) {
        const double last_decode_s = self->costs.decode_s;
        const double last_stalled = self->stalled;
        const double found = run_at(self, sequences);
        const double moved = sequences - last;
        *gain = fc_clamp((found - last_found) / moved, 0, most_gain);
        last = sequences;
        last_found = found;
        sequences = fc_clamp(sequences + (found - sequences) / (1 - *gain), 1, most);
        if (fabs(sequences - last) < tolerance * last) {
            const double further = fc_clamp((sequences - last) / moved, -1, 1);
            self->costs.decode_s += further * (self->costs.decode_s - last_decode_s);
            self->stalled =
                fc_clamp(self->stalled + further * (self->stalled - last_stalled), 0, most_stalled);
            self->cycle_s = self->costs.decode_s / (1 - self->stalled);
            return sequences;
        }
    }
    return last;
}

static double batch_variance(const station *self, double sequences, double gain) {
    return fc_max(sequences - 1, 0) * (1 + (dispersion_of(self) - 1) * self->overlap) / (1 - gain);
}

/* A request's time per token follows the stalls and the batch that it happens to meet. It also
 * inherits the prompts that were waiting as it began to decode, less those that wait as it ends. */
static fc_delay time_per_token(const station *self, double sequences, double gain,
                               double backlog_s) {
    const fc_traffic_shape *traffic = &self->replica->requests.traffic;
    const fc_prompt_costs *costs = &self->costs;
    const double tokens = traffic->mix.output_tokens - 1;
    if (tokens <= 0) {
        return (fc_delay){0};
    }
    const double steps = traffic->decode_steps;
    const double shortness = 1 + traffic->mix.output_spread * traffic->mix.output_spread;
    const double stalled = self->stalled;
    const double life_s = steps * self->cycle_s;
    const bool is_mixed = costs->carried_s > 0;
    const double full_s = costs->carried_s + costs->setup_s + costs->per_step * costs->prompt_s;
    const double left_s = stalled * (is_mixed ? self->cycle_s : costs->decode_s);
    double inherited_s = fc_max(backlog_s - left_s, 0) / (1 - stalled) * shortness;
    if (is_mixed) {
        const double room_s = shape.inherited_room * fc_max(steps * full_s - life_s, 1e-9);
        inherited_s = inherited_s * room_s / (inherited_s + room_s);
    }
    const double mean_s = (life_s + inherited_s) / tokens;

    /* Relative variances: of a compound Poisson sum of stalls, and of the batch averaged over a
     * life. The two rise together, so their deviations add. */
    const double c2 = self->arrivals.spread * self->arrivals.spread;
    const double jump = self->queue.stall_s * (1 + c2 + self->arrivals.companions) /
                        (life_s * (1 - stalled) * (1 - stalled));
    const double from_stalls = stalled * jump * shortness;
    const double step_gain = sequences > 1 ? fc_min(gain * sequences / (sequences - 1), 1) : 0;
    const double from_batch = step_gain * step_gain * batch_variance(self, sequences, gain) /
                              (sequences * sequences) * (1 - (1 - gain) / 3);
    const double varied = from_stalls + from_batch + 2 * sqrt(from_stalls * from_batch);
    const double skew =
        shape.stall_skew * from_stalls * jump * shortness * shortness + 2 * varied * from_batch;
    const double slowest_step_s =
        fc_max(full_s, self->cycle_s) + fc_min(3 * sqrt(from_batch), 1) * costs->decode_s;
    return (fc_delay){.usual = {mean_s, mean_s * mean_s * varied, mean_s * mean_s * mean_s * skew},
                      .least = fc_min(steps * costs->decode_s / tokens / (1 + gain), mean_s),
                      .most = is_mixed ? slowest_step_s * steps / tokens : 0};
}

/* The batch is a birth-death process: bell-shaped below its limit N, and geometric above, where
 * requests wait (Halfin and Whitt, Operations Research 1981). Its chance falls from the mode n to N
 * by exp(-integral of ln(service rate / arrival rate)). That logarithm rises from 0 to ln(1 / u) at
 * utilisation u, and bends by as much as its first slope is steeper than the chord. */
static void add_slot_wait(const station *self, const fc_capacity *capacity, double gain,
                          fc_delay *ttft) {
    const double far = 18;
    const fc_request_mix *mix = &self->replica->requests.traffic.mix;
    const double used = self->arrivals.per_s / capacity->requests_per_s;
    const double running =
        self->arrivals.per_s * self->replica->requests.traffic.decode_steps * self->cycle_s;
    const double room = fc_max(capacity->sequences - running, 0);
    const double peakedness =
        1 +
        self->overlap * (self->arrivals.companions +
                         shape.peak_share * (dispersion_of(self) - 1 - self->arrivals.companions) *
                             (1 - self->stalled));
    const double rise = -log(used);
    const double bend = sqrt(fc_max((1 - gain) * room / (running * rise), 1));
    const double fall = room * rise * bend / (1 + bend) / peakedness;
    if (capacity->bound == FC_BATCH_BUDGET || !(fall < far)) {
        return;
    }
    const double deviation = sqrt(running * peakedness / (1 - gain));
    const double below = sqrt(M_PI / 2) * erfc(-sqrt(fall)) * exp(fall) * deviation;
    const double variability =
        (1 + self->arrivals.companions + shape.least_variety +
         (1 - shape.least_variety) * mix->output_spread * mix->output_spread +
         shape.slot_stalls * self->stalled) /
        2;
    ttft->wait_chance = 1 / (1 + (1 - used) / variability * below);
    ttft->wait_mean = variability / ((1 - used) * capacity->requests_per_s);
}

void fc_open_loop(const fc_deployment *deployment, const fc_throughput_limit *capacity,
                  double requests_per_s, fc_service *service) {
    const fc_traffic_shape *traffic = &deployment->replica.requests.traffic;
    station self = {.replica = &deployment->replica,
                    .prefills = !deployment->is_separate,
                    .arrivals = arrivals_of(traffic, requests_per_s, deployment->replicas),
                    .overlap = fc_life_overlap(traffic)};
    double gain = 0;
    const double sequences = settle(&self, capacity->replica.sequences, &gain);
    /* A full batch holds prompts back until they prefill together, and Little's law sets the pace.
     */
    const double full_cycle_s =
        capacity->replica.sequences / (self.arrivals.per_s * fc_max(traffic->decode_steps, 1));
    if (self.cycle_s > full_cycle_s) {
        self.cycle_s = fc_max(full_cycle_s, self.costs.decode_s);
        self.stalled = 1 - self.costs.decode_s / self.cycle_s;
    }
    const double others = sequences - 1;
    const double busy = self.prefills ? others / (others + exp(-others)) : 1;
    const double front_s = service->front_end_s = fc_front_end_s(deployment, busy * self.cycle_s);
    fc_prompt_passage first = {0};
    if (self.prefills) {
        /* A prompt finds the others decoding, if there are any. */
        fc_prompt_costs costs = self.costs;
        costs.decode_s *= busy;
        const bool is_budget_bound = capacity->replica.bound == FC_BATCH_BUDGET;
        if (is_budget_bound) { /* a long queue of prompts also fills the batch, and so the steps */
            costs.carried_s *= 1 + shape.queue_filling * self.stalled * self.stalled *
                                       fc_min(gain, 1) / fc_max(costs.per_step, 1);
        }
        const fc_prompt_queue queue =
            busy < 1 || is_budget_bound ? fc_prompt_queue_of(&costs, &self.arrivals) : self.queue;
        first = fc_prompt_passage_of(&costs, &self.arrivals, &queue);
    } else if (deployment->workers > 0) {
        const fc_arrivals arrivals = arrivals_of(traffic, requests_per_s, deployment->workers);
        const fc_prompt_costs costs = costs_under(&deployment->worker_costs, &arrivals);
        const fc_prompt_queue queue = fc_prompt_queue_of(&costs, &arrivals);
        first = fc_prompt_passage_of(&costs, &arrivals, &queue);
    }
    service->ttft =
        fc_delay_then((fc_delay){.usual = first.time}, (fc_cumulants){.mean = front_s}, front_s);
    add_slot_wait(&self, &capacity->replica, gain, &service->ttft);
    service->tpot = time_per_token(&self, sequences, gain, self.prefills ? first.backlog_s : 0);
    const double open = 1 / (1 + shape.full_narrowing * service->ttft.wait_chance);
    service->tpot.usual.variance *= open;
    service->tpot.usual.third *= open * open;
    service->requests_per_s = requests_per_s;
    service->sequences = sequences;
    service->decode_s = self.costs.decode_s;
}
