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

typedef struct {
    fc_key key;
    double log_sd;
    double start;          /* 0 starts from the value in force */
    const char *holds_for; /* the preset's key; NULL leaves it to selector_of */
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

const fc_constant *fc_unknowns_find(const fc_unknowns *unknowns, const fc_constant *constant) {
    for (size_t j = 0; j < unknowns->count; j++) {
        const fc_constant *known = &unknowns->items[j];
        if (fc_key_equal(known->key, constant->key) && known->scope == constant->scope) {
            return known;
        }
    }
    return NULL;
}

static fc_status add_unknown(fc_unknowns *unknowns, const fc_scenario *scenario, request asked,
                             fc_error *error) {
    const double value =
        asked.start > 0 ? asked.start : fc_scenario_get(scenario, asked.key).number;
    fc_key selector = selector_of(asked.key, scenario);
    if (asked.holds_for != NULL) {
        FC_TRY(fc_key_find(asked.holds_for, &selector, error));
    }
    const fc_preset_id scope = (fc_preset_id)fc_scenario_get(scenario, selector).number;
    if (fc_unknowns_find(unknowns, &(fc_constant){.key = asked.key, .scope = scope}) != NULL) {
        return FC_OK;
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

static const fc_cluster_trait *trait_of(fc_key key) {
    const fc_key_name name = fc_key_full_name(key);
    for (fc_measured_kind kind = 0; kind < (unsigned)FC_MEASURED_KINDS; kind++) {
        const fc_cluster_trait *traits = fc_measured_descriptor_of(kind)->traits;
        for (size_t i = 0; i < FC_MAX_TRAITS && traits[i].name != NULL; i++) {
            if (strcmp(traits[i].name, name.text) == 0) {
                return &traits[i];
            }
        }
    }
    return NULL;
}

bool fc_key_describes_design(fc_key key) {
    for (size_t i = 0; i < FC_COUNT_OF(pipelining_names); i++) {
        if (strcmp(fc_key_parameter(key)->name, pipelining_names[i]) == 0) {
            return true;
        }
    }
    if (trait_of(key) != NULL) {
        return false;
    }
    const fc_constant *shipped = scoped_shipped(key);
    for (fc_measured_kind kind = 0; shipped != NULL && kind < (unsigned)FC_MEASURED_KINDS; kind++) {
        if (fc_kind_fits(kind, shipped)) {
            return fc_measured_descriptor_of(kind)->software != NULL;
        }
    }
    return true;
}

static bool describes_gpu(fc_key key) {
    const fc_constant *shipped = scoped_shipped(key);
    return shipped != NULL && fc_key_parameter(shipped->selector)->preset_kind == FC_PRESET_GPU;
}

/* One kind of GPU cannot tell a slow GPU from slow software, and the published runs have measured
 * the GPU. So where a kind has software, what is fitted holds for that software on every GPU. */
static fc_status add_shipped(fc_unknowns *unknowns, const fc_scenario *scenario,
                             const fc_constant *shipped, const char *software, fc_error *error) {
    const bool is_design = fc_key_describes_design(shipped->key);
    const bool is_gpus = describes_gpu(shipped->key);
    if ((is_design && unknowns->without_design) ||
        (software != NULL && is_gpus && !unknowns->tells_gpus_apart)) {
        return FC_OK;
    }
    const request asked = {.key = shipped->key,
                           .log_sd = is_design
                                         ? DESIGN_PRIOR_SHARE * shipped->prior_log_sd
                                         : fc_max(shipped->prior_log_sd, LEAST_CLUSTER_LOG_SD),
                           .holds_for = is_gpus ? NULL : software};
    return add_if_free(unknowns, scenario, asked, error);
}

/* On a GPU that no published run has measured, the GPU is the likelier cause of a miss. */
static bool is_level_of_a_new_gpu(const fc_measured_descriptor *kind, const fc_cluster_trait *trait,
                                  const fc_scenario *scenario) {
    return kind->software != NULL && strcmp(trait->holds_for, kind->software) == 0 &&
           !fc_measured_ground()->kinds[kind->forecast].has_runs[scenario->hardware.gpu.preset];
}

fc_status fc_unknowns_add_usual(fc_unknowns *unknowns, const fc_scenario *scenario,
                                fc_measured_kind kind, fc_error *error) {
    const fc_measured_descriptor *descriptor = fc_measured_descriptor_of(kind);
    for (size_t i = 0; i < FC_MAX_TRAITS && descriptor->traits[i].name != NULL; i++) {
        const fc_cluster_trait *trait = &descriptor->traits[i];
        request asked = {.log_sd = trait->log_sd, .holds_for = trait->holds_for};
        if (is_level_of_a_new_gpu(descriptor, trait, scenario)) {
            asked.holds_for = "cluster.gpu";
        }
        FC_TRY(fc_key_find(trait->name, &asked.key, error));
        FC_TRY(add_if_free(unknowns, scenario, asked, error));
    }
    const fc_catalog *catalog = fc_builtin_catalog();
    for (size_t i = 0; i < catalog->constant_count; i++) {
        const fc_constant *shipped = &catalog->constants[i];
        if (fc_kind_fits(kind, shipped) && trait_of(shipped->key) == NULL) {
            FC_TRY(add_shipped(unknowns, scenario, shipped, descriptor->software, error));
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
    asked->holds_for = trait_of(asked->key) != NULL ? trait_of(asked->key)->holds_for : NULL;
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

static bool tells_gpus_apart(const fc_calibration *self) {
    for (size_t i = 0; i < self->row_count; i++) {
        if (self->before[i].setup.gpu != self->before[0].setup.gpu) {
            return true;
        }
    }
    return false;
}

fc_status fc_unknowns_choose(fc_calibration *self, const char *const *wanted, size_t wanted_count,
                             fc_unknowns *unknowns, fc_error *error) {
    unknowns->without_design = spans_many_clusters(self);
    unknowns->tells_gpus_apart = tells_gpus_apart(self);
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
