#include "calibration/logs/endings.h"

#include "core/numeric.h"

static const char LOST_PEER[] = "a NIC's transfer ended in an error, as when its peer or the "
                                "path to it is down";
static const char CRASH[] = "a process crashed";
static const char ABORT[] = "the launcher reports that a process failed";
static const char TIMEOUT[] = "the benchmark timed out";

/* The most telling first. */
static const fc_log_ending endings[] = {
    {"'out of memory", FC_RUN_DIED, FC_SAID_BY_NCCL_TESTS, "a GPU ran out of memory"},
    {"Got completion", FC_RUN_DIED, FC_SAID_BY_ANY, LOST_PEER},
    {"Completion with error", FC_RUN_DIED, FC_SAID_BY_PERFTEST, LOST_PEER},
    {"Test CUDA failure", FC_RUN_DIED, FC_SAID_BY_NCCL_TESTS, "it reports a CUDA failure"},
    {"Test HIP failure", FC_RUN_DIED, FC_SAID_BY_NCCL_TESTS, "it reports a HIP failure"},
    {"Test NCCL failure", FC_RUN_DIED, FC_SAID_BY_NCCL_TESTS, "it reports an NCCL failure"},
    {"Test timeout", FC_RUN_HUNG, FC_SAID_BY_NCCL_TESTS, TIMEOUT},
    {"Test failure", FC_RUN_DIED, FC_SAID_BY_ANY, "it reports a failure"},
    {"Failed to complete run_iter", FC_RUN_DIED, FC_SAID_BY_PERFTEST, "it reports a failure"},
    {"Failed to modify QP", FC_RUN_DIED, FC_SAID_BY_PERFTEST, "its two ends did not connect"},
    {"Unable to Connect the HCA", FC_RUN_DIED, FC_SAID_BY_PERFTEST, "its two ends did not connect"},
    {"DUE TO TIME LIMIT", FC_RUN_HUNG, FC_SAID_BY_ANY, "the scheduler ended it at its time limit"},
    {"collective operation timeout", FC_RUN_HUNG, FC_SAID_BY_ANY, TIMEOUT},
    {"Segmentation fault", FC_RUN_DIED, FC_SAID_BY_ANY, CRASH},
    {"Bus error", FC_RUN_DIED, FC_SAID_BY_ANY, CRASH},
    {"(core dumped)", FC_RUN_DIED, FC_SAID_BY_ANY, CRASH},
    {"Process received signal", FC_RUN_DIED, FC_SAID_BY_ANY, CRASH},
    {"Memory access fault", FC_RUN_DIED, FC_SAID_BY_ANY, CRASH},
    {"exited on signal", FC_RUN_DIED, FC_SAID_BY_ANY, CRASH},
    {"MPI_ABORT was invoked", FC_RUN_DIED, FC_SAID_BY_ANY, ABORT},
    {"BAD TERMINATION", FC_RUN_DIED, FC_SAID_BY_ANY, ABORT},
    {"non-zero exit code", FC_RUN_DIED, FC_SAID_BY_ANY, ABORT},
    {"exited with non-zero", FC_RUN_DIED, FC_SAID_BY_ANY, ABORT},
    {"Exited with exit code", FC_RUN_DIED, FC_SAID_BY_ANY, ABORT},
    {"CANCELLED AT", FC_RUN_HUNG, FC_SAID_BY_ANY, "it was cancelled"},
    {"^C", FC_RUN_HUNG, FC_SAID_BY_ANY, "it was interrupted"},
};

const fc_log_ending *fc_log_ending_in(const fc_log_line *line, const fc_log_ending *known) {
    const fc_log_ending *end = known != NULL ? known : endings + FC_COUNT_OF(endings);
    for (const fc_log_ending *ending = endings; ending < end; ending++) {
        if (fc_line_says(line, ending->phrase)) {
            return ending;
        }
    }
    return known;
}
