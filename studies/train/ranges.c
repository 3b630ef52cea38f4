/* The basis of a training forecast, and the distribution around it. */
#include "studies/train/study.h"

/* A layout stands for as long as it answers the same question, as it would in a real run. */
typedef struct {
    const fc_case *input;
    const fc_layout *layout;
    fc_train_figure figure;
} held_layout;

static bool asks_the_same(const fc_case *changed, const fc_search_request *request,
                          const fc_case *input) {
    fc_batch_window batches;
    fc_train_batches(&input->scenario, &batches, NULL);
    return changed->allocation.gpus == input->allocation.gpus &&
           fc_same_bytes(&request->batches, &batches, sizeof batches) &&
           fc_layouts_are_equal(&changed->scenario.training.layout,
                                &input->scenario.training.layout);
}

static double repeat(const fc_case *changed, const fc_forecast *forecast) {
    const held_layout *held = forecast->context;
    fc_train_setup setup;
    if (fc_train_setup_prepare(changed, &setup, NULL) != FC_OK) {
        return 0;
    }
    const bool is_fixed = forecast->choices != NULL;
    fc_layout_choice choice;
    const bool stands = (is_fixed || asks_the_same(changed, &setup.request, held->input)) &&
                        fc_layout_evaluate(&setup.request, held->layout, &choice, NULL) == FC_OK &&
                        (is_fixed || fc_memory_fits(&choice.step.memory));
    if (!stands && fc_layout_search(&setup.request, &choice, NULL) != FC_OK) {
        return 0;
    }
    return held->figure == FC_TRAIN_DAYS ? choice.days : choice.step.time_s;
}

static fc_forecast forecast_of(const fc_train_result *result) {
    return (fc_forecast){.kind = FC_FORECAST_TRAINING,
                         .choices = &result->step.layout,
                         .least_share = result->mfu,
                         .traffic_share = result->exposed_communication_s / result->step.time_s};
}

const char *fc_train_basis(const fc_case *input, const fc_train_result *result) {
    const fc_forecast forecast = forecast_of(result);
    return fc_basis_of(input, &forecast);
}

void fc_train_note_basis(const fc_case *input, const fc_train_result *result,
                         fc_document *document) {
    const fc_forecast forecast = forecast_of(result);
    fc_basis_describe(input, &forecast, document);
}

void fc_train_spread(const fc_case *input, const fc_train_result *result, fc_train_figure figure,
                     fc_spread *spread) {
    const held_layout held = {input, &result->step.layout, figure};
    fc_forecast forecast = forecast_of(result);
    forecast.repeat = repeat;
    forecast.context = &held;
    fc_spread_of(input, &forecast, spread);
}
