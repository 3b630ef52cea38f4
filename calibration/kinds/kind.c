#include <stdio.h>

#include "calibration/kinds/kinds.h"

const fc_measured_descriptor *fc_measured_descriptor_of(fc_measured_kind kind) {
    static const fc_measured_descriptor *const kinds[FC_MEASURED_KINDS] = {
        [FC_MEASURED_COLLECTIVE] = &fc_measured_collectives,
        [FC_MEASURED_TRAINING] = &fc_measured_training,
        [FC_MEASURED_SERVING] = &fc_measured_serving,
        [FC_MEASURED_LINK] = &fc_measured_links};
    return kinds[kind];
}

fc_column_name fc_figure_column(const char *prefix, const fc_measured_figure *figure,
                                const char *infix) {
    fc_column_name name;
    snprintf(name.text, sizeof name.text, "%s%s%s%s", prefix, figure->stem, infix, figure->suffix);
    return name;
}
