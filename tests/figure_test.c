/* Figures through the library: ticks, gaps, label placement, and text that must stay text. */
#include "reports/accuracy_figure.h"
#include "reports/gnuplot.h"
#include "reports/plot/lettering.h"
#include "tests/support/check.h"

static fc_arena memory;

static fc_figure line_between(fc_point first, fc_point last) {
    fc_figure figure = {&memory, .title = "Title", .x.label = "Across", .y.label = "Up"};
    const size_t series = fc_figure_series(&figure, (fc_series){0});
    fc_figure_point(&figure, series, first);
    fc_figure_point(&figure, series, last);
    return figure;
}

static const char *kept(fc_buffer *buffer) {
    const char *text = fc_arena_copy(&memory, buffer->bytes);
    fc_buffer_free(buffer);
    return text;
}

static const char *script_of(const fc_figure *figure) {
    fc_buffer script = {0};
    assert_int_equal(fc_gnuplot_script(figure, FC_IMAGE_SVG, &script, NULL), FC_OK);
    return kept(&script);
}

static const char *picture_of(const fc_figure *figure, fc_image_format format) {
    fc_buffer script = {0};
    fc_buffer image = {0};
    fc_error error = {""};
    assert_int_equal(fc_gnuplot_script(figure, format, &script, NULL), FC_OK);
    if (fc_gnuplot_run(&script, format, &image, &error) != FC_OK) {
        fail_msg("%s\n%s", error.message, script.bytes);
    }
    fc_buffer_free(&script);
    return kept(&image);
}

TEST(each_format_is_what_its_name_says) {
    const fc_figure figure = line_between((fc_point){1, .y = 1}, (fc_point){2, .y = 3});
    assert_contains(picture_of(&figure, FC_IMAGE_SVG), "<svg");
    assert_memory_equal(picture_of(&figure, FC_IMAGE_PNG), "\x89PNG", 4);
    assert_memory_equal(picture_of(&figure, FC_IMAGE_PDF), "%PDF", 4);
}

TEST(log_ticks_carry_round_units) {
    fc_figure figure = line_between((fc_point){1024, .y = 1e-6}, (fc_point){0x1p33, .y = 0.1});
    figure.x = (fc_axis){"Size", FC_UNIT_BYTES, .is_log = true};
    figure.y = (fc_axis){"Time", FC_UNIT_SECONDS, .is_log = true};
    const char *svg = picture_of(&figure, FC_IMAGE_SVG);
    const char *const ticks[] = {">1 KiB<", ">1 GiB<", ">10 us<", ">1 ms<", ">100 ms<"};
    for (size_t i = 0; i < FC_COUNT_OF(ticks); i++) {
        assert_contains(svg, ticks[i]);
    }
}

TEST(a_ruler_names_its_unit_once) {
    fc_figure figure = line_between((fc_point){0, .y = 1e9}, (fc_point){0.9, .y = 450e9});
    figure.x.unit = FC_UNIT_FRACTION;
    figure.y.unit = FC_UNIT_BYTES_PER_S;
    const char *svg = picture_of(&figure, FC_IMAGE_SVG);
    assert_contains(svg, ">Up (GB/s)<");
    assert_contains(svg, ">400<");
    assert_contains(svg, ">80%<");
}

TEST(a_point_without_a_value_breaks_the_line) {
    fc_figure figure = line_between((fc_point){1, .y = 5}, (fc_point){2, .y = FC_ABSENT});
    fc_figure_point(&figure, 0, (fc_point){3, .y = 7});
    assert_contains(script_of(&figure), "\n1 5 5 5\n\n3 7 7 7\n");
}

TEST(a_figure_without_values_is_not_drawn) {
    fc_figure figure = line_between((fc_point){1, .y = 0}, (fc_point){2, .y = FC_ABSENT});
    figure.y.is_log = true;
    fc_buffer script = {0};
    assert_int_equal(fc_gnuplot_script(&figure, FC_IMAGE_SVG, &script, NULL), FC_INFEASIBLE);
    assert_int_equal(script.length, 0);
}

TEST(any_numbers_give_a_picture_with_ticks) {
    test_random random = {7};
    for (int trial = 0; trial < 40; trial++) {
        const double low = trial % 8 == 0 ? 0 : random_log_uniform(&random, 1e-40, 1e20);
        const double high =
            low * (trial % 5 == 0 ? 1 : 1 + random_log_uniform(&random, 1e-9, 1e30));
        fc_figure figure = line_between((fc_point){low, .y = high}, (fc_point){high, .y = low});
        figure.x.unit = (fc_unit)random_count(&random, FC_UNIT_NONE, FC_UNIT_DECIBELS);
        figure.y.unit = (fc_unit)random_count(&random, FC_UNIT_NONE, FC_UNIT_DECIBELS);
        figure.x.is_log = low > 0 && trial % 2 == 0;
        figure.y.is_log = low > 0 && trial % 3 == 0;
        const char *script = script_of(&figure);
        assert_null(strstr(script, "tics ()"));
        assert_null(strstr(script, "nan"));
        picture_of(&figure, FC_IMAGE_SVG);
    }
}

