#include "scenario/parameter.h"

#include <stdio.h>

#include "core/text.h"
#include "scenario/parameters/groups.h"

typedef struct {
    const char *section;
    const fc_parameter_rows *rows;
    size_t offset; /* of the group's struct in fc_scenario */
    fc_key_fabric fabric;
} group;

#define GROUP(section, name, member) \
    { section, &fc_##name##_parameters, offsetof(fc_scenario, member), FC_NO_FABRIC }
#define FABRIC_GROUP(section, name, member, fabric) \
    { #section, &fc_##name##_parameters, offsetof(fc_scenario, member), fabric }
// NOLINTBEGIN(bugprone-macro-parentheses): member designators cannot be parenthesised
#define FABRIC_GROUPS(section, fabric)                                         \
    FABRIC_GROUP(section, link, hardware.section.link, fabric),                \
        FABRIC_GROUP(section, section, hardware, fabric),                      \
        FABRIC_GROUP(section, topology, hardware.section.topology, fabric),    \
        FABRIC_GROUP(section, parts, hardware.section.topology.parts, fabric), \
        FABRIC_GROUP(section, reduction, hardware.section.reduction, fabric),  \
        FABRIC_GROUP(section, transport, hardware.section.transport, fabric)
// NOLINTEND(bugprone-macro-parentheses)

static const group groups[] = {
    GROUP("cluster", gpu, hardware.gpu),
    GROUP("cluster", cluster, hardware),
    GROUP("cluster", occupancy, job),
    FABRIC_GROUPS(scale_up, FC_SCALE_UP_FABRIC),
    FABRIC_GROUPS(network, FC_NETWORK_FABRIC),
    GROUP("sites", sites, hardware.sites),
    GROUP("job", job, job),
    GROUP("job", demand, demand),
    GROUP("link", link_probe, link_probe),
    GROUP("optical", optical, hardware.optical),
    GROUP("collective", collective, collective),
    GROUP("collective", library, hardware.library),
    GROUP("model", model, model),
    GROUP("training", training, training),
    GROUP("training", layout, training),
    GROUP("training", kernel, kernels),
    GROUP("serving", serving, serving),
    GROUP("serving", engine, serving_kernels),
    GROUP("reliability", reliability, reliability),
    GROUP("costs", cost, costs),
    GROUP("goal", goal, goal),
    GROUP("goal", waiting, demand),
    GROUP("quote", quote, quote),
    GROUP("uncertainty", uncertainty, uncertainty),
};

_Static_assert(FC_COUNT_OF(groups) <= FC_MAX_GROUPS, "too many groups");

const fc_parameter *fc_key_parameter(fc_key key) {
    return &groups[key.group].rows->rows[key.row];
}

const char *fc_key_section(fc_key key) {
    return groups[key.group].section;
}

fc_key_fabric fc_key_fabric_of(fc_key key) {
    return groups[key.group].fabric;
}

fc_key_name fc_key_full_name(fc_key key) {
    fc_key_name name;
    snprintf(name.text, sizeof name.text, "%s%s%s%s.%s", key.job != NULL ? "jobs." : "",
             key.job != NULL ? key.job : "", key.job != NULL ? "." : "", fc_key_section(key),
             fc_key_parameter(key)->name);
    return name;
}

fc_field fc_key_field(fc_key key) {
    fc_field field = fc_key_parameter(key)->field;
    field.offset += groups[key.group].offset;
    return field;
}

bool fc_key_exists(fc_key key) {
    return key.group < FC_COUNT_OF(groups) && key.row < groups[key.group].rows->count;
}

fc_key fc_key_next(fc_key key) {
    key.row++;
    while (key.group < FC_COUNT_OF(groups) && !fc_key_exists(key)) {
        key = (fc_key){.group = (uint8_t)(key.group + 1)};
    }
    return key;
}

const char *fc_section_find(const char *name) {
    for (size_t i = 0; i < FC_COUNT_OF(groups); i++) {
        if (fc_text_same_name(name, groups[i].section)) {
            return groups[i].section;
        }
    }
    return NULL;
}

bool fc_key_named(const char *full_name, fc_key *found) {
    const char *dot = strchr(full_name, '.');
    if (dot == NULL) {
        return false;
    }
    fc_key_name section;
    snprintf(section.text, sizeof section.text, "%.*s", (int)(dot - full_name), full_name);
    for (size_t i = 0; i < FC_COUNT_OF(groups); i++) {
        const size_t count =
            fc_text_same_name(section.text, groups[i].section) ? groups[i].rows->count : 0;
        for (size_t row = 0; row < count; row++) {
            if (fc_text_same_name(dot + 1, groups[i].rows->rows[row].name)) {
                *found = (fc_key){.group = (uint8_t)i, .row = (uint8_t)row};
                return true;
            }
        }
    }
    return false;
}

bool fc_key_passes(const fc_key_filter *filter, fc_key key) {
    if (filter == NULL || filter->sections == NULL) {
        return true;
    }
    const char *section = fc_key_section(key);
    return fc_text_has_word(filter->sections, section) &&
           (filter->except == NULL ||
            !(fc_text_has_word(filter->except, section) ||
              fc_text_has_word(filter->except, fc_key_full_name(key).text)));
}

const char *fc_standing_name(fc_standing standing) {
    static const char *const names[] = {[FC_SETTING] = "setting",
                                        [FC_PUBLISHED] = "published",
                                        [FC_DERIVED] = "derived",
                                        [FC_FITTED] = "fitted",
                                        [FC_ASSUMED] = "assumed"};
    return names[standing];
}
