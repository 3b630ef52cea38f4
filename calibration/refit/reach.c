#include "calibration/refit/reach.h"

/* Raises the constant with this place and scope to `gpus`, adding it if there is none from `first`
 * on. */
static fc_status extend(fc_inputs *constants, size_t first, fc_reach reach, fc_preset_id family,
                        double gpus, fc_error *error) {
    for (size_t i = first; i < constants->constant_count; i++) {
        fc_constant *known = &constants->constants[i];
        if (known->scope == family && fc_key_field(known->key).offset == reach.offset) {
            known->value = fc_max(known->value, gpus);
            return FC_OK;
        }
    }
    const fc_scenario layout = {0};
    const fc_constant added = {
        .key = fc_scenario_key_of(&layout, (const char *)&layout + reach.offset),
        .selector = fc_scenario_key_of(&layout, fc_hardware_selector(&layout, reach.hardware)),
        .scope = family,
        .value = gpus};
    return fc_inputs_add_constant(constants, added, error);
}

fc_status fc_add_reaches(const fc_prediction *predictions, size_t count, const char *left_out,
                         fc_inputs *constants, fc_error *error) {
    const size_t first = constants->constant_count;
    for (size_t i = 0; i < count; i++) {
        const fc_trial *setup = &predictions[i].setup;
        const fc_forecast_descriptor *kind = fc_forecast_descriptor_of(setup->kind);
        const fc_preset_id presets[] = {[FC_NO_FABRIC] = setup->gpu,
                                        [FC_SCALE_UP_FABRIC] = setup->scale_up_link,
                                        [FC_NETWORK_FABRIC] = setup->network_link};
        const double gpus = fc_measurement_is_from(predictions[i].row, left_out) ? 0 : setup->gpus;
        for (size_t r = 0; predictions[i].has_range && r < kind->reach_count; r++) {
            const fc_reach reach = kind->reaches[r];
            if (fc_reach_applies(reach, setup->network_link != 0)) {
                FC_TRY(extend(constants, first, reach, fc_preset_family(presets[reach.hardware]),
                              gpus, error));
            }
        }
    }
    return FC_OK;
}
