/* A scan finds where the result passes its target, and bisection narrows that down. Neither needs
 * the result to be smooth, or to exist at every value. */
#include "analysis/break_even.h"

#include <math.h>
#include <stdlib.h>

enum { SCAN_POINTS = 160, SEARCH_SCAN_POINTS = 24, MOST_BISECTIONS = 200, MOST_DETOURS = 64 };

/* Divisors decide what a count can do, so a result is jagged in it: near a crossing, this share of
 * the count on either side is tried too, at up to so many points. */
static const double JAGGED_SHARE = 0.1;
enum { JAGGED_POINTS = 1024, SEARCH_JAGGED_POINTS = 16 };

static const double INPUT_TOLERANCE = 1e-10;
static const double SEARCH_INPUT_TOLERANCE = 1e-4;
static const double PLATEAU_TOLERANCE = 1e-4; /* within this share of the best counts as on it */
static const double JUMP_TOLERANCE = 1e-3;
static const double SMALLEST_SHARE = 1e-18; /* of the top of a range that starts at 0 */

typedef struct {
    double input, result, rival_result;
} point;

typedef struct {
    const fc_break_even_question *question;
    bool is_count;
    fc_case base, rival;
    void *scratch;
    double target;
    point scan[SCAN_POINTS + 1];
    size_t scan_count;
} solver;

/* False if either side has no answer there. */
static bool evaluate(solver *self, double input, point *out) {
    const fc_break_even_question *question = self->question;
    *out = (point){input, FC_ABSENT, FC_ABSENT};
    fc_scenario_put(&self->base.scenario, question->search.key, (fc_value){.number = input});
    out->result = fc_study_number(question->study, question->column, &self->base, self->scratch);
    if (question->kind != FC_TARGET_TIE) {
        return !fc_is_absent(out->result);
    }
    fc_scenario_put(&self->rival.scenario, question->search.key, (fc_value){.number = input});
    fc_scenario_put_all(&self->rival.scenario, question->rival->own, question->rival->own_count);
    out->rival_result =
        fc_study_number(question->study, question->column, &self->rival, self->scratch);
    return !fc_is_absent(out->result) && !fc_is_absent(out->rival_result);
}

static double gap(const solver *self, point at) {
    return at.result - (self->question->kind == FC_TARGET_TIE ? at.rival_result : self->target);
}

/* The whole number strictly between two others that has the most factors of two, and so is the
 * likeliest to divide into nodes, batches and layouts. `high` if there is none. */
static double roundest_between(double low, double high) {
    for (int power = ilogb(high); power >= 0; power--) {
        const double multiple = ldexp(floor(ldexp(low, -power)) + 1, power);
        if (multiple < high) {
            return multiple;
        }
    }
    return high;
}

/* Evenly spaced in the logarithm where the range spans decades, and with both ends. */
static void scan(solver *self) {
    const fc_input_range *range = &self->question->search;
    const size_t points = self->question->study->is_slow ? SEARCH_SCAN_POINTS : SCAN_POINTS;
    const double low = range->low > 0   ? range->low
                       : self->is_count ? 1
                                        : range->high * SMALLEST_SHARE;
    const bool logarithmic = range->low >= 0 && range->high > 10 * low;
    double previous = range->low;
    for (size_t i = 0; i <= points; i++) {
        const double along = (double)i / (double)points;
        const double spaced = logarithmic ? low * pow(range->high / low, along)
                                          : range->low + (range->high - range->low) * along;
        double input = i == 0 ? range->low : i == points ? range->high : spaced;
        if (self->is_count && i > 0 && i < points) {
            input = fc_min(roundest_between(previous, floor(input) + 1), range->high);
        }
        if (i == 0 || input > previous) {
            self->scan_count += evaluate(self, input, &self->scan[self->scan_count]);
            previous = input;
        }
    }
}

