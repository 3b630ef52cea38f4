#include "tests/support/batching_loop.h"

#include <stdlib.h>

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "tests/support/check.h"

enum { MOST_RUNNING = 4096 };

typedef struct {
    double arrival_s; /* at this engine */
    double sent_s, first_s, last_s;
    double prompt_left; /* tokens */
    double steps_left;
    double tokens; /* after the first */
} request;

typedef struct engine {
    const fc_replica *replica;
    bool prefills, decodes;
    request *requests;
    size_t count;
    size_t issued;  /* have an arrival time; a closed loop issues one as another ends */
    size_t arrived; /* the waiting ones lie between the next two */
    size_t prefilled;
    size_t running[MOST_RUNNING];
    size_t running_count;
    double now_s;
    struct engine *front; /* of a closed loop: where a user sends the next request */
} engine;

/* Lengths and gaps are scaled to have exactly their means. Chance would otherwise move the load of
 * the whole run, to which a busy queue is very sensitive. */
static request *draw_requests(const fc_traffic_shape *traffic, size_t count, gsl_rng *random) {
    const fc_request_mix *mix = &traffic->mix;
    const double shape = 1 / fc_max(mix->input_spread * mix->input_spread, 1e-12);
    const double sigma = sqrt(log1p(mix->output_spread * mix->output_spread));
    request *requests = calloc(count, sizeof *requests);
    double prompts = 0;
    double answers = 0;
    for (size_t i = 0; requests != NULL && i < count; i++) {
        prompts += requests[i].prompt_left = gsl_ran_gamma(random, shape, 1);
        answers += requests[i].steps_left = gsl_ran_lognormal(random, 0, sigma);
    }
    for (size_t i = 0; requests != NULL && i < count; i++) {
        request *drawn = &requests[i];
        drawn->prompt_left =
            fc_max(round(drawn->prompt_left * traffic->new_tokens * (double)count / prompts), 1);
        drawn->steps_left =
            fc_max(round(drawn->steps_left * traffic->decode_steps * (double)count / answers), 1);
        drawn->tokens = drawn->steps_left * (mix->output_tokens - 1) / traffic->decode_steps;
    }
    return requests;
}

/* Takes prompt tokens in order of arrival, within the budget and the free slots. */
static size_t schedule_prompts(engine *self, fc_step_load *load) {
    const size_t slots = (size_t)self->replica->requests.slots;
    double budget = self->replica->job->token_budget;
    size_t next = self->prefilled;
    while (next < self->arrived && budget > 0 &&
           self->running_count + next - self->prefilled < slots) {
        request *waiting = &self->requests[next];
        const double chunk = fc_min(waiting->prompt_left, budget);
        budget -= chunk;
        load->prompt_tokens += chunk;
        waiting->prompt_left -= chunk;
        next += waiting->prompt_left == 0;
    }
    return next;
}

static void decode(engine *self) {
    for (size_t i = 0; i < self->running_count;) {
        request *running = &self->requests[self->running[i]];
        if (--running->steps_left > 0) {
            i++;
            continue;
        }
        running->last_s = self->now_s;
        self->running[i] = self->running[--self->running_count];
        engine *front = self->front;
        if (front != NULL && front->issued < self->count) {
            request *next = &self->requests[front->issued++];
            next->sent_s = self->now_s;
            next->arrival_s = self->now_s + self->replica->job->kernels->request_s;
        }
    }
}

static void start_decoding(engine *self, size_t end) {
    for (; self->prefilled < end; self->prefilled++) {
        self->requests[self->prefilled].first_s = self->now_s;
        if (self->decodes) {
            self->running[self->running_count++] = self->prefilled;
        }
    }
}

static void take_step(engine *self) {
    const bool is_mixed = self->replica->job->spec->policy.batching == FC_BATCHING_MIXED;
    if (self->running_count == 0 && self->prefilled == self->arrived) {
        self->now_s = fc_max(self->now_s, self->requests[self->arrived].arrival_s);
    }
    while (self->arrived < self->issued && self->requests[self->arrived].arrival_s <= self->now_s) {
        self->arrived++;
    }
    fc_step_load load = {0};
    const size_t end = schedule_prompts(self, &load);
    if (!self->prefills) {
        start_decoding(self, end);
    }
    load.sequences = is_mixed || load.prompt_tokens == 0 ? (double)self->running_count : 0;
    self->now_s += fc_serving_step_s(self->replica, load);
    if (load.sequences > 0) {
        decode(self);
    }
    start_decoding(self, end);
}

static void run(engine *self) {
    assert_true(self->replica->requests.slots <= MOST_RUNNING && self->replica->lanes == 1);
    while (self->prefilled < self->count || self->running_count > 0) {
        take_step(self);
    }
}

