/* A check's verdicts as rows. */
#include "calibration/check/check.h"
#include "calibration/check/words.h"

static const double PERCENT = 100;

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
                                           "predicted_busbw_bytes_per_s",
                                           "slow_nodes",
                                           "remark"};

enum { COLUMNS = FC_COUNT_OF(column_names), CAUSE_COLUMN = 7, SLOW_NODES_COLUMN = 16 };

static const char *remark_on(const fc_check *check, const fc_sweep *sweep, fc_size_band band,
                             fc_arena *arena) {
    const fc_check_point *median = &sweep->bands[band].median;
    if (fc_sweep_broke(sweep)) {
        return sweep->notes->symptom;
    }
    if (sweep->lags_peers && sweep->bands[band].is_slow) {
        return "slower than like runs on other nodes";
    }
    if (fc_point_needs_fallback(median)) {
        return fc_arena_format(arena, "passes as a %s", fc_algorithm_names[median->fallback]);
    }
    return sweep->is_unmeasured && !check->has_own_tolerance
               ? "wider tolerance for an unmeasured link"
               : NULL;
}

static void fill_band(const fc_check *check, const fc_cluster *cluster, const fc_sweep *sweep,
                      fc_size_band index, fc_arena *arena, fc_cell *cells) {
    const fc_band_verdict *band = &sweep->bands[index];
    const fc_check_point *median = &band->median;
    const bool fails = fc_band_fails(sweep, index);
    const fc_cell row[COLUMNS] = {
        fc_text(sweep->id),
        fc_text(sweep->operation),
        fc_count(sweep->gpus),
        fc_text(fc_band_rules[index].name),
        fc_text(fails ? "fail" : "pass"),
        fc_number(PERCENT * fc_shortfall(median), FC_UNIT_PERCENT),
        fc_number(PERCENT * fc_allowed_shortfall(median), FC_UNIT_PERCENT),
        fc_text(fails ? fc_causes_text(cluster, sweep, arena) : NULL),
        fc_count((int64_t)band->rows),
        fc_number(band->from_bytes, FC_UNIT_BYTES),
        fc_number(band->to_bytes, FC_UNIT_BYTES),
        fc_number(median->size_bytes, FC_UNIT_BYTES),
        fc_number(median->row->measured_s, FC_UNIT_SECONDS),
        fc_number(median->predicted_s, FC_UNIT_SECONDS),
        fc_number(fc_band_busbw(sweep, index, median->row->measured_s), FC_UNIT_BYTES_PER_S),
        fc_number(fc_band_busbw(sweep, index, median->predicted_s), FC_UNIT_BYTES_PER_S),
        fc_text(fails ? fc_slow_nodes_text(cluster, sweep, arena) : NULL),
        fc_text(remark_on(check, sweep, index, arena))};
    memcpy(cells, row, sizeof row);
}

static void fill_bandless(const fc_cluster *cluster, const fc_sweep *sweep, fc_arena *arena,
                          fc_cell *cells) {
    const bool fails = fc_sweep_broke(sweep);
    const fc_cell start[] = {fc_text(sweep->id), fc_text(sweep->operation),
                             sweep->gpus > 0 ? fc_count(sweep->gpus) : fc_text(NULL), fc_text(NULL),
                             fc_text(fails ? "fail" : "skipped")};
    for (size_t i = 0; i < COLUMNS; i++) {
        cells[i] = i < FC_COUNT_OF(start) ? start[i] : fc_text(NULL);
    }
    cells[CAUSE_COLUMN] =
        fc_text(fails ? fc_causes_text(cluster, sweep, arena) : sweep->unjudged_reason);
    cells[SLOW_NODES_COLUMN] = fc_text(fails ? fc_slow_nodes_text(cluster, sweep, arena) : NULL);
    cells[COLUMNS - 1] = fc_text(sweep->notes->symptom);
}

fc_status fc_check_rows(const fc_check *check, fc_arena *arena, fc_check_table *table,
                        fc_error *error) {
    fc_cell *cells = fc_arena_alloc(arena, check->count * FC_SIZE_BANDS, COLUMNS * sizeof *cells);
    if (cells == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    size_t rows = 0;
    for (const fc_cluster *cluster = check->clusters;
         cluster < check->clusters + check->cluster_count; cluster++) {
        for (size_t i = 0; i < cluster->sweep_count; i++) {
            const fc_sweep *sweep = cluster->sweeps[i];
            for (fc_size_band band = 0; band <= FC_SIZES_LARGEST; band++) {
                if (sweep->bands[band].rows > 0) {
                    fill_band(check, cluster, sweep, band, arena, &cells[COLUMNS * rows++]);
                }
            }
            if (sweep->point_count == 0) {
                fill_bandless(cluster, sweep, arena, &cells[COLUMNS * rows++]);
            }
        }
    }
    *table = (fc_check_table){column_names, COLUMNS, cells, rows};
    return arena->exhausted ? FC_OUT_OF_MEMORY(error) : (fc_status)FC_OK;
}
