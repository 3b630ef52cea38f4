#include "analysis/evidence/outside.h"

#include <math.h>

typedef struct {
    const fc_case *input;
    const fc_forecast *forecast;
    const fc_forecast_descriptor *kind;
    const fc_regime_ground *regime;
    size_t choices_offset, choices_bytes; /* no bytes if the forecast made no choices */
    /* Of the work and of the hardware, by part; NULL where that is unused or unmeasured. */
    const fc_extent *extents[2][FC_NETWORK_FABRIC + 1];
    fc_outliers *found;
} survey;

static int64_t reach_of(const fc_case *input, fc_reach reach) {
    int64_t gpus = 0;
    memcpy(&gpus, (const char *)&input->scenario + reach.offset, sizeof gpus);
    return gpus;
}

bool fc_reach_applies(fc_reach reach, bool crosses_network) {
    return reach.hardware == FC_NO_FABRIC ||
           (reach.hardware == FC_NETWORK_FABRIC) == crosses_network;
}

int64_t fc_measured_gpus(const fc_case *input, fc_forecast_kind kind) {
    const fc_forecast_descriptor *descriptor = fc_forecast_descriptor_of(kind);
    int64_t gpus = FC_MAX_GPUS;
    for (size_t r = 0; r < descriptor->reach_count; r++) {
        if (fc_reach_applies(descriptor->reaches[r], fc_case_crosses_network(input))) {
            gpus = fc_min_count(gpus, reach_of(input, descriptor->reaches[r]));
        }
    }
    return gpus;
}

static int urgency_of(const fc_outlier *outlier) {
    return outlier->extent == NULL ? 2 : outlier->is_set;
}

/* A link's or a GPU's keys keep the table's order, which starts with its rate. */
static bool comes_before(const fc_outlier *left, const fc_outlier *right) {
    if (urgency_of(left) != urgency_of(right)) {
        return urgency_of(left) > urgency_of(right);
    }
    return !left->parameter->is_hardware && left->doublings > right->doublings;
}

static void add(const survey *self, fc_outlier outlier) {
    fc_outliers *found = self->found;
    for (size_t i = 0; i < found->count; i++) {
        if (found->at[i].parameter == outlier.parameter) {
            return;
        }
    }
    if (found->count < FC_MAX_OUTLIERS) {
        size_t place = found->count++;
        for (; place > 0 && comes_before(&outlier, &found->at[place - 1]); place--) {
            found->at[place] = found->at[place - 1];
        }
        found->at[place] = outlier;
    }
}

/* The reaches are parameters, so cross-validation may hide a family. */
static bool is_hidden(const survey *self, fc_key_fabric part) {
    for (size_t r = 0; r < self->kind->reach_count; r++) {
        const fc_reach reach = self->kind->reaches[r];
        if (reach.hardware == part &&
            fc_reach_applies(reach, fc_case_crosses_network(self->input)) &&
            reach_of(self->input, reach) == 0) {
            return true;
        }
    }
    return false;
}

/* A preset's `measured` says whether its collectives were. The user's holds for every forecast. */
static bool counts_as_measured(const survey *self, fc_key selector, fc_key_fabric part,
                               bool family_was) {
    const fc_scenario *scenario = &self->input->scenario;
    if (part == FC_NO_FABRIC) {
        return family_was;
    }
    const fc_hardware_spec *hardware = &scenario->hardware;
    const bool *measured =
        &(part == FC_NETWORK_FABRIC ? &hardware->network : &hardware->scale_up)->link.measured;
    if (*measured != family_was && scenario->user_set[selector.group] != 0 &&
        fc_scenario_member_is_set(scenario, measured)) {
        return *measured;
    }
    return family_was && (*measured || !self->kind->is_all_traffic);
}

static void find_family(survey *self, const fc_ground *ground, fc_key_fabric part) {
    const fc_scenario *scenario = &self->input->scenario;
    const fc_key selector = ground->selectors[part];
    const size_t index = (size_t)ground->first_key[selector.group] + selector.row;
    const fc_kind_ground *measured = &ground->kinds[self->forecast->kind];
    const fc_preset_id preset = *fc_hardware_selector(scenario, part);
    const fc_extent *extents = measured->hardware[preset];
    const bool was_measured = extents != NULL && extents[index].words != 0;
    if (is_hidden(self, part) || !counts_as_measured(self, selector, part, was_measured)) {
        add(self, (fc_outlier){.parameter = &ground->keys[index], .doublings = INFINITY});
    } else if (was_measured) {
        self->extents[true][part] = extents;
        if (part == FC_NO_FABRIC && !measured->has_runs[preset]) {
            add(self, (fc_outlier){&ground->keys[index], NULL, INFINITY, .has_measured_kin = true});
        }
    }
}

static double doublings_outside(const fc_extent *extent, fc_field field, fc_value value) {
    const bool has_distance =
        fc_field_is_numeric(field) && value.number > 0 && extent->low <= extent->high;
    return has_distance ? log2(fmax(extent->low / value.number, value.number / extent->high))
                        : INFINITY;
}

