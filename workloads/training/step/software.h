/* What the stack, its age, its tuning and the precision make of the kernels, the host and the
 * traffic. None of it depends on the layout. */
#ifndef FC_WORKLOADS_TRAINING_STEP_SOFTWARE_H
#define FC_WORKLOADS_TRAINING_STEP_SOFTWARE_H

#include "workloads/training/spec.h"
#include "workloads/transformer/forward.h"

/* Of one element. */
typedef struct {
    double plain;       /* a working weight, or an activation outside the products */
    double operand;     /* a product's input, as kept for its weight gradient */
    double norm_output; /* likewise, where it is kept */
    double routed;      /* sent to an expert, or kept inside an MLP */
    double logit;       /* with all its copies */
    double gradient, sent_gradient;
    double gathered_weight;
    double optimizer;
} fc_element_bytes;

/* The host's time to launch the forward and backward kernels of each. */
typedef struct {
    double product_s; /* with its share of the kernels around it */
    double routing_s;
    double expert_s;
    double deepep_s;
    double interleaved_s; /* the least for a whole expert layer among virtual stages */
    double step_s;
} fc_host_times;

/* The share of each kind of traffic that the software can run beside compute. */
typedef struct {
    double tensor;                 /* that a product waits for */
    double tensor_backward;        /* that no product waits for */
    double expert, network_expert; /* inside a scale-up domain, and across the network */
    double context, pipeline, data;
} fc_hideable;

/* The years by which the stack is older than the newest. */
double fc_stack_age(const fc_training_spec *training, const fc_kernel_spec *kernels);

/* Refuses a precision that the GPU cannot compute in. The rates borrow `kernels`. */
fc_status fc_training_rates(const fc_gpu_spec *gpu, const fc_training_spec *training,
                            const fc_kernel_spec *kernels, fc_kernel_rates *rates, fc_error *error);

fc_element_bytes fc_element_bytes_of(const fc_training_spec *training,
                                     const fc_kernel_spec *kernels);

fc_host_times fc_host_times_of(const fc_training_spec *training, const fc_kernel_spec *kernels,
                               int64_t top_k);

/* `alternates` where optical switches give the GPU one fabric at a time. */
fc_hideable fc_hideable_of(const fc_training_spec *training, const fc_kernel_spec *kernels,
                           bool alternates);

#endif
