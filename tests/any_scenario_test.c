/* Over the whole parameter table: a scenario is either refused with a message, or gives finite
 * results that are not negative and can be put into words. FC_ROUNDS asks for a longer search. */
#include <ctype.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include <gsl/gsl_errno.h>

#include "analysis/study.h"
#include "reports/terminal.h"
#include "scenario/quote/read.h"
#include "scenario/value.h"
#include "studies/registry.h"
#include "tests/support/check.h"

enum { ROUNDS = 1500, MOST_CHANGES = 8, MOST_KEYS = FC_MAX_GROUPS * FC_MAX_GROUP_ROWS };
enum { SEARCH_EVERY = 12, MOST_FAULTS = 40 };

static const char common_base[] =
    "{\"training.tokens\": \"10B\", \"goal.deadline\": \"30 days\", \"phases\": ["
    "{\"overlap\": true, \"repeat\": 3, \"phases\": ["
    "{\"op\": \"compute\", \"flops\": 1e12, \"memory\": 1e9},"
    "{\"op\": \"allreduce\", \"size\": 1e6}, {\"op\": \"load\", \"size\": 256, \"count\": 1e4}]},"
    "{\"op\": \"fence\"}, {\"op\": \"optical-switch\"}]}";

#define LLAMA "model.preset=llama-3.1-8b,training.tp=2,training.micro_batch=1,training.vpp=1,"

/* Sound scenarios for the changes to start from, each on top of the common one. */
static const char *const bases[] = {
    "cluster.gpu=mi300x,cluster.gpus=8,model.preset=bert-large,collective.op=alltoall,"
    "link.fabric=scale_up",
    "cluster.gpu=b200,cluster.gpus=256,model.preset=qwen3-30b-a3b,training.tp=1,training.pp=2,"
    "training.ep=16,training.micro_batch=1,network.sharp=on,network.load=0.3,collective.op="
    "dispatch",
    LLAMA "training.pp=2,cluster.gpu=h100,cluster.gpus=512",
    LLAMA "training.pp=2,cluster.gpu=gh200,cluster.gpus=512,network.topology=dragonfly",
    LLAMA "training.pp=2,cluster.gpu=gb200,cluster.gpus=128,network.topology=torus,"
          "collective.op=allgather",
    LLAMA "training.pp=1,cluster.gpu=h100,cluster.gpus=64,network.topology=optical-alternating",
};

/* Results that are differences, and so have a sign. */
static const char *const signed_columns[] = {"coding_gain_db", "freed_bytes_per_s", "sms_freed"};

static struct {
    size_t answered[16];
    char faults[MOST_FAULTS][128];
    size_t fault_count;
} found;

typedef struct {
    const fc_study *study;
    const fc_inputs *inputs;
    const fc_setting *changes;
    size_t change_count;
    size_t base;
} trial;

/* Prints each kind of fault once, with the changes that show it. */
static void report(const trial *tried, const char *fault, const char *detail) {
    char kind[sizeof found.faults[0]];
    snprintf(kind, sizeof kind, "%s: %s", tried->study->name, fault);
    for (size_t i = 0; i < found.fault_count; i++) {
        if (strcmp(found.faults[i], kind) == 0) {
            return;
        }
    }
    if (found.fault_count < MOST_FAULTS) {
        memcpy(found.faults[found.fault_count++], kind, sizeof kind);
        print_error("%s %s\n  %s with", kind, detail, bases[tried->base]);
        for (size_t i = 0; i < tried->change_count; i++) {
            const fc_setting *change = &tried->changes[i];
            print_error(" --set '%s=%s'", fc_key_full_name(change->key).text,
                        fc_value_spell(fc_key_parameter(change->key), change->value).text);
        }
        print_error("\n");
    }
}

static void check_words(const trial *tried, const char *text) {
    static const char *const words[] = {"nan", "inf", "(null)"};
    for (size_t i = 0; i < FC_COUNT_OF(words); i++) {
        for (const char *at = strstr(text, words[i]); at != NULL; at = strstr(at + 1, words[i])) {
            if ((at == text || !isalpha((unsigned char)at[-1])) &&
                !isalpha((unsigned char)at[strlen(words[i])])) {
                char context[100];
                snprintf(context, sizeof context, "%s", at - fc_min_count(at - text, 60));
                report(tried, words[i], context);
            }
        }
    }
}

