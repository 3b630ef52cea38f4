#include "scenario/quote/wording.h"

#include <ctype.h>
#include <string.h>

#include "core/text.h"
#include "scenario/number.h"

static const char digits[] = "0123456789";
static const char times_sign[] = "\xC3\x97";
static const char subordinators[] =
    "with w incl including includes inkl for per without mit f\xC3\xBCr avec pour";

static void push(fc_wording *words, const char *text, size_t length) {
    if (words->count < FC_MAX_WORDS) {
        char *word = words->at[words->count++];
        size_t kept = 0;
        for (size_t i = 0; i < length && kept + 1 < FC_WORD_BYTES; i++) {
            word[kept++] = (char)tolower((unsigned char)text[i]);
        }
        word[kept] = '\0';
    }
}

static void push_break(fc_wording *words, const char *mark) {
    if (words->count > 0 && strchr("|+", words->at[words->count - 1][0]) != NULL) {
        words->count--;
    }
    if (words->count > 0) {
        push(words, mark, 1);
    }
}

/* Accented Latin letters start with the byte C3, as the times sign does. */
static size_t letter_bytes(const char *text) {
    if (*text == times_sign[0]) {
        return text[1] != times_sign[1] && text[1] != '\0' ? 2 : 0;
    }
    return isalnum((unsigned char)*text) ? 1 : 0;
}

/* A comma before three digits separates thousands; a point or any other comma marks decimals. */
static const char *take_number(fc_wording *words, const char *text) {
    char number[FC_WORD_BYTES] = "";
    for (bool has_mark = false;; text++) {
        const size_t length = strspn(text, digits);
        fc_text_append(number, sizeof number, "%.*s", (int)length, text);
        text += length;
        const size_t following = *text == '.' || *text == ',' ? strspn(text + 1, digits) : 0;
        if (following == 0 || has_mark) {
            break;
        }
        has_mark = *text == '.' || following != 3;
        fc_text_append(number, sizeof number, "%s", has_mark ? "." : "");
    }
    push(words, number, strlen(number));
    return text;
}

static const char *take_word(fc_wording *words, const char *text) {
    const bool follows_number = fc_wording_number(words, words->count - 1) > 0;
    if (tolower((unsigned char)*text) == 'x' &&
        (isdigit((unsigned char)text[1]) ||
         (follows_number && words->count > 0 && isdigit((unsigned char)text[-1])))) {
        push(words, "x", 1);
        return text + 1;
    }
    size_t length = 0;
    while (letter_bytes(text + length) > 0) {
        length += letter_bytes(text + length);
    }
    push(words, text, length);
    if (words->count > 1 && fc_text_has_word(subordinators, words->at[words->count - 1])) {
        words->count--;
        push_break(words, "+");
        push(words, text, length);
    }
    return text + length;
}

void fc_wording_add(fc_wording *words, const char *text) {
    push_break(words, "|");
    while (*text != '\0' && words->count < FC_MAX_WORDS) {
        if (isdigit((unsigned char)*text)) {
            text = take_number(words, text);
        } else if (letter_bytes(text) > 0) {
            text = take_word(words, text);
        } else if (strncmp(text, times_sign, 2) == 0 || *text == '*') {
            push(words, "x", 1);
            text += *text == '*' ? 1 : 2;
        } else {
            const bool is_ratio = *text == ':' && isdigit((unsigned char)text[1]);
            if (is_ratio || *text == '%' || *text == '#') {
                push(words, text, 1);
            } else if (*text == '&') {
                push(words, "and", 3);
            } else if (*text == '+') {
                push_break(words, "+");
            } else if (strchr(",;:()[]|\n", *text) != NULL || strncmp(text, " - ", 3) == 0 ||
                       strncmp(text, "\xE2\x80\x93", 3) == 0 ||
                       strncmp(text, "\xE2\x80\x94", 3) == 0) {
                push_break(words, "|");
            }
            text++;
        }
    }
}

static bool starts_phrase(const fc_wording *words, size_t at, const char *phrase) {
    for (; at < words->count; at++) {
        const char *word = words->at[at];
        while (*word != '\0' && *word == *phrase) {
            word++;
            phrase++;
        }
        if (*phrase == '*') {
            phrase++;
        } else if (*word != '\0') {
            return false;
        }
        if (*phrase != ' ') {
            return *phrase == ',' || *phrase == '\0';
        }
        phrase++;
    }
    return false;
}

bool fc_wording_is_at(const fc_wording *words, size_t at, const char *phrases) {
    for (const char *phrase = phrases; at < words->count; phrase++) {
        if (starts_phrase(words, at, phrase)) {
            return true;
        }
        phrase = strchr(phrase, ',');
        if (phrase == NULL) {
            break;
        }
    }
    return false;
}

size_t fc_wording_find(const fc_wording *words, size_t first, size_t end, const char *phrases) {
    while (first < end && !fc_wording_is_at(words, first, phrases)) {
        first++;
    }
    return first < end ? first : end;
}

bool fc_wording_has(const fc_wording *words, const char *phrases) {
    return fc_wording_find(words, 0, words->count, phrases) < words->count;
}

bool fc_text_has_phrase(const char *text, const char *phrases) {
    fc_wording words;
    words.count = 0;
    fc_wording_add(&words, text);
    return fc_wording_has(&words, phrases);
}

size_t fc_wording_clause_end(const fc_wording *words, size_t first) {
    return fc_wording_find(words, first + 1, words->count, "|,+");
}

double fc_wording_number(const fc_wording *words, size_t at) {
    fc_numeral numeral;
    return at < words->count && fc_numeral_scan(words->at[at], &numeral) && *numeral.rest == '\0'
               ? fc_numeral_value(&numeral)
               : 0;
}

double fc_wording_number_before(const fc_wording *words, const char *phrases) {
    for (size_t at = 0; at + 1 < words->count; at++) {
        if (fc_wording_number(words, at) > 0 && fc_wording_is_at(words, at + 1, phrases)) {
            return fc_wording_number(words, at);
        }
    }
    return 0;
}
