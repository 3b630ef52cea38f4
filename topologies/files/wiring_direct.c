/* Networks without switches. Routers are numbered along the first axis first. */
#include "topologies/files/wiring.h"

/* Routers past the last GPU are cabled too, and forward traffic. */
static void add_routers(fc_wiring_job *job, int64_t routers, int64_t gpus_per_router) {
    const fc_site *site = &job->fabric->site;
    const bool is_gpu = gpus_per_router == 1;
    const bool is_node = gpus_per_router == site->gpus_per_host;
    fc_wire_devices(job,
                    is_gpu    ? FC_DEVICE_GPU
                    : is_node ? FC_DEVICE_NODE
                              : FC_DEVICE_DOMAIN,
                    is_gpu    ? "gpu"
                    : is_node ? "node"
                              : "domain",
                    routers);
    for (int64_t i = fc_ceil_div(site->gpus, gpus_per_router); job->status == FC_OK && i < routers;
         i++) {
        job->listing->devices[i].kind = FC_DEVICE_ROUTER;
    }
}

/* The layer's cables are dealt evenly to its links, of which this is the next. */
static void wire_link(fc_wiring_job *job, const fc_layer *layer, int64_t *links, int64_t from,
                      int64_t to) {
    const int64_t cables =
        layer->cables / layer->links + ((*links)++ < layer->cables % layer->links);
    for (int64_t i = 0; i < cables; i++) {
        fc_wire_trunk(job, layer, from, to);
    }
}

/* Where a router has fewer ports than links, each link has only some of a port's lanes. */
static void split_lanes(fc_wiring_job *job) {
    for (uint32_t i = 0; i < job->listing->cable_count; i++) {
        job->listing->cables[i].bits_per_s *= fc_min(job->fabric->shape.grid.link_ports, 1);
    }
}

static void wire_axis(fc_wiring_job *job, const fc_layer *layer, int64_t *links, int64_t stride,
                      int64_t extent) {
    for (int64_t at = 0; at < job->listing->device_count; at++) {
        if (at / stride % extent + 1 < extent) {
            wire_link(job, layer, links, at, at + stride);
        } else if (job->fabric->shape.grid.wraps) {
            wire_link(job, layer, links, at, at - stride * (extent - 1));
        }
    }
}

static void wire_meshes(fc_wiring_job *job, const fc_layer *layer, int64_t size) {
    int64_t links = 0;
    for (int64_t one = 0; one < job->listing->device_count; one++) {
        for (int64_t other = one + 1; other % size != 0; other++) {
            wire_link(job, layer, &links, one, other);
        }
    }
}

void fc_grid_wire_ports(fc_wiring_job *job) {
    const fc_grid *grid = &job->fabric->shape.grid;
    add_routers(job, grid->routers, grid->gpus_per_router);
    int64_t links = 0;
    for (int64_t axis = 0, stride = 1; axis < grid->axes; stride *= grid->extent[axis++]) {
        wire_axis(job, job->layers, &links, stride, grid->extent[axis]);
    }
    split_lanes(job);
}

void fc_full_mesh_wire(fc_wiring_job *job) {
    const fc_grid *grid = &job->fabric->shape.grid;
    add_routers(job, grid->routers, grid->gpus_per_router);
    wire_meshes(job, job->layers, grid->routers);
    split_lanes(job);
}

/* A port here is one side of a transceiver's 1x2 switch. */
void fc_optical_alternating_wire(fc_wiring_job *job) {
    const fc_site *site = &job->fabric->site;
    const int64_t domains = job->fabric->shape.grid.routers;
    const int64_t rails = fc_min_count(site->gpus_per_domain, site->gpus);
    add_routers(job, domains * rails, 1);
    fc_layer mesh = job->layers[0];
    mesh.cable_name = fc_mesh_phase_layer;
    wire_meshes(job, &mesh, rails);
    if (job->layer_count > 1) {
        fc_layer rail = job->layers[1];
        int64_t links = 0;
        rail.cable_name = fc_rail_phase_layer;
        wire_axis(job, &rail, &links, rails, domains);
    }
}
