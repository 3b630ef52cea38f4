/* A set of measurements in memory, from measurement tables and benchmark logs alike. */
#ifndef FC_CALIBRATION_MEASUREMENTS_H
#define FC_CALIBRATION_MEASUREMENTS_H

#include "calibration/logs/probe.h"
#include "scenario/inputs.h"

enum { FC_MAX_MEASUREMENTS = 100000 };

/* calibration/kinds/ describes each. */
typedef enum {
    FC_MEASURED_COLLECTIVE,
    FC_MEASURED_TRAINING,
    FC_MEASURED_SERVING,
    FC_MEASURED_LINK
} fc_measured_kind;

enum { FC_MEASURED_KINDS = FC_MEASURED_LINK + 1 };

/* A filled cell in a column of the user's own. */
typedef struct {
    const char *name;
    const char *text;
} fc_extra_label;

/* Labels and measured values are never read by a model. Any text may be NULL. */
typedef struct {
    fc_measured_kind kind;
    const fc_setting *settings; /* on top of the user's scenario */
    size_t setting_count;
    fc_link_probe probe; /* of FC_MEASURED_LINK */
    size_t figure;       /* which of its kind's */
    bool shares_run;     /* with the measurement before it: one row of a table gave both */
    double measured_s;
    double measured_memory_bytes; /* 0 if it was not measured */
    const char *id;
    const char *group;     /* one cluster with one software stack; NULL stands for the file */
    const char *publisher; /* NULL stands for the group's name up to its first hyphen */
    const char *source;
    const char *note;
    const fc_extra_label *extras;
    size_t extra_count;
    const char *file;
    size_t line;
    const char *not_fitted; /* why it is predicted but says nothing of the hardware */
    bool is_mpi;            /* not NCCL, so fitted only where the user names the parameters */
    const struct fc_run_notes *notes; /* of a logged run, in the set's arena; else NULL */
    const char *not_judged;           /* static text: why check passes over it */
} fc_measurement;

/* Whether `name`, which may be NULL, is the row's publisher or its group. */
bool fc_measurement_is_from(const fc_measurement *row, const char *name);

/* A zeroed set is empty and ready; free it with fc_arena_free(&set.arena). */
typedef struct {
    fc_arena arena;
    fc_measurement *rows;
    size_t count;
    const char **remarks; /* what the readers have to say: rows read and skipped, and the like */
    size_t remark_count;
    const struct fc_run_notes *last_run; /* each logged run, even one without rows */
    bool takes_failed_runs;              /* a log of nothing but runs that failed is no bad input */
} fc_measurements;

/* Copies `row` with its settings and all its text into the set. */
fc_status fc_measurements_add(fc_measurements *set, const fc_measurement *row, fc_error *error);

fc_status fc_measurements_remark(fc_measurements *set, fc_error *error, const char *format, ...)
    FC_PRINTF(3, 4);

#endif
