#include "analysis/unread.h"

#include <math.h>

#include "analysis/placement.h"
#include "core/buffer.h"
#include "core/text.h"
#include "scenario/value.h"

enum { MOST_TRIES = 6 };

/* One alternative, and room to answer it again with one key changed. */
typedef struct {
    const fc_study *study;
    fc_case asked;
    fc_case pinned; /* with the study's choices fixed, which makes a try quick */
    fc_case tried;
    fc_inputs pins;
    void *result, *pinned_result;
    bool has_answer;
    fc_buffer words; /* the whole answer, once a key has needed it */
} probe;

/* The ends of a number's range and its neighbours, or the first few names. */
static size_t other_values(const fc_parameter *parameter, double present, double *values) {
    size_t count = 0;
    if (fc_parameter_is_numeric(parameter)) {
        const double half =
            parameter->field.type == FC_TYPE_COUNT ? ceil(present / 2) : present / 2;
        const double numbers[] = {2 * present, half, parameter->max, parameter->min,
                                  2 * parameter->min};
        for (size_t i = 0; i < FC_COUNT_OF(numbers); i++) {
            values[count] = fc_clamp(numbers[i], parameter->min, parameter->max);
            count += values[count] != present;
        }
    }
    const char *option = NULL;
    for (size_t i = 0; count < MOST_TRIES && (option = fc_value_option(parameter, i)) != NULL;
         i++) {
        fc_value value;
        if (fc_value_parse(parameter, option, NULL, &value, NULL) == FC_OK) {
            values[count] = value.number;
            count += value.number != present;
        }
    }
    return count;
}

static bool try_value(probe *self, const fc_case *from, fc_key key, double number) {
    const fc_setting setting = {.key = key, .value.number = number};
    self->tried = *from;
    if (fc_key_selects(key) &&
        fc_resolve(from->inputs, &setting, 1, &self->tried.scenario, NULL) != FC_OK) {
        return false;
    }
    if (fc_key_selects(key) && from == &self->pinned) {
        fc_scenario_put_all(&self->tried.scenario, self->pins.settings, self->pins.setting_count);
    }
    fc_scenario_put(&self->tried.scenario, key, setting.value);
    return fc_study_run(self->study, &self->tried, self->result, NULL) == FC_OK;
}

/* The basis, the range and the notes speak of the inputs, read or not, so they are no part of the
 * answer. */
static const char *basis_of(const fc_study *study, const void *result) {
    const fc_column *column = fc_study_column(study, "basis");
    return column != NULL ? fc_study_cell(study, column, result, 0, FC_OK).text : NULL;
}

static void write_cell(fc_cell cell, const char *basis, fc_buffer *out) {
    if (cell.text == NULL) {
        fc_buffer_add(out, (const char *)&cell.number, sizeof cell.number);
    } else if (basis == NULL || strcmp(cell.text, basis) != 0) {
        fc_buffer_add_text(out, cell.text);
    }
}

static void write_cells(const fc_study *study, const void *result, fc_buffer *out) {
    const char *basis = basis_of(study, result);
    for (size_t i = 0; i < study->column_count; i++) {
        write_cell(fc_study_cell(study, &study->columns[i], result, 0, FC_OK), basis, out);
    }
}

static void write_words(const probe *self, const fc_case *input, fc_buffer *out) {
    const char *basis = basis_of(self->study, self->result);
    fc_document document = {0};
    write_cells(self->study, self->result, out);
    fc_study_describe(self->study, input, self->result, &document);
    for (size_t i = 0; !document.arena.exhausted && i < document.block_count; i++) {
        const fc_block *block = &document.blocks[i];
        write_cell(fc_text(block->kind != FC_BLOCK_NOTE ? block->text : ""), basis, out);
        for (size_t at = 0; at < block->cell_count; at++) {
            write_cell(block->cells[at], basis, out);
        }
    }
    fc_arena_free(&document.arena);
}

static bool same_bytes(const fc_buffer *left, const fc_buffer *right) {
    return left->length == right->length && left->length > 0 &&
           memcmp(left->bytes, right->bytes, left->length) == 0;
}

/* A refusal shows that the key was read, too. */
static bool moves_a_column(probe *self, fc_key key, const double *values, size_t count) {
    fc_buffer before = {0};
    write_cells(self->study, self->pinned_result, &before);
    bool moves = false;
    for (size_t i = 0; i < count && !moves; i++) {
        fc_buffer after = {0};
        if (try_value(self, &self->pinned, key, values[i])) {
            write_cells(self->study, self->result, &after);
        }
        moves = !same_bytes(&before, &after);
        fc_buffer_free(&after);
    }
    fc_buffer_free(&before);
    return moves;
}

/* Slower: with the study's own choices and details, and in its words. */
static bool changes_the_answer(probe *self, fc_key key, const double *values, size_t count) {
    if (self->words.length == 0) {
        fc_case_want(&self->asked, FC_COLUMN_DETAIL);
        if (fc_study_run(self->study, &self->asked, self->result, NULL) != FC_OK) {
            return true;
        }
        write_words(self, &self->asked, &self->words);
    }
    bool changes = false;
    for (size_t i = 0; i < count && !changes; i++) {
        fc_buffer after = {0};
        if (try_value(self, &self->asked, key, values[i])) {
            write_words(self, &self->tried, &after);
        }
        changes = !same_bytes(&self->words, &after);
        fc_buffer_free(&after);
    }
    return changes;
}

