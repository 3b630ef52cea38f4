#include "calibration/measurement_file.h"
#include "tools/refit/refit.h"

static const char figures_path[] = "calibration/validate/shipped_figures.c";
static const char published_path[] = "calibration/published.csv";

static void print_share(double share, const char *after, fc_buffer *text) {
    if (fc_is_absent(share)) {
        fc_buffer_format(text, "FC_ABSENT%s", after);
    } else {
        fc_buffer_format(text, "%.5f%s", share, after);
    }
}

static void print_accuracy(const fc_accuracy *accuracy, fc_buffer *text) {
    fc_buffer_format(text, "{%zu, %zu, ", accuracy->rows, accuracy->failed);
    print_share(accuracy->median, ", ", text);
    print_share(accuracy->p90, ", ", text);
    print_share(accuracy->bias, ", ", text);
    print_share(accuracy->coverage, ", ", text);
    print_share(accuracy->publisher_coverage, ", ", text);
    fc_buffer_format(text, "%zu}", accuracy->publishers);
}

/* A row of the shipped table is the row of the full set that has its group and its time. */
static void print_point(const refit_results *results, const fc_measurement *published,
                        fc_buffer *text) {
    for (size_t i = 0; i < results->set->count; i++) {
        const fc_prediction *match = &results->left_out.predictions[i];
        if (match->has_range && match->row->measured_s == published->measured_s &&
            strcmp(match->row->group, published->group) == 0) {
            fc_buffer_format(text, "    {%d, {\"%s\", %.6g, %.4g, %.4g, %.4g}},\n",
                             (int)match->setup.kind, published->group, published->measured_s,
                             match->reading.time_s, fc_range_end_s(match, -1),
                             fc_range_end_s(match, 1));
            return;
        }
    }
}

static void print_file(const refit_results *results, const fc_measurements *published,
                       fc_buffer *text) {
    fc_buffer_add_text(text, "/* Written by `make refit`; do not edit. */\n"
                             "#include \"calibration/validate/shipped.h\"\n\n// clang-format off\n"
                             "const fc_class_figures fc_shipped_figures[FC_ROW_CLASSES] = {\n");
    for (size_t c = 0; c < FC_ROW_CLASSES; c++) {
        if (results->figures[c].fitted.rows > 0) {
            fc_buffer_format(text, "    /* %s */\n    [%zu] = {", fc_row_classes[c].label, c);
            print_accuracy(&results->figures[c].left_out, text);
            fc_buffer_add_text(text, ",\n           ");
            print_accuracy(&results->figures[c].fitted, text);
            fc_buffer_add_text(text, "},\n");
        }
    }
    fc_buffer_add_text(text, "};\n\nconst fc_published_point fc_published_points[] = {\n");
    for (size_t i = 0; i < published->count; i++) {
        print_point(results, &published->rows[i], text);
    }
    fc_buffer_add_text(
        text, "};\n// clang-format on\n\n"
              "const size_t fc_published_point_count = FC_COUNT_OF(fc_published_points);\n");
}

fc_status refit_shipped_figures(const refit_results *results, fc_error *error) {
    const fc_inputs shipped = {0};
    fc_measurements published = {0};
    fc_buffer text = {0};
    fc_status status =
        fc_measurements_read(&published, (const char *[]){published_path}, 1, &shipped, error);
    if (status == FC_OK) {
        print_file(results, &published, &text);
        status = refit_write_file(figures_path, &text, error);
    }
    fc_buffer_free(&text);
    fc_arena_free(&published.arena);
    return status;
}
