#include "core/field.h"

fc_value fc_field_load(fc_field field, const void *structure) {
    const void *place = (const char *)structure + field.offset;
    switch (field.type) {
    case FC_TYPE_FLAG:
        return (fc_value){.number = *(const bool *)place};
    case FC_TYPE_CHOICE:
        return (fc_value){.number = *(const unsigned int *)place};
    case FC_TYPE_PRESET:
        return (fc_value){.number = *(const fc_preset_id *)place};
    case FC_TYPE_DIMS:
        return (fc_value){.dims = *(const fc_dims *)place};
    case FC_TYPE_TEXT:
        return (fc_value){.text = *(const char *const *)place};
    case FC_TYPE_REAL:
    case FC_TYPE_COUNT:
        break;
    }
    return (fc_value){.number = fc_field_number(field, structure)};
}

void fc_field_store(fc_field field, void *structure, fc_value value) {
    void *place = (char *)structure + field.offset;
    switch (field.type) {
    case FC_TYPE_REAL:
        *(double *)place = value.number;
        break;
    case FC_TYPE_COUNT:
        *(int64_t *)place = (int64_t)value.number;
        break;
    case FC_TYPE_FLAG:
        *(bool *)place = value.number != 0;
        break;
    case FC_TYPE_CHOICE:
        *(unsigned int *)place = (unsigned int)value.number;
        break;
    case FC_TYPE_PRESET:
        *(fc_preset_id *)place = (fc_preset_id)value.number;
        break;
    case FC_TYPE_DIMS:
        *(fc_dims *)place = value.dims;
        break;
    case FC_TYPE_TEXT:
        *(const char **)place = value.text;
        break;
    }
}
