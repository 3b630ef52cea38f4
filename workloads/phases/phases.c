#include "workloads/phases/phases.h"

const char *const fc_phase_op_names[] = {[FC_OP_ALLREDUCE] = "allreduce",
                                         [FC_OP_ALLGATHER] = "allgather",
                                         [FC_OP_REDUCESCATTER] = "reducescatter",
                                         [FC_OP_ALLTOALL] = "alltoall",
                                         [FC_OP_BROADCAST] = "broadcast",
                                         [FC_OP_REDUCE] = "reduce",
                                         [FC_OP_BARRIER] = "barrier",
                                         [FC_OP_SENDRECV] = "sendrecv",
                                         [FC_OP_DISPATCH] = "dispatch",
                                         [FC_OP_COMBINE] = "combine",
                                         [FC_PHASE_LOAD] = "load",
                                         [FC_PHASE_STORE] = "store",
                                         [FC_PHASE_ATOMIC] = "atomic",
                                         [FC_PHASE_FENCE] = "fence",
                                         [FC_PHASE_OPTICAL_SWITCH] = "optical-switch",
                                         [FC_PHASE_COMPUTE] = "compute",
                                         [FC_PHASE_BLOCK] = NULL};

const char *const fc_phase_group_names[] = {"all", "node", "domain", "rail", "tp",
                                            "cp",  "dp",   "pp",     "ep",   NULL};

const char *const fc_model_part_names[] = {"none", "attention", "mlp", "experts", "output", NULL};

const char *fc_phase_label(const fc_phase *phase) {
    if (phase->name != NULL) {
        return phase->name;
    }
    if (phase->part != FC_MODEL_NO_PART) {
        return fc_model_part_names[phase->part];
    }
    return phase->op == FC_PHASE_BLOCK ? "block" : fc_phase_op_names[phase->op];
}
