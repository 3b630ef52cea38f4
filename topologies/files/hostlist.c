#include "topologies/files/hostlist.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 256, MOST_DIGITS = 18 };

static const char digits[] = "0123456789";

typedef struct {
    fc_host_visitor visit;
    void *context;
    const char *item; /* being expanded, for messages */
    size_t count;
    char name[NAME_BYTES + MOST_DIGITS];
} expansion;

static fc_status refuse(const expansion *self, const char *problem, fc_error *error) {
    return FC_REFUSE(error, "the hostlist \"%.60s\" %s; write it as in n[001-016,020],m5",
                     self->item, problem);
}

/* Steps over a number and gives its width, or 0 if there is none. */
static int read_number(const char **text, unsigned long long *number) {
    const size_t width = strspn(*text, digits);
    *number = strtoull(*text, NULL, 10);
    *text += width;
    return width <= MOST_DIGITS ? (int)width : 0;
}

/* Expands the rest of an item, from `text` to `end`, after `length` bytes of the name. */
static fc_status expand_rest(expansion *self, const char *text, const char *end, size_t length,
                             fc_error *error) {
    for (; text < end && *text != '[' && length < NAME_BYTES; text++) {
        self->name[length++] = *text;
    }
    if (length >= NAME_BYTES) {
        return refuse(self, "has a name of more than 255 bytes", error);
    }
    if (text == end) {
        self->name[length] = '\0';
        return ++self->count > FC_MAX_HOSTLIST_NAMES
                   ? FC_REFUSE(error, "the hostlist has more than the limit of %d names",
                               FC_MAX_HOSTLIST_NAMES)
                   : self->visit(self->name, self->context, error);
    }
    const char *close = strchr(text, ']');
    while (text < close) {
        text++;
        unsigned long long first = 0;
        const int width = read_number(&text, &first);
        unsigned long long last = first;
        int last_width = width;
        if (*text == '-') {
            text++;
            last_width = read_number(&text, &last);
        }
        if (width == 0 || last_width == 0 || last < first || (*text != ',' && text != close)) {
            return refuse(self, "has a range that is not LOW-HIGH", error);
        }
        for (unsigned long long number = first; number <= last; number++) {
            const int added =
                snprintf(self->name + length, MOST_DIGITS + 1, "%0*llu", width, number);
            FC_TRY(expand_rest(self, close + 1, end, length + (size_t)added, error));
        }
    }
    return FC_OK;
}

static bool parts_items(char letter) {
    return letter == ',' || isspace((unsigned char)letter);
}

fc_status fc_hostlist_expand(const char *list, fc_host_visitor visit, void *context,
                             fc_error *error) {
    expansion self = {.visit = visit, .context = context};
    while (*list != '\0') {
        self.item = list;
        bool is_open = false;
        for (; *list != '\0' && (is_open || !parts_items(*list)); list++) {
            if (*list == (is_open ? '[' : ']')) {
                return refuse(&self, "has a stray bracket", error);
            }
            is_open = *list == '[' || (is_open && *list != ']');
        }
        if (is_open) {
            return refuse(&self, "has a bracket that is never closed", error);
        }
        if (list > self.item) {
            FC_TRY(expand_rest(&self, self.item, list, 0, error));
        }
        list += *list != '\0';
    }
    return FC_OK;
}

/* A name, cut before its final digits. */
typedef struct {
    const char *text;
    size_t stem;
    int width; /* 0 if it ends in no usable number */
    unsigned long long number;
} numbered;

static numbered split(const char *name) {
    numbered cut = {.text = name, .stem = strlen(name)};
    while (cut.stem > 0 && isdigit((unsigned char)name[cut.stem - 1])) {
        cut.stem--;
    }
    const char *number = name + cut.stem;
    cut.width = read_number(&number, &cut.number);
    return cut;
}

static bool share_stem(numbered one, numbered other) {
    return one.width > 0 && other.width > 0 && one.stem == other.stem &&
           memcmp(one.text, other.text, one.stem) == 0;
}

/* Whether a range that starts at `first` spells `next` after `steps` steps. */
static bool continues(numbered first, size_t steps, numbered next) {
    const bool is_padded = next.text[next.stem] == '0';
    return share_stem(first, next) && next.number == first.number + steps &&
           (next.width == first.width || (next.width > first.width && !is_padded));
}

void fc_hostlist_write(const char *const *names, size_t count, fc_buffer *out) {
    for (size_t at = 0; at < count;) {
        const numbered head = split(names[at]);
        fc_buffer_add_text(out, at > 0 ? "," : "");
        if (at + 1 == count || !share_stem(head, split(names[at + 1]))) {
            fc_buffer_add_text(out, names[at++]);
            continue;
        }
        fc_buffer_add(out, head.text, head.stem);
        for (char mark = '['; at < count && share_stem(head, split(names[at])); mark = ',') {
            const numbered first = split(names[at]);
            size_t run = 1;
            while (at + run < count && continues(first, run, split(names[at + run]))) {
                run++;
            }
            at += run;
            fc_buffer_format(out, "%c%s%s%s", mark, first.text + head.stem, run > 1 ? "-" : "",
                             run > 1 ? names[at - 1] + head.stem : "");
        }
        fc_buffer_add_byte(out, ']');
    }
}
