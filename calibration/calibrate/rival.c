/* A run across nodes is as slow as the slower of its two fabrics, so without runs inside one node
 * the data may blame either. Networks differ from cluster to cluster far more than nodes do. So the
 * network is blamed if that fits, and the node is kept as a rival if that fits too. */
#include <math.h>

#include "calibration/calibrate/steps.h"

/* A fit is as good as another if its mean error in ln(time) is within this sum and this factor. */
#define TIE_ERROR 0.02
#define TIE_FACTOR 1.25
/* Two fits are different explanations if they differ by this factor on one node. */
#define TELLING_FACTOR 1.15

enum { JUDGED_ROWS = 200 };

static bool is_networks(const fc_constant *constant) {
    return fc_key_fabric_of(constant->key) == FC_NETWORK_FABRIC;
}

/* The largest message of the largest run; NULL unless every row is a sweep across the network. */
static const fc_prediction *telling_row(const fc_calibration *self) {
    const fc_prediction *largest = &self->before[0];
    for (size_t i = 0; i < self->row_count; i++) {
        const fc_prediction *row = &self->before[i];
        if (!row->has_range || row->setup.network_link == 0 || row->setup.largest_bytes <= 0) {
            return NULL;
        }
        largest = row->setup.largest_bytes > largest->setup.largest_bytes ? row : largest;
    }
    return largest;
}

typedef struct {
    fc_unknowns unknowns;
    double mean_error;
    double one_node_s; /* of an AllReduce */
    int64_t node_gpus;
} explanation;

static double time_on_one_node_s(const fc_measurement *row, fc_case *input) {
    fc_reading reading;
    if (fc_measurement_predict(row, input, &reading, NULL) != FC_OK) {
        return 0;
    }
    input->scenario.hardware.gpus = input->system.scale_up_domain;
    input->scenario.job.gpus = FC_AUTO;
    input->scenario.collective.op = FC_OP_ALLREDUCE;
    input->scenario.collective.algorithm = FC_ALGORITHM_AUTO;
    return fc_measurement_evaluate(row, input, &reading, NULL) == FC_OK ? reading.time_s : 0;
}

static fc_status judge(const fc_calibration *self, const fc_measurement *telling,
                       explanation *tried, fc_error *error) {
    fc_inputs inputs;
    const fc_status status = fc_calibration_inputs_with(self, &tried->unknowns, &inputs, error);
    fc_case input = {.inputs = &inputs};
    const size_t stride = (self->row_count + JUDGED_ROWS - 1) / JUDGED_ROWS;
    double sum = 0;
    double count = 0;
    for (size_t i = 0; status == FC_OK && i < self->row_count; i += stride) {
        const fc_measurement *row = self->rows[i].row;
        fc_reading reading;
        const bool runs = fc_measurement_predict(row, &input, &reading, NULL) == FC_OK;
        sum += runs ? fabs(log(reading.time_s / row->measured_s)) : 1;
        count++;
    }
    tried->mean_error = sum / fc_max(count, 1);
    tried->one_node_s = status == FC_OK ? time_on_one_node_s(telling, &input) : 0;
    tried->node_gpus = input.system.scale_up_domain;
    fc_arena_free(&inputs.arena);
    return status;
}

/* The explanations differ only in which fabric is short of bandwidth. */
static bool may_move(const fc_constant *constant, bool blames_network) {
    const bool is_time = fc_key_parameter(constant->key)->unit == FC_UNIT_SECONDS;
    return is_time ||
           (blames_network ? is_networks(constant) || fc_key_describes_design(constant->key)
                           : !is_networks(constant));
}

static fc_status blame(fc_calibration *self, const fc_unknowns *all, bool blames_network,
                       const fc_measurement *telling, explanation *tried, fc_error *error) {
    for (size_t j = 0; j < all->count; j++) {
        if (may_move(&all->items[j], blames_network)) {
            fc_constant *constant = &tried->unknowns.items[tried->unknowns.count++];
            *constant = all->items[j];
            constant->value = constant->prior;
        }
    }
    FC_TRY(fc_calibration_fit_sample(self, false, &tried->unknowns, error));
    return judge(self, telling, tried, error);
}

static bool is_as_good(const explanation *tried, const explanation *other) {
    return tried->mean_error <= TIE_FACTOR * other->mean_error + TIE_ERROR;
}

static double value_in(const fc_unknowns *fitted, const fc_constant *constant) {
    const fc_constant *own = fc_unknowns_find(fitted, constant);
    return own != NULL ? own->value : constant->prior;
}

/* The rival names each of the cluster's constants that either explanation moves. */
static fc_status keep_rival(fc_calibration *self, const fc_unknowns *all, const fc_unknowns *chosen,
                            const fc_unknowns *rival, fc_error *error) {
    self->rival = fc_arena_alloc(&self->arena, all->count, sizeof *self->rival);
    for (size_t j = 0; self->rival != NULL && j < all->count; j++) {
        fc_constant constant = all->items[j];
        const double chosen_value = value_in(chosen, &constant);
        constant.value = value_in(rival, &constant);
        constant.log_sd = 0;
        if (!fc_key_describes_design(constant.key) &&
            !fc_is_within(constant.value, chosen_value, TIE_ERROR)) {
            self->rival[self->rival_count++] = constant;
        }
    }
    return self->rival != NULL ? (fc_status)FC_OK : FC_OUT_OF_MEMORY(error);
}

fc_status fc_calibration_choose_explanation(fc_calibration *self, fc_unknowns *unknowns,
                                            fc_error *error) {
    const fc_prediction *telling = self->keys_are_named ? NULL : telling_row(self);
    if (telling == NULL) {
        return fc_calibration_fit_sample(self, false, unknowns, error);
    }
    explanation *tried = fc_arena_alloc(&self->arena, 2, sizeof *tried);
    if (tried == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    explanation *network = &tried[0];
    explanation *node = &tried[1];
    FC_TRY(blame(self, unknowns, true, telling->row, network, error));
    FC_TRY(blame(self, unknowns, false, telling->row, node, error));
    if (!is_as_good(network, node)) {
        return fc_calibration_fit_sample(self, false, unknowns, error);
    }
    if (is_as_good(node, network) && node->one_node_s > TELLING_FACTOR * network->one_node_s) {
        FC_TRY(keep_rival(self, unknowns, &network->unknowns, &node->unknowns, error));
        self->telling = (fc_telling_run){network->node_gpus, telling->setup.largest_bytes,
                                         network->one_node_s, node->one_node_s};
    }
    *unknowns = network->unknowns;
    return FC_OK;
}
