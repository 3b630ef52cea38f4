/* What is wrong with a fabric, as far as it shows against the fabric's own pattern. */
#ifndef FC_TOPOLOGIES_FILES_FAULTS_H
#define FC_TOPOLOGIES_FILES_FAULTS_H

#include "topologies/files/tiers.h"

typedef enum {
    FC_FAULT_DEGRADED,   /* far slower than its neighbours, or not active */
    FC_FAULT_MISSING,    /* a cable that the switch's or the node's peers have */
    FC_FAULT_WRONG_RAIL, /* a NIC on a leaf of another rail */
    FC_FAULT_KINDS
} fc_fault_kind;

/* Text that is not known is NULL. */
typedef struct {
    fc_fault_kind kind;
    uint32_t at; /* the switch to go to, or FC_NOWHERE */
    const char *port;
    const char *far_name; /* the host, or the other switch */
    const char *far_port;
    uint32_t far_switch; /* FC_NOWHERE for a host */
    uint32_t cables;
    const char *detail;
} fc_fault;

typedef struct {
    fc_fault *items; /* kind by kind */
    uint32_t count;
    uint32_t cables[FC_FAULT_KINDS];
} fc_faults;

/* Memory comes from the listing's arena; check its `exhausted` at the end. */
void fc_faults_add(const fc_graph *graph, fc_fault fault, fc_faults *faults);

/* The fault of a cable that is there, seen from the lower of its switches. */
fc_fault fc_cable_fault(const fc_graph *graph, const fc_cable *cable, fc_fault_kind kind);

/* "4xNDR", or else "400 Gb/s"; "" if the file gives no rate. */
const char *fc_cable_kind(fc_arena *arena, const fc_cable *cable);

#endif
