#include "tests/support/graph.h"

#include <limits.h>

void graph_reset(test_graph *graph, int endpoints, int vertices) {
    assert_in_range(vertices, endpoints, GRAPH_VERTICES);
    graph->vertices = vertices;
    graph->endpoints = endpoints;
    graph->link_count = 0;
    memset(graph->links, 0, (size_t)vertices * sizeof graph->links[0]);
    memset(graph->neighbour_count, 0, sizeof graph->neighbour_count);
}

void graph_join(test_graph *graph, int left, int right) {
    assert_true(left != right && left < graph->vertices && right < graph->vertices);
    if (graph->links[left][right] == 0) {
        graph->neighbours[left][graph->neighbour_count[left]++] = (int16_t)right;
        graph->neighbours[right][graph->neighbour_count[right]++] = (int16_t)left;
    }
    graph->links[left][right]++;
    graph->links[right][left]++;
    graph->link_count++;
}

/* Fills `order` with the vertices from the nearest; the graph must be connected. */
static void breadth_first(const test_graph *graph, int start, int *distance, int *order) {
    int count = 0;
    memset(distance, -1, GRAPH_VERTICES * sizeof *distance);
    distance[start] = 0;
    order[count++] = start;
    for (int next = 0; next < count; next++) {
        const int at = order[next];
        for (int i = 0; i < graph->neighbour_count[at]; i++) {
            const int neighbour = graph->neighbours[at][i];
            if (distance[neighbour] < 0) {
                distance[neighbour] = distance[at] + 1;
                order[count++] = neighbour;
            }
        }
    }
    assert_int_equal(count, graph->vertices);
}

/* Sends what is `held` at a vertex one link nearer, and returns the new load of its busiest link.
 */
static double forward(const test_graph *graph, const int *distance, int at, double *held,
                      double *load) {
    int ways = 0;
    double busiest = 0;
    for (int i = 0; i < graph->neighbour_count[at]; i++) {
        const int next = graph->neighbours[at][i];
        ways += distance[next] < distance[at] ? graph->links[at][next] : 0;
    }
    for (int i = 0; i < graph->neighbour_count[at]; i++) {
        const int next = graph->neighbours[at][i];
        if (distance[next] < distance[at]) {
            load[next] += held[at] / ways;
            held[next] += held[at] / ways * graph->links[at][next];
            busiest = fc_max(busiest, load[next]);
        }
    }
    return busiest;
}

graph_facts graph_search(const test_graph *graph) {
    static double load[GRAPH_VERTICES][GRAPH_VERTICES];
    memset(load, 0, (size_t)graph->vertices * sizeof load[0]);
    graph_facts facts = {0};
    const double others = graph->endpoints - 1;
    for (int target = 0; target < graph->endpoints; target++) {
        int distance[GRAPH_VERTICES];
        int order[GRAPH_VERTICES] = {0};
        double held[GRAPH_VERTICES] = {0};
        breadth_first(graph, target, distance, order);
        for (int i = graph->vertices - 1; i > 0; i--) {
            const int at = order[i];
            if (at < graph->endpoints) {
                held[at] += 1 / others;
                facts.mean_hops += distance[at] / others / graph->endpoints;
                facts.diameter = (int)fc_max_count(facts.diameter, distance[at]);
            }
            facts.busiest_load =
                fc_max(facts.busiest_load, forward(graph, distance, at, held, load[at]));
        }
    }
    for (int at = 0; at < graph->vertices; at++) {
        int degree = 0;
        for (int other = 0; other < graph->vertices; other++) {
            degree += graph->links[at][other];
        }
        facts.degree = (int)fc_max_count(facts.degree, degree);
    }
    return facts;
}

/* Pushes one more unit from the marked endpoints to the others, if any route has room. */
static bool augment(const test_graph *graph, const bool *side, int16_t (*room)[GRAPH_VERTICES]) {
    int parent[GRAPH_VERTICES];
    int queue[GRAPH_VERTICES];
    int count = 0;
    memset(parent, -1, sizeof parent);
    for (int at = 0; at < graph->endpoints; at++) {
        if (side[at]) {
            parent[at] = at;
            queue[count++] = at;
        }
    }
    for (int next = 0; next < count; next++) {
        int at = queue[next];
        if (at < graph->endpoints && !side[at]) {
            for (; parent[at] != at; at = parent[at]) {
                room[parent[at]][at]--;
                room[at][parent[at]]++;
            }
            return true;
        }
        for (int i = 0; i < graph->neighbour_count[at]; i++) {
            const int neighbour = graph->neighbours[at][i];
            if (parent[neighbour] < 0 && room[at][neighbour] > 0) {
                parent[neighbour] = at;
                queue[count++] = neighbour;
            }
        }
    }
    return false;
}

int graph_cut(const test_graph *graph, const bool *side) {
    static int16_t room[GRAPH_VERTICES][GRAPH_VERTICES];
    memcpy(room, graph->links, (size_t)graph->vertices * sizeof room[0]);
    int flow = 0;
    while (augment(graph, side, room)) {
        flow++;
    }
    return flow;
}

int graph_bisection(const test_graph *graph) {
    assert_in_range(graph->vertices, 2, 20);
    int best = INT_MAX;
    for (unsigned half = 0; half < 1U << graph->vertices; half++) {
        if (__builtin_popcount(half) != graph->vertices / 2) {
            continue;
        }
        int cut = 0;
        for (unsigned rest = half; rest != 0; rest &= rest - 1) {
            const int at = __builtin_ctz(rest);
            for (int i = 0; i < graph->neighbour_count[at]; i++) {
                const int neighbour = graph->neighbours[at][i];
                cut += half >> neighbour & 1 ? 0 : graph->links[at][neighbour];
            }
        }
        best = cut < best ? cut : best;
    }
    return best;
}
