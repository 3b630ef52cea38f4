/* The layouts that could still win: the simplest of those within a tie of the fastest does. */
#ifndef FC_WORKLOADS_TRAINING_SEARCH_LEDGER_H
#define FC_WORKLOADS_TRAINING_SEARCH_LEDGER_H

#include "workloads/training/spec.h"

/* What makes a layout harder to set up and to trust. A layout's complexity is the sum of those
 * that it has, so each outweighs all before it. */
typedef enum {
    FC_HAS_TP = 1 << 0,
    FC_HAS_IDLE_GPUS = 1 << 1,
    FC_HAS_PIPELINE = 1 << 2,
    FC_HAS_VIRTUAL_STAGES = 1 << 3,
    FC_HAS_UNEVEN_STAGES = 1 << 4,
    FC_HAS_OTHER_ZERO = 1 << 5,
    FC_HAS_CP = 1 << 6,
    FC_HAS_ETP = 1 << 7
} fc_complication;

enum { FC_COMPLEXITIES = 2 * FC_HAS_ETP };

typedef struct {
    unsigned complexity;
    double sequence_s; /* wall time for each sequence, failures included */
    fc_layout layout;
} fc_contender;

/* Each contender is more complex and faster than the one before. */
typedef struct {
    double tie;
    double limit_s;
    size_t count;
    fc_contender contenders[FC_COMPLEXITIES];
} fc_ledger;

/* Nothing slower than `most_s` is wanted, unless it ties with something that is faster. */
void fc_ledger_open(fc_ledger *ledger, double tie, double most_s);

/* The time that a layout at least this complex must beat to matter. */
static inline double fc_ledger_ceiling_s(const fc_ledger *ledger, unsigned complexity) {
    double ceiling_s = ledger->limit_s;
    for (size_t i = 0; i < ledger->count && ledger->contenders[i].complexity <= complexity; i++) {
        ceiling_s = ledger->contenders[i].sequence_s;
    }
    return ceiling_s;
}

/* The contender must be under its ceiling. */
void fc_ledger_enter(fc_ledger *ledger, const fc_contender *contender);

#endif
