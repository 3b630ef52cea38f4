#include "scenario/value.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/decimal.h"
#include "core/text.h"
#include "scenario/catalog.h"

/* Spreadsheets write TRUE and FALSE in their own language. */
static const char *flag_word(const char *text) {
    static const char *const words[][2] = {{"off", "on"}, {"false", "true"},  {"no", "yes"},
                                           {"0", "1"},    {"falsch", "wahr"}, {"faux", "vrai"},
                                           {"n", "y"}};
    for (size_t i = 0; i < FC_COUNT_OF(words); i++) {
        for (size_t on = 0; on < 2; on++) {
            if (fc_text_same_name(text, words[i][on])) {
                return words[0][on];
            }
        }
    }
    return NULL;
}

const char *fc_value_option(const fc_parameter *parameter, size_t index) {
    static const char *const flags[] = {"off", "on", NULL};
    if (parameter->field.type == FC_TYPE_FLAG || parameter->field.type == FC_TYPE_CHOICE) {
        return (parameter->field.type == FC_TYPE_FLAG ? flags : parameter->choices)[index];
    }
    const fc_catalog *catalog = fc_builtin_catalog();
    for (size_t id = 1; parameter->field.type == FC_TYPE_PRESET && id < catalog->preset_count;
         id++) {
        const fc_preset *preset = &catalog->presets[id];
        if (preset->kind == parameter->preset_kind && !preset->is_family && index-- == 0) {
            return preset->name;
        }
    }
    return NULL;
}

static bool find_option(const fc_parameter *parameter, const char *text, fc_value *value) {
    if (parameter->field.type == FC_TYPE_PRESET) {
        const fc_preset_id id = fc_preset_find(parameter->preset_kind, text);
        value->number = id;
        return id != 0 && !fc_preset_of(id)->is_family;
    }
    const char *option = NULL;
    for (size_t i = 0; text != NULL && (option = fc_value_option(parameter, i)) != NULL; i++) {
        if (fc_text_same_name(text, option)) {
            value->number = (double)i;
            return true;
        }
    }
    return false;
}

static bool parse_dims(const char *text, fc_dims *dims) {
    static const char times_sign[] = "\xC3\x97";
    for (size_t i = 0; i < FC_MAX_DIMENSIONS; i++) {
        char *end = NULL;
        const long extent = strtol(text, &end, 10);
        if (extent < 1 || extent > UINT16_MAX) {
            return false;
        }
        dims->extent[i] = (uint16_t)extent;
        text = fc_text_skip_spaces(end);
        if (*text == 'x' || *text == 'X') {
            text++;
        } else if (strncmp(text, times_sign, 2) == 0) {
            text += 2;
        } else {
            return *text == '\0';
        }
    }
    return false;
}

static bool is_allowed(const fc_parameter *parameter, double number) {
    return number >= parameter->min && number <= parameter->max &&
           (parameter->field.type != FC_TYPE_COUNT || number == floor(number));
}

static fc_status refuse(const fc_parameter *parameter, const char *text, fc_error *error) {
    const bool has_advice = parameter->advice != NULL;
    return FC_REFUSE(error, "\"%.80s\" is not allowed; use %s%s%s", text,
                     fc_value_allowed(parameter).text, has_advice ? ". " : "",
                     has_advice ? parameter->advice : "");
}

fc_status fc_value_check(const fc_parameter *parameter, double number, fc_error *error) {
    if (is_allowed(parameter, number)) {
        return FC_OK;
    }
    return isfinite(number) ? refuse(parameter, fc_decimal_exact(number).text, error)
                            : FC_REFUSE(error, "the number is too large; use %s",
                                        fc_value_allowed(parameter).text);
}

static double word_number(const fc_parameter *parameter) {
    return parameter->zero_is_a_value ? FC_UNSET : 0;
}

fc_status fc_value_parse(const fc_parameter *parameter, const char *text,
                         const fc_notation *notation, fc_value *value, fc_error *error) {
    memset(value, 0, sizeof *value);
    if (parameter->zero_word != NULL && fc_text_same_name(text, parameter->zero_word)) {
        if (fc_parameter_is_numeric(parameter)) {
            value->number = word_number(parameter);
        }
        return FC_OK;
    }
    bool accepted = true;
    switch (parameter->field.type) {
    case FC_TYPE_REAL:
    case FC_TYPE_COUNT:
        FC_TRY(fc_quantity_parse(text, parameter->unit, notation, &value->number, error));
        accepted = is_allowed(parameter, value->number);
        break;
    case FC_TYPE_FLAG:
    case FC_TYPE_CHOICE:
        accepted =
            find_option(parameter, text, value) || find_option(parameter, flag_word(text), value);
        break;
    case FC_TYPE_PRESET:
        accepted = find_option(parameter, text, value);
        break;
    case FC_TYPE_DIMS:
        accepted = parse_dims(text, &value->dims);
        break;
    case FC_TYPE_TEXT:
        value->text = *text != '\0' ? text : NULL;
        break;
    }
    return accepted ? FC_OK : refuse(parameter, text, error);
}

