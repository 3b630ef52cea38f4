#include "workloads/training/search/ledger.h"

void fc_ledger_open(fc_ledger *ledger, double tie, double most_s) {
    ledger->tie = tie;
    ledger->limit_s = most_s * (1 + tie);
    ledger->count = 0;
}

void fc_ledger_enter(fc_ledger *ledger, const fc_contender *contender) {
    ledger->limit_s = fc_min(ledger->limit_s, contender->sequence_s * (1 + ledger->tie));
    size_t kept = 0;
    size_t place = 0;
    for (size_t i = 0; i < ledger->count; i++) {
        const fc_contender *other = &ledger->contenders[i];
        const bool is_simpler = other->complexity < contender->complexity;
        if (other->sequence_s <= (is_simpler ? ledger->limit_s : contender->sequence_s)) {
            ledger->contenders[kept++] = *other;
            place += is_simpler;
        }
    }
    memmove(&ledger->contenders[place + 1], &ledger->contenders[place],
            (kept - place) * sizeof *contender);
    ledger->contenders[place] = *contender;
    ledger->count = kept + 1;
}