/* A point with an answer strictly between two others; counts may need several tries. */
static bool probe_between(solver *self, double low, double high, point *middle) {
    if (!self->is_count) {
        const double tolerance =
            self->question->study->is_slow ? SEARCH_INPUT_TOLERANCE : INPUT_TOLERANCE;
        return high - low > tolerance * fabs(high) && evaluate(self, (low + high) / 2, middle);
    }
    double edges[MOST_DETOURS + 2][2] = {{low, high}};
    for (size_t next = 0, count = 1; next < count; next++) {
        const double input = roundest_between(edges[next][0], edges[next][1]);
        if (input < edges[next][1] && evaluate(self, input, middle)) {
            return true;
        }
        if (input < edges[next][1] && count < MOST_DETOURS) {
            edges[count][0] = edges[next][0];
            edges[count][1] = edges[count + 1][0] = input;
            edges[count + 1][1] = edges[next][1];
            count += 2;
        }
    }
    return false;
}

static bool is_past(const solver *self, const fc_break_even *answer, point at) {
    return (answer->rises ? gap(self, at) : -gap(self, at)) >= 0;
}

/* Moves `first` down to the smallest count nearby that is past the target, and notes the larger
 * ones that are not. The stride is a power of two, so that it meets the round counts. */
static void survey_counts(solver *self, point *first, fc_break_even *answer) {
    const fc_input_range *range = &self->question->search;
    const double low = fc_max(first->input * (1 - JAGGED_SHARE), range->low);
    const double high = fc_min(first->input * (1 + JAGGED_SHARE), range->high);
    const double points = self->question->study->is_slow ? SEARCH_JAGGED_POINTS : JAGGED_POINTS;
    const int64_t stride = (int64_t)exp2(ceil(log2(fc_max((high - low) / points, 1))));
    for (int64_t count = fc_ceil_div((int64_t)ceil(low), stride) * stride; (double)count <= high;
         count += stride) {
        point at;
        if (!evaluate(self, (double)count, &at)) {
            continue;
        }
        if (is_past(self, answer, at)) {
            *first = at.input < first->input ? at : *first;
        } else if (at.input > first->input) {
            answer->relapses++;
            answer->last_relapse = at.input;
        }
    }
}

static void narrow(solver *self, point low, point high, fc_break_even *answer) {
    const fc_target_kind kind = self->question->kind;
    answer->rises = gap(self, high) > gap(self, low);
    point middle;
    for (int i = 0; i < MOST_BISECTIONS && probe_between(self, low.input, high.input, &middle);
         i++) {
        *(is_past(self, answer, middle) ? &high : &low) = middle;
    }
    const bool plateau = kind == FC_TARGET_MAX || kind == FC_TARGET_MIN;
    if (self->is_count && !plateau) {
        survey_counts(self, &high, answer);
    }
    const point chosen = !plateau || answer->rises == (kind == FC_TARGET_MAX) ? high : low;
    answer->input = chosen.input;
    answer->result = chosen.result;
    answer->rival_result = chosen.rival_result;
    answer->jumps = !plateau && fabs(gap(self, chosen)) > JUMP_TOLERANCE * fabs(chosen.result);
}

static void find_extremes(const solver *self, double *least, double *most) {
    *least = *most = self->scan[0].result;
    for (size_t i = 1; i < self->scan_count; i++) {
        *least = fc_min(*least, self->scan[i].result);
        *most = fc_max(*most, self->scan[i].result);
    }
}

static fc_status refuse_flat(const solver *self, fc_error *error) {
    const fc_break_even_question *question = self->question;
    const fc_unit input_unit = fc_key_parameter(question->search.key)->unit;
    double least = 0;
    double most = 0;
    find_extremes(self, &least, &most);
    fc_error_set(
        error, "as %s goes from %s to %s, %s stays between %s and %s and never %s",
        fc_key_full_name(question->search.key).text, fc_show(self->scan[0].input, input_unit).text,
        fc_show(self->scan[self->scan_count - 1].input, input_unit).text, question->column->name,
        fc_show(least, question->column->unit).text, fc_show(most, question->column->unit).text,
        question->kind == FC_TARGET_TIE ? "crosses the alternative's" : "crosses the target");
    return FC_INFEASIBLE;
}

