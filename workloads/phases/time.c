#include "workloads/phases/time.h"

#include "workloads/overlap.h"

const char *const fc_phase_limit_names[] = {
    "compute", "latency", "scale-up bandwidth", "network bandwidth", "optical switching", NULL};

typedef struct {
    const fc_phase *phases;
    const fc_phase_context *context;
    fc_phase_detail *details;
    fc_error *error;
} walk;

static void add_runs(fc_phase_time *sum, const fc_phase_time *once, double runs) {
    sum->time_s += runs * once->time_s;
    sum->compute_s += runs * once->compute_s;
    sum->transfer_s += runs * once->transfer_s;
    sum->latency_s += runs * once->latency_s;
    sum->scale_up_busy_s += runs * once->scale_up_busy_s;
    sum->network_busy_s += runs * once->network_busy_s;
    sum->scale_up_bytes += runs * once->scale_up_bytes;
    sum->network_bytes += runs * once->network_bytes;
    sum->switching_s += runs * once->switching_s;
    sum->sm_s += runs * once->sm_s;
}

/* Phases side by side share the GPU and each fabric, and no fabric carries anything while it is
 * switched. The transfers then hide behind the compute as those of a training step do:
 *   transfer = switching + max(the longest phase's other transfers, the busier fabric's sum)
 *   time = max(the longest phase's, compute + exposed transfer) */
static void overlap(fc_phase_time *sum, double longest_s, double longest_transfer_s,
                    double hideable) {
    const double busiest_s = fc_max(sum->scale_up_busy_s, sum->network_busy_s);
    sum->transfer_s = sum->switching_s + fc_max(longest_transfer_s, busiest_s);
    sum->latency_s = fc_clamp(longest_transfer_s - busiest_s, 0, sum->latency_s);
    const double sm_share = sum->transfer_s > 0 ? sum->sm_s / sum->transfer_s : 0;
    const fc_overlap hidden = fc_overlap_of(sum->transfer_s, sum->compute_s, hideable, sm_share);
    sum->time_s = fc_max(longest_s, sum->compute_s + hidden.exposed_s);
}

static fc_status time_phase(const walk *job, size_t index, fc_phase_detail *detail);

static fc_status time_block(const walk *job, size_t index, fc_phase_detail *detail) {
    const fc_phase *block = &job->phases[index];
    double longest_s = 0;
    double longest_transfer_s = 0;
    size_t number = 1;
    for (size_t at = index + 1; at <= index + block->descendants;
         at += 1 + job->phases[at].descendants, number++) {
        const double repeat = (double)job->phases[at].repeat;
        fc_phase_detail inner = {.runs = detail->runs * repeat, .depth = detail->depth + 1};
        FC_TRY_AT(time_phase(job, at, &inner), job->error, "phase %zu (%.80s)", number,
                  fc_phase_label(&job->phases[at]));
        add_runs(&detail->once, &inner.once, repeat);
        longest_s = fc_max(longest_s, repeat * inner.once.time_s);
        longest_transfer_s =
            fc_max(longest_transfer_s, repeat * (inner.once.transfer_s - inner.once.switching_s));
    }
    if (block->overlap) {
        overlap(&detail->once, longest_s, longest_transfer_s, block->hideable);
    }
    return FC_OK;
}

/* An optical-alternating network is a mesh or rails, never both at once. */
static fc_status check_alternation(const fc_phase *phase, const fc_phase_detail *detail,
                                   fc_error *error) {
    if (detail->once.scale_up_bytes == 0 || detail->once.network_bytes == 0) {
        return FC_OK;
    }
    if (phase->op != FC_PHASE_BLOCK || phase->overlap) {
        return FC_REFUSE(error,
                         "it uses the mesh and the rails at once, which network.topology = "
                         "optical-alternating cannot; use the groups domain and rail in turn");
    }
    bool switches = false;
    for (size_t i = 1; i <= phase->descendants; i++) {
        switches |= phase[i].op == FC_PHASE_OPTICAL_SWITCH;
    }
    return switches
               ? (fc_status)FC_OK
               : FC_REFUSE(error, "with network.topology = optical-alternating, phases on the mesh "
                                  "and on the rails need an optical-switch phase between them");
}

static fc_status time_phase(const walk *job, size_t index, fc_phase_detail *detail) {
    const fc_phase *phase = &job->phases[index];
    FC_TRY(phase->op == FC_PHASE_BLOCK ? time_block(job, index, detail)
                                       : fc_phase_price(phase, job->context, detail, job->error));
    if (job->context->system->alternates) {
        FC_TRY(check_alternation(phase, detail, job->error));
    }
    if (job->details != NULL) {
        job->details[index] = *detail;
    }
    return FC_OK;
}

static fc_status time_list(const fc_phase_list *list, const fc_phase_context *context,
                           fc_phase_time *total, fc_phase_detail *details, fc_error *error) {
    const walk job = {list->phases, context, details, error};
    fc_phase_detail whole = {.runs = 1};
    FC_TRY(time_phase(&job, 0, &whole));
    *total = whole.once;
    return FC_OK;
}

typedef struct {
    const fc_phase_list *list;
    const fc_phase_context *context;
} shared_job;

static fc_status network_busy_share(const fc_allocation *allocation, void *argument,
                                    double *busy_share, fc_error *error) {
    const shared_job *job = argument;
    fc_phase_context context = *job->context;
    context.allocation = allocation;
    fc_phase_time total;
    FC_TRY(time_list(job->list, &context, &total, NULL, error));
    *busy_share = total.time_s > 0 ? total.network_busy_s / total.time_s : 0;
    return FC_OK;
}

fc_status fc_phases_evaluate(const fc_phase_list *list, const fc_phase_context *context,
                             fc_phase_time *total, fc_phase_detail *details, fc_error *error) {
    fc_allocation allocation = *context->allocation;
    FC_TRY(fc_allocation_settle(context->system, &allocation, network_busy_share,
                                &(shared_job){list, context}, error));
    fc_phase_context settled = *context;
    settled.allocation = &allocation;
    return time_list(list, &settled, total, details, error);
}

fc_phase_limit fc_phase_limit_of(const fc_phase_time *time) {
    if (time->compute_s >= time->transfer_s) {
        return FC_PHASE_LIMIT_COMPUTE;
    }
    const double moving_s = time->transfer_s - time->switching_s - time->latency_s;
    if (time->switching_s > fc_max(moving_s, time->latency_s)) {
        return FC_PHASE_LIMIT_SWITCHING;
    }
    if (time->latency_s >= moving_s) {
        return FC_PHASE_LIMIT_LATENCY;
    }
    return time->network_busy_s >= time->scale_up_busy_s ? FC_PHASE_LIMIT_NETWORK
                                                         : FC_PHASE_LIMIT_SCALE_UP;
}
