#include "tools/refit/refit.h"

static const char figures_path[] = "calibration/validate/shipped_figures.c";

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

/* Of a run with several figures, the one that its kind of work is chiefly judged on. */
static bool is_evidence(const fc_prediction *prediction) {
    return prediction->has_range && fc_prediction_counts(prediction) &&
           prediction->row->figure ==
               fc_measured_descriptor_of(prediction->row->kind)->chief_figure;
}

static bool is_same_series(const fc_prediction *left, const fc_prediction *right) {
    const fc_trial *a = &left->setup;
    const fc_trial *b = &right->setup;
    return a->kind == b->kind && a->gpu == b->gpu && a->has_experts == b->has_experts &&
           a->op == b->op && strcmp(left->row->group, right->row->group) == 0;
}

/* By GPUs, then by message; the first of equals. No measured value chooses. */
static bool is_largest(const refit_results *results, const fc_prediction *run) {
    for (const fc_prediction *other = results->left_out.predictions;
         other < results->left_out.predictions + results->set->count; other++) {
        const double more = other->setup.gpus != run->setup.gpus
                                ? other->setup.gpus - run->setup.gpus
                                : other->setup.largest_bytes - run->setup.largest_bytes;
        if ((more > 0 || (more == 0 && other < run)) && is_same_series(run, other) &&
            is_evidence(other)) {
            return false;
        }
    }
    return true;
}

static void print_run(const fc_prediction *run, fc_buffer *text) {
    const fc_trial *setup = &run->setup;
    fc_buffer_format(text,
                     "    {%d, \"%s\", \"%s\", \"%s\", %.0f, {\"%s\", %.4g, %.4g, %.4g, %.4g}},\n",
                     (int)setup->kind, fc_forecast_descriptor_of(setup->kind)->work_name(setup),
                     fc_preset_of(setup->gpu)->name,
                     setup->network_link != 0 ? fc_preset_of(setup->network_link)->name : "",
                     setup->gpus, run->row->group, run->row->measured_s, run->reading.time_s,
                     fc_range_end_s(run, -1), fc_range_end_s(run, 1));
}

static void print_file(const refit_results *results, fc_buffer *text) {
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
    fc_buffer_add_text(text, "};\n\nconst fc_published_run fc_published_runs[] = {\n");
    for (const fc_prediction *run = results->left_out.predictions;
         run < results->left_out.predictions + results->set->count; run++) {
        if (is_evidence(run) && is_largest(results, run)) {
            print_run(run, text);
        }
    }
    fc_buffer_add_text(text,
                       "};\n// clang-format on\n\n"
                       "const size_t fc_published_run_count = FC_COUNT_OF(fc_published_runs);\n");
}

fc_status refit_shipped_figures(const refit_results *results, fc_error *error) {
    fc_buffer text = {0};
    print_file(results, &text);
    const fc_status status = refit_write_file(figures_path, &text, error);
    fc_buffer_free(&text);
    return status;
}
