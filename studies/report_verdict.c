#include "studies/report_verdict.h"

#include <math.h>

/* Less is better in each. A study is judged on the first column of each list that it has. */
static const struct {
    const char *superlative;
    const char *columns[4];
} virtues[] = {
    {"fastest", {"days", "time_s", "latency_s", "diameter_latency_s"}},
    {"cheapest", {"cost_usd", "network_cost_usd"}},
};

/* Closer than this, two results print alike. */
static const double tie_share = 5e-4;

static const fc_column *column_of(const fc_study *study, size_t virtue) {
    const fc_column *column = NULL;
    const char *const *names = virtues[virtue].columns;
    for (size_t i = 0;
         column == NULL && i < FC_COUNT_OF(virtues[virtue].columns) && names[i] != NULL; i++) {
        column = fc_study_column(study, names[i]);
    }
    return column;
}

/* As the tables of studies/comparison.h letter them. */
static int letter_of(size_t index) {
    return 'A' + (int)index;
}

static double value_of(const fc_study *study, const fc_column *column, const fc_outcome *outcome) {
    return outcome->status == FC_OK ? fc_study_cell(study, column, outcome->result, 0, FC_OK).number
                                    : FC_ABSENT;
}

static void judge(const fc_study *study, const fc_outcome *outcomes, size_t count, size_t virtue,
                  fc_document *document) {
    const fc_column *column = column_of(study, virtue);
    size_t best = 0;
    size_t second = 0;
    double least = INFINITY;
    double next = INFINITY;
    bool lacks_value = false;
    for (size_t i = 0; column != NULL && i < count; i++) {
        const double value = value_of(study, column, &outcomes[i]);
        lacks_value |= outcomes[i].status == FC_OK && fc_is_absent(value);
        if (value < least) {
            second = best;
            next = least;
            best = i;
            least = value;
        } else if (value < next) {
            second = i;
            next = value;
        }
    }
    const char *superlative = virtues[virtue].superlative;
    if (lacks_value) {
        FC_DOC_SAY(document, "Which is the %s is not known, since not all have a figure for it.",
                   superlative);
    } else if (isfinite(next) && next - least <= tie_share * next) {
        FC_DOC_SAY(document, "%c (%s) and %c (%s) tie as the %s, at %s.", letter_of(best),
                   outcomes[best].name, letter_of(second), outcomes[second].name, superlative,
                   fc_show(least, column->unit).text);
    } else if (isfinite(next)) {
        FC_DOC_SAY(document, "%c (%s) is the %s, at %s: %.1f%% less than the %s of %c (%s).",
                   letter_of(best), outcomes[best].name, superlative,
                   fc_show(least, column->unit).text, 100 * (1 - least / next),
                   fc_show(next, column->unit).text, letter_of(second), outcomes[second].name);
    }
}

void fc_report_verdict(const fc_study *study, const fc_outcome *outcomes, size_t count,
                       fc_document *document) {
    for (size_t virtue = 0; virtue < FC_COUNT_OF(virtues); virtue++) {
        judge(study, outcomes, count, virtue, document);
    }
    for (size_t i = 0; i < count; i++) {
        if (outcomes[i].status != FC_OK) {
            FC_DOC_SAY(document, "%c (%s) has no answer.", letter_of(i), outcomes[i].name);
        }
    }
}

void fc_report_alternatives(const fc_study *study, const fc_outcome *outcomes, size_t count,
                            fc_document *document) {
    const fc_column **columns =
        fc_arena_alloc(&document->arena, study->column_count, sizeof(const fc_column *));
    size_t column_count = 0;
    for (size_t i = 0; columns != NULL && i < study->column_count; i++) {
        const fc_column *column = &study->columns[i];
        if ((column->flags & (FC_COLUMN_DEFAULT | FC_COLUMN_RANGE)) != 0 ||
            column->unit == FC_UNIT_USD || column->unit == FC_UNIT_WATTS) {
            columns[column_count++] = column;
        }
    }
    fc_comparison_describe(study, outcomes, count, columns, column_count, document);
}
