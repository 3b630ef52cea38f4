/* A job written as phases of compute and communication. */
#ifndef FC_WORKLOADS_PHASES_H
#define FC_WORKLOADS_PHASES_H

#include <stddef.h>

typedef struct {
    size_t count;
} fc_phase_list;

#endif
