#include "analysis/evidence/outside.h"

#include <math.h>

typedef struct {
    const fc_case *input;
    const fc_forecast *forecast;
    const fc_forecast_descriptor *kind;
    const fc_regime_ground *regime;
    const fc_extent *hardware[FC_NETWORK_FABRIC + 1]; /* NULL where it is unused or unmeasured */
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

static void add(const survey *self, fc_outlier outlier) {
    for (size_t i = 0; i < self->found->count; i++) {
        if (self->found->at[i].parameter == outlier.parameter) {
            return;
        }
    }
    if (self->found->count < FC_MAX_OUTLIERS) {
        self->found->at[self->found->count++] = outlier;
    }
}

/* A link's `measured` and the reaches are parameters, so the user may vouch for a link, and
 * cross-validation may hide a family. */
static bool is_disowned(const survey *self, fc_key_fabric part) {
    for (size_t r = 0; r < self->kind->reach_count; r++) {
        const fc_reach reach = self->kind->reaches[r];
        if (reach.hardware == part &&
            fc_reach_applies(reach, fc_case_crosses_network(self->input)) &&
            reach_of(self->input, reach) == 0) {
            return true;
        }
    }
    const fc_hardware_spec *hardware = &self->input->scenario.hardware;
    return part != FC_NO_FABRIC &&
           !(part == FC_NETWORK_FABRIC ? &hardware->network : &hardware->scale_up)->link.measured;
}

static bool is_vouched_for(const fc_scenario *scenario, fc_key_fabric part) {
    const fc_hardware_spec *hardware = &scenario->hardware;
    return part != FC_NO_FABRIC &&
           fc_scenario_member_is_set(scenario, part == FC_NETWORK_FABRIC
                                                   ? &hardware->network.link.measured
                                                   : &hardware->scale_up.link.measured);
}

static void find_family(survey *self, const fc_ground *ground, fc_key_fabric part) {
    const fc_scenario *scenario = &self->input->scenario;
    const fc_key selector = ground->selectors[part];
    const size_t index = (size_t)ground->first_key[selector.group] + selector.row;
    const fc_kind_ground *measured = &ground->kinds[self->forecast->kind];
    const fc_preset_id preset = *fc_hardware_selector(scenario, part);
    const fc_extent *extents = measured->hardware[preset];
    const bool was_measured = extents != NULL && extents[index].words != 0;
    if (is_disowned(self, part) || (!was_measured && !is_vouched_for(scenario, part))) {
        add(self, (fc_outlier){.parameter = &ground->keys[index], .doublings = INFINITY});
    } else if (was_measured) {
        self->hardware[part] = extents;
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

static void check_key(const survey *self, const fc_ground *ground, size_t index, bool is_set) {
    const fc_ground_key *parameter = &ground->keys[index];
    const fc_extent *extents =
        parameter->is_hardware ? self->hardware[parameter->fabric] : self->regime->extents;
    if (extents == NULL || !fc_case_uses(self->input, parameter->fabric)) {
        return;
    }
    fc_field field = parameter->field;
    const void *structure = &self->input->scenario;
    if (self->forecast->choices != NULL &&
        field.offset - self->kind->choices_offset < self->kind->choices_bytes) {
        structure = self->forecast->choices;
        field.offset -= self->kind->choices_offset;
    }
    const fc_value value = fc_field_load(field, structure);
    const fc_extent *extent = &extents[index];
    if (!fc_extent_holds(extent, self->regime->slacks[index], parameter->auto_words, field,
                         value)) {
        add(self, (fc_outlier){parameter, extent, doublings_outside(extent, field, value),
                               .is_set = is_set});
    }
}

static void check_set_keys(const survey *self, const fc_ground *ground) {
    const uint64_t *user_set = self->input->scenario.user_set;
    for (size_t group = 0; group < FC_MAX_GROUPS; group++) {
        for (uint64_t rows = user_set[group] & self->regime->heeded[group]; rows != 0;
             rows &= rows - 1) {
            check_key(self, ground, ground->first_key[group] + (size_t)__builtin_ctzll(rows), true);
        }
    }
}

static void check_list(const survey *self, const fc_ground *ground, const uint16_t *list) {
    const uint64_t *user_set = self->input->scenario.user_set;
    for (; *list != FC_END_OF_KEYS; list++) {
        const fc_key key = ground->keys[*list].key;
        if (((self->regime->heeded[key.group] & ~user_set[key.group]) >> key.row & 1) != 0) {
            check_key(self, ground, *list, false);
        }
    }
}

/* Any key that is not checked here or as the user's is at its default or its fitted value. */
static void check_supplied_keys(const survey *self, const fc_ground *ground) {
    const fc_kind_ground *measured = &ground->kinds[self->forecast->kind];
    for (size_t i = 0; i < ground->supplier_count; i++) {
        const fc_field supplier = ground->suppliers[i];
        const void *place = (const char *)&self->input->scenario + supplier.offset;
        if (supplier.type == FC_TYPE_PRESET) {
            check_list(self, ground, measured->suspects[*(const fc_preset_id *)place]);
        } else if (*(const char *const *)place != NULL) {
            check_list(self, ground, measured->from_file);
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
                   .found = outliers};
    outliers->count = 0;
    for (fc_key_fabric part = FC_NO_FABRIC; part <= FC_NETWORK_FABRIC; part++) {
        if (fc_case_uses(input, part)) {
            find_family(&self, ground, part);
        }
    }
    check_set_keys(&self, ground);
    check_supplied_keys(&self, ground);
}
