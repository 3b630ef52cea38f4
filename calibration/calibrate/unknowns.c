/* Which constants a calibration may move, how far, and on what hardware the result holds. */
#include "calibration/calibrate/steps.h"
#include "calibration/refit/refit.h"
#include "core/text.h"
#include "scenario/value.h"

/* A cluster's own constants are as uncertain as they were before any fit. Those that describe the
 * software's design keep only this share of that: the ones that the shipped fit shares among all
 * hardware, and the pipelining of middle sizes. There a library's erratic choice of protocol looks
 * like a slower pipeline, which the forecast would multiply by the number of hops. */
#define DESIGN_PRIOR_SHARE 0.25
static const char *const pipelining_names[] = {"slice_time", "slice_size", "fill_time"};

/* Published runs are mostly well tuned, and a trial may not be: no efficiency is surer than this.
 */
#define LEAST_CLUSTER_LOG_SD 0.12
/* The prior of a parameter that the user names: within a factor of e, two times in three. */
#define NAMED_LOG_SD 1.0

/* What a point-to-point test of the network can fix, beyond the data sheet. */
static const struct {
    const char *name;
    double log_sd;
} link_constants[] = {{"network.endpoint_latency", 0.7}, {"network.rate", 0.1}};

typedef struct {
    fc_key key;
    double log_sd;
    double start; /* 0 starts from the value in force */
} request;

/* A shipped constant of this key that is scoped to some hardware or software, or NULL. */
static const fc_constant *scoped_shipped(fc_key key) {
    const fc_catalog *catalog = fc_builtin_catalog();
    for (size_t i = 0; i < catalog->constant_count; i++) {
        if (fc_key_equal(catalog->constants[i].key, key) && catalog->constants[i].scope != 0) {
            return &catalog->constants[i];
        }
    }
    return NULL;
}

/* A fitted value holds for the link that it describes, or else for what the shipped fit scopes it
 * to, or else for the GPU. */
static fc_key selector_of(fc_key key, const fc_scenario *scenario) {
    const fc_hardware_spec *hardware = &scenario->hardware;
    const fc_key_fabric fabric = fc_key_fabric_of(key);
    if (fabric != FC_NO_FABRIC) {
        return fc_scenario_key_of(scenario, fabric == FC_NETWORK_FABRIC
                                                ? &hardware->network.link.preset
                                                : &hardware->scale_up.link.preset);
    }
    const fc_constant *shipped = scoped_shipped(key);
    return shipped != NULL ? shipped->selector
                           : fc_scenario_key_of(scenario, &hardware->gpu.preset);
}

static fc_status add_unknown(fc_unknowns *unknowns, const fc_scenario *scenario, request asked,
                             fc_error *error) {
    const double value =
        asked.start > 0 ? asked.start : fc_scenario_get(scenario, asked.key).number;
    const fc_key selector = selector_of(asked.key, scenario);
    const fc_preset_id scope = (fc_preset_id)fc_scenario_get(scenario, selector).number;
    for (size_t j = 0; j < unknowns->count; j++) {
        if (fc_key_equal(unknowns->items[j].key, asked.key) && unknowns->items[j].scope == scope) {
            return FC_OK;
        }
    }
    if (unknowns->count == FC_MAX_UNKNOWNS) {
        return FC_REFUSE(error,
                         "these measurements involve more than %d constants; calibrate one "
                         "cluster at a time",
                         FC_MAX_UNKNOWNS);
    }
    unknowns->items[unknowns->count++] = (fc_constant){.key = asked.key,
                                                       .selector = selector,
                                                       .scope = scope,
                                                       .value = value,
                                                       .log_sd = asked.log_sd,
                                                       .prior = value,
                                                       .prior_log_sd = asked.log_sd,
                                                       .source = "this calibration"};
    return FC_OK;
}

static fc_status add_if_free(fc_unknowns *unknowns, const fc_scenario *scenario, request asked,
                             fc_error *error) {
    if (fc_scenario_is_set(scenario, asked.key) ||
        fc_scenario_get(scenario, asked.key).number <= 0) {
        return FC_OK;
    }
    return add_unknown(unknowns, scenario, asked, error);
}

bool fc_key_describes_design(fc_key key) {
    for (size_t i = 0; i < FC_COUNT_OF(pipelining_names); i++) {
        if (strcmp(fc_key_parameter(key)->name, pipelining_names[i]) == 0) {
            return true;
        }
    }
    for (size_t i = 0; i < FC_COUNT_OF(link_constants); i++) {
        if (strcmp(fc_key_full_name(key).text, link_constants[i].name) == 0) {
            return false;
        }
    }
    return scoped_shipped(key) == NULL;
}

