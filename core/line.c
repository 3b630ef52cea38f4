#include "core/line.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"

static const char DIGITS[] = "0123456789";
static const char NO_BREAK_SPACE[] = "\xC2\xA0";

enum { LONGEST_LABEL = 15, LONGEST_TAG = 128, MOST_COUNT_DIGITS = 15 };

bool fc_word_starts(const char *word, const char *start) {
    return strncmp(word, start, strlen(start)) == 0;
}

/* Drops the escape sequences that colour a terminal (ECMA-48 control sequences). */
static void drop_colours(char *text) {
    char *kept = strchr(text, '\033');
    if (kept == NULL) {
        return;
    }
    for (const char *at = kept; *at != '\0';) {
        if (at[0] == '\033' && at[1] == '[') {
            at += 2 + strspn(at + 2, "0123456789;:?");
            at += *at != '\0';
        } else {
            *kept++ = *at++;
        }
    }
    *kept = '\0';
}

static void blank_each(char *text, const char *part) {
    const size_t length = strlen(part);
    for (char *at = strstr(text, part); at != NULL; at = strstr(at + length, part)) {
        memset(at, ' ', length);
    }
}

/* mpirun and torchrun tag each piece of output, so "[1,0]<stdout>:" may stand inside a row. */
static void blank_tags(char *text) {
    static const char *const endings[] = {"]<stdout>:", "]<stderr>:", "]:"};
    for (char *open = strchr(text, '['); open != NULL; open = strchr(open + 1, '[')) {
        const char *close = open + 1 + strcspn(open + 1, "[]");
        for (size_t i = 0; i < FC_COUNT_OF(endings) && close - open < LONGEST_TAG; i++) {
            if (fc_word_starts(close, endings[i])) {
                memset(open, ' ', (size_t)(close - open) + strlen(endings[i]));
                break;
            }
        }
    }
}

/* srun --label puts "0: " before each piece of output, and MPICH's launcher "[0] ". Inside a row
 * it can touch the cell before it, as in "-10: ", so only the label that opens the line is looked
 * for. */
static void blank_labels(char *text) {
    const char *start = text + strspn(text, " ");
    const bool is_bracketed = *start == '[';
    const size_t digits = strspn(start + is_bracketed, DIGITS);
    const size_t length = is_bracketed + digits + 2;
    if (digits == 0 || length > LONGEST_LABEL ||
        !fc_word_starts(start + is_bracketed + digits, is_bracketed ? "] " : ": ")) {
        return;
    }
    char label[LONGEST_LABEL + 1] = "";
    memcpy(label, start, length);
    blank_each(text, label);
}

static uint64_t initial_bit(const char *word) {
    return UINT64_C(1) << ((unsigned char)word[0] % (CHAR_BIT * sizeof(uint64_t)));
}

static bool is_label(const char *word) {
    const size_t digits = strspn(word, DIGITS);
    return digits > 0 && strcmp(word + digits, ":") == 0;
}

bool fc_log_line_next(char **cursor, fc_log_line *line) {
    char *text = *cursor;
    if (*text == '\0') {
        return false;
    }
    char *end = text + strcspn(text, "\r\n");
    const size_t returns = strspn(end, "\r");
    line->is_cut = *end == '\0';
    *cursor = end + (end[returns] == '\n' ? returns + 1 : returns);
    *end = '\0';

    drop_colours(text);
    blank_each(text, NO_BREAK_SPACE);
    blank_tags(text);
    blank_labels(text);

    line->number++;
    line->count = 0;
    line->initials = 0;
    char *rest = NULL;
    for (const char *word = strtok_r(text, " \t", &rest);
         word != NULL && line->count < FC_MAX_LINE_WORDS; word = strtok_r(NULL, " \t", &rest)) {
        if (!is_label(word) && strcmp(word, "|") != 0) {
            line->initials |= initial_bit(word);
            line->words[line->count++] = word;
        }
    }
    return true;
}

const char *fc_line_word(const fc_log_line *line, size_t index) {
    return index < line->count ? line->words[index] : "";
}

size_t fc_line_find(const fc_log_line *line, const char *word) {
    size_t index = (line->initials & initial_bit(word)) != 0 ? 0 : line->count;
    while (index < line->count &&
           (line->words[index][0] != word[0] || strcmp(line->words[index], word) != 0)) {
        index++;
    }
    return index;
}

bool fc_line_has(const fc_log_line *line, const char *word) {
    return fc_line_find(line, word) < line->count;
}

size_t fc_line_after(const fc_log_line *line, const char *phrase) {
    const size_t starts = (line->initials & initial_bit(phrase)) != 0 ? line->count : 0;
    for (size_t first = 0; first < starts; first++) {
        const char *rest = phrase;
        for (size_t at = first; at < line->count; at++) {
            const char *word = line->words[at];
            for (; *word != '\0' && *word == *rest; word++) {
                rest++;
            }
            if (*rest == '\0') {
                return at + 1;
            }
            if (*word != '\0' || *rest++ != ' ') {
                break;
            }
        }
    }
    return line->count + 1;
}

size_t fc_line_margin(const fc_log_line *line, size_t index) {
    return index > 0 && strcmp(line->words[index - 1], "#") == 0 ? index - 1 : index;
}

bool fc_word_number(const char *word, fc_printed *number) {
    const size_t whole = strspn(word, DIGITS);
    if (whole == 0 || word[strspn(word, "0123456789.eE+-")] != '\0') {
        return false;
    }
    char *end = NULL;
    const double value = strtod(word, &end);
    if (*end != '\0' || !isfinite(value)) {
        return false;
    }
    const size_t decimals = word[whole] == '.' ? strspn(word + whole + 1, DIGITS) : 0;
    const char *exponent = strpbrk(word, "eE");
    const double place = (exponent != NULL ? strtod(exponent + 1, NULL) : 0) - (double)decimals;
    *number = (fc_printed){.value = value, .rounding = pow(10, place) / 2};
    return isfinite(number->rounding);
}

bool fc_word_count(const char *word, int64_t *count) {
    const size_t digits = strspn(word, DIGITS);
    if (digits == 0 || digits > MOST_COUNT_DIGITS || word[digits] != '\0') {
        return false;
    }
    *count = strtoll(word, NULL, 10);
    return true;
}
