/* Reads nccl-tests and rccl-tests. nccl.c cuts the log into runs, nccl_preamble.c reads what stands
 * above a table and nccl_table.c its rows, and nccl_identity.c works out the operation and the
 * ranks. */
#ifndef FC_CALIBRATION_LOGS_FORMATS_NCCL_H
#define FC_CALIBRATION_LOGS_FORMATS_NCCL_H

#include "calibration/logs/endings.h"
#include "calibration/logs/reader.h"

typedef struct {
    int64_t rank;
    const char *host;
    int64_t device;
    const char *bus; /* NULL unless the whole PCI address is printed */
} fc_nccl_rank;

typedef struct {
    size_t line;        /* from which the run is known to have started; else 0 */
    const char *test;   /* as "Collective test starting" names it, without "_perf" */
    unsigned mentioned; /* FC_OP_BIT of each program named elsewhere, as on a command line */
    int64_t launched;   /* processes, by the command line */
    int64_t threads, gpus_per_thread;
    int64_t most_bytes, step;
    bool step_multiplies;
    bool is_blocking;
    int64_t fused_operations, graph_launches, misalignment;
    fc_nccl_rank *ranks;
    size_t rank_count;
    bool is_shortened; /* "..." follows the last rank */
    bool has_groups;
    bool mixes_gpus;
    const char *gpu_name;
    const fc_log_ending *ending; /* an error, which closing lines may yet prove harmless */
} fc_nccl_preamble;

void fc_nccl_read_preamble(fc_nccl_preamble *preamble, fc_log_builder *builder,
                           const fc_log_line *line);

bool fc_nccl_names_program(const fc_log_line *line);

/* Whether the line stands for others that were cut from a pasted log. */
bool fc_nccl_elides(const fc_log_line *line);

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

/* Fills in the run's operation, ranks, nodes and GPU, or why it is not modelled. Reorders the
 * preamble's ranks. */
void fc_nccl_identify(fc_nccl_preamble *preamble, const fc_nccl_evidence *evidence, fc_arena *arena,
                      fc_log_run *run);

typedef enum {
    FC_NCCL_OTHER,
    FC_NCCL_REDOP,
    FC_NCCL_ROOT,
    FC_NCCL_TIME,
    FC_NCCL_ALGBW,
    FC_NCCL_BUSBW,
    FC_NCCL_WRONG, /* a count of wrong values */
    FC_NCCL_ERROR  /* the largest rounding error, in old layouts */
} fc_nccl_column;

enum { FC_NCCL_MAX_COLUMNS = 64 };

/* A row, which other output may tear into several lines. */
typedef struct {
    size_t line; /* 0 if no row is open */
    size_t next_column;
    size_t timings; /* 1 while out of place, 2 while in place */
    int64_t size_bytes, part_bytes;
    fc_printed time, algbw, busbw;
} fc_nccl_row;

typedef struct {
    bool has_header, times_cpu;
    size_t margin;
    fc_nccl_column columns[FC_NCCL_MAX_COLUMNS]; /* those after the type */
    size_t column_count;
    double time_unit_s;
    fc_nccl_row row;
    fc_nccl_evidence evidence;
} fc_nccl_table;

/* Each is false for a line of another kind. */
bool fc_nccl_table_of_header(const fc_log_line *line, fc_nccl_table *table);
bool fc_nccl_row_size(const fc_log_line *line, int64_t *size_bytes);

/* The table that a row implies; false unless the row is whole. */
bool fc_nccl_table_of_row(const fc_log_line *line, fc_nccl_table *table);

/* Sets `*is_row` if the line starts or continues a row. */
fc_status fc_nccl_read_row(fc_nccl_table *table, fc_log_builder *builder, fc_log_run *run,
                           const fc_log_line *line, bool *is_row);
fc_status fc_nccl_close_row(fc_nccl_table *table, fc_log_builder *builder, fc_log_run *run);

typedef struct {
    unsigned switches; /* a bit for each row of nccl_environment.c's table */
    int64_t nics;
    fc_algorithm algorithm;
    bool forces_only_allreduce;
    fc_protocol protocol;
} fc_nccl_variables;

/* What the library says that it found and did. */
typedef struct {
    bool names_network, uses_sockets, uses_plugin;
    bool uses_gpudirect, stages_network, has_far_nic;
    bool uses_peer_to_peer, stages_peers;
    bool lacks_nvls;
    int64_t nics; /* of the node with the fewest */
} fc_nccl_account;

typedef struct {
    fc_nccl_variables of_shell; /* these outlast a run */
    fc_nccl_variables of_run;
    fc_nccl_account account;
} fc_nccl_environment;

void fc_nccl_read_environment(fc_nccl_environment *environment, const fc_log_line *line);

/* Tells the run what was read since the last one ended. */
void fc_nccl_apply_environment(fc_nccl_environment *environment, fc_log_run *run);

bool fc_nccl_claims_json(const cJSON *document);

/* Passes `read` the lines that the run would have printed, all with this line number. */
fc_status fc_nccl_json_lines(const cJSON *document, size_t number, fc_log_line_reader read,
                             void *state, fc_log_builder *builder);

#endif
