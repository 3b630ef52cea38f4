/* A hostlist. The names that it expands to can be written as one that expands to them again. */
#include "tests/fuzz/harness.h"
#include "topologies/files/hostlist.h"

enum { MOST_NAMES = 2000 };

typedef struct {
    fc_arena arena;
    const char *names[MOST_NAMES];
    size_t count;
    size_t matched;
} name_list;

static fc_status keep(const char *name, void *context, fc_error *error) {
    name_list *list = context;
    if (list->count == MOST_NAMES) {
        return FC_REFUSE(error, "enough");
    }
    list->names[list->count++] = fc_arena_copy(&list->arena, name);
    return FC_OK;
}

static fc_status match(const char *name, void *context, __attribute__((unused)) fc_error *error) {
    name_list *list = context;
    FUZZ_REQUIRE(list->matched < list->count && strcmp(name, list->names[list->matched++]) == 0);
    return FC_OK;
}

void fuzz_target(const fuzz_input *input) {
    name_list list = {0};
    fc_error error = {""};
    fc_buffer text = {0};
    if (fuzz_accepted(fc_hostlist_expand(input->text, keep, &list, &error), &error) &&
        list.count > 0) {
        fc_hostlist_write(list.names, list.count, &text);
        FUZZ_REQUIRE(fc_hostlist_expand(text.bytes, match, &list, &error) == FC_OK);
        FUZZ_REQUIRE(list.matched == list.count);
    }
    fc_buffer_free(&text);
    fc_arena_free(&list.arena);
}
