#include "topologies/files/differences.h"

#include <strings.h>

typedef struct {
    fc_arena *arena;
    fc_name_index names; /* of the plan's devices */
    fc_name_index pairs; /* the other device's name, within the one */
    fc_cable_difference *rows;
    uint32_t count;
} comparison;

static uint32_t number_of(comparison *self, const char *name) {
    const uint32_t found = fc_name_find(&self->names, 0, name);
    if (found != FC_NOWHERE) {
        return found;
    }
    const uint32_t next = self->names.count;
    fc_name_add(&self->names, self->arena, 0, name, next);
    return next;
}

/* Cables to devices that the plan does not know, such as storage, are no fault. */
static void tally(comparison *self, const fc_listing *listing, bool is_plan) {
    for (const fc_cable *cable = listing->cables; cable < listing->cables + listing->cable_count;
         cable++) {
        const char *names[2] = {listing->devices[cable->end[0].device].name,
                                listing->devices[cable->end[1].device].name};
        const bool is_planned = is_plan || (fc_name_find(&self->names, 0, names[0]) != FC_NOWHERE &&
                                            fc_name_find(&self->names, 0, names[1]) != FC_NOWHERE);
        if (!is_planned || fc_cable_is_internal(listing, cable)) {
            continue;
        }
        const int first = strcasecmp(names[0], names[1]) > 0;
        const uint32_t scope = number_of(self, names[first]);
        number_of(self, names[!first]);
        uint32_t at = fc_name_find(&self->pairs, scope, names[!first]);
        if (at == FC_NOWHERE) {
            at = self->count++;
            fc_name_add(&self->pairs, self->arena, scope, names[!first], at);
            self->rows[at] =
                (fc_cable_difference){names[first], names[!first], .port = cable->end[first].port};
        }
        ++*(is_plan ? &self->rows[at].ordered : &self->rows[at].delivered);
    }
}

fc_status fc_cables_compare(const fc_survey *plan, const fc_survey *built, fc_arena *arena,
                            fc_cable_difference **differences, size_t *count, double *absent,
                            fc_error *error) {
    const size_t cables = (size_t)plan->listing.cable_count + built->listing.cable_count;
    comparison self = {arena, .rows = fc_arena_alloc(arena, cables, sizeof(fc_cable_difference))};
    if (self.rows == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    tally(&self, &plan->listing, true);
    tally(&self, &built->listing, false);
    double matched = 0;
    *differences = self.rows;
    *count = 0;
    *absent = 0;
    for (uint32_t i = 0; i < self.count; i++) {
        const fc_cable_difference row = self.rows[i];
        matched += row.delivered;
        *absent += fc_max((double)row.ordered - row.delivered, 0);
        self.rows[*count] = row;
        *count += row.ordered != row.delivered;
    }
    if (2 * matched < fc_min(plan->census.cables, built->census.cables)) {
        *count = 0;
        *absent = FC_ABSENT;
    }
    return arena->exhausted ? FC_OUT_OF_MEMORY(error) : FC_OK;
}
