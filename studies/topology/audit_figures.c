/* A fabric file as it is cabled, with its faults, and the oversubscription of each of its leaves.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/figures/parts.h"
#include "studies/topology/audit.h"

/* Sound links beyond this many would only blacken the picture. */
enum { MOST_LINES = 500, MOST_LABELS = 6, MOST_NAMED_LEAVES = 48 };

typedef struct {
    double key;
    uint32_t at;
} ranked;

typedef struct {
    const fc_survey *survey;
    fc_figure *figure;
    fc_point *switch_at;
    fc_point *host_at;
    bool is_round; /* a graph without tiers is drawn on a circle */
} drawing;

static int by_key(const void *left, const void *right) {
    const ranked *one = left;
    const ranked *other = right;
    return one->key != other->key ? (one->key < other->key ? -1 : 1)
                                  : (one->at > other->at) - (one->at < other->at);
}

static fc_point spot(const drawing *self, double along, double row) {
    const double radius = row == 0 && !self->survey->graph.is_direct ? 1.25 : 1;
    return self->is_round
               ? (fc_point){radius * sin(2 * M_PI * along), .y = radius * cos(2 * M_PI * along)}
               : (fc_point){along, .y = row};
}

/* Nodes stand in the order of their subtrees, and the other hosts after them. */
static void place_hosts(const drawing *self, double *keys, double *weights) {
    const fc_graph *graph = &self->survey->graph;
    uint32_t others = self->survey->roles.nodes;
    for (uint32_t h = 0; h < graph->host_count; h++) {
        const uint32_t place = self->survey->tiers.place_of[h];
        const double along = ((place != FC_NOWHERE ? place : others++) + 0.5) / graph->host_count;
        self->host_at[h] = spot(self, along, 0);
        for (uint32_t i = 0; i < graph->hosts[h].nic_count; i++) {
            const uint32_t at = graph->hosts[h].nics[i].at;
            const bool counts = place != FC_NOWHERE || graph->switches[at].node_nics == 0;
            keys[at] += counts ? along : 0;
            weights[at] += counts;
        }
    }
}

/* Each switch stands above the middle of what lies under it. */
static void place_row(const drawing *self, uint32_t row, double *keys, double *weights,
                      ranked *order) {
    const fc_graph *graph = &self->survey->graph;
    const uint32_t top = self->survey->census.level_count - 1;
    size_t count = 0;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const uint32_t level = graph->switches[i].level;
        if (self->is_round || (level < top ? level : top) == row) {
            const double middle = weights[i] > 0 ? round(1e3 * keys[i] / weights[i]) : 1e3;
            order[count++] = (ranked){self->is_round ? 0 : middle, i};
        }
    }
    qsort(order, count, sizeof *order, by_key);
    for (size_t i = 0; i < count; i++) {
        const fc_switch *own = &graph->switches[order[i].at];
        const double along = ((double)i + 0.5) / (double)count;
        self->switch_at[order[i].at] = spot(self, along, row + 1);
        for (uint32_t t = 0; t < own->trunk_count; t++) {
            keys[own->trunks[t].to] += along;
            weights[own->trunks[t].to]++;
        }
    }
    if (!self->is_round && count > 0) {
        const char *name = row == 0   ? (self->survey->listing.has_blocks ? "blocks" : "leaves")
                           : row == 1 ? "spines"
                           : row == 2 ? "cores"
                                      : fc_figure_text(self->figure, "in tier %u", row + 1);
        fc_figure_tick(self->figure, &self->figure->y, row + 1,
                       fc_figure_text(self->figure, "%s %s",
                                      fc_show((double)count, FC_UNIT_COUNT).text, name));
    }
}

static void add_line(const drawing *self, size_t series, fc_point from, fc_point to) {
    fc_figure_point(self->figure, series, from);
    fc_figure_point(self->figure, series, to);
    fc_figure_point(self->figure, series, (fc_point){FC_ABSENT, .y = FC_ABSENT});
}

/* Whether the index-th of `count` is in a sample of about `most`, spread by the golden ratio. */
static bool is_drawn(uint32_t index, uint32_t count, uint32_t most) {
    return (uint64_t)(uint32_t)(index * 2654435769U) * count >> 32 < most;
}

