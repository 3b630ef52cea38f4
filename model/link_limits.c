#include "model/link_limits.h"

#include <math.h>

#include "model/threshold.h"

typedef struct {
    const fc_link *link;
    fc_route route;
    fc_message message;
    double target_s;
} latency_target;

static bool cables_meet_target(double cables, const void *context) {
    const latency_target *target = context;
    fc_route route = target->route;
    route.switches = floor(cables) - 1;
    return fc_link_budget(target->link, route, target->message).total_s <= target->target_s;
}

double fc_link_most_hops(const fc_link *link, fc_route route, fc_message message, double target_s) {
    const latency_target target = {link, route, message, target_s};
    if (!cables_meet_target(1, &target)) {
        return FC_ABSENT;
    }
    return floor(fc_threshold(cables_meet_target, &target, 1, FC_MOST_HOPS + 2)) - 1;
}

double fc_link_longest_cable_m(const fc_link *link, double window_bytes) {
    const double spare_s = fc_credits_longest_round_trip_s(&link->credits, window_bytes) -
                           fc_link_cableless_round_trip_s(link);
    return fc_cable_longest_m(&link->spec.cable, spare_s / 2);
}

double fc_link_replay_units(const fc_link *link, fc_route route) {
    const double round_trip_s =
        fc_max(fc_link_round_trip_s(link, route), link->spec.design_round_trip_s);
    return fc_replay_buffer_units(link->port_bytes_per_s, round_trip_s, link->replay_unit_bytes);
}

fc_link_spec fc_link_with_fec(const fc_link_spec *spec, fc_fec_kind kind) {
    fc_link_spec changed = *spec;
    if (kind != spec->fec.kind) {
        changed.fec = (fc_fec_spec){.kind = kind,
                                    .standard = spec->fec.standard,
                                    .ways = spec->fec.ways,
                                    .errors = spec->fec.errors};
    }
    return changed;
}

/* Higher is better; a link that is down scores 0. */
typedef double link_score(const fc_link *link, fc_route route, double message_bytes);

typedef struct {
    const fc_link_spec *light, *strong;
    fc_route route;
    double message_bytes;
    link_score *score;
    double margin;
} contest;

static double speed_score(const fc_link *link, fc_route route, double message_bytes) {
    return 1 / fc_link_budget(link, route, fc_link_message(link, message_bytes)).total_s;
}

static double goodput_score(const fc_link *link, fc_route route, double message_bytes) {
    (void)message_bytes;
    return fc_link_goodput_bytes_per_s(link, route);
}

static double score_at(const contest *rules, const fc_link_spec *spec, double ber) {
    fc_link_spec noisy = *spec;
    noisy.fec.errors.ber = ber;
    fc_link link;
    if (fc_link_prepare(&noisy, &link, NULL) != FC_OK) {
        return 0;
    }
    return rules->score(&link, rules->route, rules->message_bytes);
}

static bool light_wins(double ber, const void *context) {
    const contest *rules = context;
    return score_at(rules, rules->light, ber) >
           score_at(rules, rules->strong, ber) * (1 - rules->margin);
}

/* A light code that is still ahead when its link goes down has not been beaten. */
static double break_even_ber(const contest *rules) {
    const double cleanest_ber = 1e-30;
    const double just_above = 1.001;
    if (!light_wins(cleanest_ber, rules)) {
        return FC_ABSENT;
    }
    const double ber = fc_threshold(light_wins, rules, cleanest_ber, FC_WORST_BER / just_above);
    return score_at(rules, rules->strong, ber * just_above) > 0 ? ber : FC_ABSENT;
}

fc_fec_break_even fc_link_fec_break_even(const fc_link_spec *light, const fc_link_spec *strong,
                                         fc_route route, double message_bytes) {
    const contest latency = {light, strong, route, message_bytes, speed_score, 0};
    const contest goodput = {light, strong, route, message_bytes, goodput_score, FC_GOODPUT_MARGIN};
    return (fc_fec_break_even){break_even_ber(&latency), break_even_ber(&goodput)};
}