fc_status fc_unknowns_add_usual(fc_unknowns *unknowns, const fc_scenario *scenario,
                                fc_measured_kind kind, fc_error *error) {
    for (size_t i = 0; kind == FC_MEASURED_LINK && i < FC_COUNT_OF(link_constants); i++) {
        request asked = {.log_sd = link_constants[i].log_sd};
        FC_TRY(fc_key_find(link_constants[i].name, &asked.key, error));
        FC_TRY(add_if_free(unknowns, scenario, asked, error));
    }
    const fc_catalog *catalog = fc_builtin_catalog();
    for (size_t i = 0; i < catalog->constant_count; i++) {
        const fc_constant *shipped = &catalog->constants[i];
        if (fc_kind_fits(kind, shipped) &&
            !(unknowns->without_design && fc_key_describes_design(shipped->key))) {
            const double log_sd = fc_key_describes_design(shipped->key)
                                      ? DESIGN_PRIOR_SHARE * shipped->prior_log_sd
                                      : fc_max(shipped->prior_log_sd, LEAST_CLUSTER_LOG_SD);
            FC_TRY(add_if_free(unknowns, scenario, (request){shipped->key, log_sd, 0}, error));
        }
    }
    return FC_OK;
}

static fc_status parse_request(char *item, request *asked, fc_error *error) {
    char *start = strchr(item, '=');
    if (start != NULL) {
        *start++ = '\0';
    }
    *asked = (request){.log_sd = NAMED_LOG_SD};
    FC_TRY(fc_key_find(fc_text_trim(item), &asked->key, error));
    const fc_parameter *parameter = fc_key_parameter(asked->key);
    if (parameter->field.type != FC_TYPE_REAL) {
        return FC_REFUSE(error, "%s is not a continuous quantity; --sweep it instead",
                         fc_key_full_name(asked->key).text);
    }
    fc_value value = {0};
    if (start != NULL) {
        FC_TRY_AT(fc_value_parse(parameter, fc_text_trim(start), NULL, &value, error), error, "%s",
                  fc_key_full_name(asked->key).text);
    }
    asked->start = value.number;
    return FC_OK;
}

static fc_status add_named(fc_unknowns *unknowns, const fc_scenario *scenario, char *list,
                           fc_error *error) {
    for (char *item = NULL; (item = fc_text_next_item(&list)) != NULL;) {
        request asked;
        FC_TRY(parse_request(item, &asked, error));
        const fc_key_name name = fc_key_full_name(asked.key);
        if (fc_scenario_is_set(scenario, asked.key)) {
            return FC_REFUSE(error,
                             "%s is set in the scenario or the data, which would override its "
                             "fitted value; remove it there, and give a first guess as %s=VALUE",
                             name.text, name.text);
        }
        const fc_value held = fc_scenario_get(scenario, asked.key);
        if (asked.start <= 0 && held.number <= 0) {
            return FC_REFUSE(error, "%s is %s here; give a first guess above zero as %s=VALUE",
                             name.text, fc_value_show(fc_key_parameter(asked.key), held).text,
                             name.text);
        }
        FC_TRY(add_unknown(unknowns, scenario, asked, error));
    }
    return FC_OK;
}

static bool starts_a_setup(const fc_calibration *self, size_t i) {
    const fc_prediction *row = &self->before[i];
    return i == 0 || row[-1].row->kind != row->row->kind ||
           !fc_trial_same_setup(&row[-1].setup, &row->setup);
}

/* More than two kinds of GPU or of network would each bring dozens of constants of design. */
static bool spans_many_clusters(const fc_calibration *self) {
    const fc_trial *kinds[2] = {&self->before[0].setup, NULL};
    for (size_t i = 0; i < self->row_count; i++) {
        const fc_trial *setup = &self->before[i].setup;
        if (fc_trial_same_hardware(setup, kinds[0]) ||
            (kinds[1] != NULL && fc_trial_same_hardware(setup, kinds[1]))) {
            continue;
        }
        if (kinds[1] != NULL) {
            return true;
        }
        kinds[1] = setup;
    }
    return false;
}

fc_status fc_unknowns_choose(fc_calibration *self, const char *const *wanted, size_t wanted_count,
                             fc_unknowns *unknowns, fc_error *error) {
    unknowns->without_design = spans_many_clusters(self);
    for (size_t i = 0; i < self->row_count; i++) {
        if (!starts_a_setup(self, i)) {
            continue;
        }
        const fc_measurement *row = self->rows[i].row;
        fc_scenario scenario;
        FC_TRY(fc_resolve(&self->inputs, row->settings, row->setting_count, &scenario, error));
        if (wanted_count == 0) {
            FC_TRY(fc_unknowns_add_usual(unknowns, &scenario, row->kind, error));
        }
        for (size_t w = 0; w < wanted_count; w++) {
            char *list = fc_arena_copy(&self->arena, wanted[w]);
            FC_TRY_AT(list != NULL ? add_named(unknowns, &scenario, list, error)
                                   : FC_OUT_OF_MEMORY(error),
                      error, "--fit");
        }
    }
    return unknowns->count > 0 ? FC_OK
                               : FC_REFUSE(error, "nothing is left to fit; name parameters that "
                                                  "the scenario does not set with --fit KEY,KEY");
}
