#include "topologies/sketch.h"

size_t fc_drawn_count(int64_t count, size_t most) {
    size_t drawn = 1;
    while (2 * drawn <= most && (int64_t)(2 * drawn) <= count) {
        drawn *= 2;
    }
    return drawn;
}

const char *fc_sketch_text(fc_sketch *sketch, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = fc_arena_vformat(sketch->arena, format, arguments);
    va_end(arguments);
    return text != NULL ? text : "";
}

const char *fc_sketch_count(fc_sketch *sketch, int64_t count, const char *noun) {
    return fc_sketch_text(sketch, "%s %s%s", fc_show((double)count, FC_UNIT_COUNT).text, noun,
                          count == 1 ? "" : "s");
}

void fc_sketch_gpus(fc_sketch *sketch, size_t most_domains) {
    const int64_t all_domains = fc_ceil_div(sketch->gpu_count, sketch->domain_gpus);
    const size_t domains = fc_drawn_count(all_domains, most_domains);
    sketch->gpus = (fc_sketch_row){
        .name = "GPUs",
        .detail = fc_sketch_text(sketch, "%s in all\n%s of %s",
                                 fc_show((double)sketch->gpu_count, FC_UNIT_COUNT).text,
                                 fc_sketch_count(sketch, all_domains, "domain"),
                                 fc_show((double)sketch->domain_gpus, FC_UNIT_COUNT).text),
        .boxes = domains *
                 fc_drawn_count(sketch->domain_gpus, domains == 1 ? FC_DRAWN_PEERS : FC_DRAWN_GPUS),
        .blocks = domains,
        .kind = FC_ROW_GPUS};
}
