#include "topologies/files/formats/format.h"

#include <string.h>
#include <strings.h>

#include "core/text.h"

char *fc_fabric_next_line(fc_fabric_text *text) {
    char *line = text->rest;
    if (*line == '\0') {
        return NULL;
    }
    char *end = line + strcspn(line, "\r\n");
    char *next = end + strspn(end, "\r");
    text->rest = *next == '\n' ? next + 1 : end + (*end != '\0');
    text->is_unfinished = *end == '\0';
    text->line++;
    *end = '\0';
    /* Text pasted from a web page has no-break spaces. */
    for (char *space = line; (space = strstr(space, "\xC2\xA0")) != NULL;) {
        space[0] = space[1] = ' ';
    }
    return fc_text_trim(line);
}

fc_status fc_fabric_read_lines(fc_fabric_text *text, fc_line_reader take, void *reader,
                               fc_error *error) {
    for (char *line = NULL; (line = fc_fabric_next_line(text)) != NULL;) {
        FC_TRY_AT(take(line, reader, error), error, "%s:%zu%s", text->path, text->line,
                  text->is_unfinished ? ": the file ends here, perhaps cut short" : "");
    }
    return FC_OK;
}

char *fc_next_word(char **rest) {
    char *word = *rest + strspn(*rest, " \t");
    char *end = word + strcspn(word, " \t");
    *rest = end + (*end != '\0');
    *end = '\0';
    return word;
}

bool fc_starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}