const char *fc_value_word(const fc_parameter *parameter, fc_value value) {
    switch (parameter->field.type) {
    case FC_TYPE_FLAG:
    case FC_TYPE_CHOICE:
        return fc_value_option(parameter, (size_t)value.number);
    case FC_TYPE_PRESET:
        return value.number != 0 ? fc_preset_of((fc_preset_id)value.number)->name
                                 : parameter->zero_word;
    case FC_TYPE_DIMS:
        return value.dims.extent[0] == 0 ? parameter->zero_word : NULL;
    case FC_TYPE_TEXT:
        return value.text != NULL             ? value.text
               : parameter->zero_word != NULL ? parameter->zero_word
                                              : "";
    case FC_TYPE_REAL:
    case FC_TYPE_COUNT:
        break;
    }
    return value.number == word_number(parameter) ? parameter->zero_word : NULL;
}

/* Words and dims, which read the same for people and machines. False for a number. */
static bool write_symbolic(const fc_parameter *parameter, fc_value value, fc_value_text *out) {
    const char *word = fc_value_word(parameter, value);
    out->text[0] = '\0';
    if (word != NULL) {
        fc_text_append(out->text, sizeof out->text, "%s", word);
        fc_text_keep_valid_utf8(out->text);
    } else if (parameter->field.type == FC_TYPE_DIMS) {
        for (size_t i = 0; i < FC_MAX_DIMENSIONS && value.dims.extent[i] != 0; i++) {
            fc_text_append(out->text, sizeof out->text, "%s%d", i > 0 ? "x" : "",
                           value.dims.extent[i]);
        }
    }
    return word != NULL || !fc_parameter_is_numeric(parameter);
}

fc_value_text fc_value_show(const fc_parameter *parameter, fc_value value) {
    fc_value_text out;
    if (!write_symbolic(parameter, value, &out)) {
        const bool is_short_count = parameter->field.type == FC_TYPE_COUNT &&
                                    value.number < 10000 && parameter->unit != FC_UNIT_BYTES;
        snprintf(out.text, sizeof out.text, "%s",
                 is_short_count ? fc_decimal_exact(value.number).text
                                : fc_show(value.number, parameter->unit).text);
    }
    return out;
}

fc_value_text fc_value_spell(const fc_parameter *parameter, fc_value value) {
    fc_value_text out;
    if (!write_symbolic(parameter, value, &out)) {
        const char *symbol = fc_unit_symbol(parameter->unit);
        snprintf(out.text, sizeof out.text, "%s%s%s", fc_decimal_exact(value.number).text,
                 *symbol != '\0' ? " " : "", symbol);
    }
    return out;
}

fc_value_text fc_value_allowed(const fc_parameter *parameter) {
    fc_value_text out = {""};
    if (fc_parameter_is_numeric(parameter)) {
        fc_text_append(out.text, sizeof out.text, "%s%s to %s",
                       parameter->field.type == FC_TYPE_COUNT ? "a whole number from " : "",
                       fc_show(parameter->min, parameter->unit).text,
                       fc_show(parameter->max, parameter->unit).text);
    } else if (parameter->field.type == FC_TYPE_DIMS) {
        fc_text_append(out.text, sizeof out.text, "up to %d extents, such as 32x32",
                       FC_MAX_DIMENSIONS);
    } else if (parameter->field.type == FC_TYPE_TEXT) {
        fc_text_append(out.text, sizeof out.text, "%s",
                       parameter->is_list   ? "a list, separated by commas"
                       : parameter->is_path ? "a path"
                                            : "text");
    }
    const char *option = NULL;
    for (size_t i = 0; (option = fc_value_option(parameter, i)) != NULL; i++) {
        fc_text_append(out.text, sizeof out.text, "%s%s", i > 0 ? ", " : "", option);
    }
    if (parameter->zero_word != NULL && parameter->field.type != FC_TYPE_CHOICE) {
        fc_text_append(out.text, sizeof out.text, ", or %s", parameter->zero_word);
    }
    return out;
}
