#include "scenario/quote/quote.h"

#include <math.h>

#include "core/text.h"

const char *const fc_line_kind_names[] = {[FC_LINE_OTHER] = "other",
                                          [FC_LINE_SERVER] = "server",
                                          [FC_LINE_GPU] = "gpu",
                                          [FC_LINE_SERVER_PART] = "server-part",
                                          [FC_LINE_SCALE_UP] = "scale-up",
                                          [FC_LINE_NIC] = "nic",
                                          [FC_LINE_SWITCH] = "switch",
                                          [FC_LINE_TRANSCEIVER] = "transceiver",
                                          [FC_LINE_FIBRE] = "fibre",
                                          [FC_LINE_COPPER_CABLE] = "copper-cable",
                                          [FC_LINE_ACTIVE_CABLE] = "active-cable",
                                          [FC_LINE_OPTICAL_CABLE] = "aoc",
                                          [FC_LINE_STORAGE] = "storage",
                                          [FC_LINE_FRONT_END] = "front-end",
                                          [FC_LINE_MANAGEMENT] = "management",
                                          [FC_LINE_RACKS] = "racks",
                                          [FC_LINE_INSTALLATION] = "installation",
                                          [FC_LINE_LICENCE] = "licence",
                                          [FC_LINE_SUPPORT] = "support",
                                          [FC_LINE_SPARES] = "spares",
                                          [FC_LINE_FREIGHT] = "freight",
                                          [FC_LINE_TAX] = "tax",
                                          [FC_LINE_DISCOUNT] = "discount",
                                          [FC_LINE_OPTION] = "option",
                                          [FC_LINE_TOTAL] = "total",
                                          [FC_LINE_REMARK] = "remark",
                                          NULL};

void fc_quote_add_problem(fc_quote *quote, fc_arena *arena, fc_quote_problem problem,
                          const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    problem.text = fc_arena_vformat(arena, format, arguments);
    va_end(arguments);
    fc_quote_problem *grown =
        fc_arena_grow(arena, quote->problems, quote->problem_count, sizeof problem);
    if (grown != NULL && problem.text != NULL) {
        quote->problems = grown;
        grown[quote->problem_count++] = problem;
    }
}

fc_shown fc_show_cents(double usd) {
    const double cents = round(fabs(usd) * 100);
    fc_shown shown = {""};
    fc_text_append(shown.text, sizeof shown.text, "%s$%s.%02.0f", usd < 0 ? "-" : "",
                   fc_show(floor(cents / 100), FC_UNIT_COUNT).text, fmod(cents, 100));
    return shown;
}
