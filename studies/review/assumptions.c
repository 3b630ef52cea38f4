#include "studies/review/assumptions.h"

#include "scenario/value.h"

typedef struct {
    bool is_users;
    fc_standing standing;
    const char *heading;
} input_class;

static const input_class classes[] = {
    {true, FC_SETTING, "Given for this report, or chosen by its plan"},
    {false, FC_ASSUMED, "Assumed: no verified source, so replace them if you know better"},
    {false, FC_PUBLISHED, "Published: read in the source named"},
    {false, FC_DERIVED, "Derived: arithmetic on published figures"},
    {false, FC_FITTED, "Fitted to measurements"},
    {false, FC_SETTING, "Settings left as they come"},
};

typedef struct {
    const fc_study *study;
    const fc_scenario *scenario;
    fc_origins origins;
    uint64_t listed[FC_MAX_GROUPS]; /* one bit for each key */
} listing;

static const char *source_of(const listing *self, fc_key key) {
    const fc_origin *origin = &self->origins.of[key.group][key.row];
    return origin->source != NULL ? origin->source : origin->from_user ? origin->layer : "";
}

static bool is_due(const listing *self, const input_class *wanted, fc_key key) {
    const fc_origin *origin = &self->origins.of[key.group][key.row];
    const bool is_users = origin->from_user && origin->standing == FC_SETTING;
    return (self->listed[key.group] >> key.row & 1) == 0 && is_users == wanted->is_users &&
           origin->standing == wanted->standing && fc_study_reads(self->study, key);
}

/* Lists `first` with every later input of its class, section and source. */
static void add_row(listing *self, const input_class *wanted, fc_key first, fc_document *document) {
    const char *section = fc_key_section(first);
    const char *source = source_of(self, first);
    fc_cell values = fc_text("");
    for (fc_key key = first; fc_key_exists(key) && values.text != NULL; key = fc_key_next(key)) {
        if (is_due(self, wanted, key) && strcmp(fc_key_section(key), section) == 0 &&
            strcmp(source_of(self, key), source) == 0) {
            const fc_parameter *parameter = fc_key_parameter(key);
            const fc_value_text value =
                fc_value_show(parameter, fc_scenario_get(self->scenario, key));
            values = fc_doc_format(document, "%s%s%s=%s", values.text,
                                   values.text[0] != '\0' ? "; " : "", parameter->name,
                                   value.text[0] != '\0' ? value.text : "unset");
            self->listed[key.group] |= (uint64_t)1 << key.row;
        }
    }
    FC_DOC_ROW(document, fc_text(section), values, fc_text(source[0] != '\0' ? source : NULL));
}

void fc_report_assumptions(const fc_study *study, const fc_case *input, fc_document *document) {
    listing self = {study, .scenario = &input->scenario};
    fc_origins_of(input->inputs, &input->scenario, &self.origins);
    for (const input_class *wanted = classes; wanted < classes + FC_COUNT_OF(classes); wanted++) {
        bool has_table = false;
        for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
            if (!is_due(&self, wanted, key)) {
                continue;
            }
            if (!has_table) {
                FC_DOC_HEADING(document, "%s", wanted->heading);
                FC_DOC_TABLE(document, "Section", "Values", "Source");
                has_table = true;
            }
            add_row(&self, wanted, key, document);
        }
    }
}
