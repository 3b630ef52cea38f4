/* A check's verdicts, for people. */
#include <math.h>

#include "calibration/check/causes.h"
#include "calibration/check/check.h"
#include "calibration/check/words.h"
#include "core/text.h"

enum { MOST_DESCRIBED = 20, MOST_ADVISED = 32 };
static const double TENTHS_OF_PERCENT = 1000;

static fc_cell share(double value) {
    return fc_number(round(TENTHS_OF_PERCENT * fc_max(0, value)) / TENTHS_OF_PERCENT,
                     FC_UNIT_FRACTION);
}

static fc_cell speed(const fc_sweep *sweep, fc_size_band band, double time_s) {
    const double busbw = fc_band_busbw(sweep, band, time_s);
    return band == FC_SIZES_SMALL || fc_is_absent(busbw) ? fc_number(time_s, FC_UNIT_SECONDS)
                                                         : fc_number(busbw, FC_UNIT_BYTES_PER_S);
}

static void describe_band(const fc_sweep *sweep, fc_size_band index, fc_document *document) {
    const fc_band_verdict *band = &sweep->bands[index];
    const fc_check_point *median = &band->median;
    const fc_cell sizes =
        band->to_bytes == 0 ? fc_text("its own")
        : band->from_bytes == band->to_bytes
            ? fc_doc_format(document, "%s", fc_show(band->to_bytes, FC_UNIT_BYTES).text)
            : fc_doc_format(document, "%s to %s", fc_show(band->from_bytes, FC_UNIT_BYTES).text,
                            fc_show(band->to_bytes, FC_UNIT_BYTES).text);
    FC_DOC_ROW(document, sizes, fc_text(fc_band_fails(sweep, index) ? "FAIL" : "pass"),
               fc_number(median->size_bytes > 0 ? median->size_bytes : FC_ABSENT, FC_UNIT_BYTES),
               speed(sweep, index, median->row->measured_s),
               speed(sweep, index, median->predicted_s), share(fc_shortfall(median)),
               share(fc_allowed_shortfall(median)));
}

static void note_limits(const fc_check *check, const fc_sweep *sweep, fc_document *document) {
    const fc_band_verdict *largest = &sweep->bands[FC_SIZES_LARGEST];
    if (sweep->unjudged_rows > 0) {
        FC_DOC_NOTE(document, "%zu of its rows %s not judged: %s.", sweep->unjudged_rows,
                    sweep->unjudged_rows == 1 ? "was" : "were", sweep->unjudged_reason);
    }
    if (sweep->point_count == 0 || fc_sweep_broke(sweep)) {
        return;
    }
    if (sweep->is_unmeasured && !check->has_own_tolerance) {
        FC_DOC_NOTE(document, "It crosses a link that no public measurement stands behind, so its "
                              "tolerance is wider.");
    }
    if (sweep->lags_peers) {
        FC_DOC_NOTE(document, "It is held to like runs on other nodes, which are faster.");
    }
    if (largest->rows == 0 && !fc_sweep_is_link_test(sweep) && sweep->busbw_factor > 0) {
        FC_DOC_NOTE(document, "It has no size of 1 GiB or more, where a missing NIC shows; run "
                              "nccl-tests with -e 8G.");
    }
    if (largest->rows > 0 && fc_point_needs_fallback(&largest->median)) {
        FC_DOC_NOTE(document,
                    "It passes at the speed of a ring, which a healthy library may choose. The "
                    "forecast is of a faster algorithm; if that is NVLS and the order promises it, "
                    "set scale_up.nvls=on.");
    }
    if (largest->rows > 0 &&
        fc_shortfall(&largest->median) < -2 * fc_band_rules[FC_SIZES_LARGEST].tolerance) {
        FC_DOC_NOTE(document,
                    "It beats the forecast by %s, so the scenario may describe less than "
                    "was built, and a fault could pass.",
                    fc_show(-fc_shortfall(&largest->median), FC_UNIT_FRACTION).text);
    }
}

