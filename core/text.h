/* Small text helpers shared by the readers and writers. All text is UTF-8. */
#ifndef FC_CORE_TEXT_H
#define FC_CORE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "core/status.h"

/* The length of the longest prefix of `bytes` that is UTF-8 and holds no NUL. */
size_t fc_text_valid_length(const char *bytes, size_t length);

/* Replaces each byte that is not part of a UTF-8 character with '?'. */
void fc_text_keep_valid_utf8(char *text);

/* Terminal columns that the text takes: two for each East Asian wide character. */
size_t fc_text_width(const char *text);

/* Steps over leading spaces, no-break spaces included. */
const char *fc_text_skip_spaces(const char *text);

/* Cuts spaces, no-break spaces included, from both ends in place. */
char *fc_text_trim(char *text);

/* Cuts the next trimmed item from a comma-separated list, in place; NULL after the last. */
char *fc_text_next_item(char **rest);

/* Whether two names are the same apart from letter case and '-', '_' or ' ' between words. */
bool fc_text_same_name(const char *left, const char *right);

/* Drops the capital that starts a sentence, in place; that of "GPUs" or "ZeRO" stays. */
char *fc_text_lower_first(char *text);

/* Whether `word`, in any letter case, is one of the space-separated `words`. */
bool fc_text_has_word(const char *words, const char *word);

/* Insertions, deletions, replacements and swaps that turn one name into the other. */
size_t fc_text_distance(const char *left, const char *right);

/* Appends to the string in `text`, cutting it short at `capacity`. */
void fc_text_append(char *text, size_t capacity, const char *format, ...) FC_PRINTF(3, 4);

#endif
