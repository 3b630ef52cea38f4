#include "scenario/scenario.h"

enum { WORD_BITS = 64, PLACE_BITS = 509 }; /* a prime, since most places are multiples of 8 */
_Static_assert(PLACE_BITS <= 8 * sizeof((fc_scenario *)NULL)->user_places, "too few bits");

fc_value fc_scenario_get(const fc_scenario *scenario, fc_key key) {
    const fc_value *own = key.job != NULL ? fc_job_value(&scenario->load, key) : NULL;
    return own != NULL ? *own : fc_field_load(fc_key_field(key), scenario);
}

void fc_scenario_put(fc_scenario *scenario, fc_key key, fc_value value) {
    if (key.job != NULL || scenario->load.jobs.count > 0) {
        fc_job_change(&scenario->load, key, value);
    }
    if (key.job != NULL) {
        return;
    }
    const fc_field field = fc_key_field(key);
    fc_field_store(field, scenario, value);
    scenario->user_set[key.group] |= UINT64_C(1) << key.row;
    const uint32_t place = (uint32_t)field.offset % PLACE_BITS;
    scenario->user_places[place / WORD_BITS] |= UINT64_C(1) << place % WORD_BITS;
    fc_nominal_follow(&scenario->nominal, (const char *)scenario + field.offset,
                      &scenario->hardware, &scenario->costs);
}

bool fc_scenario_is_set(const fc_scenario *scenario, fc_key key) {
    return (scenario->user_set[key.group] >> key.row & 1) != 0;
}

static size_t offset_in(const fc_scenario *scenario, const void *member) {
    return (size_t)((const char *)member - (const char *)scenario);
}

/* A study may ask on every row: the hash rules out most members, and only set keys are tried. */
bool fc_scenario_member_is_set(const fc_scenario *scenario, const void *member) {
    const uint32_t place = (uint32_t)offset_in(scenario, member) % PLACE_BITS;
    if ((scenario->user_places[place / WORD_BITS] >> place % WORD_BITS & 1) == 0) {
        return false;
    }
    for (size_t group = 0; group < FC_MAX_GROUPS; group++) {
        for (uint64_t rows = scenario->user_set[group]; rows != 0; rows &= rows - 1) {
            const fc_key key = {.group = (uint8_t)group, .row = (uint8_t)__builtin_ctzll(rows)};
            if (fc_key_field(key).offset == offset_in(scenario, member)) {
                return true;
            }
        }
    }
    return false;
}

fc_key fc_scenario_key_of(const fc_scenario *scenario, const void *member) {
    fc_key key = {0};
    while (fc_key_exists(key) && fc_key_field(key).offset != offset_in(scenario, member)) {
        key = fc_key_next(key);
    }
    return key;
}
