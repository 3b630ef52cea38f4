#include "cli/unread.h"

#include "cli/output.h"

void cli_remark_unread(const fc_study *study, const cli_alternatives *alternatives,
                       fc_given_keys given) {
    const fc_inputs *base = &alternatives->items[0].inputs;
    for (size_t i = 0; i < alternatives->count; i++) {
        const fc_alternative *alternative = &alternatives->items[i];
        fc_given_add_inputs(&given, &alternative->inputs);
        for (size_t at = 0; at < alternative->own_count; at++) {
            const fc_key key = alternative->own[at].key;
            (fc_study_reads(study, key) ? fc_given_add_varied : fc_given_add)(&given, key);
        }
    }
    fc_document notes = {0};
    fc_unread_describe(study, base, &given, &notes);
    cli_remark_notes("", &notes);
    fc_arena_free(&notes.arena);
}
