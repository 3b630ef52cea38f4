#include "scenario/quantity.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/numeric.h"
#include "core/text.h"
#include "scenario/number.h"
#include "scenario/unit_suffix.h"

/* What stands before the digits. */
typedef struct {
    bool negative;
    bool dollars;
} lead_in;

static const char *skip_lead_in(const char *text, lead_in *lead) {
    static const char *const dollar_signs[] = {"$", "US$", "USD"};
    *lead = (lead_in){0};
    if (*text >= '0' && *text <= '9') {
        return text;
    }
    text = fc_text_skip_spaces(text);
    lead->negative = *text == '-';
    text += *text == '-' || *text == '+';
    for (size_t i = 0; i < FC_COUNT_OF(dollar_signs) && !lead->dollars; i++) {
        const size_t length = strlen(dollar_signs[i]);
        lead->dollars = strncasecmp(text, dollar_signs[i], length) == 0;
        text = lead->dollars ? fc_text_skip_spaces(text + length) : text;
    }
    return text;
}

/* Settles whether the mark in 1,234 or 1.234 separates thousands. Where the notation is unknown,
 * a dollar sign or a quantity that must be whole can still tell. */
static fc_decimal_mark settle_mark(const fc_numeral *numeral, fc_decimal_mark mark, lead_in lead,
                                   bool must_be_whole) {
    if (mark != FC_DECIMAL_UNKNOWN) {
        return mark;
    }
    if (lead.dollars && numeral->doubtful_mark == ',') {
        return FC_DECIMAL_POINT;
    }
    if (must_be_whole && memcmp(numeral->digits + numeral->digit_count - 3, "000", 3) != 0) {
        return numeral->doubtful_mark == ',' ? FC_DECIMAL_POINT : FC_DECIMAL_COMMA;
    }
    return FC_DECIMAL_UNKNOWN;
}

static fc_status refuse_text(const char *text, const char *header_unit, fc_unit unit,
                             fc_error *error) {
    if (header_unit != NULL) {
        return FC_REFUSE(error, "\"%.80s\" in the column's unit, \"%.20s\", is not %s", text,
                         header_unit, fc_suffix_advice(unit));
    }
    return FC_REFUSE(error, "\"%.80s\" is not %s", text, fc_suffix_advice(unit));
}

fc_status fc_quantity_parse(const char *text, fc_unit unit, const fc_notation *notation,
                            double *value, fc_error *error) {
    const fc_notation given = notation != NULL ? *notation : (fc_notation){FC_DECIMAL_POINT, NULL};
    lead_in lead;
    fc_numeral numeral;
    if (!fc_numeral_scan(skip_lead_in(text, &lead), &numeral) ||
        (lead.dollars && unit != FC_UNIT_USD)) {
        return refuse_text(text, NULL, unit, error);
    }
    const char *suffix = fc_text_skip_spaces(numeral.rest);
    if (*suffix == '\0' && given.bare_unit != NULL) {
        suffix = given.bare_unit;
    } else if (unit == FC_UNIT_NONE && strcmp(suffix, ":1") == 0) {
        suffix = "";
    }
    fc_scale scale;
    if (!fc_suffix_scale(suffix, unit, &scale) &&
        (*suffix != '\0' || fc_numeral_value(&numeral) != 0)) {
        return refuse_text(text, suffix == given.bare_unit ? suffix : NULL, unit, error);
    }
    if (numeral.doubtful_mark != 0) {
        const bool whole = *suffix == '\0' && (unit == FC_UNIT_COUNT || unit == FC_UNIT_BYTES);
        const fc_decimal_mark mark = settle_mark(&numeral, given.mark, lead, whole);
        if (mark == FC_DECIMAL_UNKNOWN) {
            return FC_REFUSE(
                error,
                "\"%.80s\" is ambiguous: '%c' may mark decimals or thousands; leave out "
                "the thousands separator, or add a trailing 0 to the decimals",
                text, numeral.doubtful_mark);
        }
        numeral.exponent += (mark == FC_DECIMAL_POINT) == (numeral.doubtful_mark == ',') ? 3 : 0;
    }
    numeral.exponent += scale.exponent;
    const double magnitude = fc_numeral_value(&numeral) * scale.factor;
    *value = lead.negative && magnitude > 0 ? -magnitude : magnitude;
    return isfinite(magnitude) ? FC_OK : FC_REFUSE(error, "\"%.80s\" is too large", text);
}

fc_decimal_mark fc_quantity_mark(const char *text) {
    lead_in lead;
    fc_numeral numeral;
    return fc_numeral_scan(skip_lead_in(text, &lead), &numeral) ? numeral.proven_mark
                                                                : FC_DECIMAL_UNKNOWN;
}
