#include "calibration/measurements.h"

static const char *keep_text(fc_arena *arena, const char *text) {
    return text == NULL ? NULL : fc_arena_copy(arena, text);
}

static const fc_setting *keep_settings(fc_arena *arena, const fc_measurement *row,
                                       const char *origin) {
    fc_setting *settings = fc_arena_alloc(arena, row->setting_count + 1, sizeof *settings);
    for (size_t i = 0; settings != NULL && i < row->setting_count; i++) {
        settings[i] = row->settings[i];
        settings[i].origin = origin;
        if (fc_key_parameter(settings[i].key)->field.type == FC_TYPE_TEXT) {
            settings[i].value.text = keep_text(arena, settings[i].value.text);
        }
    }
    return settings;
}

static const fc_extra_label *keep_extras(fc_arena *arena, const fc_measurement *row) {
    fc_extra_label *extras = fc_arena_alloc(arena, row->extra_count + 1, sizeof *extras);
    for (size_t i = 0; extras != NULL && i < row->extra_count; i++) {
        extras[i] = (fc_extra_label){keep_text(arena, row->extras[i].name),
                                     keep_text(arena, row->extras[i].text)};
    }
    return extras;
}

static const char *keep_publisher(fc_arena *arena, const fc_measurement *row, const char *file) {
    if (row->publisher != NULL) {
        return keep_text(arena, row->publisher);
    }
    return row->group == NULL
               ? file
               : fc_arena_format(arena, "%.*s", (int)strcspn(row->group, "-"), row->group);
}

bool fc_measurement_is_from(const fc_measurement *row, const char *name) {
    return name != NULL && (strcmp(row->publisher, name) == 0 || strcmp(row->group, name) == 0);
}

fc_status fc_measurements_add(fc_measurements *set, const fc_measurement *row, fc_error *error) {
    if (set->count == FC_MAX_MEASUREMENTS) {
        return FC_REFUSE(error, "more than %d measurements; pass fewer files or rows",
                         FC_MAX_MEASUREMENTS);
    }
    fc_arena *arena = &set->arena;
    fc_measurement kept = *row;
    kept.id = keep_text(arena, row->id);
    kept.source = keep_text(arena, row->source);
    kept.note = keep_text(arena, row->note);
    kept.extras = keep_extras(arena, row);
    kept.not_fitted = keep_text(arena, row->not_fitted);
    kept.file = keep_text(arena, row->file == NULL ? "measurements" : row->file);
    kept.group = row->group == NULL ? kept.file : keep_text(arena, row->group);
    kept.publisher = keep_publisher(arena, row, kept.file);
    const fc_measurement *last = set->count > 0 ? &set->rows[set->count - 1] : NULL;
    kept.shares_run = row->shares_run && last != NULL && last->line == row->line &&
                      strcmp(last->file, kept.file) == 0;
    kept.settings = kept.shares_run ? last->settings : keep_settings(arena, row, kept.file);
    fc_measurement *rows = fc_arena_grow(arena, set->rows, set->count, sizeof *rows);
    if (rows == NULL || arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    set->rows = rows;
    set->rows[set->count++] = kept;
    return FC_OK;
}

fc_status fc_measurements_remark(fc_measurements *set, fc_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = fc_arena_vformat(&set->arena, format, arguments);
    va_end(arguments);
    const char **remarks =
        fc_arena_grow(&set->arena, set->remarks, set->remark_count, sizeof *remarks);
    if (text == NULL || remarks == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    set->remarks = remarks;
    set->remarks[set->remark_count++] = text;
    return FC_OK;
}
