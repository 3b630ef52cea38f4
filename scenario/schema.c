#include "scenario/schema.h"

#include "scenario/inputs.h"
#include "scenario/phases_file.h"
#include "scenario/value.h"

static void add_words(cJSON *schema, const fc_parameter *parameter) {
    cJSON *words = cJSON_AddArrayToObject(schema, "enum");
    const char *option = NULL;
    bool has_on = false;
    for (size_t i = 0; (option = fc_value_option(parameter, i)) != NULL; i++) {
        cJSON_AddItemToArray(words, cJSON_CreateString(option));
        has_on |= strcmp(option, "on") == 0;
    }
    if (parameter->zero_word != NULL && parameter->field.type == FC_TYPE_PRESET) {
        cJSON_AddItemToArray(words, cJSON_CreateString(parameter->zero_word));
    }
    if (has_on) {
        cJSON_AddItemToArray(words, cJSON_CreateTrue());
        cJSON_AddItemToArray(words, cJSON_CreateFalse());
    }
}

static void add_types(cJSON *schema, const char *first, const char *second) {
    const char *const types[] = {first, second};
    cJSON_AddItemToObject(schema, "type", cJSON_CreateStringArray(types, second != NULL ? 2 : 1));
}

static void add_parameter(cJSON *properties, const fc_parameter *parameter) {
    cJSON *schema = cJSON_AddObjectToObject(properties, parameter->name);
    fc_buffer description = {0};
    fc_buffer_format(&description, "%s Allowed: %s.", parameter->help,
                     fc_value_allowed(parameter).text);
    cJSON_AddStringToObject(schema, "description", description.bytes);
    fc_buffer_free(&description);
    const fc_type type = parameter->field.type;
    if (fc_value_option(parameter, 0) != NULL) {
        add_words(schema, parameter);
    } else if (!fc_parameter_is_numeric(parameter)) {
        add_types(schema, "string", parameter->is_list || type == FC_TYPE_DIMS ? "array" : NULL);
    } else if (fc_unit_must_be_written(parameter->unit)) {
        add_types(schema, "string", NULL);
    } else {
        add_types(schema, type == FC_TYPE_COUNT ? "integer" : "number", "string");
        cJSON_AddNumberToObject(schema, "minimum", parameter->min);
        cJSON_AddNumberToObject(schema, "maximum", parameter->max);
    }
}

/* Makes `schema` that of an object with no unknown keys but "note"; returns its "properties". */
static cJSON *make_object(cJSON *schema) {
    cJSON_AddStringToObject(schema, "type", "object");
    cJSON_AddFalseToObject(schema, "additionalProperties");
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    cJSON_AddObjectToObject(properties, "note");
    return properties;
}

static void describe_phases(cJSON *schema) {
    cJSON_AddStringToObject(schema, "description",
                            "A job for the workload study. Each phase has either an op, or phases "
                            "of its own.");
    cJSON_AddStringToObject(schema, "type", "array");
    cJSON_AddNumberToObject(schema, "minItems", 1);
    cJSON *properties = make_object(cJSON_AddObjectToObject(schema, "items"));
    for (size_t i = 0; fc_phase_field_at(i) != NULL; i++) {
        add_parameter(properties, fc_phase_field_at(i));
    }
    cJSON_AddStringToObject(cJSON_AddObjectToObject(properties, "phases"), "$ref",
                            "#/properties/phases");
}

/* Adds the sections of a scenario, or those of one of its jobs. */
static void add_sections(cJSON *sections, bool of_a_job) {
    cJSON *properties = NULL;
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        if (of_a_job && fc_job_key_check(key, NULL) != FC_OK) {
            continue;
        }
        if (!cJSON_HasObjectItem(sections, fc_key_section(key))) {
            properties = make_object(cJSON_AddObjectToObject(sections, fc_key_section(key)));
        }
        add_parameter(properties, fc_key_parameter(key));
    }
}

static void describe_jobs(cJSON *schema) {
    cJSON_AddStringToObject(schema, "description",
                            "The load that `plan` sizes one cluster for. Each job is a layer over "
                            "the rest of the file.");
    cJSON_AddStringToObject(schema, "type", "array");
    cJSON_AddNumberToObject(schema, "minItems", 1);
    cJSON_AddNumberToObject(schema, "maxItems", FC_MAX_JOBS);
    cJSON *sections = make_object(cJSON_AddObjectToObject(schema, "items"));
    cJSON_AddStringToObject(cJSON_AddObjectToObject(sections, "name"), "type", "string");
    add_sections(sections, true);
}

fc_status fc_schema_write(fc_buffer *out, fc_error *error) {
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "$schema", "http://json-schema.org/draft-07/schema#");
    cJSON_AddStringToObject(root, "title", "Fabricast scenario");
    cJSON *sections = make_object(root);
    cJSON_AddObjectToObject(sections, "$schema");
    cJSON_AddNumberToObject(cJSON_AddObjectToObject(sections, "version"), "const",
                            FC_SCENARIO_VERSION);
    add_sections(sections, false);
    describe_jobs(cJSON_AddObjectToObject(sections, "jobs"));
    describe_phases(cJSON_AddObjectToObject(sections, "phases"));
    cJSON *ranges = cJSON_AddObjectToObject(sections, "ranges");
    cJSON_AddStringToObject(ranges, "description",
                            "Uncertain inputs, each as \"section.key\": \"LOW..HIGH\".");
    cJSON_AddStringToObject(ranges, "type", "object");
    cJSON_AddStringToObject(cJSON_AddObjectToObject(ranges, "additionalProperties"), "type",
                            "string");
    return fc_json_write_and_delete(root, out, error);
}
