/* A cabling plan against the fabric that was built. Tools name ports in their own ways, so cables
 * are matched by the devices at their ends. */
#ifndef FC_TOPOLOGIES_FILES_DIFFERENCES_H
#define FC_TOPOLOGIES_FILES_DIFFERENCES_H

#include "topologies/files/survey.h"

/* The cables that a plan has between two devices, and those that are there. */
typedef struct {
    const char *one, *other;
    const char *port; /* of `one`, for one of those cables; may be NULL */
    uint32_t ordered, delivered;
} fc_cable_difference;

/* `absent` counts the planned cables that are not there. It is FC_ABSENT, with no differences, if
 * the two files name most devices differently. */
fc_status fc_cables_compare(const fc_survey *plan, const fc_survey *built, fc_arena *arena,
                            fc_cable_difference **differences, size_t *count, double *absent,
                            fc_error *error);

#endif
