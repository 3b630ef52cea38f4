#include "studies/figures/figures.h"

static const fc_figure_recipe no_figures[] = {{0}};

static const struct {
    const fc_study *study;
    const fc_figure_recipe *recipes;
} figures_by_study[] = {
    {&fc_link_study, no_figures},
};

const fc_figure_recipe *fc_figures_of(const fc_study *study) {
    for (size_t i = 0; i < FC_COUNT_OF(figures_by_study); i++) {
        if (figures_by_study[i].study == study) {
            return figures_by_study[i].recipes;
        }
    }
    return no_figures;
}