static void draw_links(const drawing *self) {
    const fc_graph *graph = &self->survey->graph;
    const bool is_sample = graph->trunk_count > 2 * MOST_LINES || graph->nic_count > MOST_LINES;
    const size_t series =
        fc_figure_series(self->figure, (fc_series){is_sample ? "A sample of the links" : "Links",
                                                   FC_STYLE_LINE, .colour = FC_COLOUR_PALE});
    for (uint32_t i = 0; i < graph->nic_count && !graph->is_direct; i++) {
        if (is_drawn(i, graph->nic_count, MOST_LINES)) {
            add_line(self, series, self->host_at[graph->nics[i].host],
                     self->switch_at[graph->nics[i].at]);
        }
    }
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        const fc_switch *own = &graph->switches[i];
        for (const fc_trunk *trunk = own->trunks; trunk < own->trunks + own->trunk_count; trunk++) {
            if (trunk->to > i &&
                is_drawn((uint32_t)(trunk - graph->trunks), graph->trunk_count, 2 * MOST_LINES)) {
                add_line(self, series, self->switch_at[i], self->switch_at[trunk->to]);
            }
        }
    }
}

static void draw_faults(const drawing *self) {
    static const fc_series looks[FC_FAULT_KINDS] = {
        {"Degraded", FC_STYLE_LINE, .colour = FC_COLOUR_RED},
        {"Missing", FC_STYLE_DASHES, .colour = FC_COLOUR_BLACK},
        {"Wrong rail", FC_STYLE_LINE, .colour = FC_COLOUR_PURPLE}};
    const fc_graph *graph = &self->survey->graph;
    const fc_faults *faults = &self->survey->faults;

    for (uint32_t i = 0; i < faults->count; i++) {
        const fc_fault *fault = &faults->items[i];
        const uint32_t host = fault->far_name != NULL
                                  ? fc_name_find(&graph->host_names, 0, fault->far_name)
                                  : FC_NOWHERE;
        if (fault->at == FC_NOWHERE || (fault->far_switch == FC_NOWHERE && host == FC_NOWHERE)) {
            const fc_series look = {"Lacks a link", FC_STYLE_BIG_POINTS, .colour = FC_COLOUR_BLACK};
            fc_figure_point(self->figure, fc_figure_series_like(self->figure, look),
                            fault->at != FC_NOWHERE ? self->switch_at[fault->at]
                                                    : self->host_at[host]);
            continue;
        }
        fc_point *near = &self->switch_at[fault->at];
        const fc_point far = fault->far_switch != FC_NOWHERE ? self->switch_at[fault->far_switch]
                                                             : self->host_at[host];
        add_line(self, fc_figure_series_like(self->figure, looks[fault->kind]),
                 (fc_point){near->x, .y = near->y}, (fc_point){far.x, .y = far.y});
        if (faults->count <= MOST_LABELS) {
            near->label = graph->switches[fault->at].name;
        }
    }
}

static void draw_devices(const drawing *self) {
    const fc_graph *graph = &self->survey->graph;
    fc_figure *figure = self->figure;
    for (uint32_t h = 0; h < graph->host_count && !graph->is_direct; h++) {
        const bool is_node = graph->hosts[h].is_node;
        const fc_series look = {is_node ? "Nodes" : "Other hosts", FC_STYLE_SMALL_POINTS,
                                .colour = is_node ? FC_COLOUR_GREEN : FC_COLOUR_GREY};
        if (is_drawn(h, graph->host_count, 4 * MOST_LINES)) {
            fc_figure_point(figure, fc_figure_series_like(figure, look), self->host_at[h]);
        }
    }
    const size_t series = fc_figure_series(
        figure, (fc_series){graph->is_direct ? "Routers" : "Switches",
                            graph->switch_count > 100 ? FC_STYLE_SMALL_POINTS : FC_STYLE_POINTS,
                            .colour = FC_COLOUR_BLUE});
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        if (self->switch_at[i].label != NULL || is_drawn(i, graph->switch_count, 8 * MOST_LINES)) {
            fc_figure_point(figure, series, self->switch_at[i]);
        }
    }
}

