/* The file that nccl-tests writes under -J holds what it prints. It is turned back into those
 * lines, so that both forms are read alike. */

#include "calibration/logs/formats/nccl.h"
#include "core/buffer.h"

static const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static const char *text_of(const cJSON *object, const char *name, const char *otherwise) {
    const char *text = cJSON_GetStringValue(member(object, name));
    return text != NULL && text[strspn(text, " ")] != '\0' ? text : otherwise;
}

static double number_of(const cJSON *object, const char *name) {
    const cJSON *item = member(object, name);
    return cJSON_IsNumber(item)
               ? item->valuedouble
               : cJSON_IsTrue(item) || strcmp(text_of(object, name, ""), "true") == 0;
}

bool fc_nccl_claims_json(const cJSON *document) {
    return cJSON_IsArray(member(document, "args")) &&
           (member(member(document, "config"), "ngpus") != NULL ||
            member(document, "nccl_version") != NULL);
}

static void write_environment(const cJSON *document, fc_buffer *text) {
    const cJSON *variable = NULL;
    cJSON_ArrayForEach (variable, member(document, "env")) {
        const char *name = variable->string != NULL ? variable->string : "";
        if (cJSON_IsString(variable) &&
            fc_word_starts(*name != '\0' ? name : variable->valuestring, "NCCL_")) {
            fc_buffer_format(text, "%s%s%s\n", name, *name != '\0' ? "=" : "",
                             variable->valuestring);
        }
    }
}

static void write_preamble(const cJSON *document, fc_buffer *text) {
    const cJSON *config = member(document, "config");
    const char *program = cJSON_GetStringValue(cJSON_GetArrayItem(member(document, "args"), 0));
    const double factor = number_of(config, "step_factor");
    fc_buffer_format(text, "Collective test starting: %s\n", program != NULL ? program : "");
    fc_buffer_format(text,
                     "nThread %.0f nGpus %.0f maxBytes %.0f step: %.0f(%s) agg iters: %.0f "
                     "graph: %.0f unalign: %.0f\n%s\n",
                     number_of(config, "nthreads"), fc_max(1, number_of(config, "ngpus")),
                     number_of(config, "maximum_bytes"),
                     factor > 1 ? factor : number_of(config, "step_bytes"),
                     factor > 1 ? "factor" : "bytes", number_of(config, "aggregated_iterations"),
                     number_of(config, "graph"), number_of(config, "unalign"),
                     number_of(config, "blocking_collectives") > 0 ? "Blocking Enabled" : "");
    const cJSON *device = NULL;
    cJSON_ArrayForEach (device, member(config, "devices")) {
        fc_buffer_format(text, "Rank %.0f Group %.0f on %s device %.0f [%s] %s\n",
                         number_of(device, "rank"), number_of(device, "group"),
                         text_of(device, "hostname", "?"), number_of(device, "device"),
                         text_of(device, "device_hex", "?"), text_of(device, "device_info", ""));
    }
}

static void write_timing(const cJSON *timing, fc_buffer *text) {
    fc_buffer_format(text, " %.12g %.2f %.2f",
                     number_of(timing, member(timing, "time") != NULL ? "time" : "cpu_time"),
                     number_of(timing, "alg_bw"), number_of(timing, "bus_bw"));
    if (cJSON_IsNumber(member(timing, "nwrong")) && number_of(timing, "nwrong") >= 0) {
        fc_buffer_format(text, " %.0f", number_of(timing, "nwrong"));
    } else {
        fc_buffer_add_text(text, " N/A");
    }
}

static void write_table(const cJSON *results, fc_buffer *text) {
    const bool times_cpu =
        member(member(cJSON_GetArrayItem(results, 0), "out_of_place"), "cpu_time") != NULL;
    fc_buffer_format(text,
                     "size count type redop root %s algbw busbw #wrong time algbw busbw "
                     "#wrong\n",
                     times_cpu ? "cputime" : "time");
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, results) {
        fc_buffer_format(text, "%.0f %.0f %s %s ", number_of(row, "size"), number_of(row, "count"),
                         text_of(row, "type", "float"), text_of(row, "redop", ""));
        if (cJSON_IsNumber(member(row, "root"))) {
            fc_buffer_format(text, "%.0f", number_of(row, "root"));
        } else {
            fc_buffer_add_text(text, text_of(row, "root", "-1"));
        }
        static const char *const places[] = {"out_of_place", "in_place"};
        for (size_t i = 0; i < FC_COUNT_OF(places); i++) {
            if (cJSON_IsObject(member(row, places[i]))) {
                write_timing(member(row, places[i]), text);
            }
        }
        fc_buffer_add_text(text, "\n");
    }
}

static void write_closing(const cJSON *document, fc_buffer *text) {
    const cJSON *bounds = member(document, "out_of_bounds");
    const cJSON *error = NULL;
    bool has_error = false;
    cJSON_ArrayForEach (error, member(document, "errors")) {
        has_error |= cJSON_IsString(error) && error->valuestring[0] != '\0';
    }
    if (bounds != NULL) {
        fc_buffer_format(text, "Out of bounds values : %s\n",
                         number_of(bounds, "count") > 0 ? "FAILED" : "OK");
    } else if (has_error) {
        fc_buffer_add_text(text, "Test failure\n");
    }
}

fc_status fc_nccl_json_lines(const cJSON *document, size_t number, fc_log_line_reader read,
                             void *state, fc_log_builder *builder) {
    fc_buffer text = {0};
    write_environment(document, &text);
    write_preamble(document, &text);
    write_table(member(document, "results"), &text);
    write_closing(document, &text);
    fc_status status = text.exhausted ? FC_OUT_OF_MEMORY(builder->error) : (fc_status)FC_OK;
    fc_log_line line = {0};
    for (char *cursor = text.bytes; status == FC_OK && fc_log_line_next(&cursor, &line);) {
        line.number = number;
        status = read(state, builder, &line);
    }
    fc_buffer_free(&text);
    return status;
}
