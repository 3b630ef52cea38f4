#include "studies/figures/figures.h"

static const struct {
    const fc_study *study;
    const fc_figure_recipe *recipes;
} figures_by_study[] = {
    {&fc_link_study, fc_link_figures},
    {&fc_topology_study, fc_topology_figures},
    {&fc_collective_study, fc_collective_figures},
    {&fc_optical_study, fc_optical_figures},
    {&fc_train_study, fc_train_figures},
    {&fc_workload_study, fc_workload_figures},
    {&fc_plan_study, fc_plan_figures},
};

const fc_figure_recipe *fc_figures_of(const fc_study *study) {
    for (size_t i = 0; i < FC_COUNT_OF(figures_by_study); i++) {
        if (figures_by_study[i].study == study) {
            return figures_by_study[i].recipes;
        }
    }
    return NULL;
}
