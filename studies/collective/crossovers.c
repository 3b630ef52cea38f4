/* Walks up the sizes in small steps, and bisects each step across which the choice changes. */
#include "model/threshold.h"
#include "studies/collective/study.h"

static const double smallest_bytes = 8;
static const double largest_bytes = 64.0 * 1024 * 1024 * 1024;
static const double step_ratio = 1.25;
static const double just_past = 1 + 1e-8; /* more than the error of fc_threshold */

typedef struct {
    const fc_collective_job *job;
    fc_algorithm asked;
    bool by_protocol;
} search;

/* The algorithm stays `auto` where none can run. */
static fc_crossover choice_at(const search *self, double size_bytes) {
    fc_collective_time time;
    if (fc_collective_job_time(self->job, self->asked, size_bytes, &time, NULL) != FC_OK) {
        return (fc_crossover){.from_bytes = size_bytes};
    }
    return (fc_crossover){size_bytes, time.algorithm, time.protocol};
}

static bool is_same(const search *self, fc_crossover left, fc_crossover right) {
    return left.algorithm == right.algorithm &&
           (!self->by_protocol || left.protocol == right.protocol);
}

typedef struct {
    const search *search;
    fc_crossover choice;
} held_choice;

static bool still_wins(double size_bytes, const void *context) {
    const held_choice *held = context;
    return is_same(held->search, choice_at(held->search, size_bytes), held->choice);
}

static fc_crossover first_change(const search *self, fc_crossover low, fc_crossover high) {
    const held_choice held = {self, low};
    return choice_at(self,
                     just_past * fc_threshold(still_wins, &held, low.from_bytes, high.from_bytes));
}

fc_crossovers fc_collective_crossovers(const fc_collective_job *job, fc_algorithm asked,
                                       bool by_protocol) {
    const search self = {job, asked, by_protocol};
    fc_crossover held = choice_at(
        &self, fc_op_is_moe(job->op) ? job->size_bytes / job->exchange.tokens : smallest_bytes);
    fc_crossovers found = {.at = {held}, .count = held.algorithm != FC_ALGORITHM_AUTO};
    while (found.count > 0 && found.count < FC_MAX_CROSSOVERS && held.from_bytes < largest_bytes) {
        const fc_crossover next = choice_at(&self, held.from_bytes * step_ratio);
        if (is_same(&self, held, next)) {
            held = next;
        } else {
            held = first_change(&self, held, next);
            found.at[found.count++] = held;
        }
    }
    return found;
}
