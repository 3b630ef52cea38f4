#include "model/moe.h"

fc_status fc_moe_evaluate(const fc_group_path *path, const fc_moe_exchange *exchange,
                          fc_collective_time *time, fc_error *error) {
    const double bytes =
        exchange->tokens * exchange->token_bytes * (double)exchange->top_k * exchange->imbalance;
    return fc_collective_evaluate(path, FC_OP_ALLTOALL, FC_ALGORITHM_AUTO, bytes, time, error);
}
