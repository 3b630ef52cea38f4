/* Old logs do not name their operation, and pasted ones lose their rank list. The table itself
 * still tells much: which columns are filled, whether a rank's count is the whole size or one part
 * of it, and busbw / algbw, which nccl-tests derives from the operation and the ranks alone. */
#include <math.h>
#include <stdlib.h>

#include "calibration/logs/formats/nccl.h"

static const unsigned SPLIT_OPS =
    FC_OP_BIT(FC_OP_ALLGATHER) | FC_OP_BIT(FC_OP_REDUCESCATTER) | FC_OP_BIT(FC_OP_ALLTOALL);

static bool factor_may_be(const fc_nccl_evidence *evidence, double factor) {
    return evidence->least_factor <= factor && factor <= evidence->most_factor;
}

/* Of two operations that print alike, one has no in-place form, which is then left unchecked. */
static unsigned by_in_place_check(const fc_nccl_evidence *evidence, fc_op with, fc_op without) {
    return evidence->checks_in_place       ? FC_OP_BIT(with)
           : evidence->checks_out_of_place ? FC_OP_BIT(without)
                                           : FC_OP_BIT(with) | FC_OP_BIT(without);
}

static unsigned whole_buffer_ops(const fc_nccl_evidence *evidence) {
    if (evidence->has_root) {
        return FC_OP_BIT(evidence->has_reduction ? FC_OP_REDUCE : FC_OP_BROADCAST);
    }
    if (!evidence->has_reduction) {
        return FC_OP_BIT(FC_OP_SENDRECV);
    }
    return factor_may_be(evidence, 1) && evidence->has_root_column
               ? by_in_place_check(evidence, FC_OP_ALLREDUCE, FC_OP_SENDRECV)
               : FC_OP_BIT(FC_OP_ALLREDUCE);
}

/* Names the test in `*unmodelled` if it is none that is modelled. */
static unsigned split_buffer_ops(const fc_nccl_evidence *evidence, const char **unmodelled) {
    const bool is_hypercube = evidence->has_blank_redop && evidence->has_root_column &&
                              evidence->least_factor > 1 - 1 / (double)evidence->parts;
    if (evidence->has_root || is_hypercube) {
        *unmodelled = evidence->has_root ? "gather or scatter" : "hypercube";
        return 0;
    }
    if (evidence->has_reduction) {
        return FC_OP_BIT(FC_OP_REDUCESCATTER);
    }
    if (!evidence->has_root_column) {
        return FC_OP_BIT(evidence->has_redop_column ? FC_OP_ALLTOALL : FC_OP_ALLGATHER);
    }
    return by_in_place_check(evidence, FC_OP_ALLGATHER, FC_OP_ALLTOALL);
}

static void name_operation(const fc_nccl_preamble *preamble, const fc_nccl_evidence *evidence,
                           fc_log_run *run) {
    run->test = preamble->test;
    if (run->test != NULL) {
        run->ops = fc_nccl_program_ops(run->test, strlen(run->test));
    } else {
        run->ops = evidence->parts > 1 ? split_buffer_ops(evidence, &run->test)
                                       : whole_buffer_ops(evidence);
        if ((run->ops & preamble->mentioned) != 0) {
            run->ops &= preamble->mentioned;
        }
    }
    if (run->ops == 0) {
        run->unmodelled = "this operation is not modelled";
    }
}

/* AllReduce prints busbw / algbw = 2 (n - 1) / n, so n = 2 / (2 - factor). */
static double allreduce_ranks(double factor) {
    return factor < 2 ? fc_min(2 / (2 - factor), FC_MAX_LOG_RANKS) : FC_MAX_LOG_RANKS;
}

/* Whether any count of ranks gives the table's busbw / algbw. */
static bool bound_ranks(const fc_nccl_evidence *evidence, fc_log_run *run) {
    run->fewest_ranks = 1;
    run->most_ranks = FC_MAX_LOG_RANKS;
    if ((run->ops & SPLIT_OPS) != 0) {
        run->fewest_ranks = run->most_ranks = evidence->parts;
        /* Before 2020, algbw of these operations was already the bus bandwidth. */
        return factor_may_be(evidence, fc_busbw_factor(FC_OP_ALLGATHER, evidence->parts)) ||
               factor_may_be(evidence, 1);
    }
    if (run->ops == FC_OP_BIT(FC_OP_ALLREDUCE)) {
        run->fewest_ranks = (int64_t)ceil(allreduce_ranks(evidence->least_factor));
        run->most_ranks = (int64_t)floor(allreduce_ranks(evidence->most_factor));
        return evidence->parts == 1 && run->fewest_ranks <= run->most_ranks &&
               evidence->least_factor < 2;
    }
    return evidence->parts == 1 && factor_may_be(evidence, 1);
}

static int by_host(const void *left, const void *right) {
    return strcmp(((const fc_nccl_rank *)left)->host, ((const fc_nccl_rank *)right)->host);
}

