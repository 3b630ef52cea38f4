#include "reports/plot/labels.h"

#include <math.h>

enum { CLEARANCE_PX = 6, WIDEST_LABEL_PX = 420, MOST_MARK_CHOICES = 64 };

void fc_labels_avoid(fc_canvas *canvas, fc_box box, bool is_solid) {
    fc_obstacle *obstacles =
        fc_arena_grow(&canvas->arena, canvas->obstacles, canvas->obstacle_count, sizeof *obstacles);
    if (obstacles != NULL) {
        canvas->obstacles = obstacles;
        obstacles[canvas->obstacle_count++] = (fc_obstacle){box, is_solid};
    }
}

void fc_labels_avoid_line(fc_canvas *canvas, fc_point from, fc_point to) {
    const double length_px = fc_min(hypot(to.x - from.x, to.y - from.y), FC_PAGE_WIDTH_PX);
    const int steps = 1 + (int)(length_px / CLEARANCE_PX);
    for (int i = 0; i <= steps; i++) {
        const double x = from.x + (to.x - from.x) * i / steps;
        const double y = from.y + (to.y - from.y) * i / steps;
        fc_labels_avoid(canvas, (fc_box){x - 2, y - 2, x + 2, y + 2}, false);
    }
}

static fc_box box_of(fc_caption caption) {
    static const double share_on_left[] = {[FC_ALIGN_CENTRE] = 0.5, [FC_ALIGN_RIGHT] = 1};
    const double width_px = fc_lettering_width(caption.text);
    const double left = caption.x_px - width_px * share_on_left[caption.alignment];
    return (fc_box){left, caption.y_px - FC_LINE_PX / 2.0, left + width_px,
                    caption.y_px + FC_LINE_PX / 2.0};
}

static bool overlap(fc_box a, fc_box b) {
    return a.left < b.right && b.left < a.right && a.bottom < b.top && b.bottom < a.top;
}

/* How many obstacles the box covers; SIZE_MAX if it may not stand there. */
static size_t crowding(const fc_canvas *canvas, fc_box box) {
    const fc_box *area = &canvas->area;
    if (box.left < area->left || box.right > area->right || box.bottom < area->bottom ||
        box.top > area->top) {
        return SIZE_MAX;
    }
    size_t covered = 0;
    for (size_t i = 0; i < canvas->obstacle_count; i++) {
        if (overlap(box, canvas->obstacles[i].box)) {
            if (canvas->obstacles[i].is_solid) {
                return SIZE_MAX;
            }
            covered++;
        }
    }
    return covered;
}

void fc_labels_place(fc_canvas *canvas, const fc_caption *choices, size_t count) {
    const fc_caption *best = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count && least > 0; i++) {
        const size_t covered = crowding(canvas, box_of(choices[i]));
        if (covered < least) {
            least = covered;
            best = &choices[i];
        }
    }
    if (best != NULL) {
        fc_canvas_caption(canvas, *best);
        fc_labels_avoid(canvas, box_of(*best), true);
    }
}

void fc_labels_place_near(fc_canvas *canvas, const char *text, double x_px, double y_px) {
    static const struct {
        double right_px, up_px;
        fc_alignment alignment;
    } places[] = {
        {9, 14, FC_ALIGN_LEFT},    {9, -14, FC_ALIGN_LEFT},   {-9, 14, FC_ALIGN_RIGHT},
        {-9, -14, FC_ALIGN_RIGHT}, {12, 0, FC_ALIGN_LEFT},    {-12, 0, FC_ALIGN_RIGHT},
        {0, 19, FC_ALIGN_CENTRE},  {0, -19, FC_ALIGN_CENTRE},
    };
    text = fc_lettering_shorten(&canvas->arena, text, WIDEST_LABEL_PX);
    fc_caption choices[FC_COUNT_OF(places)];
    for (size_t i = 0; i < FC_COUNT_OF(places); i++) {
        choices[i] = (fc_caption){text, x_px + places[i].right_px, y_px + places[i].up_px,
                                  .alignment = places[i].alignment};
    }
    fc_labels_place(canvas, choices, FC_COUNT_OF(choices));
}

static void draw_mark(fc_canvas *canvas, const fc_scale *scale, const fc_tick *mark) {
    const fc_box *area = &canvas->area;
    const double at_px = fc_scale_pixel(scale, mark->at);
    fc_buffer *out = &canvas->settings;
    if (scale == &canvas->x) {
        fc_buffer_format(out, "set arrow from first %.9e, graph 0 to first %.9e, graph 1", mark->at,
                         mark->at);
        fc_labels_avoid_line(canvas, (fc_point){.x = at_px, .y = area->bottom},
                             (fc_point){.x = at_px, .y = area->top});
    } else {
        fc_buffer_format(out, "set arrow from graph 0, first %.9e to graph 1, first %.9e", mark->at,
                         mark->at);
        fc_labels_avoid_line(canvas, (fc_point){.x = area->left, .y = at_px},
                             (fc_point){.x = area->right, .y = at_px});
    }
    fc_buffer_add_text(out, " nohead back linecolor rgb \"#808080\" linewidth 0.9\n");
}

/* On either side of the line, from the top of an upright one or the left of a level one. */
static void label_mark(fc_canvas *canvas, const fc_scale *scale, const fc_tick *mark) {
    const fc_box *area = &canvas->area;
    const double at_px = fc_scale_pixel(scale, mark->at);
    const char *text = fc_lettering_shorten(&canvas->arena, mark->label, WIDEST_LABEL_PX);
    fc_caption choices[MOST_MARK_CHOICES];
    for (size_t i = 0; i < MOST_MARK_CHOICES; i++) {
        const size_t step = i / 2;
        const double along_px = ((double)step + 0.6) * (FC_LINE_PX + 2);
        const double side = i % 2 == 0 ? 1 : -1;
        choices[i] = scale == &canvas->x
                         ? (fc_caption){text, at_px + side * CLEARANCE_PX, area->top - along_px,
                                        .alignment = side > 0 ? FC_ALIGN_LEFT : FC_ALIGN_RIGHT}
                         : (fc_caption){text, area->left + along_px,
                                        .y_px = at_px + side * 2 * CLEARANCE_PX};
    }
    fc_labels_place(canvas, choices, MOST_MARK_CHOICES);
}

static void for_each_mark(fc_canvas *canvas,
                          void (*act)(fc_canvas *, const fc_scale *, const fc_tick *)) {
    const fc_scale *const scales[] = {&canvas->x, &canvas->y};
    for (size_t s = 0; s < FC_COUNT_OF(scales); s++) {
        for (size_t i = 0; i < scales[s]->axis->mark_count; i++) {
            const fc_tick *mark = &scales[s]->axis->marks[i];
            if (fc_scale_shows(scales[s], mark->at)) {
                act(canvas, scales[s], mark);
            }
        }
    }
}

void fc_labels_place_marks(fc_canvas *canvas) {
    for_each_mark(canvas, draw_mark);
    for_each_mark(canvas, label_mark);
}
