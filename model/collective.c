#include "model/algorithms/choice.h"

fc_status fc_collective_work_out(const fc_group_path *path, fc_op op, fc_algorithm algorithm,
                                 double size_bytes, fc_collective_time *time, fc_terms *terms,
                                 fc_error *error) {
    return fc_choose(path, op, algorithm, size_bytes, time, terms, error);
}

fc_status fc_collective_evaluate(const fc_group_path *path, fc_op op, fc_algorithm algorithm,
                                 double size_bytes, fc_collective_time *time, fc_error *error) {
    return fc_collective_work_out(path, op, algorithm, size_bytes, time, NULL, error);
}

bool fc_algorithm_is_offered(const fc_group_path *path, fc_op op, fc_algorithm algorithm) {
    return fc_choice_includes(path, op, algorithm);
}
