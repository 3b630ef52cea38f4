/* A fabric as devices and the cables between their ports: what every reader of a fabric file gives,
 * and what the wiring of a design gives. */
#ifndef FC_TOPOLOGIES_FILES_LISTING_H
#define FC_TOPOLOGIES_FILES_LISTING_H

#include "topologies/files/names.h"

enum { FC_MAX_FABRIC_FILE_MIB = 256, FC_MAX_CABLES = 1000000, FC_MAX_DEVICES = 1000000 };

typedef enum {
    FC_DEVICE_UNKNOWN,
    FC_DEVICE_SWITCH,
    FC_DEVICE_NODE,   /* a host, or one adapter of a host */
    FC_DEVICE_GPU,    /* on a direct network, the router of one GPU */
    FC_DEVICE_DOMAIN, /* there, the router of a scale-up domain */
    FC_DEVICE_ROUTER, /* there, a router without GPUs */
    FC_DEVICE_SHARP,  /* a switch's aggregation engine, whose link is no cable */
    FC_DEVICE_GATEWAY /* to another subnet */
} fc_device_kind;

typedef struct {
    const char *name;    /* of the switch or the host */
    const char *adapter; /* where a host is listed adapter by adapter: "mlx5_3" */
    fc_device_kind kind;
    uint32_t tier;     /* from 1 for a leaf, where the file states it; else 0 */
    uint32_t cables;   /* ends of cables */
    uint32_t line;     /* of its first mention */
    bool is_unnamed;   /* an adapter whose description names no host */
    bool is_described; /* its own lines are all there */
} fc_device;

typedef struct {
    uint32_t device;
    const char *port; /* NULL if the file names none */
} fc_cable_end;

typedef struct {
    fc_cable_end end[2];
    double bits_per_s; /* of data; 0 if the file does not say */
    double length_m;   /* likewise */
    const char *speed; /* static: "NDR"; NULL outside InfiniBand listings */
    const char *layer; /* static: "leaf-spine"; NULL if not stated */
    uint32_t lanes;
    uint32_t line;
    bool is_inactive;  /* trained, but not brought up by the subnet manager */
    bool is_confirmed; /* listed from both ends */
} fc_cable;

/* One row of `sinfo`. */
typedef struct {
    const char *partition;
    const char *state;
    const char *nodes; /* a hostlist */
} fc_node_state;

/* Start from `(fc_listing){.arena = ...}`. */
typedef struct {
    fc_arena *arena;
    const char *format;      /* for people: "ibnetdiscover" */
    const char *link;        /* the name of a link preset, where the file states one */
    const char *block_sizes; /* Slurm's BlockSizes */
    bool is_locality;        /* Slurm's: a cable says only what lies under what */
    bool has_blocks;         /* its leaves are Slurm's blocks */
    bool lists_both_ends;    /* a whole file has each cable twice */
    fc_device *devices;
    uint32_t device_count;
    fc_cable *cables;
    uint32_t cable_count;
    fc_node_state *states;
    uint32_t state_count;
    fc_name_index device_keys;
    fc_name_index ports; /* to cables, within each device */
} fc_listing;

/* The layers that mark the two networks of optical alternation. */
extern const char fc_mesh_phase_layer[], fc_rail_phase_layer[];

/* Finds the device with this key, or adds one that is named after it. */
fc_status fc_listing_device(fc_listing *listing, const char *key, size_t line, uint32_t *device,
                            fc_error *error);

/* Adds a cable, copying its ports' names. One that is already there keeps the lower of its rates;
 * a port with two different cables is refused. */
fc_status fc_listing_cable(fc_listing *listing, fc_cable cable, fc_error *error);

/* Whether the cable is the link inside a switch to its aggregation engine. */
bool fc_cable_is_internal(const fc_listing *listing, const fc_cable *cable);

#endif