static void describe_sweep(const fc_check *check, const fc_sweep *sweep, fc_document *document) {
    const unsigned clues = sweep->notes->clues;
    if (sweep->first == NULL) {
        FC_DOC_HEADING(document, "%s: %s", sweep->id,
                       fc_sweep_broke(sweep) ? "FAIL" : "not judged");
        FC_DOC_SAY(document, "Line %zu has %s.", sweep->notes->line, sweep->unjudged_reason);
        return;
    }
    if (fc_sweep_is_link_test(sweep)) {
        FC_DOC_HEADING(
            document, "%s: %s over %s%s%s%s", sweep->id, sweep->operation,
            sweep->nics_per_node > 1
                ? fc_doc_format(document, "%lld rails of ", (long long)sweep->nics_per_node).text
                : "",
            sweep->link, (clues & FC_CLUE_GPU_MEMORY) != 0 ? ", from GPU memory" : "",
            (clues & FC_CLUE_TWO_WAY) != 0 ? ", each of two ways" : "");
    } else {
        FC_DOC_HEADING(document, "%s: %s on %s %s GPUs in %s node%s, over %s", sweep->id,
                       sweep->operation, fc_show((double)sweep->gpus, FC_UNIT_COUNT).text,
                       sweep->gpu.text, fc_show((double)sweep->nodes, FC_UNIT_COUNT).text,
                       sweep->nodes == 1 ? "" : "s", sweep->link);
    }
    if (sweep->point_count > 0) {
        FC_DOC_TABLE(document, "Sizes", "Verdict", "At", "Measured", "Forecast", "Shortfall",
                     "Allowed");
    }
    for (fc_size_band band = 0; band <= FC_SIZES_LARGEST; band++) {
        if (sweep->bands[band].rows > 0) {
            describe_band(sweep, band, document);
        }
    }
    note_limits(check, sweep, document);
}

/* The causes that have been named, each once. */
typedef struct {
    const fc_cause *at[MOST_ADVISED];
    size_t count;
} named_causes;

static bool is_new(named_causes *named, const fc_cause *cause) {
    for (size_t i = 0; i < named->count; i++) {
        if (named->at[i] == cause) {
            return false;
        }
    }
    named->at[named->count++] = cause;
    return true;
}

static void tell_stated(const fc_sweep *sweep, const fc_cause *cause, fc_document *document) {
    if (fc_sweep_broke(sweep)) {
        FC_DOC_SAY(document, "In %s, %s: %s.", sweep->id, cause->name, sweep->notes->symptom);
    } else if (cause == fc_cause_of(FC_MISSING_NIC)) {
        FC_DOC_SAY(document, "The log of %s shows %s: it names %lld NIC%s of %lld.", sweep->id,
                   cause->name, (long long)sweep->notes->named_nics,
                   sweep->notes->named_nics == 1 ? "" : "s", (long long)sweep->nics_per_node);
    } else {
        FC_DOC_SAY(document, "The log of %s shows %s.", sweep->id, cause->name);
    }
}

static void tell_suspects(const fc_cluster *cluster, fc_document *document) {
    if (cluster->suspect_count == 0) {
        return;
    }
    bool has_tie = false;
    FC_DOC_TABLE(document, "Slow node", "Failed runs");
    for (size_t i = 0; i < cluster->suspect_count; i++) {
        const fc_suspect *suspect = &cluster->suspects[i];
        has_tie |= suspect->host_count > 1;
        FC_DOC_ROW(document, fc_text(fc_suspect_text(suspect, &document->arena)),
                   fc_count((int64_t)suspect->failed_runs));
    }
    if (has_tie) {
        FC_DOC_SAY(document, "Nodes in one row only ever failed together: run each with a node "
                             "that passed.");
    }
}

