#include "scenario/trial_file.h"

#define TRIAL(member) FC_FIELD(fc_trial, member)

static const fc_parameter fields[] = {
    {"work", TRIAL(kind), .choices = fc_forecast_kind_names},
    {"op", TRIAL(op), .choices = fc_op_names},
    {"gpu", TRIAL(gpu), .preset_kind = FC_PRESET_GPU},
    {"scale_up_link", TRIAL(scale_up_link), .preset_kind = FC_PRESET_LINK},
    {"network_link", TRIAL(network_link), .preset_kind = FC_PRESET_LINK},
    {"stack", TRIAL(stack), .preset_kind = FC_PRESET_STACK},
    {"engine", TRIAL(engine), .preset_kind = FC_PRESET_ENGINE},
    {"sharp", TRIAL(uses_sharp)},
    {"experts", TRIAL(has_experts)},
    {"gpus", TRIAL(gpus), FC_UNIT_COUNT, 1, 1 << 24},
    {"smallest_bytes", TRIAL(smallest_bytes), FC_UNIT_BYTES, 0, 1e15},
    {"largest_bytes", TRIAL(largest_bytes), FC_UNIT_BYTES, 0, 1e15},
    {"settings", TRIAL(settings), .is_list = true},
    {"error_share", TRIAL(error_share), FC_UNIT_NONE, 0, FC_MOST_ERROR_SHARE},
};

FC_DEFINE_PARAMETERS(fc_trial_fields, fields);

static fc_status read_member(const cJSON *member, fc_arena *arena, fc_trial *trial,
                             fc_error *error) {
    for (size_t i = 0; i < FC_COUNT_OF(fields); i++) {
        if (strcmp(fields[i].name, member->string) == 0) {
            fc_value value;
            FC_TRY(fc_json_value(member, &fields[i], arena, &value, error));
            fc_field_store(fields[i].field, trial, value);
            return FC_OK;
        }
    }
    return FC_REFUSE(error, "unknown key; docs/calibration.md lists those of fitted_on");
}

fc_status fc_trials_read(const cJSON *list, fc_trial first, fc_inputs *inputs, fc_error *error) {
    const char *path = first.file;
    if (!cJSON_IsArray(list)) {
        return FC_REFUSE(error, "%s:%d: fitted_on must be a list", path, fc_json_line(list));
    }
    const fc_trial *earlier = inputs->trials;
    const fc_trial **link = &inputs->trials;
    for (const cJSON *entry = list->child; entry != NULL; entry = entry->next) {
        fc_trial *trial = fc_arena_alloc(&inputs->arena, 1, sizeof *trial);
        if (trial == NULL) {
            return FC_OUT_OF_MEMORY(error);
        }
        *trial = entry == list->child ? first : (fc_trial){.file = path};
        trial->next = earlier;
        for (const cJSON *member = cJSON_IsObject(entry) ? entry->child : NULL; member != NULL;
             member = member->next) {
            FC_TRY_AT(read_member(member, &inputs->arena, trial, error), error, "%s:%d: %.80s",
                      path, fc_json_line(member), member->string);
        }
        if (trial->gpu == 0 || trial->scale_up_link == 0 || trial->gpus == 0) {
            return FC_REFUSE(error,
                             "%s:%d: each entry of fitted_on needs gpu, scale_up_link and gpus",
                             path, fc_json_line(list));
        }
        *link = trial;
        link = &trial->next;
    }
    return FC_OK;
}
