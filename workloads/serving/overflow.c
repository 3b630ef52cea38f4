#include "workloads/serving/overflow.h"

#include <math.h>

#include "core/text.h"
#include "core/unit.h"
#include "workloads/serving/layouts.h"
#include "workloads/serving/replica.h"

typedef struct {
    double needed_bytes; /* by the leanest layout */
    double weights_bytes;
    fc_replica_layout smallest; /* of those that fit; all zero if none does */
} survey;

static survey survey_of(const fc_serving_job *job, const fc_replica_layout *given, int64_t gpus) {
    const fc_traffic_shape traffic = fc_traffic_shape_of(job, fc_load_kind_of(job->spec));
    survey self = {.needed_bytes = INFINITY};
    fc_replica_layouts list;
    fc_replica_layouts_list(job, given, gpus, "", &list, NULL);
    for (size_t i = 0; i < list.count; i++) {
        fc_replica replica;
        fc_replica_size(job, &list.layouts[i], &traffic, &replica);
        if (fc_replica_needed_bytes(&replica) < self.needed_bytes) {
            self.needed_bytes = fc_replica_needed_bytes(&replica);
            self.weights_bytes = replica.weights_bytes;
        }
        if (fc_replica_fits(&replica) &&
            (self.smallest.tp == 0 ||
             fc_replica_gpus(&replica.layout) < fc_replica_gpus(&self.smallest))) {
            self.smallest = replica.layout;
        }
    }
    return self;
}

/* The widest of the narrower formats that fits, or auto. */
static fc_number_format narrower_format(const fc_serving_job *job, const fc_replica_layout *given,
                                        int64_t gpus) {
    fc_serving_spec spec = *job->spec;
    const fc_serving_inputs inputs = {job->system, &job->allocation, &job->model.shape,
                                      &spec,       job->kernels,     .really_ran = false};
    for (spec.precision = FC_FORMAT_FP8; spec.precision <= FC_FORMAT_FP4; spec.precision++) {
        fc_serving_job narrower;
        if (fc_serving_job_prepare(&inputs, &narrower, NULL) == FC_OK &&
            survey_of(&narrower, given, gpus).smallest.tp > 0) {
            return spec.precision;
        }
    }
    return FC_FORMAT_AUTO;
}

fc_status fc_serving_overflow(const fc_serving_job *job, const fc_replica_layout *given,
                              int64_t gpus, const char *prefix, fc_error *error) {
    if (error == NULL) {
        return FC_INFEASIBLE;
    }
    const survey here = survey_of(job, given, gpus);
    const fc_replica_layout other = survey_of(job, &(fc_replica_layout){0}, FC_MAX_GPUS).smallest;
    const fc_number_format format = narrower_format(job, given, gpus);
    fc_error_set(error,
                 "the model does not fit: each GPU needs %s, for %s of weights, the workspace and "
                 "one request, and may use %s",
                 fc_show(here.needed_bytes, FC_UNIT_MEMORY_BYTES).text,
                 fc_show(here.weights_bytes, FC_UNIT_MEMORY_BYTES).text,
                 fc_show(fc_usable_bytes(job), FC_UNIT_MEMORY_BYTES).text);
    if (other.tp > 0) {
        fc_text_append(error->message, sizeof error->message,
                       ". It would fit on %lld GPUs, with %stp=%lld, %spp=%lld, %sep=%lld and "
                       "%sattention_dp=%lld",
                       (long long)fc_replica_gpus(&other), prefix, (long long)other.tp, prefix,
                       (long long)other.pp, prefix, (long long)other.ep, prefix,
                       (long long)other.attention_dp);
    }
    if (format != FC_FORMAT_AUTO) {
        fc_text_append(error->message, sizeof error->message,
                       ". It would fit as it is with serving.precision=%s",
                       fc_number_format_names[format]);
    } else if (other.tp == 0) {
        fc_text_append(error->message, sizeof error->message,
                       ". It needs a larger cluster.memory or shorter requests");
    }
    return FC_INFEASIBLE;
}
