/* Text on a picture: how wide it is, how it is cut or wrapped, and how gnuplot is given it. */
#ifndef FC_REPORTS_PLOT_LETTERING_H
#define FC_REPORTS_PLOT_LETTERING_H

#include "core/arena.h"

enum { FC_FONT_PX = 14, FC_TITLE_FONT_PX = 18, FC_LINE_PX = 18 };

/* An estimate, a little on the wide side, for Arial and its stand-ins at FC_FONT_PX. */
double fc_lettering_width(const char *text);

/* The text, cut short with "..." if it is wider than `width_px`. */
const char *fc_lettering_shorten(fc_arena *arena, const char *text, double width_px);

/* Breaks the text at newlines and spaces into at most `most` lines, and returns how many. */
size_t fc_lettering_wrap(fc_arena *arena, const char *text, double width_px, const char **lines,
                         size_t most);

/* The text as a gnuplot string that can be nothing but text. */
const char *fc_lettering_quote(fc_arena *arena, const char *text);

/* The same for a tick label, which gnuplot also reads as a format. */
const char *fc_lettering_quote_tick(fc_arena *arena, const char *text);

#endif
