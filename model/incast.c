#include "model/incast.h"

#include "core/numeric.h"

/* A fluid model. N senders each send W at the full rate g: all their data, or under congestion
 * control only one round trip's worth before they are paced. The backlog grows at (N - 1) g to
 * (N - 1) W and drains at g. What does not fit the buffer B waits in the links upstream, from
 * B / ((N - 1) g) until (N W - B) / g. The receiver's port is busy throughout. */
fc_incast fc_incast_evaluate(const fc_incast_spec *spec) {
    const double rate = spec->bytes_per_s;
    const double unpaced_bytes =
        spec->congestion_control ? fc_min(spec->bytes, rate * 2 * spec->latency_s) : spec->bytes;
    const double backlog_bytes = (spec->senders - 1) * unpaced_bytes;
    fc_incast incast = {.time_s = spec->latency_s + spec->senders * spec->bytes / rate,
                        .queue_bytes = fc_min(backlog_bytes, spec->buffer_bytes)};
    incast.queue_s = incast.queue_bytes / rate;
    if (backlog_bytes > spec->buffer_bytes) {
        incast.blocked_s =
            (backlog_bytes - spec->buffer_bytes) / rate * spec->senders / (spec->senders - 1);
    }
    return incast;
}
