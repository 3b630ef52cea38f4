/* Where one input of a sweep moves the result far more than another, lines lie on each other and
 * the rows of a heat map look alike. This redraws such a figure around the smaller effect. */
#ifndef FC_ANALYSIS_FIGURES_SMALLER_EFFECT_H
#define FC_ANALYSIS_FIGURES_SMALLER_EFFECT_H

#include "reports/figure.h"

/* For lines that share their x values, or a heat map filled row by row. Others stay as they are. */
void fc_show_smaller_effect(fc_figure *figure);

#endif