/* The same text as title, axis title, row name, legend entry, bar label and mark. */
static const char *picture_labelled(const char *text) {
    fc_figure figure = {&memory, FC_FIGURE_BARS, text, text, .x.label = text};
    fc_figure_stack(&figure, fc_figure_series(&figure, (fc_series){.name = text}),
                    fc_figure_row(&figure, text), 1, text);
    fc_figure_mark(&figure, &figure.x, 0.1, text);
    return picture_of(&figure, FC_IMAGE_SVG);
}

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++) {
        count++;
    }
    return count;
}

TEST(labels_stay_text) {
    static const struct {
        const char *given, *in_svg;
    } labels[] = {
        {"`echo ran`", ">`echo ran`<"},
        {"\"a\" 'b' \\n \\101", ">\"a\" 'b' \\n \\101<"},
        {"<b>R&D</b>", ">&lt;b>R&amp;D&lt;/b><"},
        {"@title_font x_1 y^2 {z}", ">@title_font x_1 y^2 {z}<"},
        {"100% %s %n $1", ">100% %s %n $1<"},
        {"集群 甲", ">集群 甲<"},
        {"a\rEND\tb\x01z", ">a END b z<"},
        {"bad \xFF\xC3 bytes", ">bad ?? bytes<"},
        {"#; quit", ">#; quit<"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(labels); i++) {
        const size_t count = occurrences(picture_labelled(labels[i].given), labels[i].in_svg);
        if (count < 7) {
            fail_msg("%s appears %zu times, not 7", labels[i].in_svg, count);
        }
    }
}

TEST(a_newline_breaks_the_subtitle_and_is_a_space_elsewhere) {
    const char *svg = picture_labelled("a\nEND");
    assert_int_equal(occurrences(svg, ">END<"), 1);
    assert_true(occurrences(svg, ">a END<") >= 6);
}

TEST(long_text_is_cut_between_characters) {
    const char *cut = fc_lettering_shorten(&memory, "集群集群集群集群集群", 5 * FC_FONT_PX);
    assert_string_equal(cut, "集群集...");
    const char *lines[2];
    assert_int_equal(fc_lettering_wrap(&memory, "aaaa bbbb cccc dddd eeee", 80, lines, 2), 2);
    assert_string_equal(lines[0], "aaaa bbbb");
    assert_contains(lines[1], "...");
}

TEST(crowded_labels_never_overlap) {
    enum { MARKS = 12 };
    fc_figure figure = line_between((fc_point){0, .y = 0}, (fc_point){100, .y = 1});
    for (int i = 0; i < MARKS; i++) {
        fc_figure_mark(&figure, &figure.x, 50 + 0.1 * i, "crossover");
    }
    /* Labels of marks this close overlap if they share a side and a height. */
    const char *const opening = "\"crossover\" at screen ";
    const char *places[MARKS];
    size_t count = 0;
    for (const char *at = script_of(&figure); (at = strstr(at, opening)) != NULL; at++) {
        places[count] = strchr(at, ',');
        for (size_t i = 0; i < count; i++) {
            assert_int_not_equal(strncmp(places[i], places[count], strlen(",0.1234 left")), 0);
        }
        count++;
    }
    assert_int_equal(count, MARKS);
}

TEST(accuracy_shows_groups_and_ranges) {
    const fc_accuracy_point points[] = {
        {"alpha", 1, 1.5, 1.25, 2}, {"beta", 4, 3, 0, 0}, {"gamma", 2, FC_ABSENT, 0, 0}};
    fc_figure parity = {.arena = &memory};
    fc_accuracy_figure(points, FC_COUNT_OF(points), FC_ACCURACY_PARITY, &parity);
    assert_contains(script_of(&parity), "\n1 1.5 1.25 2\n");
    assert_contains(picture_of(&parity, FC_IMAGE_SVG), "2 of 3 measurements");
    fc_figure errors = {.arena = &memory};
    fc_accuracy_figure(points, FC_COUNT_OF(points), FC_ACCURACY_ERROR, &errors);
    assert_contains(script_of(&errors), "\n1 0.5 0.25 1\n");
    assert_contains(script_of(&errors), "\n4 -0.25 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_is_what_its_name_says),
        cmocka_unit_test(log_ticks_carry_round_units),
        cmocka_unit_test(a_ruler_names_its_unit_once),
        cmocka_unit_test(a_point_without_a_value_breaks_the_line),
        cmocka_unit_test(a_figure_without_values_is_not_drawn),
        cmocka_unit_test(any_numbers_give_a_picture_with_ticks),
        cmocka_unit_test(labels_stay_text),
        cmocka_unit_test(a_newline_breaks_the_subtitle_and_is_a_space_elsewhere),
        cmocka_unit_test(long_text_is_cut_between_characters),
        cmocka_unit_test(crowded_labels_never_overlap),
        cmocka_unit_test(accuracy_shows_groups_and_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
