#include "studies/train/failures.h"

#include "core/text.h"

static const char *const cause_labels[FC_FAILURE_CAUSES] = {
    [FC_FAILURE_GPU] = "GPUs", [FC_FAILURE_HOST] = "hosts",   [FC_FAILURE_SOFTWARE] = "software",
    [FC_FAILURE_NIC] = "NICs", [FC_FAILURE_CABLE] = "cables", [FC_FAILURE_SWITCH] = "switches",
};

/* Causes behind fewer of the failures than this would show as 0%. */
static const double least_share = 0.005;

void fc_failures_describe(const fc_job_goodput *goodput, double days, fc_document *document) {
    if (fc_is_absent(goodput->mtbf_s)) {
        return;
    }
    char causes[160] = "";
    for (size_t cause = 0; cause < FC_FAILURE_CAUSES; cause++) {
        const double share = goodput->failures_per_s[cause] * goodput->mtbf_s;
        if (share > least_share) {
            fc_text_append(causes, sizeof causes, "%s%s %.0f%%", *causes != '\0' ? ", " : "",
                           cause_labels[cause], 100 * share);
        }
    }
    const double expected = days * FC_SECONDS_PER_DAY * (1 - goodput->restarting) / goodput->mtbf_s;
    fc_doc_fact(document, "Failures",
                fc_doc_format(document, "%s expected: %s",
                              expected < 0.1 ? "under 0.1" : fc_show(expected, FC_UNIT_NONE).text,
                              causes));
}
