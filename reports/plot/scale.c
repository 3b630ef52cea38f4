#include "reports/plot/scale.h"

#include <math.h>
#include <string.h>

/* A range narrower than this share of its values is drawn as a constant. */
static const double narrowest_range = 1e-6;

static double forward(const fc_scale *scale, double value) {
    return scale->axis->is_log ? log(value) : value;
}

static double backward(const fc_scale *scale, double place) {
    return scale->axis->is_log ? exp(place) : place;
}

bool fc_scale_accepts(const fc_scale *scale, double value) {
    const double largest = 1e250;
    return fabs(value) < largest && (!scale->axis->is_log || value > 1 / largest);
}

void fc_scale_include(fc_scale *scale, double value) {
    if (!fc_scale_accepts(scale, value)) {
        return;
    }
    value = scale->axis->floor != 0 ? fc_max(value, scale->axis->floor) : value;
    value = scale->axis->ceiling != 0 ? fc_min(value, scale->axis->ceiling) : value;
    scale->low = scale->has_data ? fc_min(scale->low, value) : value;
    scale->high = scale->has_data ? fc_max(scale->high, value) : value;
    scale->has_data = true;
}

static void open_constant_range(fc_scale *scale) {
    if (scale->high - scale->low > narrowest_range * fabs(scale->high)) {
        return;
    }
    const double reach = scale->high != 0 ? fabs(scale->high) / 2 : 1;
    scale->low -= scale->low != 0 ? reach : 0;
    scale->high += reach;
}

void fc_scale_pad(fc_scale *scale, double below, double above) {
    for (size_t i = 0; i < scale->axis->mark_count; i++) {
        fc_scale_include(scale, scale->axis->marks[i].at);
    }
    open_constant_range(scale);
    const double low = forward(scale, scale->low);
    const double high = forward(scale, scale->high);
    if (scale->low != 0 && scale->low != scale->axis->floor) {
        scale->low = backward(scale, low - below * (high - low));
    }
    if (scale->high != scale->axis->ceiling) {
        scale->high = backward(scale, high + above * (high - low));
    }
}

double fc_scale_pixel(const fc_scale *scale, double value) {
    const double low = forward(scale, scale->low);
    const double share = (forward(scale, value) - low) / (forward(scale, scale->high) - low);
    return scale->start_px + share * (scale->end_px - scale->start_px);
}

bool fc_scale_shows(const fc_scale *scale, double value) {
    return value >= scale->low && value <= scale->high;
}

static void add_tick(fc_scale *scale, double at, const char *label) {
    const bool advances = scale->tick_count == 0 || at != scale->ticks[scale->tick_count - 1].at;
    if (fc_scale_shows(scale, at) && advances && label != NULL &&
        scale->tick_count < FC_MAX_TICKS) {
        scale->ticks[scale->tick_count++] = (fc_tick){at, label};
    }
}

