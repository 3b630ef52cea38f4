/* Works each term of `train --explain` out from the numbers printed in its formula. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "studies/train/study.h"
#include "tests/support/cases.h"

typedef struct {
    const char *text;
} reader;

static const struct {
    const char *suffix;
    double scale;
} suffixes[] = {{" ns", 1e-9},   {" us", 1e-6},      {" ms", 1e-3},      {" min", 60},
                {" h", 3600},    {" days", 86400},   {" day", 86400},    {" kB", 1e3},
                {" MB", 1e6},    {" GB", 1e9},       {" TB", 1e12},      {" GB/s", 1e9},
                {" TB/s", 1e12}, {" TFLOP/s", 1e12}, {" PFLOP/s", 1e15}, {"%", 0.01},
                {"k", 1e3},      {"M", 1e6},         {"B", 1e9},         {"T", 1e12}};

static bool ends_word(char character) {
    return strchr(" );", character) != NULL;
}

static bool take(reader *self, const char *word) {
    const size_t length = strlen(word);
    const bool is_next = strncmp(self->text, word, length) == 0 &&
                         (word[length - 1] == '(' || ends_word(self->text[length]));
    self->text += is_next ? length : 0;
    return is_next;
}

static bool is_operator(const char *text) {
    return strchr("x/+-", text[0]) != NULL && text[1] == ' ';
}

/* Up to the next number, operator, bracket or function, or to the end. */
static void skip_words(reader *self) {
    for (;;) {
        self->text += strspn(self->text, " ");
        const size_t length = strcspn(self->text, " ();");
        if (length == 0 || isdigit((unsigned char)self->text[0]) || is_operator(self->text) ||
            self->text[length] == '(') {
            return;
        }
        self->text += length;
    }
}

static double read_number(reader *self) {
    char digits[32] = "";
    for (size_t count = 0; !ends_word(*self->text) && strchr("%kMBT", *self->text) == NULL;
         self->text++) {
        if (*self->text != ',') {
            digits[count++] = *self->text;
        }
    }
    assert_true(isdigit((unsigned char)digits[0]));
    const double number = strtod(digits, NULL);
    for (size_t i = 0; i < FC_COUNT_OF(suffixes); i++) {
        if (take(self, suffixes[i].suffix)) {
            return number * suffixes[i].scale;
        }
    }
    return number;
}

static double read_sum(reader *self);

static double read_bracket(reader *self) {
    const double value = read_sum(self);
    assert_int_equal(*self->text++, ')');
    return value;
}

static double read_factor(reader *self) {
    skip_words(self);
    const double value = take(self, "sqrt(") ? sqrt(read_bracket(self))
                         : take(self, "ln(") ? log(read_bracket(self))
                         : take(self, "(")   ? read_bracket(self)
                                             : read_number(self);
    skip_words(self);
    return value;
}

static double read_product(reader *self) {
    double value = read_factor(self);
    while (*self->text == 'x' || *self->text == '/') {
        const bool divides = *self->text++ == '/';
        const double factor = read_factor(self);
        value = divides ? value / factor : value * factor;
    }
    return value;
}

static double read_sum(reader *self) {
    double value = read_product(self);
    while (*self->text == '+' || *self->text == '-') {
        const double sign = *self->text++ == '-' ? -1 : 1;
        value += sign * read_product(self);
    }
    return value;
}

static double work_out(const char *formula) {
    reader self = {formula};
    const double value = read_sum(&self);
    assert_true(*self.text == '\0' || *self.text == ';');
    return value;
}

TEST(the_reader_follows_units_and_precedence) {
    assert_near(work_out("host 2 ms + 3 layers x (1 s - 500 ms) / sqrt(4); a remark"), 0.752,
                1e-12);
}

/* Returns how many formulas named the fitted slowdown. */
static size_t check_terms(const fc_block *table) {
    size_t slowed = 0;
    for (size_t i = table->column_count; i < table->cell_count; i += table->column_count) {
        const fc_cell *value = &table->cells[i + 1];
        const char *formula = table->cells[i + 2].text;
        const double expected = value->number * (value->unit == FC_UNIT_DAYS ? 86400 : 1);
        if (!(fabs(work_out(formula) - expected) <= 0.015 * expected)) {
            fail_msg("%s is %g, but %s gives %g", table->cells[i].text, expected, formula,
                     work_out(formula));
        }
        slowed += strstr(formula, "network slowdown 1.5 ") != NULL;
    }
    return slowed;
}

TEST(each_term_follows_from_its_printed_inputs) {
    const struct {
        const char *settings;
        size_t kinds_of_traffic;
    } jobs[] = {
        {"model.preset=llama-3.1-405b cluster.gpus=4096 training.tp=8 training.cp=2 training.pp=16 "
         "training.stack_year=2024 training.stack_slowdown=1.3",
         4},
        {"model.preset=deepseek-v3 cluster.gpus=2048 training.tp=1 training.cp=1 training.pp=16 "
         "training.ep=64 training.precision=fp8 training.tuning=stock training.micro_batch=1",
         3},
        {"model.preset=llama-3.1-8b cluster.gpus=256 network.topology=optical-alternating "
         "training.tp=8 training.cp=1",
         2},
        {"model.preset=llama-3.1-8b cluster.gpus=16 network.link=tcp-100g training.tp=1 "
         "training.pp=1 training.zero=3 training.stack=fsdp training.lora_rank=16",
         1},
    };
    for (size_t i = 0; i < FC_COUNT_OF(jobs); i++) {
        fc_case input;
        load_case(&input, "%s training.network_slowdown=1.5", jobs[i].settings);
        fc_train_result result;
        assert_int_equal(fc_study_evaluate(&fc_train_study, &input, &result, NULL), FC_OK);
        fc_document document = {0};
        fc_train_explain(&input, &result, &document);
        assert_int_equal(document.block_count, 1);
        assert_int_equal(check_terms(&document.blocks[0]), jobs[i].kinds_of_traffic);
        fc_arena_free(&document.arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reader_follows_units_and_precedence),
        cmocka_unit_test(each_term_follows_from_its_printed_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
