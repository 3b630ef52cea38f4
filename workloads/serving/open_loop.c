/* Prompts go before decoding, and the sequences of a batch share its steps as in a
 * processor-sharing queue. By Little's law a request finds n = rate x steps x (step time at n)
 * others beside it. */
#include "workloads/serving/open_loop.h"

#include <math.h>

#include "workloads/serving/prompt_queue.h"
#include "workloads/serving/root.h"

/* One replica at one rate and one batch. */
typedef struct {
    const fc_replica *replica;
    bool prefills;
    fc_arrivals arrivals;
    double overlap; /* the share of a request's life that it spends beside a companion */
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

/* Returns the batch that a request would find, if the steps were those of `sequences`. */
static double run_at(station *self, double sequences) {
    const double most_stalled = 0.999;
    const double steps = self->replica->requests.traffic.decode_steps;
    if (self->prefills) {
        self->costs = fc_prompt_costs_of(self->replica, steps > 0 ? sequences : 0);
        self->queue = fc_prompt_queue_of(&self->costs, &self->arrivals);
        self->stalled = fc_min(self->arrivals.per_s * self->queue.stall_s, most_stalled);
    } else {
        self->costs.decode_s = fc_decode_step_s(self->replica, sequences);
    }
    self->cycle_s = self->costs.decode_s / (1 - self->stalled);
    return 1 + self->arrivals.companions * self->overlap +
           self->arrivals.per_s * steps * self->cycle_s;
}

/* The batch, and in `gain` how much a step lengthens with it: d ln(step) / d ln(batch). The root is
 * sought in 1 - n / found(n), by secants from the first two trials. */
static double settle(station *self, double most, double *gain) {
    const double tolerance = 1e-4;
    const double most_gain = 0.98;
    double last = 1;
    double last_found = run_at(self, last);
    double sequences = fc_min(last_found, most);
    *gain = 0;
    for (int i = 0; i < FC_MOST_ROOT_STEPS && fabs(sequences - last) > tolerance * last; i++) {
        const double found = run_at(self, sequences);
        *gain = fc_clamp((found - last_found) / (sequences - last), 0, most_gain);
        last = sequences;
        last_found = found;
        sequences = fc_clamp(sequences + (found - sequences) / (1 - *gain), 1, most);
    }
    return last;
}

/* How a batch varies about its mean. Counted in steps, arrivals come in the clusters of a busy
 * period, since more arrive during a stall. */
typedef struct {
    double dispersion; /* variance over mean of the arrivals in many steps */
    double variance;   /* of the batch */
} batch_noise;

static batch_noise noise_of(const station *self, double sequences, double gain) {
    const double stalled = self->stalled;
    const double spread = self->arrivals.spread;
    batch_noise noise = {.dispersion =
                             (1 + self->arrivals.companions + stalled * stalled * spread * spread) /
                             ((1 - stalled) * (1 - stalled))};
    noise.variance =
        fc_max(sequences - 1, 0) * (1 + (noise.dispersion - 1) * self->overlap) / (1 - gain);
    return noise;
}

/* A request's time per token follows the stalls and the batch that it happens to meet. */
static fc_delay time_per_token(const station *self, double sequences, double gain, double first_s) {
    const fc_traffic_shape *traffic = &self->replica->requests.traffic;
    const double tokens = traffic->mix.output_tokens - 1;
    if (tokens <= 0) {
        return (fc_delay){0};
    }
    const double steps = traffic->decode_steps;
    const double shortness = 1 + traffic->mix.output_spread * traffic->mix.output_spread;
    const double stalled = self->stalled;
    const double life_s = steps * self->cycle_s;
    const double stall_s = self->queue.stall_s;
    const double left_over_s = stalled * first_s / (1 - stalled);
    const double mean_s =
        (life_s + left_over_s * shortness * (self->costs.carried_s > 0 ? 0.5 : 1)) / tokens;

    const batch_noise noise = noise_of(self, sequences, gain);
    const double c2 = self->arrivals.spread * self->arrivals.spread;
    const double jump =
        stall_s * (1 + c2 + self->arrivals.companions) / (life_s * (1 - stalled) * (1 - stalled));
    const double from_stalls = stalled * jump * shortness;
    const double step_gain = sequences > 1 ? fc_min(gain * sequences / (sequences - 1), 1) : 0;
    const double from_batch =
        step_gain * step_gain * noise.variance / (sequences * sequences) * (1 - (1 - gain) / 3);
    const double varied = from_stalls + from_batch + sqrt(from_stalls * from_batch) * stalled;
    const double skew =
        varied *
        (from_stalls / fc_max(varied, 1e-12) * 1.5 * jump * shortness * shortness + 2 * from_batch);
    return (fc_delay){.usual = {mean_s, mean_s * mean_s * varied, mean_s * mean_s * mean_s * skew},
                      .least = fc_min(steps * self->costs.decode_s / tokens / (1 + gain), mean_s)};
}

/* The batch is a birth-death process: near normal below its limit, and geometric above, where
 * requests wait (Halfin and Whitt, Operations Research 1981). */
static void add_slot_wait(const station *self, const fc_capacity *capacity, double sequences,
                          double gain, fc_delay *ttft) {
    const double far = 6;
    const fc_request_mix *mix = &self->replica->requests.traffic.mix;
    const double deviation = sqrt(noise_of(self, sequences, gain).variance);
    const double running = fc_max(sequences - 1, 0);
    const double distance = 2 * (sqrt(capacity->sequences * running) - running);
    if (capacity->bound == FC_BATCH_BUDGET || distance >= far * deviation) {
        return;
    }
    const double deviate = distance / deviation;
    const double below = sqrt(M_PI / 2) * erfc(-deviate * M_SQRT1_2) * exp(deviate * deviate / 2);
    const double variability =
        (1 + self->arrivals.companions + (1 + mix->output_spread * mix->output_spread) / 2) / 2;
    const double spare = 1 - self->arrivals.per_s / capacity->requests_per_s;
    ttft->wait_chance = 1 / (1 + spare / variability * deviation * below);
    ttft->wait_mean = variability / (spare * capacity->requests_per_s);
}

void fc_open_loop(const fc_deployment *deployment, const fc_throughput_limit *capacity,
                  double requests_per_s, fc_service *service) {
    const fc_traffic_shape *traffic = &deployment->replica.requests.traffic;
    /* E[min(O, O')] / E[O] of two log-normal lengths, which is 1 - c / sqrt(pi) for a small c. */
    station self = {.replica = &deployment->replica,
                    .prefills = !deployment->is_separate,
                    .arrivals = arrivals_of(traffic, requests_per_s, deployment->replicas),
                    .overlap = 1 / (1 + 0.7 * traffic->mix.output_spread)};
    double gain = 0;
    const double sequences = settle(&self, capacity->replica.sequences, &gain);
    const double others = sequences - 1;
    const double busy = self.prefills ? others / (others + exp(-others)) : 1;
    const double front_s = service->front_end_s = fc_front_end_s(deployment, busy * self.cycle_s);
    fc_cumulants first = {0};
    if (self.prefills) {
        /* A prompt finds the others decoding, if there are any. */
        fc_prompt_costs costs = self.costs;
        costs.decode_s *= busy;
        const fc_prompt_queue queue = fc_prompt_queue_of(&costs, &self.arrivals);
        first = fc_prompt_delay(&costs, &self.arrivals, &queue);
    } else if (deployment->workers > 0) {
        const fc_arrivals arrivals = arrivals_of(traffic, requests_per_s, deployment->workers);
        const fc_prompt_queue queue = fc_prompt_queue_of(&deployment->worker_costs, &arrivals);
        first = fc_prompt_delay(&deployment->worker_costs, &arrivals, &queue);
    }
    service->ttft =
        fc_delay_then((fc_delay){.usual = first}, (fc_cumulants){.mean = front_s}, front_s);
    add_slot_wait(&self, &capacity->replica, sequences, gain, &service->ttft);
    service->tpot = time_per_token(&self, sequences, gain, first.mean);
    service->requests_per_s = requests_per_s;
    service->sequences = sequences;
    service->decode_s = self.costs.decode_s;
}