static simulated_latency summarise(double *times_s, size_t count) {
    gsl_sort(times_s, 1, count);
    return (simulated_latency){gsl_stats_mean(times_s, 1, count),
                               gsl_stats_quantile_from_sorted_data(times_s, 1, count, 0.5),
                               gsl_stats_quantile_from_sorted_data(times_s, 1, count, 0.9),
                               gsl_stats_quantile_from_sorted_data(times_s, 1, count, 0.99)};
}

/* Over the requests from `skipped` to `count - skipped`. */
static simulated_run results_of(const engine *self, size_t skipped) {
    const size_t count = self->count - 2 * skipped;
    const request *requests = self->requests + skipped;
    simulated_run result = {.requests_per_s = (double)self->count / self->now_s};
    double *times_s = calloc(count, sizeof *times_s);
    if (times_s != NULL) {
        for (size_t i = 0; i < count; i++) {
            times_s[i] = requests[i].first_s - requests[i].sent_s;
        }
        result.ttft = summarise(times_s, count);
        for (size_t i = 0; i < count; i++) {
            times_s[i] = (requests[i].last_s - requests[i].first_s) / requests[i].tokens;
        }
        result.tpot = summarise(times_s, count);
    }
    free(times_s);
    return result;
}

/* Clumps come at random instants, and have a geometric size. */
static void draw_arrivals(engine *self, double requests_per_s, gsl_rng *random) {
    const double clump = 1 + self->replica->requests.traffic.companions / 2;
    double time_s = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (gsl_rng_uniform(random) < 1 / clump) {
            time_s += gsl_ran_exponential(random, clump / requests_per_s);
        }
        self->requests[i].sent_s = time_s;
    }
    for (size_t i = 0; i < self->count; i++) {
        request *sent = &self->requests[i];
        sent->sent_s *= (double)self->count / (requests_per_s * time_s);
        sent->arrival_s = sent->sent_s + self->replica->job->kernels->request_s;
    }
}

simulated_run simulate_open_loop(const fc_deployment *deployment, double requests_per_s,
                                 size_t requests) {
    const size_t unsettled = requests / 100;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    engine self = {&deployment->replica,
                   !deployment->is_separate,
                   true,
                   draw_requests(&deployment->replica.requests.traffic, requests, random),
                   .count = requests,
                   .issued = requests};
    simulated_run result = {0};
    if (self.requests != NULL) {
        draw_arrivals(&self, requests_per_s, random);
        if (deployment->is_separate) {
            run(&(engine){&deployment->worker, true, false, self.requests, .count = requests,
                          .issued = requests});
            for (size_t i = 0; i < requests; i++) {
                self.requests[i].arrival_s = self.requests[i].first_s + deployment->transfer_s;
            }
        }
        run(&self);
        result = results_of(&self, unsettled);
    }
    free(self.requests);
    gsl_rng_free(random);
    return result;
}

static bool has_work(const engine *self) {
    return self->running_count > 0 || self->prefilled < self->issued;
}

static double next_step_s(const engine *self) {
    const bool is_idle = self->running_count == 0 && self->prefilled == self->arrived;
    return is_idle ? fc_max(self->now_s, self->requests[self->arrived].arrival_s) : self->now_s;
}

/* Whichever pool starts its next step first takes it. */
static void run_two_pools(engine *worker, engine *replica, double transfer_s) {
    replica->front = worker;
    while (has_work(worker) || has_work(replica)) {
        const bool prefills =
            has_work(worker) && (!has_work(replica) || next_step_s(worker) <= next_step_s(replica));
        take_step(prefills ? worker : replica);
        for (; replica->issued < worker->prefilled; replica->issued++) {
            request *moved = &replica->requests[replica->issued];
            moved->arrival_s = moved->first_s + transfer_s;
        }
    }
}

simulated_run simulate_closed_loop(const fc_deployment *deployment, size_t users, size_t requests) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    request *drawn = draw_requests(&deployment->replica.requests.traffic, requests, random);
    engine self = {&deployment->replica, !deployment->is_separate, true, drawn, .count = requests};
    engine worker = {&deployment->worker, true, false, drawn, .count = requests, .issued = users};
    simulated_run result = {0};
    if (drawn != NULL) {
        for (size_t i = 0; i < users; i++) {
            drawn[i].arrival_s = deployment->replica.job->kernels->request_s;
        }
        if (deployment->is_separate) {
            run_two_pools(&worker, &self, deployment->transfer_s);
        } else {
            self.front = &self;
            self.issued = users;
            run(&self);
        }
        result = results_of(&self, 0);
    }
    free(drawn);
    gsl_rng_free(random);
    return result;
}
