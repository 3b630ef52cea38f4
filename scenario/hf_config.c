#include "scenario/hf_config.h"

#include "core/text.h"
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
    {"index_topk", "adds sparse attention"},
};

static void refuse_foreign_structures(fc_hf_keys *keys) {
    for (size_t i = 0; i < FC_COUNT_OF(foreign_structures); i++) {
        const cJSON *member = NULL;
        cJSON_ArrayForEach (member, keys->object) {
            const bool is_on = cJSON_IsTrue(member) || member->valuedouble != 0;
            if (is_on && fc_hf_is_among(member->string, foreign_structures[i].keys)) {
                fc_error problem;
                fc_error_set(&problem, "%s, which cannot be represented",
                             foreign_structures[i].problem);
                fc_hf_refuse(keys, member, problem.message);
            }
        }
    }
}

static fc_status find_architecture(const char *type, const fc_hf_architecture **found,
                                   fc_error *error) {
    char known[FC_MESSAGE_BYTES] = "";
    for (size_t i = 0; (*found = fc_hf_architecture_at(i)) != NULL; i++) {
        if (fc_hf_is_among(type, (*found)->model_types)) {
            return FC_OK;
        }
        fc_text_append(known, sizeof known, " %s", (*found)->model_types);
    }
    return FC_REFUSE(error,
                     "model_type \"%.40s\" is not an architecture that Fabricast can read. If it "
                     "is a plain transformer, give its shape as model.layers, model.hidden and so "
                     "on. Known:%s",
                     type, known);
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
    if (type == NULL) {
        return FC_REFUSE(error, "model_type is missing; give the config.json that is published "
                                "beside a model's weights");
    }
    const fc_hf_architecture *architecture = NULL;
    FC_TRY(find_architecture(type, &architecture, error));
    refuse_foreign_structures(&keys);
    *shape = fc_hf_shape(&keys, architecture);
    const bool usually_tied = (architecture->traits & FC_HF_TIED) != 0;
    shape->tied_embeddings = fc_hf_flag(&keys, "tie_word_embeddings",
                                        fc_hf_flag(&outer, "tie_word_embeddings", usually_tied));
    FC_TRY(outer.status);
    FC_TRY_AT(keys.status, error, "model_type \"%s\"", type);
    return check_ranges(shape, error);
}

fc_status fc_hf_config_read(const char *path, fc_model_spec *model, fc_error *error) {
    cJSON *root = NULL;
    FC_TRY(fc_json_read_file(path, NULL, &root, error));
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
