/* A log's lines as words, without colours and launchers' labels. */
#ifndef FC_CORE_LINE_H
#define FC_CORE_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FC_MAX_LINE_WORDS = 256 };

typedef struct {
    const char *words[FC_MAX_LINE_WORDS];
    size_t count;
    uint64_t initials; /* a bit for the first byte of each word, to rule a word out at once */
    size_t number;
    bool is_cut; /* the file ends inside it */
} fc_log_line;

/* Splits the line at `*cursor` in place and moves past it; false at the end of the text. */
bool fc_log_line_next(char **cursor, fc_log_line *line);

/* "" past the last word. */
const char *fc_line_word(const fc_log_line *line, size_t index);

/* The index of the first word equal to `word`, or the line's count of words. */
size_t fc_line_find(const fc_log_line *line, const char *word);
bool fc_line_has(const fc_log_line *line, const char *word);

/* The index after the words of `phrase`, whose last may be only the start of a word; above the
 * line's count of words if it lacks them. */
size_t fc_line_after(const fc_log_line *line, const char *phrase);

static inline bool fc_line_says(const fc_log_line *line, const char *phrase) {
    return fc_line_after(line, phrase) <= line->count;
}

/* How many words, such as a time stamp, stand before a header that starts at `index`. */
size_t fc_line_margin(const fc_log_line *line, size_t index);

/* A printed number, and half the step of its last digit. */
typedef struct {
    double value;
    double rounding;
} fc_printed;

/* Each accepts only a whole word that is not negative. */
bool fc_word_number(const char *word, fc_printed *number);
bool fc_word_count(const char *word, int64_t *count);

bool fc_word_starts(const char *word, const char *start);

#endif