static fc_status solve(solver *self, fc_break_even *answer, fc_error *error) {
    const fc_break_even_question *question = self->question;
    FC_TRY(fc_resolve(question->inputs, NULL, 0, &self->base.scenario, error));
    if (question->kind == FC_TARGET_TIE) {
        self->rival.inputs = &question->rival->inputs;
        FC_TRY(fc_resolve(self->rival.inputs, NULL, 0, &self->rival.scenario, error));
    }
    fc_case_want(&self->base, question->column->flags);
    fc_case_want(&self->rival, question->column->flags);
    const fc_value present = fc_scenario_get(&self->base.scenario, question->search.key);
    scan(self);
    if (self->scan_count == 0) {
        fc_scenario_put(&self->base.scenario, question->search.key, present);
        FC_TRY(fc_study_run(question->study, &self->base, self->scratch, error));
        return FC_NO_ANSWER(error, "%s has no value anywhere in the range searched",
                            question->column->name);
    }
    double least = 0;
    double most = 0;
    find_extremes(self, &least, &most);
    self->target = question->kind == FC_TARGET_MAX   ? most - PLATEAU_TOLERANCE * fabs(most)
                   : question->kind == FC_TARGET_MIN ? least + PLATEAU_TOLERANCE * fabs(least)
                                                     : question->target;

    *answer = (fc_break_even){0};
    const point *before = NULL;
    const point *bracket[2] = {NULL, NULL};
    for (const point *at = self->scan; at < self->scan + self->scan_count; at++) {
        if (gap(self, *at) == 0 && question->kind == FC_TARGET_TIE) {
            continue;
        }
        if (before != NULL && (gap(self, *before) < 0) != (gap(self, *at) < 0)) {
            answer->crossings++;
            if (bracket[0] == NULL ||
                before->input - present.number < present.number - bracket[1]->input) {
                bracket[0] = before;
                bracket[1] = at;
            }
        }
        before = at;
    }
    if (bracket[0] == NULL) {
        return refuse_flat(self, error);
    }
    narrow(self, *bracket[0], *bracket[1], answer);
    return FC_OK;
}

fc_status fc_break_even_solve(const fc_break_even_question *question, fc_break_even *answer,
                              fc_error *error) {
    solver self = {.question = question,
                   .base = {.inputs = question->inputs},
                   .is_count = fc_key_parameter(question->search.key)->field.type == FC_TYPE_COUNT,
                   .scratch = malloc(question->study->result_bytes)};
    const fc_status status =
        self.scratch != NULL ? solve(&self, answer, error) : FC_OUT_OF_MEMORY(error);
    free(self.scratch);
    return status;
}

void fc_break_even_describe(const fc_break_even_question *question, const fc_break_even *answer,
                            fc_document *document) {
    const fc_column *column = question->column;
    const fc_key_name key = fc_key_full_name(question->search.key);
    const fc_shown input = fc_show(answer->input, fc_key_parameter(question->search.key)->unit);
    const fc_shown result = fc_show(answer->result, column->unit);
    const char *beyond = answer->rises ? "higher" : "lower";
    if (question->kind == FC_TARGET_TIE) {
        FC_DOC_SAY(document,
                   "Break-even at %s = %s, where %s is %s for the base and %s for %s. Above that "
                   "value the base's is %s.",
                   key.text, input.text, column->name, result.text,
                   fc_show(answer->rival_result, column->unit).text, question->rival->name, beyond);
    } else if (question->kind == FC_TARGET_VALUE) {
        FC_DOC_SAY(document, "%s is %s at %s = %s. Above that value it is %s than the target.",
                   column->name, result.text, key.text, input.text, beyond);
    } else {
        FC_DOC_SAY(document, "%s is at its %s, %s, %s %s = %s.", column->name,
                   question->kind == FC_TARGET_MAX ? "highest" : "lowest", result.text,
                   answer->rises == (question->kind == FC_TARGET_MAX) ? "from" : "up to", key.text,
                   input.text);
    }
    if (answer->jumps) {
        FC_DOC_NOTE(document, "The result steps over the target here; no value meets it exactly.");
    }
    if (answer->relapses > 0) {
        FC_DOC_NOTE(
            document,
            "This is the smallest such count nearby, but %zu larger ones that were tried, up "
            "to %s, are back on the other side.",
            answer->relapses, fc_show(answer->last_relapse, FC_UNIT_COUNT).text);
    }
    if (answer->crossings > 1) {
        FC_DOC_NOTE(document,
                    "There are at least %zu crossings, and this is the nearest to the present "
                    "value. --solve %s=LOW..HIGH narrows the search.",
                    answer->crossings, key.text);
    }
}
