/* A grid of coloured cells, with their values written in them where there is room. */
#include <stdio.h>

#include "reports/plot/canvas.h"

enum { AREA_HEIGHT_PX = 380, RIGHT_MARGIN_PX = 150, BAR_GAP_PX = 16, BAR_WIDTH_PX = 16 };

/* Five stops of viridis, which keeps its order in grey and for colour-blind readers. */
static const char palette[] = "set palette defined (0 \"#440154\", 1 \"#3B528B\", 2 \"#21918C\", "
                              "3 \"#5EC962\", 4 \"#FDE725\")\n";

static void draw_colour_bar(fc_canvas *canvas, fc_scale *z) {
    enum { TICKS = 7 };
    const fc_box *area = &canvas->area;
    z->start_px = area->bottom;
    z->end_px = area->top;
    fc_scale_choose_ticks(z, TICKS, &canvas->arena);
    fc_canvas_ticks(canvas, "cb", z);
    fc_buffer_add_text(&canvas->settings, palette);
    fc_buffer_format(&canvas->settings,
                     "set colorbox vertical user origin screen %.4f,%.4f size screen %.4f,%.4f "
                     "noborder\nset label %s at screen %.4f,%.4f center rotate by 90\n",
                     (area->right + BAR_GAP_PX) / FC_PAGE_WIDTH_PX,
                     area->bottom / canvas->height_px, (double)BAR_WIDTH_PX / FC_PAGE_WIDTH_PX,
                     (area->top - area->bottom) / canvas->height_px,
                     fc_lettering_quote(&canvas->arena, z->title ? z->title : ""),
                     1 - (double)FC_PAGE_EDGE_PX / FC_PAGE_WIDTH_PX,
                     (area->bottom + area->top) / 2 / canvas->height_px);
}

/* A cell's value. A unit that every cell shares may be left to the colour bar. */
static fc_shown value_text(const fc_scale *z, const fc_heat_cell *cell, bool with_unit) {
    const fc_unit unit = z->axis->unit;
    fc_shown shown = fc_show(cell->value, unit);
    if (cell->label != NULL) {
        snprintf(shown.text, sizeof shown.text, "%s", cell->label);
    } else if (!with_unit &&
               fc_unit_multiple(z->low, unit).size == fc_unit_multiple(z->high, unit).size) {
        shown.text[strcspn(shown.text, " ")] = '\0';
    }
    return shown;
}

static bool values_fit(const fc_canvas *canvas, const fc_scale *z, bool with_unit) {
    const fc_figure *figure = canvas->figure;
    const double width_px = fc_scale_pixel(&canvas->x, 1) - fc_scale_pixel(&canvas->x, 0);
    bool fit = fc_scale_pixel(&canvas->y, 1) - fc_scale_pixel(&canvas->y, 0) >= FC_LINE_PX;
    for (size_t i = 0; fit && i < figure->cell_count; i++) {
        fit = fc_lettering_width(value_text(z, &figure->cells[i], with_unit).text) < width_px;
    }
    return fit;
}

static void write_value(fc_canvas *canvas, const fc_scale *z, const fc_heat_cell *cell,
                        bool with_unit) {
    const double lightest_dark_share = 0.6;
    const bool on_dark = fc_scale_pixel(z, cell->value) - z->start_px <
                         lightest_dark_share * (z->end_px - z->start_px);
    const fc_shown value = value_text(z, cell, with_unit);
    fc_canvas_caption(
        canvas, (fc_caption){value.text, fc_scale_pixel(&canvas->x, (double)cell->column),
                             fc_scale_pixel(&canvas->y, (double)cell->row), FC_ALIGN_CENTRE,
                             .ink = fc_colour_ink(on_dark ? FC_COLOUR_BLACK : FC_COLOUR_PALE)});
}

bool fc_draw_heat_map(fc_canvas *canvas) {
    const fc_figure *figure = canvas->figure;
    fc_scale z = {.axis = &figure->z};
    for (size_t i = 0; i < figure->cell_count; i++) {
        fc_scale_include(&z, figure->cells[i].value);
    }
    if (!z.has_data) {
        return false;
    }
    fc_scale_pad(&z, 0, 0);
    canvas->x.low = canvas->y.low = -0.5;
    canvas->x.high = (double)figure->x.tick_count - 0.5;
    canvas->y.high = (double)figure->y.tick_count - 0.5;
    fc_canvas_open_with_axes(canvas, AREA_HEIGHT_PX, RIGHT_MARGIN_PX);
    draw_colour_bar(canvas, &z);
    const bool with_unit = values_fit(canvas, &z, true);
    const bool with_values = values_fit(canvas, &z, with_unit);
    fc_buffer_add_text(&canvas->data, "$cells << END\n");
    for (size_t i = 0; i < figure->cell_count; i++) {
        const fc_heat_cell *cell = &figure->cells[i];
        if (fc_scale_accepts(&z, cell->value)) {
            fc_buffer_format(&canvas->data, "%zu %zu %.9g\n", cell->column, cell->row, cell->value);
            if (with_values) {
                write_value(canvas, &z, cell, with_unit);
            }
        }
    }
    fc_buffer_add_text(&canvas->data, "END\n");
    fc_buffer_add_text(fc_canvas_plot(canvas), "$cells using 1:2:(0.5):(0.5):3 with boxxyerror "
                                               "fillstyle solid 1 linecolor palette notitle");
    return true;
}
