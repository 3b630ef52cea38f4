#include "reports/gnuplot.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/text.h"
#include "reports/plot/canvas.h"

extern char **environ;

/* The options give all three terminals the same look; a page pixel is 2 dots of a PNG and 1/96 inch
 * of a PDF. */
static const struct {
    const char *ending;
    const char *terminal;
    double units_per_px;
    const char *options;
    double point_scale;
    const char *trailer; /* near the end of every whole picture */
} formats[FC_IMAGE_FORMATS] = {
    [FC_IMAGE_SVG] = {".svg", "svg", 1, "dashlength 1.6", 0.58, "</svg>"},
    [FC_IMAGE_PNG] = {".png", "pngcairo", 2, "fontscale 1.5 linewidth 2 dashlength 3", 2, "IEND"},
    [FC_IMAGE_PDF] = {".pdf", "pdfcairo", 1.0 / 96, "fontscale 0.5625 linewidth 1.5 dashlength 2.6",
                      0.75, "%%EOF"},
};

static bool (*const drawers[])(fc_canvas *) = {
    [FC_FIGURE_LINES] = fc_draw_lines,
    [FC_FIGURE_BARS] = fc_draw_bars,
    [FC_FIGURE_HEAT_MAP] = fc_draw_heat_map,
    [FC_FIGURE_TIERS] = fc_draw_tiers,
};

static const char house_style[] = "set encoding utf8\n"
                                  "set border 3 linecolor rgb \"#555555\"\n"
                                  "set tics out nomirror scale 0.5 textcolor rgb \"#222222\"\n"
                                  "set key Left reverse samplen 2 textcolor rgb \"#222222\"\n"
                                  "set style line 1 linecolor rgb \"#E6E6E6\" linewidth 1\n"
                                  "set errorbars 0\n"
                                  "set clip two\n";

fc_status fc_image_format_of(const char *path, fc_image_format *format, fc_error *error) {
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending != NULL && i < FC_IMAGE_FORMATS; i++) {
        if (strcasecmp(ending, formats[i].ending) == 0) {
            *format = (fc_image_format)i;
            return FC_OK;
        }
    }
    return FC_REFUSE(error, "\"%s\" must end in .svg, .png or .pdf", path);
}

static void write_script(const fc_canvas *canvas, fc_image_format format, fc_buffer *script) {
    const fc_box *area = &canvas->area;
    fc_buffer_format(script, "# Drawn by Fabricast. To draw it again: gnuplot SCRIPT > PICTURE%s\n",
                     formats[format].ending);
    fc_buffer_format(script,
                     "set terminal %s size %g,%g noenhanced font \"Arial,%d\" %s background "
                     "\"#FFFFFF\"\ntitle_font = \"Arial Bold,%d\"\nbold_font = \"Arial Bold,%d\"\n"
                     "point_scale = %g\n%s",
                     formats[format].terminal, FC_PAGE_WIDTH_PX * formats[format].units_per_px,
                     canvas->height_px * formats[format].units_per_px, FC_FONT_PX,
                     formats[format].options, FC_TITLE_FONT_PX, FC_FONT_PX,
                     formats[format].point_scale, house_style);
    fc_buffer_format(script,
                     "set lmargin at screen %.4f\nset rmargin at screen %.4f\n"
                     "set bmargin at screen %.4f\nset tmargin at screen %.4f\n%s%s%s\n",
                     area->left / FC_PAGE_WIDTH_PX, area->right / FC_PAGE_WIDTH_PX,
                     area->bottom / canvas->height_px, area->top / canvas->height_px,
                     canvas->settings.bytes, canvas->data.bytes, canvas->plots.bytes);
}

