/* Reads DeepEP's test_intranode.py, test_internode.py and test_low_latency.py. Their GB/s count
 * the tokens of one rank, its own node's share included, and are no bus bandwidth. */
#include <math.h>

#include "calibration/logs/formats/formats.h"
#include "core/text.h"

/* The tests' defaults, which are DeepSeek-V3's. */
enum { TOKENS = 4096, LOW_LATENCY_TOKENS = 128, HIDDEN = 7168, TOP_K = 8, MOST_NODES = 4 };

static const double GIGABYTE = 1e9;
static const double BF16_BYTES = 2;
static const double FP8_BYTES = 1 + 4.0 / 128; /* with a scale for each 128 elements */

typedef struct {
    int64_t tokens, hidden, top_k, most_nodes; /* 0 without a [config] line */
    size_t timed_ranks;                        /* of the open low-latency test */
    size_t first_run;                          /* its dispatch; the combine follows */
    size_t joint_line; /* of a time for dispatch and combine together, while they have no own */
} deepep_reader;

/* The number in "NAME=7168," or in "13.15,". */
static double number_in(const char *word) {
    const char *equals = strchr(word, '=');
    const char *start = equals != NULL ? equals + 1 : word;
    char digits[sizeof "123456789012345.678"] = "";
    fc_text_append(digits, sizeof digits, "%.*s", (int)strcspn(start, ","), start);
    fc_printed number = {0};
    return fc_word_number(digits, &number) ? number.value : 0;
}

static int64_t count_named(const fc_log_line *line, const char *name) {
    const size_t after = fc_line_after(line, name);
    return after <= line->count ? (int64_t)fc_min(number_in(line->words[after - 1]), INT32_MAX) : 0;
}

static long long or_usual(int64_t logged, int64_t usual) {
    return logged > 0 ? logged : usual;
}

typedef struct {
    fc_op op;
    fc_algorithm algorithm;
    bool is_fp8;
} exchange;

static fc_status open_exchange(const deepep_reader *reader, fc_log_builder *builder, size_t line,
                               exchange timed, fc_log_run **run) {
    const bool is_direct = timed.algorithm == FC_ALGORITHM_DIRECT;
    FC_TRY(fc_log_open_run(
        builder,
        (fc_log_run){.line = line, .test = fc_op_names[timed.op], .ops = FC_OP_BIT(timed.op)},
        run));
    fc_log_state(builder, *run, "model.preset", "deepseek-v3");
    fc_log_state(builder, *run, "collective.algorithm", "%s", fc_algorithm_names[timed.algorithm]);
    fc_log_state(builder, *run, "collective.dtype", "%s", timed.is_fp8 ? "fp8" : "bf16");
    fc_log_state(builder, *run, "collective.tokens", "%lld",
                 is_direct ? LOW_LATENCY_TOKENS : or_usual(reader->tokens, TOKENS));
    if (!is_direct) {
        fc_log_state(builder, *run, "model.hidden", "%lld", or_usual(reader->hidden, HIDDEN));
        fc_log_state(builder, *run, "model.top_k", "%lld", or_usual(reader->top_k, TOP_K));
        fc_log_state(builder, *run, "model.max_nodes_per_token", "%lld",
                     or_usual(reader->most_nodes, MOST_NODES));
    }
    return FC_OK;
}

/* "[tuning] Best dispatch (FP8): SMs 24, ...: 43.1 GB/s (RDMA), 140.6 GB/s (NVL)". The row holds
 * the time of one copy of each token, since the copies depend on the ranks. */
static fc_status read_best(const deepep_reader *reader, fc_log_builder *builder,
                           const fc_log_line *line, fc_op op) {
    const size_t rate = fc_line_find(line, "GB/s");
    if (rate == 0 || rate + 1 >= line->count) {
        return FC_OK;
    }
    const bool crosses_nodes = fc_word_starts(line->words[rate + 1], "(RDMA)");
    const exchange timed = {op, crosses_nodes ? FC_ALGORITHM_HIERARCHICAL : FC_ALGORITHM_PER_RANK,
                            fc_line_says(line, "(FP8)")};
    fc_log_run *run = NULL;
    FC_TRY(open_exchange(reader, builder, line->number, timed, &run));
    run->in_one_node = !crosses_nodes;
    const double bytes = (double)or_usual(reader->tokens, TOKENS) *
                         (double)or_usual(reader->hidden, HIDDEN) *
                         (timed.is_fp8 ? FP8_BYTES : BF16_BYTES);
    return fc_log_add_row(
        builder, run,
        (fc_log_row){.size_bytes = bytes,
                     .time_s = bytes / (number_in(line->words[rate - 1]) * GIGABYTE),
                     .line = line->number});
}

