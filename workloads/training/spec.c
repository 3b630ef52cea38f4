#include "workloads/training/spec.h"

const char *const fc_recompute_names[] = {"auto", "none", "selective", "full", NULL};
const char *const fc_schedule_names[] = {"auto",        "gpipe",    "1f1b", "interleaved",
                                         "zero-bubble", "dualpipe", NULL};
const char *const fc_site_split_names[] = {"auto", "dp", "pp", NULL};
