#include "studies/review/verdict.h"

#include <math.h>

#include "analysis/alternative.h"
#include "core/text.h"

/* Less is better in each. A study is judged on the first column of each list that it has. */
static const struct {
    const char *adjective, *superlative;
    const char *columns[4];
} virtues[] = {
    {"cheap",
     "cheapest",
     {"cost_usd", "job_cost_usd", "network_cost_usd", "usd_per_million_tokens"}},
    {"fast", "fastest", {"days", "time_s", "latency_s"}},
};

/* A smaller difference names no winner. */
static const double tie_share = 0.005;

static const fc_column *column_of(const fc_study *study, size_t virtue) {
    const fc_column *column = NULL;
    const char *const *names = virtues[virtue].columns;
    for (size_t i = 0;
         column == NULL && i < FC_COUNT_OF(virtues[virtue].columns) && names[i] != NULL; i++) {
        column = fc_study_column(study, names[i]);
    }
    return column;
}

/* As the tables of analysis/comparison.h letter them. */
static int letter_of(size_t index) {
    return 'A' + (int)index;
}

static double value_of(const fc_study *study, const fc_column *column, const fc_outcome *outcome) {
    return outcome->status == FC_OK ? fc_study_cell(study, column, outcome->result, 0, FC_OK).number
                                    : FC_ABSENT;
}

static const char *name_of(const fc_outcome *outcomes, size_t index, fc_document *document) {
    const char *name =
        fc_doc_format(document, "%c (%s)", letter_of(index), outcomes[index].words).text;
    return name != NULL ? name : "";
}

static void judge(const fc_study *study, const fc_outcome *outcomes, size_t count, size_t virtue,
                  fc_document *document) {
    const fc_column *column = column_of(study, virtue);
    double values[FC_MAX_ALTERNATIVES];
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        values[i] = value_of(study, column, &outcomes[i]);
        least = fc_min(values[i], least);
        if (outcomes[i].status == FC_OK && fc_is_absent(values[i])) {
            FC_DOC_SAY(document, "Which is the %s is not known: %s has no figure for it.",
                       virtues[virtue].superlative, name_of(outcomes, i, document));
            return;
        }
    }
    char winners[FC_MESSAGE_BYTES] = "";
    size_t winner_count = 0;
    size_t next = count;
    for (size_t i = 0; i < count; i++) {
        if (values[i] <= least * (1 + tie_share)) {
            fc_text_append(winners, sizeof winners, "%s%s", winner_count++ > 0 ? " and " : "",
                           name_of(outcomes, i, document));
        } else if (values[i] < (next < count ? values[next] : INFINITY)) {
            next = i;
        }
    }
    const fc_shown shown = fc_show(least, column->unit);
    if (next < count) {
        FC_DOC_SAY(document, "%s: %s %s the %s, at %s, which is %.1f%% less than %s.",
                   column->label, winners, winner_count > 1 ? "are" : "is",
                   virtues[virtue].superlative, shown.text, 100 * (1 - least / values[next]),
                   name_of(outcomes, next, document));
    } else if (winner_count > 1) {
        FC_DOC_SAY(document, "%s: %s are equally %s, at %s, to within %g%%.", column->label,
                   winners, virtues[virtue].adjective, shown.text, 100 * tie_share);
    }
}

void fc_report_verdict(const fc_study *study, const fc_outcome *outcomes, size_t count,
                       fc_document *document) {
    for (size_t virtue = 0; virtue < FC_COUNT_OF(virtues); virtue++) {
        if (column_of(study, virtue) != NULL) {
            judge(study, outcomes, count, virtue, document);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (outcomes[i].status != FC_OK) {
            FC_DOC_SAY(document, "%s has no answer.", name_of(outcomes, i, document));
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
