#include "cli/plot.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/figures/any_study.h"
#include "cli/output.h"
#include "core/text.h"
#include "reports/gnuplot.h"

/* Views that are drawn from more than one result have a name but no builder. */
static const fc_figure_recipe sweep_views[] = {
    [FC_SWEEP_LINES] = {"lines", .summary = "a line for each value of the other parameters"},
    [FC_SWEEP_HEAT_MAP] = {"heat-map", .summary = "a cell for each row of a two-parameter sweep"},
    [FC_SWEEP_NATURAL] = {0}};

static const fc_figure_recipe accuracy_views[] = {
    [FC_ACCURACY_PARITY] = {"parity", .summary = "predicted against measured time"},
    [FC_ACCURACY_ERROR] = {"error", .summary = "the error against the measured time"},
    {0}};

static const fc_figure_recipe sensitivity_view = {
    "sensitivity", .summary = "what each input's range does to the result; needs --range"};

static bool is_wanted(const cli_request *request, const fc_figure_recipe *recipe) {
    const char *name = cli_option_value(request, CLI_FIGURE);
    return name != NULL && fc_text_same_name(name, recipe->name);
}

/* The place in the list of the one that --figure names, or else of the list's end. */
static size_t place_of_wanted(const cli_request *request, const fc_figure_recipe *recipes) {
    size_t place = 0;
    while (recipes[place].name != NULL && !is_wanted(request, &recipes[place])) {
        place++;
    }
    return place;
}

/* The one that --figure names, or else the first. */
static const fc_figure_recipe *wanted_or_first(const cli_request *request,
                                               const fc_figure_recipe *recipes) {
    const fc_figure_recipe *wanted = &recipes[place_of_wanted(request, recipes)];
    return wanted->name != NULL ? wanted : recipes;
}

static void list_choice(char list[FC_MESSAGE_BYTES], const fc_figure_recipe *recipe) {
    fc_text_append(list, FC_MESSAGE_BYTES, "\n  %-12s %s", recipe->name, recipe->summary);
}

/* `extra` is one more choice, or NULL. */
static fc_status check_options(const cli_request *request, const char *subject,
                               const fc_figure_recipe *recipes, const fc_figure_recipe *extra,
                               fc_error *error) {
    const char *path = cli_option_value(request, CLI_PLOT);
    const char *name = cli_option_value(request, CLI_FIGURE);
    if (name != NULL && recipes[place_of_wanted(request, recipes)].name == NULL &&
        (extra == NULL || !is_wanted(request, extra))) {
        char list[FC_MESSAGE_BYTES] = "";
        for (const fc_figure_recipe *recipe = recipes; recipe->name != NULL; recipe++) {
            list_choice(list, recipe);
        }
        if (extra != NULL) {
            list_choice(list, extra);
        }
        return FC_REFUSE(error, "--figure: %s has no figure \"%.60s\"; it has:%s", subject, name,
                         list);
    }
    if (path == NULL) {
        return name == NULL && cli_option_value(request, CLI_KEEP_SCRIPT) == NULL
                   ? FC_OK
                   : FC_REFUSE(error, "%s needs --plot FILE.svg, FILE.png or FILE.pdf",
                               name != NULL ? "--figure" : "--keep-script");
    }
    fc_image_format format = FC_IMAGE_SVG;
    FC_TRY_AT(fc_image_format_of(path, &format, error), error, "--plot");
    return FC_OK;
}

fc_status cli_plot_check(const cli_request *request, const fc_study *study, const fc_sweep *sweep,
                         fc_error *error) {
    if (sweep != NULL && sweep->axis_count > 0) {
        FC_TRY(check_options(request, "a sweep", sweep_views, NULL, error));
        if (cli_option_value(request, CLI_PLOT) != NULL) {
            const fc_sweep_view view = (fc_sweep_view)place_of_wanted(request, sweep_views);
            FC_TRY_AT(fc_sweep_figure_check(sweep, view, error), error, "--plot");
        }
        return FC_OK;
    }
    FC_TRY(check_options(request, study->name, fc_study_entry_of(study)->figures, &sensitivity_view,
                         error));
    if (is_wanted(request, &sensitivity_view) &&
        (request->inputs.range_count == 0 || request->options[CLI_VERSUS].count > 0)) {
        return FC_REFUSE(error, "--figure sensitivity needs --range KEY=LOW..HIGH and no --versus");
    }
    return FC_OK;
}

fc_status cli_plot_accuracy_check(const cli_request *request, fc_error *error) {
    return check_options(request, "a comparison with measurements", accuracy_views, NULL, error);
}

