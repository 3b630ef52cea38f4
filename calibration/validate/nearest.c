#include "calibration/validate/nearest.h"

#include <math.h>

#include "analysis/evidence/basis.h"

/* In doublings of the GPU count. Assumed: they only order the runs that are shown. */
static const double other_work = 6, other_gpu_family = 6, other_gpu = 2, other_link = 2;

static double preset_distance(fc_preset_kind kind, const char *name, fc_preset_id own,
                              double to_sibling, double to_stranger) {
    const fc_preset_id other = fc_preset_find(kind, name);
    if (other == own) {
        return 0;
    }
    const bool is_sibling = other != 0 && own != 0 && fc_preset_of(own)->base != 0 &&
                            fc_preset_descends(other, fc_preset_of(own)->base);
    return is_sibling ? to_sibling : to_stranger;
}

static double distance_to(const fc_trial *own, const char *work, const fc_published_run *run) {
    return fabs(log2(run->gpus / own->gpus)) + (strcmp(work, run->work) != 0 ? other_work : 0) +
           preset_distance(FC_PRESET_GPU, run->gpu, own->gpu, other_gpu, other_gpu_family) +
           preset_distance(FC_PRESET_LINK, run->link, own->network_link, other_link / 2,
                           other_link);
}

size_t fc_nearest_runs(const fc_case *input, fc_forecast_kind kind,
                       const fc_published_run *nearest[FC_NEAREST_RUNS]) {
    const fc_trial own = fc_trial_of(input, kind);
    const char *work = fc_forecast_descriptor_of(kind)->work_name(&own);
    double distances[FC_NEAREST_RUNS];
    size_t count = 0;
    for (const fc_published_run *run = fc_published_runs;
         run < fc_published_runs + fc_published_run_count; run++) {
        const double distance = distance_to(&own, work, run);
        if (run->kind != kind || (count == FC_NEAREST_RUNS && distance >= distances[count - 1])) {
            continue;
        }
        size_t place = count < FC_NEAREST_RUNS ? count++ : count - 1;
        for (; place > 0 && distances[place - 1] > distance; place--) {
            distances[place] = distances[place - 1];
            nearest[place] = nearest[place - 1];
        }
        distances[place] = distance;
        nearest[place] = run;
    }
    return count;
}

static fc_cell title_of(fc_preset_kind kind, const char *name) {
    const fc_preset_id preset = fc_preset_find(kind, name);
    return fc_text(preset != 0 ? fc_preset_of(preset)->title : NULL);
}

void fc_nearest_runs_describe(const fc_published_run *const *nearest, size_t count,
                              fc_document *document) {
    FC_DOC_SAY(document, "These published runs are the nearest to this design in work, GPU, "
                         "network and size. Each is the largest of its series, and was predicted "
                         "by a fit that left its publisher out. A time is that of one operation, "
                         "one training step or one token served.");
    FC_DOC_TABLE(document, "Series", "Work", "GPU", "GPUs", "Network", "Measured", "Predicted",
                 "Error");
    for (size_t i = 0; i < count; i++) {
        const fc_published_run *run = nearest[i];
        const fc_accuracy_point *point = &run->point;
        FC_DOC_ROW(
            document, fc_text(point->group), fc_text(run->work), title_of(FC_PRESET_GPU, run->gpu),
            fc_count((int64_t)run->gpus), title_of(FC_PRESET_LINK, run->link),
            fc_number(point->measured_s, FC_UNIT_SECONDS),
            fc_number(point->predicted_s, FC_UNIT_SECONDS),
            fc_doc_format(document, "%+.1f%%", 100 * (point->predicted_s / point->measured_s - 1)));
    }
}
