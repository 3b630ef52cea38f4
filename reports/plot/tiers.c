/* A fabric as rows of boxes and the wires between them, drawn in page pixels. */
#include <math.h>

#include "reports/plot/canvas.h"

enum {
    ROW_PX = 104,
    HALF_BOX_HEIGHT_PX = 11,
    DIAGRAM_LEFT_PX = 205,
    DIAGRAM_RIGHT_PX = 640,
    NOTE_GAP_PX = 14,
    MOST_NOTE_LINES = 3
};

static double row_y(const fc_canvas *canvas, size_t tier) {
    return canvas->area.bottom + ((double)tier + 0.4) * ROW_PX;
}

/* Boxes stand evenly within their block, and blocks stand a little apart. */
static double box_x(const fc_tier *tier, size_t box) {
    const double filled = 0.8;
    const size_t per_block = tier->boxes / tier->blocks;
    const size_t block = box / per_block;
    const double within = ((double)(box % per_block) + 0.5) / (double)per_block;
    const double share = ((double)block + 0.5 + filled * (within - 0.5)) / (double)tier->blocks;
    return DIAGRAM_LEFT_PX + share * (DIAGRAM_RIGHT_PX - DIAGRAM_LEFT_PX);
}

static bool are_wired(const fc_tier *outer, size_t outer_box, const fc_tier *inner,
                      size_t inner_box) {
    const size_t outer_size = outer->boxes / outer->blocks;
    const bool same_block = outer_box / outer_size == inner_box * outer->blocks / inner->boxes;
    const bool same_rail =
        outer_box % outer_size == inner_box % (inner->boxes / inner->blocks) % outer_size;
    return outer->wiring == FC_WIRING_BLOCKS
               ? same_block
               : outer->wiring == FC_WIRING_RAILS && same_block && same_rail;
}

/* Lines of text to the right of the diagram, centred on a height. */
static void write_links_note(fc_canvas *canvas, const char *text, double y_px) {
    fc_caption caption = {.x_px = DIAGRAM_RIGHT_PX + NOTE_GAP_PX};
    const char *lines[MOST_NOTE_LINES];
    const size_t count = fc_lettering_wrap(&canvas->arena, text != NULL ? text : "",
                                           FC_PAGE_WIDTH_PX - FC_PAGE_EDGE_PX - caption.x_px, lines,
                                           MOST_NOTE_LINES);
    for (size_t i = 0; i < count; i++) {
        caption.text = lines[i];
        caption.y_px = y_px + ((double)(count - 1) / 2 - (double)i) * FC_LINE_PX;
        fc_canvas_caption(canvas, caption);
    }
}

static void wire_inwards(fc_canvas *canvas, size_t number) {
    const fc_figure *figure = canvas->figure;
    const size_t inner_number = number < figure->gpu_tier ? number + 1 : number - 1;
    const fc_tier *outer = &figure->tiers[number];
    const fc_tier *inner = &figure->tiers[inner_number];
    const double edge_px = inner_number > number ? HALF_BOX_HEIGHT_PX : -HALF_BOX_HEIGHT_PX;
    for (size_t a = 0; a < outer->boxes; a++) {
        for (size_t b = 0; b < inner->boxes; b++) {
            if (are_wired(outer, a, inner, b)) {
                fc_buffer_format(&canvas->data, "%.1f %.1f\n%.1f %.1f\n\n", box_x(outer, a),
                                 row_y(canvas, number) + edge_px, box_x(inner, b),
                                 row_y(canvas, inner_number) - edge_px);
            }
        }
    }
    write_links_note(canvas, outer->links,
                     (row_y(canvas, number) + row_y(canvas, inner_number)) / 2);
}

/* For a < b. */
static bool are_peers(const fc_tier *tier, size_t a, size_t b) {
    const size_t place_a = a % tier->peers;
    const size_t place_b = b % tier->peers;
    if (a / tier->peers != b / tier->peers) {
        return tier->peering == FC_PEERING_GROUPS && place_a == tier->peers - 1 && place_b == 0;
    }
    const size_t differing_bits = place_a ^ place_b;
    const bool wired[] = {[FC_PEERING_ALL] = true,
                          [FC_PEERING_LINE] = b - a == 1,
                          [FC_PEERING_RING] = b - a == 1 || b - a == tier->peers - 1,
                          [FC_PEERING_CUBE] = (differing_bits & (differing_bits - 1)) == 0,
                          [FC_PEERING_GROUPS] = true};
    return wired[tier->peering];
}

