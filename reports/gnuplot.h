/* Pictures of figures, drawn by gnuplot. It writes to a pipe and never to a file, since it does not
 * report a failed write. */
#ifndef FC_REPORTS_GNUPLOT_H
#define FC_REPORTS_GNUPLOT_H

#include "core/buffer.h"
#include "reports/figure.h"

typedef enum { FC_IMAGE_SVG, FC_IMAGE_PNG, FC_IMAGE_PDF, FC_IMAGE_FORMATS } fc_image_format;

/* The format that a file name's ending asks for. */
fc_status fc_image_format_of(const char *path, fc_image_format *format, fc_error *error);

/* Appends a script that holds its data and writes the picture to standard output.
 * FC_INFEASIBLE if the figure has nothing to draw. */
fc_status fc_gnuplot_script(const fc_figure *figure, fc_image_format format, fc_buffer *script,
                            fc_error *error);

/* Runs the script and fills the empty `image`. FC_INFEASIBLE if gnuplot is not installed, and
 * FC_FAILED if it fails or its picture is cut short. */
fc_status fc_gnuplot_run(const fc_buffer *script, fc_image_format format, fc_buffer *image,
                         fc_error *error);

#endif
