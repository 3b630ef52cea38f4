/* The patterns in which a diagram joins rows of boxes. */
#ifndef FC_CORE_WIRING_H
#define FC_CORE_WIRING_H

typedef enum {
    FC_WIRING_NONE,
    FC_WIRING_BLOCKS, /* every box joins every lower box of its own block */
    FC_WIRING_RAILS   /* box i of each block joins box i of every lower block under it */
} fc_wiring;

/* How the boxes of one tier are wired to each other, within each set of peers. */
typedef enum {
    FC_PEERING_NONE,
    FC_PEERING_ALL,
    FC_PEERING_LINE,
    FC_PEERING_RING,
    FC_PEERING_CUBE,
    FC_PEERING_GROUPS /* all within a set, and one wire between every two sets */
} fc_peering;

#endif