/* The script is kept first, so that it is there to run on a machine that has gnuplot. */
static fc_status draw(const cli_request *request, const fc_figure *figure, fc_buffer *script,
                      fc_buffer *image, fc_error *error) {
    const char *path = cli_option_value(request, CLI_PLOT);
    fc_image_format format = FC_IMAGE_SVG;
    FC_TRY(fc_image_format_of(path, &format, error));
    FC_TRY(fc_gnuplot_script(figure, format, script, error));
    if (cli_option_value(request, CLI_KEEP_SCRIPT) != NULL) {
        const char *script_path =
            fc_arena_format(figure->arena, "%.*s.gp", (int)(strrchr(path, '.') - path), path);
        FC_TRY(script_path != NULL ? cli_write_bytes(script_path, script, error)
                                   : FC_OUT_OF_MEMORY(error));
    }
    FC_TRY(fc_gnuplot_run(script, format, image, error));
    return cli_write_bytes(path, image, error);
}

/* Draws the figure if it was built, and frees it. */
static fc_status finish(const cli_request *request, fc_figure *figure, fc_status status,
                        fc_error *error) {
    fc_buffer script = {0};
    fc_buffer image = {0};
    if (status == FC_OK) {
        status = draw(request, figure, &script, &image, error);
    }
    if (status != FC_OK) {
        fc_error_prefix(error, "--plot");
    }
    fc_buffer_free(&script);
    fc_buffer_free(&image);
    fc_arena_free(figure->arena);
    return status;
}

fc_status cli_plot_study(const cli_request *request, const fc_study *study, const fc_case *input,
                         const void *result, const fc_sensitivity *sensitivity, fc_error *error) {
    if (cli_option_value(request, CLI_PLOT) == NULL) {
        return FC_OK;
    }
    fc_figure figure = {.arena = &(fc_arena){0}};
    if (sensitivity != NULL &&
        (cli_option_value(request, CLI_FIGURE) == NULL || is_wanted(request, &sensitivity_view))) {
        fc_sensitivity_figure(sensitivity, &figure);
        return finish(request, &figure, FC_OK, error);
    }
    const fc_figure_recipe *recipe = wanted_or_first(request, fc_study_entry_of(study)->figures);
    return finish(request, &figure, recipe->build(input, result, &figure, error), error);
}

fc_status cli_plot_sweep(const cli_request *request, const fc_study *study, const fc_sweep *sweep,
                         const fc_column *column, fc_error *error) {
    if (cli_option_value(request, CLI_PLOT) == NULL) {
        return FC_OK;
    }
    fc_figure figure = {.arena = &(fc_arena){0}};
    const fc_sweep_view view = (fc_sweep_view)place_of_wanted(request, sweep_views);
    return finish(request, &figure,
                  fc_sweep_figure(study, &request->inputs, sweep, column, view, &figure, error),
                  error);
}

fc_status cli_plot_cases(const cli_request *request, const fc_study *study, const fc_column *column,
                         fc_error *error) {
    if (cli_option_value(request, CLI_PLOT) == NULL) {
        return FC_OK;
    }
    fc_case_rows *rows = calloc(1, sizeof *rows);
    if (rows == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    fc_figure figure = {.arena = &(fc_arena){0}};
    fc_status status = fc_case_rows_run(study, &request->inputs,
                                        cli_option_value(request, CLI_CASES), rows, error);
    status = status == FC_OK ? fc_cases_figure(study, rows, column, &figure, error) : status;
    status = finish(request, &figure, status, error);
    fc_case_rows_free(rows);
    free(rows);
    return status;
}

fc_status cli_plot_comparison(const cli_request *request, const fc_study *study,
                              const fc_outcome *outcomes, size_t count, const fc_column *column,
                              fc_error *error) {
    if (cli_option_value(request, CLI_PLOT) == NULL) {
        return FC_OK;
    }
    if (cli_option_value(request, CLI_FIGURE) != NULL) {
        return outcomes->status == FC_OK
                   ? cli_plot_study(request, study, &outcomes->input, outcomes->result, NULL, error)
                   : FC_NO_ANSWER(error, "--figure draws the base case, which has no answer");
    }
    fc_figure figure = {.arena = &(fc_arena){0}};
    return finish(request, &figure,
                  fc_comparison_figure(study, outcomes, count, column, &figure, error), error);
}

fc_status cli_plot_accuracy(const cli_request *request, const fc_accuracy_point *points,
                            size_t count, fc_error *error) {
    if (cli_option_value(request, CLI_PLOT) == NULL) {
        return FC_OK;
    }
    fc_figure figure = {.arena = &(fc_arena){0}};
    const fc_accuracy_view view =
        (fc_accuracy_view)(wanted_or_first(request, accuracy_views) - accuracy_views);
    fc_accuracy_figure(points, count, view, &figure);
    return finish(request, &figure, FC_OK, error);
}
