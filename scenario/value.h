/* Text to parameter values and back. */
#ifndef FC_SCENARIO_VALUE_H
#define FC_SCENARIO_VALUE_H

#include "scenario/parameter.h"
#include "scenario/quantity.h"

/* Parses and range-checks one value. A text value borrows `text`. `notation` may be NULL. The
 * message gives the value and what is allowed; the caller adds the place and the key. */
fc_status fc_value_parse(const fc_parameter *parameter, const char *text,
                         const fc_notation *notation, fc_value *value, fc_error *error);

/* Checks a real or a count against the parameter's range. */
fc_status fc_value_check(const fc_parameter *parameter, double number, fc_error *error);

typedef struct {
    char text[768];
} fc_value_text;

/* The value for people to read: "400 Gb/s", "auto", "on". */
fc_value_text fc_value_show(const fc_parameter *parameter, fc_value value);

/* The value in full, as text that fc_value_parse reads back to the same value. */
fc_value_text fc_value_spell(const fc_parameter *parameter, fc_value value);

/* The word that names a flag, choice, preset, text or zero-word value; NULL for any other. */
const char *fc_value_word(const fc_parameter *parameter, fc_value value);

/* The words that a flag, choice or preset accepts, one by one; NULL past the last. */
const char *fc_value_option(const fc_parameter *parameter, size_t index);

/* What the parameter accepts: "1 to 64, or auto". */
fc_value_text fc_value_allowed(const fc_parameter *parameter);

#endif