fc_status fc_audit_wiring_figure(const fc_case *input, FC_UNUSED const void *unused,
                                 fc_figure *figure, fc_error *error) {
    const fc_survey *survey = input->system.spec.network.topology.survey;
    const fc_graph *graph = &survey->graph;
    fc_arena *arena = figure->arena;
    const drawing self = {survey, figure,
                          fc_arena_alloc(arena, graph->switch_count, sizeof(fc_point)),
                          fc_arena_alloc(arena, graph->host_count, sizeof(fc_point)),
                          .is_round = survey->roles.tiers <= 1 && graph->trunk_count > 2};
    double *keys = fc_arena_alloc(arena, graph->switch_count, sizeof *keys);
    double *weights = fc_arena_alloc(arena, graph->switch_count, sizeof *weights);
    ranked *order = fc_arena_alloc(arena, graph->switch_count, sizeof *order);
    if (arena->exhausted) {
        return FC_OUT_OF_MEMORY(error);
    }
    const uint32_t *faults = survey->faults.cables;
    figure->kind = FC_FIGURE_LINES;
    figure->title = "The fabric as it is cabled";
    figure->subtitle =
        survey->listing.is_locality
            ? fc_figure_text(figure, "%s. A line shows what lies under what, and is no cable.",
                             survey->path)
            : fc_figure_text(figure, "%s.\nLinks: %u degraded, %u missing, %u on the wrong rail.",
                             survey->path, faults[FC_FAULT_DEGRADED], faults[FC_FAULT_MISSING],
                             faults[FC_FAULT_WRONG_RAIL]);
    figure->x = figure->y = (fc_axis){"", .is_named = true};
    fc_figure_tick(figure, &figure->x, self.is_round ? 0 : 0.5, "");
    fc_figure_tick(figure, &figure->y, 0,
                   self.is_round ? ""
                                 : fc_figure_text(figure, "%s hosts",
                                                  fc_show(graph->host_count, FC_UNIT_COUNT).text));
    place_hosts(&self, keys, weights);
    for (uint32_t row = 0; row < (self.is_round ? 1 : survey->census.level_count); row++) {
        place_row(&self, row, keys, weights, order);
    }
    draw_links(&self);
    draw_faults(&self);
    draw_devices(&self);
    return FC_OK;
}

fc_status fc_audit_leaves_figure(const fc_case *input, FC_UNUSED const void *unused,
                                 fc_figure *figure, fc_error *error) {
    const fc_survey *survey = input->system.spec.network.topology.survey;
    if (survey == NULL || fc_is_absent(survey->census.worst_oversubscription)) {
        return FC_NO_ANSWER(error,
                            "this picture needs a network.file that gives the leaves' links");
    }
    const fc_graph *graph = &survey->graph;
    ranked *order = fc_arena_alloc(figure->arena, graph->switch_count, sizeof *order);
    if (order == NULL) {
        return FC_OUT_OF_MEMORY(error);
    }
    size_t count = 0;
    for (uint32_t i = 0; i < graph->switch_count; i++) {
        if (graph->switches[i].is_leaf && graph->switches[i].trunk_capacity > 0) {
            order[count++] = (ranked){-fc_switch_oversubscription(&graph->switches[i]), i};
        }
    }
    qsort(order, count, sizeof *order, by_key);
    figure->kind = FC_FIGURE_BARS;
    figure->title = "Each leaf's true oversubscription";
    figure->subtitle = fc_figure_text(figure, "%s: %s%zu leaves.", survey->path,
                                      count > MOST_NAMED_LEAVES ? "the worst of " : "", count);
    figure->x = (fc_axis){"Rate to NICs over rate to other switches", .unit = FC_UNIT_NONE};
    const size_t series = fc_figure_series(figure, (fc_series){.colour = FC_COLOUR_BLUE});
    for (size_t i = 0; i < count && i < MOST_NAMED_LEAVES; i++) {
        fc_figure_stack(figure, series, fc_figure_row(figure, graph->switches[order[i].at].name),
                        -order[i].key, fc_figure_text(figure, "%.3g:1", -order[i].key));
    }
    return FC_OK;
}
