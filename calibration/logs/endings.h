/* The lines with which benchmarks, libraries and launchers report a run's end. */
#ifndef FC_CALIBRATION_LOGS_ENDINGS_H
#define FC_CALIBRATION_LOGS_ENDINGS_H

#include "calibration/logs/notes.h"
#include "core/line.h"

typedef enum { FC_SAID_BY_ANY, FC_SAID_BY_NCCL_TESTS, FC_SAID_BY_PERFTEST } fc_speaker;

typedef struct {
    const char *phrase;
    fc_run_outcome outcome;
    fc_speaker speaker; /* a launcher's line may be about another program in the same log */
    const char *symptom;
} fc_log_ending;

/* The more telling of `known`, which may be NULL, and what the line reports; or NULL. */
const fc_log_ending *fc_log_ending_in(const fc_log_line *line, const fc_log_ending *known);

static inline void fc_run_end(fc_run_notes *notes, const fc_log_ending *ending) {
    notes->outcome = ending->outcome;
    notes->symptom = ending->symptom;
}

#endif