static void tell_diagnosis(const fc_cluster *cluster, fc_document *document) {
    named_causes named = {0};
    bool follows_stated = false;
    bool has_plateau = false;
    FC_DOC_HEADING(document, "Diagnosis%s%s", cluster->name != NULL ? " of " : "",
                   cluster->name != NULL ? cluster->name : "");
    for (size_t i = 0; i < cluster->sweep_count; i++) {
        const fc_sweep *sweep = cluster->sweeps[i];
        has_plateau |= sweep->shares_causes && sweep->bands[FC_SIZES_LARGEST].is_slow;
        follows_stated |= sweep->shares_causes && sweep->stated.count > 0;
        for (size_t c = 0; c < sweep->stated.count; c++) {
            if (is_new(&named, sweep->stated.at[c])) {
                tell_stated(sweep, sweep->stated.at[c], document);
            }
        }
    }
    if (has_plateau && !follows_stated && cluster->inferred.at[0] != fc_cause_of(FC_HIGH_LATENCY)) {
        FC_DOC_SAY(document,
                   "The shortfall holds at the largest sizes, so it is one of bandwidth.");
    }
    if (cluster->inferred.count > 0) {
        char rivals[FC_MESSAGE_BYTES] = "";
        for (size_t c = 1; c < cluster->inferred.count; c++) {
            fc_text_append(rivals, sizeof rivals, "%s%s%s",
                           c == 1 ? " These runs cannot tell it from: " : "; ",
                           cluster->inferred.at[c]->name,
                           c + 1 == cluster->inferred.count ? "." : "");
        }
        FC_DOC_SAY(document, "%s: %s.%s",
                   follows_stated ? "That does not explain it all. The next suspect"
                                  : "Likely cause",
                   cluster->inferred.at[0]->name, rivals);
    }
    for (size_t c = 0; c < cluster->inferred.count; c++) {
        is_new(&named, cluster->inferred.at[c]);
    }
    tell_suspects(cluster, document);
    FC_DOC_HEADING(document, "Where to look");
    for (size_t i = 0; i < named.count; i++) {
        FC_DOC_SAY(document, "For %s: %s", named.at[i]->name, named.at[i]->advice);
    }
}

static void tell_gaps(const fc_cluster *cluster, fc_document *document) {
    const fc_gaps *gaps = &cluster->gaps;
    if (gaps->count > 0) {
        FC_DOC_HEADING(document, "What went untested%s%s", cluster->name != NULL ? " in " : "",
                       cluster->name != NULL ? cluster->name : "");
    }
    for (size_t i = 0; i < gaps->count; i++) {
        FC_DOC_SAY(document, "%s", gaps->at[i].what);
        if (gaps->at[i].command != NULL) {
            fc_doc_add(document, FC_BLOCK_COMMAND, "%s", gaps->at[i].command);
        }
    }
}

void fc_check_describe(const fc_check *check, fc_document *document) {
    const char *sweeps = check->judged == 1 ? "sweep" : "sweeps";
    char unjudged[FC_MESSAGE_BYTES] = "";
    if (check->count > check->judged) {
        fc_text_append(unjudged, sizeof unjudged, " %zu more could not be judged.",
                       check->count - check->judged);
    }
    if (check->failed > 0) {
        FC_DOC_SAY(document, "FAIL: %zu of %zu %s did not deliver the forecast.%s", check->failed,
                   check->judged, sweeps, unjudged);
    } else {
        FC_DOC_SAY(document, "PASS: %zu of %zu %s delivered the forecast.%s", check->judged,
                   check->judged, sweeps, unjudged);
    }
    const bool shows_all = check->count - check->failed <= MOST_DESCRIBED;
    for (const fc_cluster *cluster = check->clusters;
         cluster < check->clusters + check->cluster_count; cluster++) {
        for (size_t i = 0; i < cluster->sweep_count; i++) {
            if (shows_all || fc_sweep_fails(cluster->sweeps[i])) {
                describe_sweep(check, cluster->sweeps[i], document);
            }
        }
        if (cluster->failed > 0) {
            tell_diagnosis(cluster, document);
        }
        tell_gaps(cluster, document);
    }
    FC_DOC_NOTE(document,
                "Each band is judged at the size of its median shortfall; bandwidths are busbw.%s",
                shows_all ? "" : " --format csv also lists the sweeps that did not fail.");
}
