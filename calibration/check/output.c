/* A check's verdicts, for people and as rows. */
#include "calibration/check/check.h"

#include <math.h>

#include "core/text.h"

enum { MOST_DESCRIBED_PASSES = 20 };
static const double PERCENT = 100;
static const double TENTHS_OF_PERCENT = 1000;

static const char *const column_names[] = {"id",
                                           "op",
                                           "gpus",
                                           "band",
                                           "verdict",
                                           "shortfall_pct",
                                           "tolerance_pct",
                                           "cause",
                                           "rows",
                                           "min_size_bytes",
                                           "max_size_bytes",
                                           "size_bytes",
                                           "measured_s",
                                           "predicted_s",
                                           "measured_busbw_bytes_per_s",
                                           "predicted_busbw_bytes_per_s"};

enum { COLUMNS = FC_COUNT_OF(column_names), CAUSE_COLUMN = 7 };

static const char *id_of(const fc_sweep_verdict *sweep, fc_arena *arena) {
    const fc_measurement *row = sweep->first;
    return row->id != NULL ? row->id : fc_arena_format(arena, "%s:%zu", row->file, row->line);
}

static bool is_judged(const fc_sweep_verdict *sweep) {
    size_t rows = 0;
    for (size_t band = 0; band < FC_SIZE_BANDS; band++) {
        rows += sweep->bands[band].rows;
    }
    return rows > 0;
}

static fc_cell causes_of(const fc_diagnosis *diagnosis, fc_arena *arena) {
    char text[FC_MESSAGE_BYTES] = "";
    for (size_t i = 0; i < diagnosis->count; i++) {
        fc_text_append(text, sizeof text, "%s%s", i > 0 ? " or " : "", diagnosis->causes[i]->name);
    }
    return fc_text(diagnosis->count > 0 ? fc_arena_copy(arena, text) : NULL);
}

static fc_cell busbw(const fc_sweep_verdict *sweep, const fc_band_verdict *band, double time_s) {
    const double bytes = sweep->busbw_factor * band->median.size_bytes;
    return fc_number(bytes > 0 ? bytes / time_s : FC_ABSENT, FC_UNIT_BYTES_PER_S);
}

static void fill_row(const fc_sweep_verdict *sweep, size_t index, fc_arena *arena, fc_cell *cells) {
    const fc_band_verdict *band = &sweep->bands[index];
    const fc_check_point *median = &band->median;
    const fc_cell row[COLUMNS] = {fc_text(id_of(sweep, arena)),
                                  fc_text(sweep->operation),
                                  fc_count(sweep->gpus),
                                  fc_text(fc_band_rules[index].name),
                                  fc_text(band->fails ? "fail" : "pass"),
                                  fc_number(PERCENT * fc_shortfall(median), FC_UNIT_PERCENT),
                                  fc_number(PERCENT * band->tolerance, FC_UNIT_PERCENT),
                                  causes_of(&band->diagnosis, arena),
                                  fc_count((int64_t)band->rows),
                                  fc_number(band->from_bytes, FC_UNIT_BYTES),
                                  fc_number(band->to_bytes, FC_UNIT_BYTES),
                                  fc_number(median->size_bytes, FC_UNIT_BYTES),
                                  fc_number(median->row->measured_s, FC_UNIT_SECONDS),
                                  fc_number(median->predicted_s, FC_UNIT_SECONDS),
                                  busbw(sweep, band, median->row->measured_s),
                                  busbw(sweep, band, median->predicted_s)};
    memcpy(cells, row, sizeof row);
}

static void fill_unjudged_row(const fc_sweep_verdict *sweep, fc_arena *arena, fc_cell *cells) {
    const fc_cell start[] = {fc_text(id_of(sweep, arena)), fc_text(sweep->operation),
                             fc_count(sweep->gpus), fc_text(NULL), fc_text("skipped")};
    for (size_t i = 0; i < COLUMNS; i++) {
        cells[i] = i < FC_COUNT_OF(start) ? start[i] : fc_text(NULL);
    }
    cells[CAUSE_COLUMN] = fc_text(sweep->unjudged_reason);
}

