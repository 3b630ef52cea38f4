/* A group's path of round numbers, with a library that costs nothing: 1 us and 400 GB/s in a
 * domain, 5 us and 50 GB/s for each GPU between domains, and switches that reduce. */
#ifndef FC_TESTS_SUPPORT_IDEAL_PATH_H
#define FC_TESTS_SUPPORT_IDEAL_PATH_H

#include "model/path.h"

/* `path` points at the other members, so a test may change them. */
typedef struct {
    fc_group_path path;
    fc_library_spec library;
    fc_transport_spec transport;
    fc_reduction_spec reduction;
} ideal_path;

void ideal_path_open(ideal_path *ideal, int64_t ranks_per_domain, int64_t domains);

#endif