/* "[rank 3] Dispatch bandwidth: 45 GB/s, avg_t=167.0 us | Combine bandwidth: 46 GB/s,
 * avg_t=316.2 us". A test's time is the mean over its ranks. */
static fc_status read_rank(deepep_reader *reader, fc_log_builder *builder,
                           const fc_log_line *line) {
    const size_t combine = fc_line_after(line, "Combine bandwidth:");
    const size_t after[] = {fc_line_after(line, "Dispatch bandwidth:"), combine};
    double times_s[FC_COUNT_OF(after)];
    for (size_t i = 0; i < FC_COUNT_OF(after); i++) {
        const char *word = fc_line_word(line, after[i] + 2);
        times_s[i] = number_in(word) * FC_LOG_MICROSECOND;
        if (!fc_word_starts(word, "avg_t=") || times_s[i] == 0 || after[i] + 3 >= line->count) {
            return FC_OK;
        }
    }
    reader->joint_line = 0;
    if (reader->timed_ranks++ == 0) {
        reader->first_run = builder->log->run_count;
    }
    for (size_t i = 0; i < FC_COUNT_OF(times_s); i++) {
        fc_log_run *run = NULL;
        if (reader->timed_ranks == 1) {
            const exchange timed = {i == 0 ? FC_OP_DISPATCH : FC_OP_COMBINE, FC_ALGORITHM_DIRECT,
                                    i == 0};
            FC_TRY(open_exchange(reader, builder, line->number, timed, &run));
            FC_TRY(fc_log_add_row(
                builder, run,
                (fc_log_row){.size_bytes = 1, .time_s = times_s[i], .line = line->number}));
        }
        run = &builder->log->runs[reader->first_run + i];
        if (run->row_count > 0) {
            run->rows->time_s += (times_s[i] - run->rows->time_s) / (double)reader->timed_ranks;
        }
    }
    return FC_OK;
}

static fc_status end_test(void *state, fc_log_builder *builder) {
    deepep_reader *reader = state;
    const fc_log_run joint = {.line = reader->joint_line,
                              .test = "dispatch + combine",
                              .unmodelled = "it times the two together; the test's next lines give "
                                            "each"};
    const bool is_alone = reader->timed_ranks == 0 && reader->joint_line > 0;
    reader->timed_ranks = reader->joint_line = 0;
    fc_log_run *run = NULL;
    return is_alone ? fc_log_open_run(builder, joint, &run) : FC_OK;
}

static fc_status read_line(void *state, fc_log_builder *builder, const fc_log_line *line) {
    deepep_reader *reader = state;
    if (fc_line_has(line, "[config]")) {
        reader->tokens = count_named(line, "num_tokens=");
        reader->hidden = count_named(line, "hidden=");
        reader->top_k = count_named(line, "num_topk=");
        reader->most_nodes = count_named(line, "num_topk_groups=");
    }
    if (fc_line_says(line, "Allocating buffer size:")) {
        return end_test(reader, builder);
    }
    if (!fc_line_says(line, "GB/s")) {
        return FC_OK;
    }
    if (fc_line_says(line, "Dispatch + combine bandwidth:") && reader->joint_line == 0) {
        reader->joint_line = line->number;
    }
    if (fc_line_says(line, "Best dispatch") || fc_line_says(line, "Best combine")) {
        return read_best(reader, builder, line,
                         fc_line_says(line, "Best dispatch") ? FC_OP_DISPATCH : FC_OP_COMBINE);
    }
    return read_rank(reader, builder, line);
}

/* The tests draw each token's experts at random, so it reaches n (1 - (1 - 1/n)^top_k) of n ranks,
 * or of the n nodes that it is limited to. */
static double copies(const fc_scenario *scenario) {
    const int64_t ranks = *fc_scenario_job_gpus(scenario);
    if (scenario->collective.algorithm == FC_ALGORITHM_DIRECT) {
        return 1;
    }
    const double places =
        scenario->collective.algorithm == FC_ALGORITHM_PER_RANK
            ? (double)ranks
            : (double)fc_min_count(fc_ceil_div(ranks, scenario->hardware.gpus_per_node),
                                   scenario->model.max_nodes_per_token);
    return places * (1 - pow(1 - 1 / places, (double)scenario->model.top_k));
}

const fc_log_format fc_deepep_format = {.name = "DeepEP",
                                        .state_bytes = sizeof(deepep_reader),
                                        .read_line = read_line,
                                        .finish = end_test,
                                        .time_factor = copies};
