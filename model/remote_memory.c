/* An access is a request and its answer. Its rate is the least of the wire's, the target's and that
 * of the requests in flight over their latency (Little, Operations Research 9(3), 1961). */
#include "model/remote_memory.h"

const char *const fc_access_names[] = {"load", "store", "atomic", NULL};
const char *const fc_fence_names[] = {"local", "global", "cluster", NULL};

static const double control_payload_bytes = 1;

static double software_s(const fc_link *link) {
    return link->spec.memory.is_native ? 0 : link->spec.software_s;
}

/* One way, until the target's memory has served it. */
static double arrival_s(const fc_access_path *path) {
    return software_s(path->link) + path->latency_s + path->link->spec.memory.latency_s;
}

/* The path's goodput holds for full packets; smaller ones take their own time on the wire. */
static double wire_interval_s(const fc_access_path *path, double size_bytes) {
    const fc_link *link = path->link;
    const fc_framing_spec *framing = &link->spec.framing;
    const double full_packet_s = link->packet_s / link->packet_rate_share;
    return fc_framing_busy_s(framing, link->port_bytes_per_s, size_bytes) / full_packet_s *
           framing->payload_bytes / path->bytes_per_s;
}

static void apply_ceiling(fc_access *access, double per_s, fc_access_limit limit) {
    if (per_s < access->per_s) {
        access->per_s = per_s;
        access->limit = limit;
    }
}

/* Little's law: requests in flight / round trip, and never more than the wire carries. A native
 * access takes one request for each packet. Native stores are posted, so they wait for nothing. */
fc_access fc_access_of(const fc_access_path *path, fc_access_kind kind, double size_bytes,
                       int64_t outstanding) {
    const fc_link_spec *spec = &path->link->spec;
    const double requests =
        spec->memory.is_native ? fc_framing_packets(&spec->framing, size_bytes) : 1;
    const double slots = outstanding == FC_AUTO ? (double)spec->memory.outstanding * path->ports
                                                : (double)outstanding;
    const double round_trip_s = arrival_s(path) + path->latency_s;
    fc_access access = {.per_s = 1 / wire_interval_s(path, size_bytes), .limit = FC_LIMIT_WIRE};
    if (kind != FC_ACCESS_STORE || !spec->memory.is_native) {
        apply_ceiling(&access, slots / (requests * round_trip_s), FC_LIMIT_OUTSTANDING);
    }
    if (kind == FC_ACCESS_ATOMIC) {
        apply_ceiling(&access, spec->memory.atomics_per_s * path->ports / requests,
                      FC_LIMIT_ATOMIC_RATE);
    }
    const double tail_s = fc_max((requests - 1) / (requests * access.per_s),
                                 (size_bytes - FC_SMALL_MESSAGE_BYTES) / path->bytes_per_s);
    access.latency_s = (kind == FC_ACCESS_STORE ? arrival_s(path) : round_trip_s) + tail_s;
    return access;
}

double fc_access_time_s(fc_access access, double count) {
    return access.latency_s + fc_max(0, count - 1) / access.per_s;
}

/* Both times are straight lines in the number of accesses, so they cross once at most. */
double fc_message_wins_above_bytes(const fc_access_path *path, fc_access access,
                                   double size_bytes) {
    const double negligible = 1e-9;
    const double head_start_s =
        fc_link_message_time_s(path->link, path->latency_s, path->bytes_per_s, size_bytes) +
        path->link->spec.memory.latency_s - access.latency_s;
    const double lost_per_access_s = 1 / access.per_s - size_bytes / path->bytes_per_s;
    if (head_start_s < -negligible * access.latency_s) {
        return 0;
    }
    if (lost_per_access_s * access.per_s < negligible) {
        return FC_ABSENT;
    }
    return size_bytes * (1 + fc_max(0, head_start_s) / lost_per_access_s);
}

/* global = local + a flush to each peer and its answer; a switch copies one flush to all of them.
 * cluster = global + a dissemination barrier of ceil(log2 n) rounds, or one through the switch. */
double fc_fence_time_s(const fc_access_path *path, fc_fence_scope scope, int64_t members,
                       bool with_switch) {
    const double local_s = path->link->spec.memory.latency_s;
    if (scope == FC_FENCE_LOCAL || members < 2) {
        return local_s;
    }
    const double further_flushes = with_switch ? 0 : (double)(members - 2);
    const double global_s = local_s + arrival_s(path) + path->latency_s +
                            further_flushes * wire_interval_s(path, control_payload_bytes);
    if (scope == FC_FENCE_GLOBAL) {
        return global_s;
    }
    return global_s + (with_switch ? 1 : (double)fc_ceil_log2(members)) * arrival_s(path);
}
