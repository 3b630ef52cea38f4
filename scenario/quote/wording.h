/* Free text as a list of words, and the search for phrases in it. */
#ifndef FC_SCENARIO_QUOTE_WORDING_H
#define FC_SCENARIO_QUOTE_WORDING_H

#include <stdbool.h>
#include <stddef.h>

enum { FC_MAX_WORDS = 160, FC_WORD_BYTES = 24 };

/* In lower case. A leading number is a word of its own, so "8x400GbE" is "8 x 400 gbe". The word
 * "|" stands for punctuation between clauses, and "+" before "with", "for" and the like, whose
 * clause says what comes with a thing and not what it is. */
typedef struct {
    char at[FC_MAX_WORDS][FC_WORD_BYTES];
    size_t count;
} fc_wording;

/* Appends `text`, as a new clause. Words past the limit are lost. */
void fc_wording_add(fc_wording *words, const char *text);

/* Phrases are separated by commas, and a word that ends in '*' matches any ending. */
bool fc_wording_is_at(const fc_wording *words, size_t at, const char *phrases);

/* The first place from `first` and before `end` where one of the phrases starts, or `end`. */
size_t fc_wording_find(const fc_wording *words, size_t first, size_t end, const char *phrases);

bool fc_wording_has(const fc_wording *words, const char *phrases);
bool fc_text_has_phrase(const char *text, const char *phrases);

/* The place of the next "|" or "+" after `first`, or the count of words. */
size_t fc_wording_clause_end(const fc_wording *words, size_t first);

/* The number at this place; 0 if there is none. */
double fc_wording_number(const fc_wording *words, size_t at);

/* The first number that stands right before one of the phrases; 0 if there is none. */
double fc_wording_number_before(const fc_wording *words, const char *phrases);

#endif
