/* Small multigraphs searched by brute force. Vertices from 0 to `endpoints` - 1 send traffic. */
#ifndef FC_TESTS_SUPPORT_GRAPH_H
#define FC_TESTS_SUPPORT_GRAPH_H

#include "tests/support/check.h"

enum { GRAPH_VERTICES = 400 };

typedef struct {
    int vertices;
    int endpoints;
    int link_count;
    int16_t links[GRAPH_VERTICES][GRAPH_VERTICES]; /* parallel links between two vertices */
    int16_t neighbours[GRAPH_VERTICES][GRAPH_VERTICES];
    int neighbour_count[GRAPH_VERTICES];
} test_graph;

void graph_reset(test_graph *graph, int endpoints, int vertices);
void graph_join(test_graph *graph, int left, int right);

typedef struct {
    int diameter;
    double mean_hops;
    int degree;
    double busiest_load; /* on one link, when each endpoint spreads one unit over all the others */
} graph_facts;

/* Traffic takes shortest routes and splits evenly over the next links at each vertex. */
graph_facts graph_search(const test_graph *graph);

/* The fewest links between the endpoints marked in `side` and the rest, by maximum flow. */
int graph_cut(const test_graph *graph, const bool *side);

/* The same for the best of all halves of a graph that has only endpoints, and at most 20. */
int graph_bisection(const test_graph *graph);

#endif
