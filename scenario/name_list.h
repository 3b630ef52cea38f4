/* Names with commas between them, and no spaces. */
#ifndef FC_SCENARIO_NAME_LIST_H
#define FC_SCENARIO_NAME_LIST_H

#include <stdbool.h>
#include <string.h>

/* `list` may be NULL. */
static inline bool fc_list_has(const char *list, const char *name) {
    const size_t length = strlen(name);
    for (; list != NULL; list = strchr(list, ',')) {
        list += *list == ',';
        if (strncmp(list, name, length) == 0 && (list[length] == ',' || list[length] == '\0')) {
            return true;
        }
    }
    return false;
}

#endif