/* From a list with gaps: the ranks before the first change of host, if none of them is missing. */
static int64_t first_node_ranks(const fc_nccl_preamble *preamble) {
    for (size_t i = 0; i < preamble->rank_count && preamble->ranks[i].rank == (int64_t)i; i++) {
        if (by_host(&preamble->ranks[0], &preamble->ranks[i]) != 0) {
            return (int64_t)i;
        }
    }
    return 0;
}

/* From a whole, sorted list: the ranks of the fullest node, or 0 if more than one node has fewer.
 */
static int64_t fullest_node_ranks(const fc_nccl_preamble *preamble) {
    int64_t nodes = 0;
    int64_t fullest = 0;
    int64_t in_node = 0;
    for (size_t i = 0; i < preamble->rank_count; i++) {
        const bool is_new = i == 0 || by_host(&preamble->ranks[i - 1], &preamble->ranks[i]) != 0;
        nodes += is_new;
        in_node = is_new ? 1 : in_node + 1;
        fullest = fc_max_count(fullest, in_node);
    }
    return fullest > 0 && fc_ceil_div((int64_t)preamble->rank_count, fullest) == nodes ? fullest
                                                                                       : 0;
}

/* Where every host has one name, as in a redacted log, a new node starts when the first GPU comes
 * round again. Device numbers tell that unless each process saw only its own GPU. 0 if none does.
 */
static int64_t ranks_before_repeat(const fc_nccl_preamble *preamble) {
    const fc_nccl_rank *ranks = preamble->ranks;
    bool numbers_differ = false;
    int64_t repeat = 0;
    for (size_t i = 1; i < preamble->rank_count; i++) {
        if (by_host(&ranks[0], &ranks[i]) != 0) {
            return 0;
        }
        numbers_differ |= ranks[i].device != ranks[0].device;
        const bool is_same_gpu = numbers_differ ? ranks[i].device == ranks[0].device
                                                : ranks[0].bus != NULL && ranks[i].bus != NULL &&
                                                      strcmp(ranks[0].bus, ranks[i].bus) == 0;
        repeat = repeat == 0 && is_same_gpu && ranks[i].rank == (int64_t)i ? (int64_t)i : repeat;
    }
    return repeat;
}

static void list_hosts(fc_nccl_preamble *preamble, fc_arena *arena, fc_run_notes *notes) {
    qsort(preamble->ranks, preamble->rank_count, sizeof *preamble->ranks, by_host);
    notes->hosts = fc_arena_alloc(arena, preamble->rank_count, sizeof *notes->hosts);
    for (size_t i = 0; i < preamble->rank_count && notes->hosts != NULL; i++) {
        if (i == 0 || by_host(&preamble->ranks[i - 1], &preamble->ranks[i]) != 0) {
            notes->hosts[notes->host_count++] = preamble->ranks[i].host;
        }
    }
}

static void apply_rank_list(fc_nccl_preamble *preamble, fc_arena *arena, fc_log_run *run) {
    const int64_t reached = preamble->ranks[preamble->rank_count - 1].rank + 1;
    if (reached > run->most_ranks) {
        run->unmodelled = fc_arena_format(
            arena,
            "the log lists %lld ranks, but the table's counts and busbw / algbw allow at most "
            "%lld; it may be pasted together from two runs",
            (long long)reached, (long long)run->most_ranks);
        return;
    }
    run->listed_ranks = (int64_t)preamble->rank_count;
    if (reached >= run->fewest_ranks && !preamble->is_shortened) {
        run->most_ranks = reached;
    }
    run->fewest_ranks = fc_max_count(run->fewest_ranks, reached);
    run->ranks_per_node = ranks_before_repeat(preamble);
    if (run->ranks_per_node > 0) {
        return;
    }
    if (run->listed_ranks != run->most_ranks) {
        run->ranks_per_node = first_node_ranks(preamble);
        return;
    }
    list_hosts(preamble, arena, &run->notes);
    run->ranks_per_node = fullest_node_ranks(preamble);
    if (run->ranks_per_node == 0) {
        run->unmodelled = "its ranks are spread unevenly over the nodes";
    }
}

void fc_nccl_identify(fc_nccl_preamble *preamble, const fc_nccl_evidence *evidence, fc_arena *arena,
                      fc_log_run *run) {
    run->gpu_name = preamble->gpu_name;
    run->gpus_per_thread = preamble->gpus_per_thread;
    if (evidence->parts == 0) {
        run->test = preamble->test;
        run->unmodelled = "it has no whole row with a size above 0";
        if (preamble->rank_count > 0 && !preamble->is_shortened) {
            list_hosts(preamble, arena, &run->notes);
        }
        return;
    }
    name_operation(preamble, evidence, run);
    if (preamble->has_groups) {
        run->unmodelled = "NCCL_TESTS_SPLIT ran several groups at once, which is not modelled";
    } else if (preamble->mixes_gpus) {
        run->unmodelled = "it mixes different GPUs";
    }
    if (run->unmodelled != NULL) {
        return;
    }
    if (evidence->least_factor > evidence->most_factor || !bound_ranks(evidence, run)) {
        run->unmodelled = "no count of ranks gives this table's counts and busbw / algbw; it is "
                          "mistyped, or pasted together from two runs";
    } else if (preamble->rank_count > 0) {
        apply_rank_list(preamble, arena, run);
    }
}