/* A parabola that bulges by `side` times a height that grows with its width. */
static void draw_arc(fc_canvas *canvas, double from_px, double to_px, double y_px, double side) {
    enum { STEPS = 16 };
    const double rise_px = 2.1 * sqrt(to_px - from_px);
    for (int step = 0; step <= STEPS; step++) {
        const double t = (double)step / STEPS;
        fc_buffer_format(&canvas->data, "%.1f %.1f\n", from_px + t * (to_px - from_px),
                         y_px + side * (HALF_BOX_HEIGHT_PX + 4 * t * (1 - t) * rise_px));
    }
    fc_buffer_add_text(&canvas->data, "\n");
}

/* Above the tiers that lie over the GPUs, and below the others. */
static void wire_peers(fc_canvas *canvas, size_t number) {
    const fc_tier *tier = &canvas->figure->tiers[number];
    const double side = number > canvas->figure->gpu_tier ? 1 : -1;
    for (size_t a = 0; a < tier->boxes; a++) {
        for (size_t b = a + 1; b < tier->boxes; b++) {
            if (are_peers(tier, a, b)) {
                draw_arc(canvas, box_x(tier, a), box_x(tier, b), row_y(canvas, number), side);
            }
        }
    }
    write_links_note(canvas, tier->peer_links, row_y(canvas, number) + side * HALF_BOX_HEIGHT_PX);
}

static void draw_boxes(fc_canvas *canvas, size_t number) {
    const fc_tier *tier = &canvas->figure->tiers[number];
    const double y_px = row_y(canvas, number);
    const double half_width_px =
        fc_min(0.3 * (DIAGRAM_RIGHT_PX - DIAGRAM_LEFT_PX) / (double)tier->boxes, 24);
    fc_buffer_format(&canvas->data, "$tier%zu << END\n", number);
    for (size_t box = 0; box < tier->boxes; box++) {
        fc_buffer_format(&canvas->data, "%.1f %.1f %.1f %d\n", box_x(tier, box), y_px,
                         half_width_px, HALF_BOX_HEIGHT_PX);
    }
    fc_buffer_add_text(&canvas->data, "END\n");
    fc_buffer_format(fc_canvas_plot(canvas),
                     "$tier%zu with boxxyerror fillstyle solid 1 linecolor rgb \"%s\" notitle",
                     number, fc_colour_code(tier->colour));
    const double width_px = DIAGRAM_LEFT_PX - FC_PAGE_EDGE_PX;
    fc_canvas_caption(canvas,
                      (fc_caption){fc_lettering_shorten(&canvas->arena, tier->name, width_px),
                                   FC_PAGE_EDGE_PX, y_px + FC_LINE_PX / 2.0, .is_bold = true});
    const char *lines[2];
    const size_t count = fc_lettering_wrap(&canvas->arena, tier->detail ? tier->detail : "",
                                           width_px, lines, FC_COUNT_OF(lines));
    for (size_t i = 0; i < count; i++) {
        fc_canvas_caption(canvas, (fc_caption){lines[i], FC_PAGE_EDGE_PX,
                                               .y_px = y_px - ((double)i + 0.5) * FC_LINE_PX});
    }
}

bool fc_draw_tiers(fc_canvas *canvas) {
    const fc_figure *figure = canvas->figure;
    if (figure->tier_count == 0) {
        return false;
    }
    fc_canvas_open(canvas, (double)figure->tier_count * ROW_PX, FC_PAGE_EDGE_PX);
    canvas->area.right = FC_PAGE_WIDTH_PX;
    fc_buffer_format(&canvas->settings,
                     "unset border\nunset tics\nset xrange [0:%d]\nset yrange [%g:%g]\n",
                     FC_PAGE_WIDTH_PX, canvas->area.bottom, canvas->area.top);
    fc_buffer_add_text(&canvas->data, "$wires << END\n0 0\n\n");
    for (size_t i = 0; i < figure->tier_count; i++) {
        if (i != figure->gpu_tier) {
            wire_inwards(canvas, i);
        }
        if (figure->tiers[i].peering != FC_PEERING_NONE) {
            wire_peers(canvas, i);
        }
    }
    fc_buffer_add_text(&canvas->data, "END\n");
    fc_buffer_add_text(fc_canvas_plot(canvas),
                       "$wires with lines linewidth 0.9 linecolor rgb \"#8A8A8A\" notitle");
    for (size_t i = 0; i < figure->tier_count; i++) {
        draw_boxes(canvas, i);
    }
    return true;
}
