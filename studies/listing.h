/* Presets, parameters and columns, as tables. */
#ifndef FC_STUDIES_LISTING_H
#define FC_STUDIES_LISTING_H

#include "core/status.h"
#include "reports/document.h"

/* Kinds or names of presets, sections or keys, or studies; none asks for all. */
typedef struct {
    const char *const *items;
    size_t count;
} fc_asked_names;

/* `topic` is "presets", "parameters" or "columns". Adds one table, whose first row is the header.
 */
fc_status fc_listing_of(const char *topic, const fc_asked_names *names, fc_document *document,
                        fc_error *error);

#endif
