/* Whether a delivered fabric is the one that was ordered. */
#ifndef FC_STUDIES_TOPOLOGY_ACCEPTANCE_H
#define FC_STUDIES_TOPOLOGY_ACCEPTANCE_H

#include "analysis/study.h"
#include "topologies/files/differences.h"

typedef enum { FC_VERDICT_PASS, FC_VERDICT_FAIL, FC_VERDICT_UNKNOWN } fc_verdict;

extern const char *const fc_verdict_names[];

typedef struct {
    const char *name; /* with its unit, for scripts */
    const char *label;
    fc_unit unit;
    double ordered;
    double delivered; /* FC_ABSENT where a file does not tell */
    fc_verdict verdict;
} fc_acceptance_item;

enum { FC_MAX_ACCEPTANCE_ITEMS = 20 };

typedef struct {
    const fc_survey *delivered;
    fc_acceptance_item items[FC_MAX_ACCEPTANCE_ITEMS];
    size_t count, failed, unknown;
    fc_cable_difference *differences; /* where the order is a file with the same names */
    size_t difference_count;
} fc_acceptance;

/* The order is the case's design, or its network.file. `tolerance` is the share by which the links
 * between switches may fall short. Memory comes from `arena`. */
fc_status fc_acceptance_judge(const fc_case *ordered, const fc_survey *delivered, double tolerance,
                              fc_arena *arena, fc_acceptance *acceptance, fc_error *error);

void fc_acceptance_describe(const fc_acceptance *acceptance, fc_document *document);

#endif
