#include "analysis/sweep.h"

#include <math.h>

#include "core/text.h"
#include "scenario/value.h"

/* Lets 0.1..0.3:+0.1 reach its end despite rounding. */
static const double STEP_SLACK = 1e-6;

/* Reads "+8" or "x2"; without one, a range counts up by 1. */
static fc_status parse_step(const fc_parameter *parameter, const char *text, fc_sweep_axis *axis,
                            fc_error *error) {
    if (text == NULL) {
        axis->step = 1;
        const bool counts = parameter->field.type == FC_TYPE_COUNT ||
                            parameter->unit == FC_UNIT_NONE || parameter->unit == FC_UNIT_METRES;
        return counts && parameter->unit != FC_UNIT_BYTES
                   ? FC_OK
                   : FC_REFUSE(error,
                               "this range needs a step, as in LOW..HIGH:+STEP or LOW..HIGH:x2");
    }
    axis->is_geometric = *text == 'x' || *text == 'X' || *text == '*';
    FC_TRY(fc_quantity_parse(text + axis->is_geometric,
                             axis->is_geometric ? FC_UNIT_NONE : parameter->unit, NULL, &axis->step,
                             error));
    const bool whole = parameter->field.type != FC_TYPE_COUNT || axis->step == floor(axis->step);
    if (axis->step <= (axis->is_geometric ? 1 : 0) || !whole) {
        return FC_REFUSE(error,
                         "the step \"%.40s\" must add more than 0 or multiply by more than 1%s",
                         text, whole ? "" : ", and be whole for a count");
    }
    return FC_OK;
}

static fc_status refuse_rows(double rows, fc_error *error) {
    return FC_REFUSE(
        error,
        "the sweep has %s rows, past the limit of %s; use a coarser step or a narrower range",
        fc_show(fc_min(rows, 1e300), FC_UNIT_COUNT).text,
        fc_show(FC_MAX_SWEEP_ROWS, FC_UNIT_COUNT).text);
}

static fc_status parse_range(char *text, fc_sweep_axis *axis, fc_error *error) {
    char *colon = strrchr(text, ':');
    if (colon != NULL) {
        *colon = '\0';
    }
    fc_input_range range;
    FC_TRY(fc_range_parse(axis->key, text, &range, error));
    FC_TRY(parse_step(fc_key_parameter(axis->key), colon != NULL ? fc_text_trim(colon + 1) : NULL,
                      axis, error));
    if (axis->is_geometric && range.low <= 0) {
        return FC_REFUSE(error, "a range that multiplies must start above 0");
    }
    const double steps = axis->is_geometric ? log(range.high / range.low) / log(axis->step)
                                            : (range.high - range.low) / axis->step;
    if (!(steps < FC_MAX_SWEEP_ROWS)) {
        return refuse_rows(steps + 1, error);
    }
    axis->first = range.low;
    axis->last = range.high;
    axis->count = (uint64_t)(steps + STEP_SLACK) + 1;
    return FC_OK;
}

static fc_status parse_list(char *text, fc_sweep_axis *axis, fc_arena *arena, fc_error *error) {
    fc_value *values = NULL;
    for (const char *item = NULL; (item = fc_text_next_item(&text)) != NULL; axis->count++) {
        if (axis->count > 0 && item[0] == '0' && strspn(item, "0123456789") == 3) {
            return FC_REFUSE(error,
                             "\",%.20s\" looks like part of a number; commas separate values here, "
                             "so leave out thousands separators",
                             item);
        }
        values = fc_arena_grow(arena, values, axis->count, sizeof *values);
        if (values == NULL) {
            return FC_OUT_OF_MEMORY(error);
        }
        FC_TRY(
            fc_value_parse(fc_key_parameter(axis->key), item, NULL, &values[axis->count], error));
    }
    axis->listed = values;
    return FC_OK;
}

fc_status fc_sweep_add(fc_sweep *sweep, const char *assignment, fc_arena *arena, fc_error *error) {
    fc_sweep_axis axis = {0};
    char *text = NULL;
    FC_TRY(fc_assignment_split(assignment, sweep->read, arena, &axis.key, &text, error));
    const fc_key_name name = fc_key_full_name(axis.key);
    for (size_t i = 0; i < sweep->axis_count; i++) {
        if (fc_key_equal(sweep->axes[i].key, axis.key)) {
            return FC_REFUSE(error, "%s is swept twice", name.text);
        }
    }
    if (sweep->axis_count == FC_MAX_SWEEP_AXES) {
        return FC_REFUSE(error, "at most %d parameters can be swept at once", FC_MAX_SWEEP_AXES);
    }
    const bool is_range =
        fc_parameter_is_numeric(fc_key_parameter(axis.key)) && strstr(text, "..") != NULL;
    FC_TRY_AT(is_range ? parse_range(text, &axis, error) : parse_list(text, &axis, arena, error),
              error, "%s", name.text);
    const double rows = (double)fc_sweep_rows(sweep) * (double)axis.count;
    if (rows > FC_MAX_SWEEP_ROWS) {
        return refuse_rows(rows, error);
    }
    sweep->axes[sweep->axis_count++] = axis;
    return FC_OK;
}

uint64_t fc_sweep_rows(const fc_sweep *sweep) {
    uint64_t rows = 1;
    for (size_t i = 0; i < sweep->axis_count; i++) {
        rows *= sweep->axes[i].count;
    }
    return rows;
}

fc_value fc_sweep_value(const fc_sweep_axis *axis, uint64_t index) {
    if (axis->listed != NULL) {
        return axis->listed[index];
    }
    const double value = axis->is_geometric ? axis->first * pow(axis->step, (double)index)
                                            : axis->first + axis->step * (double)index;
    return (fc_value){.number = fc_min(value, axis->last)};
}

void fc_sweep_settings(const fc_sweep *sweep, uint64_t row, fc_setting *settings) {
    uint32_t rest = (uint32_t)row;
    for (size_t i = sweep->axis_count; i-- > 0;) {
        const fc_sweep_axis *axis = &sweep->axes[i];
        settings[i] =
            (fc_setting){axis->key, fc_sweep_value(axis, rest % (uint32_t)axis->count), "--sweep"};
        rest /= (uint32_t)axis->count;
    }
}
