/* A fabric as a schematic: a few boxes show each tier's pattern of wiring, and the text beside them
 * gives the real counts. Each topology draws its own rows. */
#ifndef FC_TOPOLOGIES_SKETCH_H
#define FC_TOPOLOGIES_SKETCH_H

#include "core/arena.h"
#include "core/unit.h"
#include "core/wiring.h"
#include "topologies/fabric.h"

enum { FC_DRAWN_GPUS = 4, FC_DRAWN_DOMAINS = 4, FC_DRAWN_PEERS = 8 };

typedef enum { FC_ROW_NETWORK, FC_ROW_SCALE_UP, FC_ROW_GPUS, FC_ROW_FIBRE } fc_row_kind;

typedef struct {
    const char *name;
    const char *detail;
    const char *links; /* what joins it to the GPUs or to the row nearer them */
    size_t boxes;
    size_t blocks; /* into which the boxes fall */
    fc_wiring wiring;
    fc_peering peering;
    size_t peers; /* boxes in each set */
    const char *peer_links;
    fc_row_kind kind;
} fc_sketch_row;

typedef struct {
    /* What the topology is given. Counts are those of all the sites. */
    fc_arena *arena; /* for the text; check its `exhausted` at the end */
    int64_t sites;
    int64_t gpu_count;
    int64_t domain_gpus;
    fc_peering peering;
    const fc_layer *layers;
    size_t layer_count;
    const char *links[FC_MAX_TIERS]; /* each layer's cables in words */

    fc_sketch_row scale_up; /* under the GPUs; it has no boxes where there are no such switches */
    fc_sketch_row gpus;
    fc_sketch_row rows[FC_MAX_TIERS + 1]; /* above the GPUs, the lowest first */
    size_t row_count;
} fc_sketch;

/* Fills the row of GPUs, with at most this many domains drawn. */
void fc_sketch_gpus(fc_sketch *sketch, size_t most_domains);

/* The largest power of two that exceeds neither. */
size_t fc_drawn_count(int64_t count, size_t most);

const char *fc_sketch_text(fc_sketch *sketch, const char *format, ...) FC_PRINTF(2, 3);

/* "1 link" or "4,096 links". */
const char *fc_sketch_count(fc_sketch *sketch, int64_t count, const char *noun);

#endif