static bool has_effect(probe *self, fc_key key) {
    double values[MOST_TRIES] = {0};
    const fc_parameter *parameter = fc_key_parameter(key);
    const size_t count =
        other_values(parameter, fc_scenario_get(&self->asked.scenario, key).number, values);
    const bool shapes_ranges = strcmp(fc_key_section(key), "uncertainty") == 0;
    return !self->has_answer || count == 0 || shapes_ranges ||
           moves_a_column(self, key, values, count) || changes_the_answer(self, key, values, count);
}

static bool find_answer(const fc_outcome *known, probe *self) {
    if (known == NULL) {
        return fc_resolve(self->asked.inputs, NULL, 0, &self->asked.scenario, NULL) == FC_OK &&
               fc_study_run(self->study, &self->asked, self->pinned_result, NULL) == FC_OK;
    }
    if (known->status == FC_OK) {
        self->asked = known->input;
        fc_case_want(&self->asked, 0);
        memcpy(self->pinned_result, known->result, self->study->result_bytes);
    }
    return known->status == FC_OK;
}

static void start_probe(const fc_asked *asked, size_t alternative, probe *self) {
    const fc_study *study = self->study = asked->study;
    self->asked.inputs = &asked->alternatives[alternative].inputs;
    self->result = fc_arena_alloc(&self->pins.arena, 1, study->result_bytes);
    self->pinned_result = fc_arena_alloc(&self->pins.arena, 1, study->result_bytes);
    if (self->pins.arena.exhausted ||
        !find_answer(asked->outcomes != NULL ? &asked->outcomes[alternative] : NULL, self)) {
        return;
    }
    self->pinned = self->asked;
    if (study->pin != NULL &&
        study->pin(&self->asked, self->pinned_result, &self->pins, NULL) == FC_OK) {
        fc_scenario_put_all(&self->pinned.scenario, self->pins.settings, self->pins.setting_count);
    }
    self->has_answer = fc_study_run(study, &self->pinned, self->pinned_result, NULL) == FC_OK;
}

/* A key that the scenario refuses is no advice. */
static bool is_accepted(probe *self, fc_key key) {
    double values[MOST_TRIES] = {0};
    const size_t count = other_values(fc_key_parameter(key),
                                      fc_scenario_get(&self->asked.scenario, key).number, values);
    bool accepted = !self->has_answer || count == 0;
    for (size_t i = 0; i < count && !accepted; i++) {
        accepted = try_value(self, &self->asked, key, values[i]);
    }
    return accepted;
}

static bool is_among(fc_key key, const fc_key *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fc_key_equal(keys[i], key)) {
            return true;
        }
    }
    return false;
}

static bool is_given(const fc_asked *asked, fc_key key) {
    bool given = is_among(key, asked->varied, asked->varied_count);
    for (size_t i = 0; i < asked->alternative_count; i++) {
        const fc_inputs *inputs = &asked->alternatives[i].inputs;
        given |= fc_inputs_find(inputs, key) != NULL;
        for (size_t at = 0; at < inputs->range_count; at++) {
            given |= fc_key_equal(inputs->ranges[at].key, key);
        }
    }
    return given;
}

/* One scenario speaks for every row only where no other key varies. A search is too slow to try. */
static bool is_read(const fc_asked *asked, probe *probes, fc_key key) {
    if (!fc_study_reads(asked->study, key)) {
        return false;
    }
    bool is_used = asked->study->is_slow ||
                   asked->varied_count > (size_t)is_among(key, asked->varied, asked->varied_count);
    for (size_t i = 0; i < asked->alternative_count && !is_used; i++) {
        if (probes[i].study == NULL) {
            start_probe(asked, i, &probes[i]);
        }
        is_used = has_effect(&probes[i], key);
    }
    return is_used;
}

static void name_unread(const fc_asked *asked, probe *probes, fc_document *document) {
    const fc_study *study = asked->study;
    char others[FC_MESSAGE_BYTES] = "";
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        const fc_parameter *parameter = fc_key_parameter(key);
        if (!is_given(asked, key) || parameter->is_label || is_read(asked, probes, key)) {
            continue;
        }
        const fc_meanings meant = fc_plain_meanings(parameter->name, &study->reads);
        size_t at = 0;
        while (at < meant.count &&
               (fc_key_equal(meant.keys[at], key) || !is_read(asked, probes, meant.keys[at]) ||
                !is_accepted(probes, meant.keys[at]))) {
            at++;
        }
        if (at < meant.count) {
            FC_DOC_NOTE(document, "%s has no effect on %s here; did you mean %s?",
                        fc_key_full_name(key).text, study->name,
                        fc_key_full_name(meant.keys[at]).text);
        } else {
            fc_text_append(others, sizeof others, "%s%s", *others != '\0' ? ", " : "",
                           fc_key_full_name(key).text);
        }
    }
    if (*others != '\0') {
        FC_DOC_NOTE(document, "%s %s no effect on %s here", others,
                    strchr(others, ',') != NULL ? "have" : "has", study->name);
    }
}

void fc_unread_describe(const fc_asked *asked, fc_document *document) {
    probe *probes = fc_arena_alloc(&document->arena, asked->alternative_count, sizeof *probes);
    if (probes == NULL) {
        return;
    }
    name_unread(asked, probes, document);
    for (size_t i = 0; i < asked->alternative_count; i++) {
        fc_arena_free(&probes[i].pins.arena);
        fc_buffer_free(&probes[i].words);
    }
}
