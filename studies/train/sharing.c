/* The same layout without and with in-network reduction. */
#include "studies/train/study.h"

#include "workloads/training/link_sharing.h"

static double busy_s(const fc_traffic *traffic, bool on_network) {
    return on_network ? traffic->network_busy_s : traffic->scale_up_busy_s;
}

/* Gradients, and activations where tensor parallelism reaches this link. */
static double reduction_busy_s(const fc_step *step, bool on_network) {
    return busy_s(&step->gradients, on_network) + busy_s(&step->tensor, on_network);
}

static fc_status step_with(const fc_case *input, const fc_layout *layout, bool on_network,
                           fc_reduction_use use, fc_step *step, fc_error *error) {
    fc_case changed = *input;
    fc_hardware_spec *hardware = &changed.scenario.hardware;
    (on_network ? &hardware->network : &hardware->scale_up)->reduction.use = use;
    FC_TRY(fc_case_refresh(&changed, error));
    fc_job job;
    FC_TRY(fc_train_job(&changed, &job, error));
    return fc_step_evaluate(&job, layout, step, error);
}

static double link_bytes_per_s(const fc_case *input, bool on_network) {
    fc_group_path path;
    fc_system_place(&input->system, &input->allocation,
                    (fc_group){.ranks = input->allocation.gpus, .stride = 1}, &path);
    return (on_network ? &path.network : &path.scale_up)->injection_bytes_per_s;
}

fc_link_sharing fc_no_link_sharing(void) {
    return (fc_link_sharing){.reduction_share_off = FC_ABSENT,
                             .reduction_share_on = FC_ABSENT,
                             .alltoall_share_off = FC_ABSENT,
                             .alltoall_share_on = FC_ABSENT,
                             .freed_bytes_per_s = FC_ABSENT,
                             .alltoall_speedup = FC_ABSENT,
                             .sms_freed = FC_ABSENT,
                             .step_off_s = FC_ABSENT,
                             .step_on_s = FC_ABSENT,
                             .step_speedup = FC_ABSENT,
                             .exposed_share_off = FC_ABSENT};
}

fc_status fc_train_sharing(const fc_case *input, const fc_layout *layout, fc_link_sharing *sharing,
                           fc_error *error) {
    const bool on_network = input->allocation.domains > 1;
    *sharing = fc_no_link_sharing();
    fc_step off;
    fc_step on;
    FC_TRY(step_with(input, layout, on_network, FC_REDUCTION_OFF, &off, error));
    FC_TRY(step_with(input, layout, on_network, FC_REDUCTION_ON, &on, error));
    sharing->step_off_s = off.time_s;
    sharing->step_on_s = on.time_s;
    sharing->step_speedup = off.time_s / on.time_s;
    sharing->exposed_share_off = off.part_s[FC_PART_DATA] / off.time_s;
    sharing->sms_freed = off.gradients.sms - on.gradients.sms;
    const double alltoall_s = busy_s(&off.expert, on_network);
    if (alltoall_s > 0) {
        const fc_link_shares shares = fc_link_shares_of(
            reduction_busy_s(&off, on_network), reduction_busy_s(&on, on_network), alltoall_s);
        sharing->reduction_share_off = shares.reduction_off;
        sharing->reduction_share_on = shares.reduction_on;
        sharing->alltoall_share_off = shares.alltoall_off;
        sharing->alltoall_share_on = shares.alltoall_on;
        sharing->alltoall_speedup = shares.alltoall_speedup;
        sharing->freed_bytes_per_s =
            (shares.reduction_off - shares.reduction_on) * link_bytes_per_s(input, on_network);
    }
    return FC_OK;
}
