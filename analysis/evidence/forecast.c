#include "analysis/evidence/forecast.h"

#include "analysis/evidence/kinds/kinds.h"

const fc_forecast_descriptor *fc_forecast_descriptor_of(fc_forecast_kind kind) {
    static const fc_forecast_descriptor *const kinds[FC_FORECAST_KINDS] = {
        [FC_FORECAST_COLLECTIVE] = &fc_collective_forecasts,
        [FC_FORECAST_TRAINING] = &fc_training_forecasts,
        [FC_FORECAST_SERVING] = &fc_serving_forecasts};
    return kinds[kind];
}
