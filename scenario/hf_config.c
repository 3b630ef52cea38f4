#include "scenario/hf_config.h"

#include <stdio.h>

#include "core/source.h"
#include "scenario/hf/shape.h"
#include "scenario/parameters/groups.h"
#include "scenario/value.h"

/* Keys that add a structure to an architecture that is otherwise known. */
static const struct {
    const char *keys;
    const char *problem;
} foreign_structures[] = {
    {"is_encoder_decoder add_cross_attention", "adds cross-attention"},
    {"hidden_size_per_layer_input", "adds embeddings to each layer"},
    {"num_kv_shared_layers", "shares keys and values between layers"},
};

static void refuse_foreign_structures(fc_hf_keys *keys) {
    for (size_t i = 0; i < FC_COUNT_OF(foreign_structures); i++) {
        const cJSON *member = NULL;
        cJSON_ArrayForEach (member, keys->object) {
            const bool is_on = cJSON_IsTrue(member) || member->valuedouble != 0;
            if (is_on && fc_text_has_word(foreign_structures[i].keys, member->string)) {
                fc_error problem;
                fc_error_set(&problem, "%s, which cannot be represented",
                             foreign_structures[i].problem);
                fc_hf_refuse(keys, member, problem.message);
            }
        }
    }
}

static const fc_hf_architecture *architecture_named(const char *type) {
    const fc_hf_architecture *found = NULL;
    for (size_t i = 0;
         (found = fc_hf_architecture_at(i)) != NULL && !fc_text_has_word(found->model_types, type);
         i++) {
    }
    return found;
}

/* The text model of a multimodal type is that type's name with "_text", where there is one. */
static fc_status find_architecture(const char *type, const fc_hf_architecture **found,
                                   fc_error *error) {
    char text_type[64];
    snprintf(text_type, sizeof text_type, "%.50s_text", type);
    *found = architecture_named(type);
    *found = *found != NULL ? *found : architecture_named(text_type);
    if (*found != NULL) {
        return FC_OK;
    }
    return FC_REFUSE(error,
                     "model_type \"%.40s\" is not an architecture whose structure and defaults "
                     "Fabricast knows; docs/models.md lists those. Give its shape as model.layers, "
                     "model.hidden and so on (`fabricast list parameters model`)",
                     type);
}

/* A file obeys the limits that a scenario does. */
static fc_status check_ranges(const fc_model_spec *shape, fc_error *error) {
    for (size_t i = 0; i < fc_model_parameters.count; i++) {
        const fc_parameter *parameter = &fc_model_parameters.rows[i];
        if (fc_parameter_is_numeric(parameter)) {
            const double value = fc_field_load(parameter->field, shape).number;
            if (value != 0) {
                FC_TRY_AT(fc_value_check(parameter, value, error), error, "model.%s",
                          parameter->name);
            }
        }
    }
    fc_transformer model;
    return fc_transformer_prepare(shape, &model, error);
}

static fc_status read_shape(const cJSON *root, fc_model_spec *shape, fc_error *error) {
    fc_hf_keys outer = {.object = root, .error = error};
    fc_hf_keys keys = outer;
    const cJSON *text_model = fc_hf_find(&outer, "text_config language_config llm_config");
    if (text_model != NULL) {
        keys.object = text_model;
    }
    const char *type = cJSON_GetStringValue(fc_hf_find(&keys, "model_type"));
    type = type != NULL ? type : cJSON_GetStringValue(fc_hf_find(&outer, "model_type"));
    if (type == NULL) {
        return FC_REFUSE(error, "model_type is missing; give the config.json that is published "
                                "beside a model's weights");
    }
    const fc_hf_architecture *architecture = NULL;
    FC_TRY(find_architecture(type, &architecture, error));
    refuse_foreign_structures(&keys);
    *shape = fc_hf_shape(&keys, architecture);
    shape->tied_embeddings =
        fc_hf_flag(&keys, "tie_word_embeddings",
                   fc_hf_flag(&outer, "tie_word_embeddings", shape->tied_embeddings));
    FC_TRY(outer.status);
    FC_TRY_AT(keys.status, error, "model_type \"%s\"", type);
    return check_ranges(shape, error);
}

static fc_status read_json(const char *path, cJSON **root, fc_error *error) {
    fc_buffer text = {0};
    fc_status status = fc_source_read_all(path, NULL, FC_MAX_JSON_BYTES, &text, error);
    if (status == FC_OK) {
        fc_json_respell_python(text.bytes);
        status = fc_json_parse(text.bytes, path, root, error);
    }
    fc_buffer_free(&text);
    return status;
}

fc_status fc_hf_config_read(const char *path, fc_model_spec *model, fc_error *error) {
    cJSON *root = NULL;
    FC_TRY(read_json(path, &root, error));
    fc_model_spec shape;
    const fc_status status = read_shape(root, &shape, error);
    cJSON_Delete(root);
    FC_TRY_AT(status, error, "%s", path);
    shape.preset = model->preset;
    shape.hf_config = model->hf_config;
    shape.name = model->name;
    *model = shape;
    return FC_OK;
}
