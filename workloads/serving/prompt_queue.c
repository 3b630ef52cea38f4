/* A step's fixed time V is split in two. Each prompt carries the share that it would in a full
 * step, which makes its service s = prompt + V / per_step, and the queue's load r = rate x s. The
 * rest belongs to steps that are not full, and acts as the switchover time of a polling system
 * (Takagi, Queueing Analysis, vol. 1, 2.5). */
#include "workloads/serving/prompt_queue.h"

#include <float.h>
#include <math.h>

enum { SHARING_PASSES = 3 };

/* Later prompts come whole, and lengthen a step whose length draws in more of them. This is their
 * variance over a Poisson stream's, by the simulation in tests/serve_simulation_test.c. */
static const double lump_variance = 3.3;

static const double most_load = 0.9999;

typedef struct {
    double fixed_s;   /* V */
    double service_s; /* s */
    double load;      /* r */
} server;

static server server_of(const fc_prompt_costs *costs, const fc_arrivals *arrivals) {
    server self = {.fixed_s = costs->setup_s + costs->carried_s};
    self.service_s = costs->prompt_s + self.fixed_s / costs->per_step;
    self.load = fc_min(arrivals->per_s * self.service_s, most_load);
    return self;
}

/* Prefill steps for each prompt. A decode step of length D is followed by a prefill step with
 * chance g D, and a prefill step by a decode step with the chance p that nothing arrives during it.
 * So there are g D / p prefill steps for each decode step, and the prompts that arrive in all of
 * those. The chance p depends on how many prompts share a step, which depends on p. */
static double steps_per_prompt(const fc_prompt_costs *costs, const fc_arrivals *arrivals,
                               const server *self) {
    const double clump = 1 + arrivals->companions / 2;
    const double clumps_per_s = arrivals->per_s / clump;
    const double met = clumps_per_s * costs->decode_s;
    const double starts_per_s = clumps_per_s / fc_poisson_given_any(met);
    const double fixed_s = fc_max(costs->lone_steps * self->fixed_s, 0);
    const double free_share = fc_max(1 - arrivals->per_s * costs->prompt_s, 1 - most_load);
    const double spread = arrivals->spread * arrivals->spread;
    double sharing = clump;
    for (int pass = 0; pass < SHARING_PASSES; pass++) {
        const double work = clumps_per_s * costs->prompt_s * sharing;
        const double variation = (spread + 1 - 1 / sharing) / sharing;
        const double quiet = exp(-clumps_per_s * fixed_s - work / (1 + work * variation / 2));
        sharing = arrivals->per_s * (quiet + starts_per_s * fixed_s) / (starts_per_s * free_share);
        sharing = fc_max(sharing, 1);
    }
    return fc_max(costs->lone_steps / sharing, 1 / costs->per_step);
}

/* With c^2 the lengths' variation and e the companions, the residual R of the running step obeys
 *   2 R (1 - r^2) = r s (1 + c^2 + e) + U (u + 2 r) + d D,
 * where unfilled steps of overhead U take a share u of the time and decode steps D a share d. */
fc_prompt_queue fc_prompt_queue_of(const fc_prompt_costs *costs, const fc_arrivals *arrivals) {
    const server self = server_of(costs, arrivals);
    const double load = self.load;
    const double steps = steps_per_prompt(costs, arrivals, &self);
    const double work =
        load * self.service_s * (1 + arrivals->spread * arrivals->spread + arrivals->companions);
    const double unfilled = steps - 1 / costs->per_step;
    const double unfilled_share = fc_min(arrivals->per_s * unfilled * self.fixed_s, 1 - load);
    const double overhead_s = self.fixed_s * unfilled / fc_min(steps, 1);
    const double decode_share = fc_max(1 - load - unfilled_share, 0);
    const double twice_s =
        work + overhead_s * (unfilled_share + 2 * load) + decode_share * costs->decode_s;
    return (fc_prompt_queue){
        .stall_s = fc_stall_s(costs, steps),
        .residual_s = twice_s / (2 * (1 - load * load)),
        .partial_s = (unfilled_share * overhead_s * overhead_s +
                      decode_share * costs->decode_s * costs->decode_s) /
                     fc_max(unfilled_share * overhead_s + decode_share * costs->decode_s, DBL_MIN)};
}

