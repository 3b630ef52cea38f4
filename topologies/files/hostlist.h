/* Slurm's hostlists: n[001-016,020],m5. Leading zeros are kept, and a name may have several groups
 * of brackets. */
#ifndef FC_TOPOLOGIES_FILES_HOSTLIST_H
#define FC_TOPOLOGIES_FILES_HOSTLIST_H

#include "core/buffer.h"

enum { FC_MAX_HOSTLIST_NAMES = 1000000 };

/* The name lasts only for the call. */
typedef fc_status (*fc_host_visitor)(const char *name, void *context, fc_error *error);

/* Visits the names in the order written. Commas or white space part the items. */
fc_status fc_hostlist_expand(const char *list, fc_host_visitor visit, void *context,
                             fc_error *error);

/* Appends a hostlist that expands to these names in this order. */
void fc_hostlist_write(const char *const *names, size_t count, fc_buffer *out);

#endif
