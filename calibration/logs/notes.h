/* What a log says of one run beside its times: how it ended, where it ran and on what. */
#ifndef FC_CALIBRATION_LOGS_NOTES_H
#define FC_CALIBRATION_LOGS_NOTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    FC_RUN_SOUND,
    FC_RUN_STOPPED, /* before its last size, without a word */
    FC_RUN_HUNG,
    FC_RUN_DIED,
    FC_RUN_UNJOINED, /* each process ran a benchmark of its own */
    FC_RUN_WRONG     /* its results */
} fc_run_outcome;

typedef enum {
    FC_CLUE_SOCKETS = 1 << 0,
    FC_CLUE_NO_GPUDIRECT = 1 << 1,
    FC_CLUE_FAR_NIC = 1 << 2, /* the library found no NIC near a GPU */
    FC_CLUE_NO_PEER_TO_PEER = 1 << 3,
    FC_CLUE_NO_NVLS = 1 << 4,
    FC_CLUE_NO_SHARP = 1 << 5,
    FC_CLUE_NO_VERBS = 1 << 6,   /* which means sockets, unless the network has a plugin */
    FC_CLUE_GPU_MEMORY = 1 << 7, /* these two of a link test */
    FC_CLUE_TWO_WAY = 1 << 8
} fc_clue;

/* Its texts are ours, never the log's, apart from the hosts. */
typedef struct fc_run_notes {
    fc_run_outcome outcome;
    const char *symptom; /* what shows an outcome that is not sound */
    unsigned clues;      /* fc_clue bits */
    int64_t named_nics;  /* in each node; 0 if the log does not count them */
    const char **hosts;  /* each once; none unless the log names them all */
    size_t host_count;

    /* These are filled as the run joins a set of measurements. */
    const char *file, *id;
    size_t line;
    bool times_mpi;
    bool falls_short;    /* its clues or its NICs are less than the scenario describes */
    const char *skipped; /* why it gave no measurement, or NULL */
    const struct fc_run_notes *earlier;
} fc_run_notes;

#endif