static void check_columns(const trial *tried, const void *row) {
    for (size_t i = 0; i < tried->study->column_count; i++) {
        const fc_column *column = &tried->study->columns[i];
        bool may_be_negative = false;
        for (size_t k = 0; k < FC_COUNT_OF(signed_columns); k++) {
            may_be_negative |= strcmp(column->name, signed_columns[k]) == 0;
        }
        if (fc_column_cell(column, row).number < 0 && !may_be_negative) {
            report(tried, column->name, "is negative");
        }
    }
}

/* Tables print a number that is not finite as a dash, so their cells are looked at first. */
static void check_cells(const trial *tried, const fc_block *block) {
    for (size_t i = 0; i < block->cell_count; i++) {
        const fc_cell *cell = &block->cells[i];
        if (cell->text == NULL && !isfinite(cell->number) && !fc_is_absent(cell->number)) {
            const char *label = block->cells[i - i % block->column_count].text;
            report(tried, label != NULL ? label : "a row", "is not finite");
        }
    }
}

static void check_answer(const trial *tried, const fc_case *input, const void *result) {
    const void *row = NULL;
    for (size_t i = 0; (row = fc_study_row(tried->study, result, i)) != NULL; i++) {
        check_columns(tried, row);
    }
    fc_document document = {0};
    fc_buffer text = {0};
    tried->study->describe(input, result, &document);
    tried->study->explain(input, result, &document);
    for (size_t i = 0; i < document.block_count; i++) {
        check_cells(tried, &document.blocks[i]);
    }
    fc_write_document(&document, &text);
    assert_true(text.length > 0 && !document.arena.exhausted);
    check_words(tried, text.bytes);
    fc_buffer_free(&text);
    fc_arena_free(&document.arena);
}

static void try_study(const trial *tried, size_t index, bool with_ranges) {
    fc_inputs inputs = {0};
    assert_int_equal(fc_inputs_branch(tried->inputs, &inputs, NULL), FC_OK);
    for (size_t i = 0; i < tried->change_count; i++) {
        assert_int_equal(fc_inputs_add_setting(&inputs, tried->changes[i], NULL), FC_OK);
    }
    fc_case input = {.inputs = &inputs, .with_details = true, .with_ranges = with_ranges};
    fc_error error = {""};
    void *result = fc_arena_alloc(&inputs.arena, 1, tried->study->result_bytes);
    fc_status status = fc_resolve(&inputs, NULL, 0, &input.scenario, &error);
    status = status == FC_OK ? fc_study_run(tried->study, &input, result, &error) : status;
    if (status == FC_OK) {
        found.answered[index]++;
        check_answer(tried, &input, result);
    } else if (status == FC_FAILED || error.message[0] == '\0' ||
               strstr(error.message, "no finite value") != NULL) {
        report(tried, error.message, "(not a proper refusal)");
    }
    check_words(tried, error.message);
    fc_arena_free(&inputs.arena);
}

/* Every study that reads the first change. Searches and ranges are costly, so they take turns. */
static void try_changes(const fc_setting *changes, size_t count, size_t base, size_t turn) {
    fc_inputs inputs = {0};
    assert_int_equal(fc_inputs_read_json(&inputs, common_base, "base", NULL), FC_OK);
    assert_int_equal(fc_inputs_read_quotes(
                         &inputs, (const char *[]){"tests/fixtures/quotes/small.csv"}, 1, NULL),
                     FC_OK);
    char *rest = NULL;
    for (const char *item = strtok_r(fc_arena_copy(&inputs.arena, bases[base]), ",", &rest);
         item != NULL; item = strtok_r(NULL, ",", &rest)) {
        assert_int_equal(fc_inputs_assign(&inputs, item, "base", NULL), FC_OK);
    }
    for (size_t i = 0; fc_study_at(i) != NULL; i++) {
        const trial tried = {fc_study_at(i), &inputs, changes, count, base};
        if (fc_study_reads(tried.study, changes[0].key) &&
            (!tried.study->is_slow || turn % SEARCH_EVERY == 0)) {
            try_study(&tried, i, turn % SEARCH_EVERY == 1);
        }
    }
    fc_arena_free(&inputs.arena);
}