/* What the user's calibration gives was measured, though not in a published run. */
static bool is_calibrated(const fc_case *input, fc_key key) {
    const fc_inputs *inputs = input->inputs;
    for (size_t i = 0; i < inputs->constant_count; i++) {
        const fc_constant *constant = &inputs->constants[i];
        if (fc_key_equal(constant->key, key) && constant->log_sd > 0 &&
            fc_constant_applies(constant, &input->scenario)) {
            return true;
        }
    }
    return false;
}

static void judge_value(const survey *self, const fc_ground_key *parameter, const fc_extent *extent,
                        fc_slack slack, fc_value value) {
    const fc_field field = parameter->field;
    if (fc_extent_holds(extent, slack, parameter->auto_words, field, value)) {
        return;
    }
    const bool is_set = fc_scenario_is_set(&self->input->scenario, parameter->key);
    if (is_set || !is_calibrated(self->input, parameter->key)) {
        add(self, (fc_outlier){parameter, extent, doublings_outside(extent, field, value),
                               .is_set = is_set});
    }
}

/* Every row of a sweep comes here, and most numbers lie plainly inside. */
static inline void check_key(const survey *self, const fc_ground *ground, size_t index) {
    const fc_ground_key *parameter = &ground->keys[index];
    const fc_extent *extents = self->extents[parameter->is_hardware][parameter->fabric];
    if (extents == NULL) {
        return;
    }
    fc_field field = parameter->field;
    const void *structure = &self->input->scenario;
    if (field.offset - self->choices_offset < self->choices_bytes) {
        structure = self->forecast->choices;
        field.offset -= self->choices_offset;
    }
    const fc_extent *extent = &extents[index];
    const double number = fc_field_is_numeric(field) ? fc_field_number(field, structure) : 0;
    if (number < extent->low || number > extent->high) {
        judge_value(self, parameter, extent, self->regime->slacks[index],
                    fc_field_load(field, structure));
    }
}

static void check_set_keys(const survey *self, const fc_ground *ground) {
    const uint64_t *user_set = self->input->scenario.user_set;
    for (size_t group = 0; group < FC_MAX_GROUPS; group++) {
        if (user_set[group] == 0) {
            continue;
        }
        for (uint64_t rows = user_set[group] & self->regime->heeded[group]; rows != 0;
             rows &= rows - 1) {
            check_key(self, ground, ground->first_key[group] + (size_t)__builtin_ctzll(rows));
        }
    }
}

static void check_list(const survey *self, const fc_ground *ground, const uint16_t *list) {
    const uint64_t *user_set = self->input->scenario.user_set;
    for (; *list != FC_END_OF_KEYS; list++) {
        const fc_key key = ground->keys[*list].key;
        if (((self->regime->heeded[key.group] & ~user_set[key.group]) >> key.row & 1) != 0) {
            check_key(self, ground, *list);
        }
    }
}

/* Any key that is not checked here or as the user's is at its default or its fitted value. */
static void check_supplied_keys(const survey *self, const fc_ground *ground) {
    const fc_kind_ground *measured = &ground->kinds[self->forecast->kind];
    for (size_t i = 0; i < ground->supplier_count; i++) {
        const fc_field supplier = ground->suppliers[i];
        const void *place = (const char *)&self->input->scenario + supplier.offset;
        const bool is_preset = supplier.type == FC_TYPE_PRESET;
        const uint16_t *list =
            is_preset ? measured->suspects[*(const fc_preset_id *)place] : measured->from_file;
        if (*list != FC_END_OF_KEYS && (is_preset || *(const char *const *)place != NULL)) {
            check_list(self, ground, list);
        }
    }
    if (self->forecast->choices != NULL) {
        check_list(self, ground, measured->chosen);
    }
}

void fc_find_outliers(const fc_case *input, const fc_forecast *forecast, fc_outliers *outliers) {
    const fc_ground *ground = fc_measured_ground();
    const fc_forecast_descriptor *kind = fc_forecast_descriptor_of(forecast->kind);
    const size_t regime = fc_regime_of(input, forecast->kind);
    survey self = {.input = input,
                   .forecast = forecast,
                   .kind = kind,
                   .regime = &ground->kinds[forecast->kind].regimes[regime],
                   .choices_offset = kind->choices_offset,
                   .choices_bytes = forecast->choices != NULL ? kind->choices_bytes : 0,
                   .found = outliers};
    outliers->count = 0;
    for (fc_key_fabric part = FC_NO_FABRIC; part <= FC_NETWORK_FABRIC; part++) {
        if (fc_forecast_uses(input, forecast, part)) {
            self.extents[false][part] = self.regime->extents;
            find_family(&self, ground, part);
        }
    }
    check_set_keys(&self, ground);
    check_supplied_keys(&self, ground);
}
