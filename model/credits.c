#include "model/credits.h"

#include <inttypes.h>
#include <math.h>

static const double pause_frame_bytes = 84; /* a minimum Ethernet frame, preamble and gap */

/* Credits count payload, so that goodput = window / round trip (Dally and Towles, Principles and
 * Practices of Interconnection Networks, 13.3); headers have buffers of their own. A packet takes
 * whole credits, so its last credit may be partly wasted. */
fc_status fc_credits_prepare(const fc_credit_spec *spec, double payload_bytes, double packet_s,
                             fc_credits *credits, fc_error *error) {
    const double bytes_per_credit = spec->credit_bytes * (double)spec->channels;
    *credits = (fc_credits){.credits = floor(spec->window_bytes / bytes_per_credit),
                            .batch = (double)spec->batch,
                            .credit_s = packet_s / ceil(payload_bytes / spec->credit_bytes),
                            .bytes_per_credit = bytes_per_credit};
    if (spec->window_bytes > 0 && credits->credits < 1) {
        return FC_REFUSE(
            error,
            "credit_window is %g B; it must be at least %g B, which is credit_size (%g B) "
            "x virtual_channels (%" PRId64 ")",
            spec->window_bytes, bytes_per_credit, spec->credit_bytes, spec->channels);
    }
    return FC_OK;
}

/* With N credits returned b at a time, u = b floor(N / b) of them circulate. A batch leaves when
 * its last credit has arrived, and the N - u spare credits shorten that wait:
 *   share = u t / (round trip + (b - 1 - (N - u)) t), t being one credit's sending time.
 * A window smaller than a batch is returned whole. */
double fc_credits_share(const fc_credits *credits, double round_trip_s) {
    if (credits->credits == 0) {
        return 1;
    }
    const double batch = fc_min(credits->batch, credits->credits);
    const double circulating = batch * floor(credits->credits / batch);
    const double waited = batch - 1 - (credits->credits - circulating);
    return fc_min(1, circulating * credits->credit_s / (round_trip_s + waited * credits->credit_s));
}

/* The share reaches 1 at N = round trip / t + b - 1. */
double fc_credits_full_window_bytes(const fc_credits *credits, double round_trip_s) {
    return (ceil(round_trip_s / credits->credit_s) + credits->batch - 1) *
           credits->bytes_per_credit;
}

double fc_credits_longest_round_trip_s(const fc_credits *credits, double window_bytes) {
    return (floor(window_bytes / credits->bytes_per_credit) - credits->batch + 1) *
           credits->credit_s;
}

/* What still arrives once a pause is decided: a round trip of data, the frame that delays the
 * pause, the pause itself, and the frame that the sender has begun (IEEE 802.1Qbb). */
double fc_pfc_headroom_bytes(double port_bytes_per_s, double round_trip_s, double frame_bytes) {
    return port_bytes_per_s * round_trip_s + 2 * frame_bytes + pause_frame_bytes;
}