/* The ends of a range and its word for zero, each choice, or a few shapes; false past the last. */
static bool edge_value(const fc_parameter *parameter, size_t index, fc_value *value) {
    static const char *const shapes[] = {"1", "2", "8x8", "3x5x7", "65535x65535", NULL};
    if (fc_parameter_is_numeric(parameter)) {
        *value = (fc_value){.number = index == 0   ? parameter->min
                                      : index == 1 ? parameter->max
                                                   : 0};
        return index < (parameter->zero_word != NULL ? 3 : 2);
    }
    const char *text =
        parameter->field.type == FC_TYPE_DIMS ? shapes[index] : fc_value_option(parameter, index);
    return text != NULL && fc_value_parse(parameter, text, NULL, value, NULL) == FC_OK;
}

static fc_value random_value(const fc_parameter *parameter, test_random *random) {
    fc_value value;
    if (fc_parameter_is_numeric(parameter) && random_uniform(random) < 0.5) {
        const double least = parameter->min > 0 ? parameter->min : 1e-9 * parameter->max;
        const double number =
            fc_clamp(random_log_uniform(random, least, parameter->max), least, parameter->max);
        return (fc_value){.number =
                              parameter->field.type == FC_TYPE_COUNT ? floor(number) : number};
    }
    int64_t edges = 0;
    while (edge_value(parameter, (size_t)edges, &value)) {
        edges++;
    }
    edge_value(parameter, (size_t)random_count(random, 0, edges - 1), &value);
    return value;
}

/* Each study must also have answered often, or the refusals would hide everything. */
static void assert_no_fault(void) {
    for (size_t i = 0; fc_study_at(i) != NULL; i++) {
        if (found.answered[i] < 20) {
            fail_msg("%s answered only %zu times", fc_study_at(i)->name, found.answered[i]);
        }
    }
    const size_t faults = found.fault_count;
    memset(&found, 0, sizeof found);
    assert_int_equal(faults, 0);
}

TEST(each_parameter_at_each_edge) {
    size_t turn = 0;
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        fc_setting change = {.key = key, .origin = "--set"};
        for (size_t i = 0; edge_value(fc_key_parameter(key), i, &change.value); i++) {
            for (size_t base = 0; base < FC_COUNT_OF(bases); base++) {
                try_changes(&change, 1, base, turn + base);
            }
            turn++;
        }
    }
    assert_no_fault();
}

TEST(several_parameters_at_once) {
    fc_key keys[MOST_KEYS];
    int64_t key_count = 0;
    for (fc_key key = {0}; fc_key_exists(key); key = fc_key_next(key)) {
        if (fc_key_parameter(key)->field.type != FC_TYPE_TEXT) {
            keys[key_count++] = key;
        }
    }
    const char *asked = getenv("FC_ROUNDS");
    const size_t rounds = asked != NULL ? strtoul(asked, NULL, 10) : ROUNDS;
    test_random random = {8};
    for (size_t round = 0; round < rounds && key_count > 0; round++) {
        fc_setting changes[MOST_CHANGES] = {0};
        const size_t count = (size_t)random_count(&random, 2, MOST_CHANGES);
        int64_t at = random_count(&random, 0, key_count - 1);
        for (size_t i = 0; i < count; i++) {
            /* Neighbours in the table meet in the same formulas, so half the steps are short. */
            const int64_t longest_step = random_uniform(&random) < 0.5 ? 8 : key_count - 1;
            at = (at + random_count(&random, 1, longest_step)) % key_count;
            changes[i] =
                (fc_setting){keys[at], random_value(fc_key_parameter(keys[at]), &random), "--set"};
        }
        try_changes(changes, count, (size_t)random_count(&random, 0, FC_COUNT_OF(bases) - 1),
                    round);
    }
    assert_no_fault();
}

int main(void) {
    gsl_set_error_handler_off();
    omp_set_num_threads(1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_parameter_at_each_edge),
        cmocka_unit_test(several_parameters_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