fc_status fc_gnuplot_script(const fc_figure *figure, fc_image_format format, fc_buffer *script,
                            fc_error *error) {
    if (figure->arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    fc_canvas canvas = {.figure = figure, .x.axis = &figure->x, .y.axis = &figure->y};
    const bool drawn = drawers[figure->kind](&canvas);
    const bool exhausted = canvas.arena.exhausted || canvas.settings.exhausted ||
                           canvas.data.exhausted || canvas.plots.exhausted;
    if (drawn && !exhausted) {
        write_script(&canvas, format, script);
    }
    fc_arena_free(&canvas.arena);
    fc_buffer_free(&canvas.settings);
    fc_buffer_free(&canvas.data);
    fc_buffer_free(&canvas.plots);
    if (exhausted || script->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    return drawn ? FC_OK : FC_NO_ANSWER(error, "there is nothing to draw: no point has a value");
}

/* -d keeps the user's start-up files from changing the picture. Returns an errno value. */
static int spawn(FILE *input, const int output[2], FILE *complaints, pid_t *child) {
    char *const arguments[] = {"gnuplot", "-d", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(complaints), STDERR_FILENO);
    posix_spawn_file_actions_addclose(&actions, output[0]);
    const int problem = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

static void read_all(int descriptor, fc_buffer *bytes) {
    enum { CHUNK_BYTES = 1 << 16 };
    for (char *end; (end = fc_buffer_reserve(bytes, CHUNK_BYTES)) != NULL;) {
        const ssize_t count = read(descriptor, end, CHUNK_BYTES);
        if (count <= 0) {
            return;
        }
        fc_buffer_commit(bytes, (size_t)count);
    }
}

static bool is_whole(const fc_buffer *image, const char *trailer) {
    enum { MOST_AFTER_TRAILER = 8 };
    const size_t length = strlen(trailer);
    for (size_t after = 0; after <= MOST_AFTER_TRAILER && after + length <= image->length;
         after++) {
        if (memcmp(image->bytes + image->length - after - length, trailer, length) == 0) {
            return true;
        }
    }
    return false;
}

static fc_status report_failure(int wait_status, FILE *complaints, fc_error *error) {
    char text[FC_MESSAGE_BYTES / 2] = "";
    fseek(complaints, 0, SEEK_SET);
    text[fread(text, 1, sizeof text - 1, complaints)] = '\0';
    fc_text_keep_valid_utf8(text);
    const char *said = fc_text_trim(text);
    const char *colon = said[0] != '\0' ? ": " : "";
    if (WIFSIGNALED(wait_status)) {
        return FC_FAIL(error, "gnuplot was ended by signal %d%s%s", WTERMSIG(wait_status), colon,
                       said);
    }
    if (wait_status != 0) {
        return FC_FAIL(error, "gnuplot failed with exit status %d%s%s", WEXITSTATUS(wait_status),
                       colon, said);
    }
    return FC_FAIL(error, "gnuplot gave an incomplete picture%s%s", colon, said);
}

static fc_status run(FILE *input, FILE *complaints, fc_image_format format, fc_buffer *image,
                     fc_error *error) {
    int output[2];
    if (pipe(output) != 0) {
        return FC_FAIL(error, "cannot start gnuplot: %s", strerror(errno));
    }
    pid_t child = 0;
    const int problem = spawn(input, output, complaints, &child);
    close(output[1]);
    read_all(output[0], image);
    close(output[0]);
    if (problem == ENOENT) {
        return FC_NO_ANSWER(error, "pictures need gnuplot, which is not installed; its package is "
                                   "gnuplot-nox on Debian and Ubuntu, and gnuplot elsewhere");
    }
    int wait_status = 0;
    if (problem != 0 || waitpid(child, &wait_status, 0) < 0) {
        return FC_FAIL(error, "cannot run gnuplot: %s", strerror(problem != 0 ? problem : errno));
    }
    if (image->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    const bool succeeded = wait_status == 0 && is_whole(image, formats[format].trailer);
    return succeeded ? FC_OK : report_failure(wait_status, complaints, error);
}

/* The script and the complaints go through unnamed files, so that neither side can block. */
fc_status fc_gnuplot_run(const fc_buffer *script, fc_image_format format, fc_buffer *image,
                         fc_error *error) {
    FILE *input = tmpfile();
    FILE *complaints = tmpfile();
    const bool ready = input != NULL && complaints != NULL &&
                       fwrite(script->bytes, 1, script->length, input) == script->length &&
                       fseek(input, 0, SEEK_SET) == 0;
    const fc_status status =
        ready ? run(input, complaints, format, image, error)
              : FC_FAIL(error, "cannot write a temporary file for gnuplot: %s", strerror(errno));
    if (input != NULL) {
        fclose(input);
    }
    if (complaints != NULL) {
        fclose(complaints);
    }
    return status;
}
