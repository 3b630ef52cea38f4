#include "scenario/phases_file.h"
#include "scenario/schema.h"

void fc_phases_schema(cJSON *schema) {
    cJSON_AddStringToObject(schema, "description",
                            "A job for the workload study. Each phase has either an op, or phases "
                            "of its own.");
    cJSON_AddStringToObject(schema, "type", "array");
    cJSON_AddNumberToObject(schema, "minItems", 1);
    cJSON *properties = fc_schema_make_object(cJSON_AddObjectToObject(schema, "items"));
    for (size_t i = 0; fc_phase_field_at(i) != NULL; i++) {
        fc_schema_add_parameter(properties, fc_phase_field_at(i));
    }
    cJSON_AddStringToObject(cJSON_AddObjectToObject(properties, "phases"), "$ref",
                            "#/properties/phases");
}
