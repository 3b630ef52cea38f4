#include "cli/progress.h"

#include <omp.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "core/unit.h"

static const double quiet_s = 1; /* since the start, or since text last reached the terminal */
static const struct timespec tick = {.tv_nsec = 250000000};

/* The lock of stderr guards it. */
static struct {
    bool is_running, is_shown;
    double start_s, last_text_s;
    uint64_t rows, planned_rows;
} progress;

static void draw(void) {
    fprintf(stderr, "\r\033[KWorking: %.0f s", omp_get_wtime() - progress.start_s);
    if (progress.rows > 0) {
        fprintf(stderr, ", %s rows", fc_show((double)progress.rows, FC_UNIT_COUNT).text);
    }
    if (progress.planned_rows > 0) {
        fprintf(stderr, " (%.0f%%)", 100 * (double)progress.rows / (double)progress.planned_rows);
    }
    progress.is_shown = true;
}

static void *keep_drawing(void *unused) {
    for (bool is_running = true; is_running;) {
        nanosleep(&tick, NULL);
        flockfile(stderr);
        is_running = progress.is_running;
        if (is_running && omp_get_wtime() - progress.last_text_s >= quiet_s) {
            draw();
        }
        funlockfile(stderr);
    }
    return unused;
}

void cli_progress_start(void) {
    pthread_t thread;
    progress.is_running = isatty(STDERR_FILENO);
    progress.start_s = progress.last_text_s = omp_get_wtime();
    if (progress.is_running && pthread_create(&thread, NULL, keep_drawing, NULL) == 0) {
        pthread_detach(thread);
    }
}

void cli_progress_rows(uint64_t rows, uint64_t planned_rows) {
    flockfile(stderr);
    progress.rows = rows;
    progress.planned_rows = planned_rows;
    funlockfile(stderr);
}

void cli_progress_wipe(void) {
    flockfile(stderr);
    fputs(progress.is_shown ? "\r\033[K" : "", stderr);
    progress.is_shown = false;
    progress.last_text_s = omp_get_wtime();
    funlockfile(stderr);
}

void cli_progress_stop(void) {
    flockfile(stderr);
    progress.is_running = false;
    cli_progress_wipe();
    funlockfile(stderr);
}
