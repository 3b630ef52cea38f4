#include "topologies/files/wiring.h"

#include <stdio.h>

enum { NAME_BYTES = 96 };

uint32_t fc_wire_devices(fc_wiring_job *job, fc_device_kind kind, const char *stem, int64_t count) {
    const uint32_t first = job->listing->device_count;
    const int digits = snprintf(NULL, 0, "%lld", (long long)count);
    for (int64_t i = 1; i <= count && job->status == FC_OK; i++) {
        char name[NAME_BYTES];
        uint32_t device = 0;
        snprintf(name, sizeof name, "%.60s%0*lld", stem, digits & 0xF, (long long)i);
        job->status = fc_listing_device(job->listing, name, 0, &device, job->error);
        if (job->status == FC_OK) {
            job->listing->devices[device].kind = kind;
        }
    }
    return first;
}

const char *fc_wire_stem(fc_wiring_job *job, int64_t plane, int64_t planes, const char *name) {
    char *stem = planes > 1 ? fc_arena_format(job->listing->arena, "plane%lld-%s",
                                              (long long)plane + 1, name)
                            : fc_arena_copy(job->listing->arena, name);
    for (char *space = stem; space != NULL && (space = strchr(space, ' ')) != NULL;) {
        *space = '-';
    }
    return stem != NULL ? stem : "";
}

static void join(fc_wiring_job *job, const fc_layer *layer, int64_t from, const char *from_port,
                 int64_t to) {
    if (job->status != FC_OK) {
        return;
    }
    const fc_device *devices = job->listing->devices;
    char ports[2][NAME_BYTES];
    snprintf(ports[0], NAME_BYTES, "%u", devices[from].cables + 1);
    snprintf(ports[1], NAME_BYTES, "%u", devices[to].cables + 1);
    const fc_cable cable = {.end = {{(uint32_t)from, from_port != NULL ? from_port : ports[0]},
                                    {(uint32_t)to, ports[1]}},
                            .bits_per_s = job->spec->link.rate_bits_per_s,
                            .length_m = layer->cable_length_m,
                            .layer = layer->cable_name};
    job->status = fc_listing_cable(job->listing, cable, job->error);
}

void fc_wire_trunk(fc_wiring_job *job, const fc_layer *layer, int64_t from, int64_t to) {
    join(job, layer, from, NULL, to);
}

void fc_wire_nic(fc_wiring_job *job, int64_t node, int64_t port, int64_t leaf) {
    const int64_t ports = job->spec->topology.ports;
    char name[NAME_BYTES];
    if (ports > 1) {
        snprintf(name, sizeof name, "nic%d/%d", (int)(port / ports), (int)(port % ports) + 1);
    } else {
        snprintf(name, sizeof name, "nic%d", (int)port);
    }
    join(job, &job->layers[0], node, name, leaf);
    if (job->status == FC_OK) {
        job->listing->devices[leaf].tier = 1;
    }
}
