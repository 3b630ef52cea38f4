#include "calibration/check/words.h"

#include "core/text.h"

enum { MOST_NAMED_HOSTS = 8 };

double fc_band_busbw(const fc_sweep *sweep, fc_size_band band, double time_s) {
    const double bytes = sweep->busbw_factor * sweep->bands[band].median.size_bytes;
    return bytes > 0 ? bytes / time_s : FC_ABSENT;
}

const char *fc_causes_text(const fc_cluster *cluster, const fc_sweep *sweep, fc_arena *arena) {
    char text[FC_MESSAGE_BYTES] = "";
    for (size_t i = 0; i < sweep->stated.count; i++) {
        fc_text_append(text, sizeof text, "%s%s", i > 0 ? " and " : "", sweep->stated.at[i]->name);
    }
    for (size_t i = 0; sweep->shares_causes && i < cluster->inferred.count; i++) {
        fc_text_append(text, sizeof text, "%s%s",
                       i > 0             ? " or "
                       : text[0] != '\0' ? "; then "
                                         : "",
                       cluster->inferred.at[i]->name);
    }
    return text[0] != '\0' ? fc_arena_copy(arena, text) : NULL;
}

const char *fc_suspect_text(const fc_suspect *suspect, fc_arena *arena) {
    char text[FC_MESSAGE_BYTES] = "";
    for (size_t i = 0; i < suspect->host_count && i < MOST_NAMED_HOSTS; i++) {
        fc_text_append(text, sizeof text, "%s%s", i > 0 ? " or " : "", suspect->hosts[i]);
    }
    if (suspect->host_count > MOST_NAMED_HOSTS) {
        fc_text_append(text, sizeof text, " or one of %zu more",
                       suspect->host_count - MOST_NAMED_HOSTS);
    }
    fc_text_keep_valid_utf8(text);
    return fc_arena_copy(arena, text);
}

static bool took_part(const fc_suspect *suspect, const fc_run_notes *notes) {
    for (size_t i = 0; i < notes->host_count; i++) {
        if (strcmp(notes->hosts[i], suspect->hosts[0]) == 0) {
            return true;
        }
    }
    return false;
}

const char *fc_slow_nodes_text(const fc_cluster *cluster, const fc_sweep *sweep, fc_arena *arena) {
    char text[FC_MESSAGE_BYTES] = "";
    for (size_t i = 0; sweep->has_slow_node && i < cluster->suspect_count; i++) {
        const fc_suspect *suspect = &cluster->suspects[i];
        const char *name =
            took_part(suspect, sweep->notes) ? fc_suspect_text(suspect, arena) : NULL;
        if (name != NULL) {
            fc_text_append(text, sizeof text, "%s%s", text[0] != '\0' ? " and " : "", name);
        }
    }
    fc_text_keep_valid_utf8(text);
    return text[0] != '\0' ? fc_arena_copy(arena, text) : NULL;
}