fc_status fc_check_rows(const fc_check *check, fc_arena *arena, fc_check_table *table,
                        fc_error *error) {
    fc_cell *cells = fc_arena_alloc(arena, check->count * FC_SIZE_BANDS, COLUMNS * sizeof *cells);
    if (cells == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    size_t rows = 0;
    for (const fc_sweep_verdict *sweep = check->sweeps; sweep < check->sweeps + check->count;
         sweep++) {
        for (size_t band = 0; band < FC_SIZE_BANDS; band++) {
            if (sweep->bands[band].rows > 0) {
                fill_row(sweep, band, arena, &cells[COLUMNS * rows++]);
            }
        }
        if (!is_judged(sweep)) {
            fill_unjudged_row(sweep, arena, &cells[COLUMNS * rows++]);
        }
    }
    *table = (fc_check_table){column_names, COLUMNS, cells, rows};
    return arena->exhausted ? FC_OUT_OF_MEMORY(error) : (fc_status)FC_OK;
}

static void describe_band(const fc_sweep_verdict *sweep, size_t index, fc_document *document) {
    const fc_band_verdict *band = &sweep->bands[index];
    const fc_check_point *median = &band->median;
    const bool shows_time = index == FC_SIZES_SMALL;
    const double measured_s = median->row->measured_s;
    const fc_cell sizes =
        band->from_bytes == band->to_bytes
            ? fc_doc_format(document, "%s", fc_show(band->to_bytes, FC_UNIT_BYTES).text)
            : fc_doc_format(document, "%s to %s", fc_show(band->from_bytes, FC_UNIT_BYTES).text,
                            fc_show(band->to_bytes, FC_UNIT_BYTES).text);
    FC_DOC_ROW(
        document, sizes, fc_text(band->fails ? "FAIL" : "pass"),
        fc_number(median->size_bytes, FC_UNIT_BYTES),
        shows_time ? fc_number(measured_s, FC_UNIT_SECONDS) : busbw(sweep, band, measured_s),
        shows_time ? fc_number(median->predicted_s, FC_UNIT_SECONDS)
                   : busbw(sweep, band, median->predicted_s),
        fc_number(round(TENTHS_OF_PERCENT * fc_max(0, fc_shortfall(median))) / TENTHS_OF_PERCENT,
                  FC_UNIT_FRACTION),
        fc_number(band->tolerance, FC_UNIT_FRACTION),
        causes_of(&band->diagnosis, &document->arena));
}

static void note_limits(const fc_sweep_verdict *sweep, fc_document *document) {
    const fc_band_verdict *largest = &sweep->bands[FC_SIZES_LARGEST];
    if (sweep->unjudged_rows > 0) {
        FC_DOC_NOTE(document, "%zu of its rows %s not judged: %s.", sweep->unjudged_rows,
                    sweep->unjudged_rows == 1 ? "was" : "were", sweep->unjudged_reason);
    }
    if (is_judged(sweep) && largest->rows == 0 && sweep->first->kind == FC_MEASURED_COLLECTIVE &&
        sweep->busbw_factor > 0) {
        FC_DOC_NOTE(document, "It has no size of 1 GiB or more, where a missing NIC shows; run "
                              "nccl-tests with -e 8G.");
    }
    if (largest->rows > 0 &&
        fc_shortfall(&largest->median) < -2 * fc_band_rules[FC_SIZES_LARGEST].tolerance) {
        FC_DOC_NOTE(document,
                    "It beats the forecast by %s, so the scenario may describe less than "
                    "was built, and a fault could pass.",
                    fc_show(-fc_shortfall(&largest->median), FC_UNIT_FRACTION).text);
    }
}

static void describe_sweep(const fc_sweep_verdict *sweep, fc_document *document) {
    const char *id = id_of(sweep, &document->arena);
    if (sweep->first->kind == FC_MEASURED_LINK) {
        FC_DOC_HEADING(document, "%s: %s over %s", id != NULL ? id : "", sweep->operation,
                       sweep->link);
    } else {
        FC_DOC_HEADING(document, "%s: %s on %s %s GPUs in %s node%s, over %s", id != NULL ? id : "",
                       sweep->operation, fc_show((double)sweep->gpus, FC_UNIT_COUNT).text,
                       sweep->gpu.text, fc_show((double)sweep->nodes, FC_UNIT_COUNT).text,
                       sweep->nodes == 1 ? "" : "s", sweep->link);
    }
    if (is_judged(sweep)) {
        FC_DOC_TABLE(document, "Sizes", "Verdict", "At", "Measured", "Forecast", "Shortfall",
                     "Allowed", "Likely cause");
    }
    for (size_t band = 0; band < FC_SIZE_BANDS; band++) {
        if (sweep->bands[band].rows > 0) {
            describe_band(sweep, band, document);
        }
    }
    note_limits(sweep, document);
}

/* Each cause that was named, once. */
static void advise(const fc_check *check, fc_document *document) {
    const fc_cause **told = NULL;
    size_t count = 0;
    FC_DOC_HEADING(document, "Where to look");
    for (size_t at = 0; at < check->count * FC_SIZE_BANDS; at++) {
        const fc_diagnosis *diagnosis =
            &check->sweeps[at / FC_SIZE_BANDS].bands[at % FC_SIZE_BANDS].diagnosis;
        for (size_t i = 0; i < diagnosis->count; i++) {
            size_t seen = 0;
            while (seen < count && told[seen] != diagnosis->causes[i]) {
                seen++;
            }
            if (seen < count) {
                continue;
            }
            told = fc_arena_grow(&document->arena, told, count, sizeof(const fc_cause *));
            if (told == NULL) {
                return;
            }
            told[count++] = diagnosis->causes[i];
            FC_DOC_SAY(document, "For %s: %s", told[seen]->name, told[seen]->advice);
        }
    }
}

void fc_check_describe(const fc_check *check, fc_document *document) {
    const char *sweeps = check->judged == 1 ? "sweep" : "sweeps";
    if (check->failed > 0) {
        FC_DOC_SAY(document, "FAIL: %zu of %zu %s did not deliver the forecast.", check->failed,
                   check->judged, sweeps);
    } else {
        FC_DOC_SAY(document, "PASS: %zu of %zu %s delivered the forecast.", check->judged,
                   check->judged, sweeps);
    }
    const bool shows_all = check->count - check->failed <= MOST_DESCRIBED_PASSES;
    for (size_t i = 0; i < check->count; i++) {
        if (shows_all || check->sweeps[i].fails) {
            describe_sweep(&check->sweeps[i], document);
        }
    }
    if (check->failed > 0) {
        advise(check, document);
    }
    FC_DOC_NOTE(document,
                "Each band is judged at the size of its median shortfall; bandwidths are busbw.%s",
                shows_all ? "" : " --format csv also lists the sweeps that did not fail.");
}