/* Moments 2 to 4 of the work of one clump, over its first, in units of the service. Lengths are
 * gamma and the clump's size geometric, with factorial moments k! (e / 2)^(k - 1) E[X]. */
static void clump_moments(const fc_arrivals *arrivals, double moments[3]) {
    const double c2 = arrivals->spread * arrivals->spread;
    const double m2 = 1 + c2, m3 = m2 * (1 + 2 * c2), m4 = m3 * (1 + 3 * c2);
    const double h = arrivals->companions / 2;
    moments[0] = m2 + 2 * h;
    moments[1] = m3 + 6 * h * (m2 + h);
    moments[2] = m4 + 2 * h * (4 * m3 + 3 * m2 * m2) + h * h * (36 * m2 + 24 * h);
}

/* Takacs's recurrence for the wait of an M/G/1 queue, as cumulants. */
static fc_cumulants queueing_wait(const fc_arrivals *arrivals, double service_s, double load) {
    double moments[3];
    clump_moments(arrivals, moments);
    const double busy = load / (1 - load) * service_s;
    const double a = busy * moments[0] / 2;
    const double b = busy * service_s * moments[1] / 3;
    const double c = busy * service_s * service_s * moments[2] / 4;
    return (fc_cumulants){a, a * a + b, c + 3 * a * b + 2 * a * a * a};
}

/* The mean is the residual, the work ahead, the prompt's own, and that of later prompts which fit
 * into its last step. The shape is that of the plain queue, stretched by those later prompts. */
fc_prompt_passage fc_prompt_passage_of(const fc_prompt_costs *costs, const fc_arrivals *arrivals,
                                       const fc_prompt_queue *queue) {
    const server self = server_of(costs, arrivals);
    const double clump_s = arrivals->companions / 2 * self.service_s;
    const double ahead_s = queue->residual_s * (1 + self.load) + clump_s;
    const double room_s = costs->prompt_s * costs->per_step / 2;
    const double wanted_s =
        (self.load * queue->residual_s + clump_s) * costs->prompt_s / self.service_s;
    const double behind_s = wanted_s * room_s / (wanted_s + room_s);
    const double own_s = costs->prompt_s + costs->lone_steps * self.fixed_s;

    fc_cumulants wait = queueing_wait(arrivals, self.service_s, self.load);
    const double switching_s = fc_max(ahead_s - clump_s - wait.mean, 0);
    const double stretch = 1 + behind_s / (ahead_s + self.service_s) * (1 - behind_s / room_s);
    const double length_s = fc_max(queue->partial_s, 2 * switching_s);
    const double second = switching_s * length_s * 2 / 3;
    const double third =
        switching_s * (length_s * length_s / 2 - 3 * second + 2 * switching_s * switching_s);
    wait.variance = stretch * stretch * (wait.variance + second - switching_s * switching_s);
    wait.third = stretch * stretch * stretch * (wait.third + third);
    const double varying_s = costs->prompt_s + (costs->lone_steps - 1) * self.fixed_s;
    const double c2 = arrivals->spread * arrivals->spread;
    const double mates = arrivals->companions / 2;
    const double mates_spread = mates > 0 ? sqrt(1 + (1 + c2) / mates) : 0;
    fc_cumulants delay = fc_cumulants_sum(
        fc_cumulants_sum(wait, fc_gamma_cumulants(clump_s * stretch, mates_spread)),
        fc_gamma_cumulants(varying_s, arrivals->spread));
    delay.mean = ahead_s + behind_s + own_s;
    const double jump_s = fc_min(costs->prompt_s * (1 + c2), room_s);
    const double lumps_s =
        lump_variance * (behind_s + self.load * switching_s) * jump_s * (1 - behind_s / room_s);
    delay.variance += lumps_s;
    delay.third += lumps_s * (jump_s + behind_s);
    const double later_s = (arrivals->per_s * delay.mean + mates) * queue->stall_s;
    return (fc_prompt_passage){delay, fc_max(later_s - behind_s, 0)};
}
