/* Reads nccl-tests and rccl-tests. nccl.c reads the tables, nccl_preamble.c what stands above them,
 * and nccl_identity.c works out the operation and the ranks. */
#ifndef FC_CALIBRATION_LOGS_NCCL_H
#define FC_CALIBRATION_LOGS_NCCL_H

#include "calibration/logs/reader.h"

typedef struct {
    int64_t rank;
    const char *host;
} fc_nccl_rank;

typedef struct {
    const char *test;   /* as "Collective test starting" names it, without "_perf" */
    unsigned mentioned; /* FC_OP_BIT of each program named elsewhere, as on a command line */
    int64_t gpus_per_thread;
    fc_nccl_rank *ranks;
    size_t rank_count;
    bool is_shortened; /* "..." follows the last rank */
    bool has_groups;
    bool mixes_gpus;
    const char *gpu_name;
    const char *forced_algorithm;
} fc_nccl_preamble;

void fc_nccl_read_preamble(fc_nccl_preamble *preamble, fc_log_builder *builder,
                           const fc_log_line *line);

/* The FC_OP_BIT of a program's name without "_perf"; 0 if it is not modelled. */
unsigned fc_nccl_program_ops(const char *name, size_t length);

/* What a table's rows tell of the run. */
typedef struct {
    bool has_redop_column, has_root_column;
    bool has_reduction; /* a redop other than "none" */
    bool has_root;      /* other than -1 */
    bool has_blank_redop;
    bool checks_out_of_place, checks_in_place;
    int64_t parts;                    /* size / (count x bytes of the type); 0 if no row shows it */
    double least_factor, most_factor; /* busbw / algbw, within the rounding of every row */
} fc_nccl_evidence;

/* Fills in the run's operation, ranks, nodes and GPU. Reorders the preamble's ranks. */
fc_status fc_nccl_identify(fc_nccl_preamble *preamble, const fc_nccl_evidence *evidence,
                           fc_log_run *run, fc_error *error);

#endif
