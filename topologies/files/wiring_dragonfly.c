/* A dragonfly. Each group deals its global ports to the others in turn, and to its own switches in
 * turn. */
#include "topologies/files/wiring.h"

enum { LOCAL_LAYER = 1, GLOBAL_LAYER };

static void wire_groups(fc_wiring_job *job, int64_t first) {
    const fc_dragonfly *shape = &job->fabric->shape.dragonfly;
    const int64_t size = shape->switches_per_group;
    for (int64_t one = 0; one < shape->groups * size; one++) {
        for (int64_t other = one + 1; other % size != 0; other++) {
            for (int64_t i = 0; i < shape->local_ports / (size - 1); i++) {
                fc_wire_trunk(job, &job->layers[LOCAL_LAYER], first + one, first + other);
            }
        }
    }
}

/* Every pair gets the same count, and the r ports left over join each group to those up to r / 2
 * places away. If r is odd, the last joins it to the group opposite. */
static int64_t links_between(const fc_dragonfly *shape, int64_t one, int64_t other) {
    const int64_t groups = shape->groups;
    const int64_t ports = shape->switches_per_group * shape->global_ports;
    const int64_t left = ports % (groups - 1);
    const int64_t apart = fc_min_count(other - one, groups - (other - one));
    const bool is_opposite = other - one == groups / 2 && one < groups / 2;
    return ports / (groups - 1) + (apart <= left / 2) + (left % 2 == 1 && is_opposite);
}

static void wire_between_groups(fc_wiring_job *job, int64_t first, int64_t *used) {
    const fc_dragonfly *shape = &job->fabric->shape.dragonfly;
    const int64_t size = shape->switches_per_group;
    for (int64_t one = 0; one < shape->groups; one++) {
        for (int64_t other = one + 1; other < shape->groups; other++) {
            for (int64_t i = links_between(shape, one, other); i > 0; i--) {
                const int64_t from = one * size + used[one]++ % size;
                const int64_t to = other * size + used[other]++ % size;
                fc_wire_trunk(job, &job->layers[GLOBAL_LAYER], first + from, first + to);
            }
        }
    }
}

void fc_dragonfly_wire(fc_wiring_job *job) {
    const fc_dragonfly *shape = &job->fabric->shape.dragonfly;
    const fc_site *site = &job->fabric->site;
    fc_arena *arena = job->listing->arena;
    const uint32_t first_node = fc_wire_devices(job, FC_DEVICE_NODE, "node", site->hosts);
    const int64_t plane_ports = shape->endpoints / site->hosts;
    for (int64_t plane = 0; plane < shape->planes; plane++) {
        const int64_t first = job->listing->device_count;
        int64_t *used = fc_arena_alloc(arena, (size_t)shape->groups, sizeof *used);
        for (int64_t group = 1; group <= shape->groups && !arena->exhausted; group++) {
            const char *name = fc_arena_format(arena, "group%lld-switch", (long long)group);
            fc_wire_devices(job, FC_DEVICE_SWITCH,
                            fc_wire_stem(job, plane, shape->planes, name != NULL ? name : ""),
                            shape->switches_per_group);
        }
        if (arena->exhausted) {
            job->status = FC_OUT_OF_MEMORY(job->error);
            return;
        }
        for (int64_t i = 0; i < shape->endpoints; i++) {
            fc_wire_nic(job, first_node + i / plane_ports, i % plane_ports * shape->planes + plane,
                        first + i / shape->endpoints_per_switch);
        }
        wire_groups(job, first);
        wire_between_groups(job, first, used);
    }
}