/* The least of 1, 2 or 5 times a power of ten that reaches `rough`. */
static double round_step(double rough) {
    const double decade = pow(10, floor(log10(rough)));
    const double leading = rough / decade;
    return decade * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

/* Grouped thousands where they are exact, and enough digits to tell close ticks apart elsewhere. */
static const char *number_text(double number, fc_arena *arena) {
    const bool whole = fabs(number - round(number)) < narrowest_range && fabs(number) >= 1;
    return whole ? fc_arena_copy(arena, fc_show(number, FC_UNIT_COUNT).text)
                 : fc_arena_format(arena, "%.8g", number);
}

/* Even ticks in one multiple. A unit such as GB/s goes in the title; $, % and M stay on ticks. */
static void choose_linear_ticks(fc_scale *scale, size_t wanted, fc_arena *arena) {
    const fc_unit unit = scale->axis->unit;
    const fc_multiple multiple =
        fc_unit_multiple(fc_max(fabs(scale->low), fabs(scale->high)) / 2, unit);
    const bool unit_in_title = multiple.suffix[0] == ' ';
    if (unit_in_title) {
        scale->title = fc_arena_format(arena, "%s (%s)", scale->title, multiple.suffix + 1);
    }
    double step = round_step((scale->high - scale->low) / multiple.size / (double)wanted);
    step = unit == FC_UNIT_COUNT ? fc_max(step, 1) : step;
    const double first = ceil(scale->low / multiple.size / step);
    for (size_t i = 0; i <= wanted + 1; i++) {
        const double number = (first + (double)i) * step + 0.0;
        add_tick(scale, number * multiple.size,
                 fc_arena_format(
                     arena, "%s%s%s", unit == FC_UNIT_USD ? "$" : "", number_text(number, arena),
                     unit_in_title || (number == 0 && multiple.size > 1) ? "" : multiple.suffix));
    }
}

/* A tick with its own unit: 10 us, 1 MiB, 1e-12. */
static void add_log_tick(fc_scale *scale, double value, fc_arena *arena) {
    const fc_unit unit = scale->axis->unit;
    const fc_multiple multiple = fc_unit_multiple(value, unit);
    const char *label = fc_arena_copy(arena, fc_show(value, unit).text);
    if (unit == FC_UNIT_SECONDS && value >= 1 && value < 1000) {
        label = fc_arena_format(arena, "%.0f s", value);
    } else if (unit == FC_UNIT_SECONDS && multiple.size > 1) {
        /* Minutes, hours and years are not decimal, so move to a round count of them. */
        const double count = round_step(value / multiple.size / 2);
        value = count * multiple.size;
        label = fc_arena_format(arena, "%s%s", number_text(count, arena), multiple.suffix);
    } else if (unit == FC_UNIT_PROBABILITY && value < 1) {
        const double exponent = floor(log10(value) + narrowest_range);
        label = fc_arena_format(arena, "%.0fe%.0f", value / pow(10, exponent), exponent);
    }
    add_tick(scale, value, label);
}

/* Powers of two for sizes and counts and of ten for the rest, with 2 and 5 if there is room. */
static void choose_log_ticks(fc_scale *scale, size_t wanted, fc_arena *arena) {
    const bool binary = scale->axis->unit == FC_UNIT_BYTES || scale->axis->unit == FC_UNIT_COUNT;
    const double base = binary ? 2 : 10;
    const double powers = log(scale->high / scale->low) / log(base);
    /* For sizes, a stride that divides ten keeps 1 KiB, 1 MiB and 1 GiB among the ticks. */
    const double rough = fc_max(powers / (double)wanted, 1);
    const int stride =
        (int)ceil(scale->axis->unit == FC_UNIT_BYTES ? round_step(rough / 1.4) : rough);
    const bool subdivided = !binary && 3 * powers <= (double)wanted + 1;
    const int first = (int)floor(log(scale->low) / log(base) / stride) * stride;
    for (int power = first; pow(base, power) <= scale->high; power += stride) {
        add_log_tick(scale, pow(base, power), arena);
        if (subdivided) {
            add_log_tick(scale, 2 * pow(base, power), arena);
            add_log_tick(scale, 5 * pow(base, power), arena);
        }
    }
}

void fc_scale_choose_ticks(fc_scale *scale, size_t wanted, fc_arena *arena) {
    const fc_axis *axis = scale->axis;
    scale->title = axis->label != NULL ? axis->label : "";
    for (size_t i = 0; i < axis->tick_count; i++) {
        add_tick(scale, axis->ticks[i].at, axis->ticks[i].label);
    }
    if (axis->tick_count > 0) {
        return;
    }
    if (axis->is_log) {
        choose_log_ticks(scale, wanted, arena);
    }
    if (scale->tick_count < 2) {
        scale->tick_count = 0;
        choose_linear_ticks(scale, wanted, arena);
    }
}

static bool is_roomy(const fc_scale *scale, size_t stride, double spacing_px) {
    for (size_t i = stride; i < scale->tick_count; i += stride) {
        if (fabs(fc_scale_pixel(scale, scale->ticks[i].at) -
                 fc_scale_pixel(scale, scale->ticks[i - stride].at)) < spacing_px) {
            return false;
        }
    }
    return true;
}

void fc_scale_thin_ticks(fc_scale *scale, double spacing_px) {
    size_t stride = 1;
    while (!is_roomy(scale, stride, spacing_px)) {
        stride++;
    }
    size_t kept = 0;
    for (size_t i = 0; i < scale->tick_count; i += stride) {
        scale->ticks[kept++] = scale->ticks[i];
    }
    scale->tick_count = kept;
}
