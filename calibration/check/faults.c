#include "calibration/check/faults.h"

#include <math.h>

/* A fault of no fixed size is tried at rates this many to the octave. */
enum { STEPS = 8, DELAY_STEPS = 2 };

static const double FIRST_DELAY_S = 0.25e-6;
static const double GROWTH_STEP = 0.025;       /* in the exponent of a spine's congestion */
static const double SIZES_TELLING_LATENCY = 8; /* the least ratio of a sweep's ends */

static fc_hardware_spec *hardware_of(fc_damage *done) {
    return &done->input.scenario.hardware;
}

static double share_at(double mildest, double level) {
    return mildest * exp2(-level / STEPS);
}

static bool uses_scale_up(const fc_damage *done) {
    return done->input.system.scale_up_domain > 1;
}

static bool scale_up_is_pcie(fc_damage *done) {
    return uses_scale_up(done) && hardware_of(done)->scale_up.transport.socket_gpus > 0;
}

static bool uses_rdma(fc_damage *done) {
    return done->sweep->crosses_network &&
           hardware_of(done)->network.transport.stack_bits_per_s == 0;
}

static bool slow_network(fc_damage *done, double share) {
    hardware_of(done)->network.link.rate_bits_per_s *= share;
    return done->sweep->crosses_network;
}

static bool slow_scale_up(fc_damage *done, double share) {
    hardware_of(done)->scale_up.link.rate_bits_per_s *= share;
    return uses_scale_up(done);
}

static bool slow_nics(fc_damage *done, int form, double share) {
    if (form == FC_ON_HARDWARE) {
        return slow_network(done, share);
    }
    done->stretch /= share;
    return done->sweep->crosses_network && !fc_sweep_is_link_test(done->sweep);
}

bool fc_halve_network(fc_damage *done, int form, double level) {
    return slow_nics(done, form, exp2(-1.0 - level));
}

static bool quarter_network(fc_damage *done, int form, double level) {
    return fc_halve_network(done, form, level + 1);
}

bool fc_halve_scale_up(fc_damage *done, int form, double level) {
    (void)form;
    return slow_scale_up(done, exp2(-1.0 - level));
}

static bool quarter_scale_up(fc_damage *done, int form, double level) {
    return fc_halve_scale_up(done, form, level + 1);
}

static bool lose_scale_up_links(fc_damage *done, int form, double level) {
    static const double mildest = 0.88;
    (void)form;
    return !scale_up_is_pcie(done) && slow_scale_up(done, share_at(mildest, level));
}

static bool keep_nics(fc_damage *done, int form, int64_t left) {
    const int64_t nics = done->input.system.nics_per_node;
    if (left < 1 || left >= nics || !done->sweep->crosses_network) {
        return false;
    }
    if (form == FC_AS_STRETCH) {
        return slow_nics(done, form, (double)left / (double)nics);
    }
    hardware_of(done)->nics_per_node = left;
    return true;
}

/* One NIC more at each level, or an eighth of them where there are more than eight, up to half;
 * then all but two, and all but one. */
bool fc_lose_nics(fc_damage *done, int form, double level) {
    enum { PARTS = 8, HALF = PARTS / 2 };
    const int64_t nics = done->input.system.nics_per_node;
    const int64_t steps = (int64_t)level;
    const int64_t left = nics - fc_max_count(1, nics / PARTS) * (steps + 1);
    return steps < HALF ? 2 * left >= nics && keep_nics(done, form, left)
                        : keep_nics(done, form, HALF + 2 - steps);
}

static bool stop_reduction(fc_damage *done, fc_reduction_spec *reduction) {
    const bool was_on = fc_reduction_is_enabled(reduction);
    reduction->use = FC_REDUCTION_OFF;
    fc_algorithm *algorithm = &done->input.scenario.collective.algorithm;
    if (was_on && *algorithm >= FC_ALGORITHM_NVLS && *algorithm <= FC_ALGORITHM_SHARP) {
        *algorithm = FC_ALGORITHM_AUTO;
    }
    return was_on;
}

bool fc_stop_sharp(fc_damage *done, int form, double level) {
    (void)form, (void)level;
    return done->sweep->crosses_network &&
           stop_reduction(done, &hardware_of(done)->network.reduction);
}

static bool stop_nvls(fc_damage *done, int form, double level) {
    (void)form, (void)level;
    return uses_scale_up(done) && stop_reduction(done, &hardware_of(done)->scale_up.reduction);
}

static bool stage_through_host(fc_damage *done, int form, double level) {
    (void)form, (void)level;
    hardware_of(done)->library.buffers = FC_BUFFERS_HOST;
    return uses_rdma(done) && !fc_sweep_is_link_test(done->sweep);
}

/* Large sizes alone cannot show latency: it would only stand in for a loss of bandwidth. */
static bool can_show_latency(const fc_sweep *sweep) {
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < sweep->point_count; i++) {
        least = fc_min(least, sweep->points[i].size_bytes);
        most = fc_max(most, sweep->points[i].size_bytes);
    }
    return sweep->bands[FC_SIZES_SMALL].rows > 0 ||
           (sweep->bands[FC_SIZES_MEDIUM].rows > 0 && least > 0 &&
            most >= SIZES_TELLING_LATENCY * least);
}

/* On each hop of the network, on each of the scale-up fabric, or on each operation. */
static bool add_latency(fc_damage *done, int form, double level) {
    const double delay_s = FIRST_DELAY_S * exp2(level / DELAY_STEPS);
    fc_hardware_spec *hardware = hardware_of(done);
    if (form == 2) {
        hardware->library.launch_s += delay_s;
    } else {
        fc_fabric_spec *fabric = form == 0 ? &hardware->network : &hardware->scale_up;
        fabric->transport.hop_overhead_s += delay_s;
        fabric->link.software_s += delay_s;
    }
    return can_show_latency(done->sweep);
}

/* Over every NIC or, as is usual, over one; from twice the preset's rate down. */
static bool fall_back_on_sockets(fc_damage *done, int form, double level) {
    if (!uses_rdma(done) || fc_sweep_is_link_test(done->sweep)) {
        return false;
    }
    fc_fabric_spec *network = &hardware_of(done)->network;
    fc_stop_sharp(done, 0, 0);
    network->transport = done->slow->sockets.transport;
    network->transport.stack_bits_per_s *= share_at(2, 2 * level);
    network->link.endpoint_s = done->slow->sockets.link.endpoint_s;
    return form == 0 || keep_nics(done, FC_ON_HARDWARE, 1);
}

/* The GPUs are left with their PCIe slots and the host's memory. */
static bool stop_peer_to_peer(fc_damage *done, int form, double level) {
    (void)form;
    if (!uses_scale_up(done)) {
        return false;
    }
    stop_nvls(done, 0, 0);
    hardware_of(done)->scale_up = done->slow->host_memory;
    return slow_scale_up(done, share_at(1, level));
}

static bool stop_pcie_peers(fc_damage *done, int form, double level) {
    return scale_up_is_pcie(done) && stop_peer_to_peer(done, form, level);
}

/* A link test meets a fault between GPU and NIC in every run, only with GPU memory, or only with
 * that in both directions at once. */
static bool slow_gpu_path(fc_damage *done, int form, double share) {
    static const unsigned needed[] = {0, FC_CLUE_GPU_MEMORY, FC_CLUE_GPU_MEMORY | FC_CLUE_TWO_WAY};
    const unsigned clues = fc_sweep_is_link_test(done->sweep) ? done->sweep->notes->clues : ~0U;
    return (clues & needed[form]) == needed[form] && uses_rdma(done) && slow_network(done, share);
}

/* Traffic between devices detours through the root complex, in PCIe servers that of GPUs too. */
static bool redirect_through_root(fc_damage *done, int form, double level) {
    static const double mildest = 0.46;
    const double share = share_at(mildest, level);
    const bool slows_gpus = scale_up_is_pcie(done) && slow_scale_up(done, share);
    return slow_gpu_path(done, form, share) || slows_gpus;
}

static bool cross_roots(fc_damage *done, int form, double level) {
    static const double mildest = 0.84;
    return slow_gpu_path(done, form, share_at(mildest, level));
}

static bool lose_flow_control(fc_damage *done, int form, double level) {
    static const double mildest = 0.84;
    (void)form;
    return uses_rdma(done) && hardware_of(done)->network.link.credits.kind == FC_FLOW_PFC &&
           slow_network(done, share_at(mildest, level));
}

bool fc_case_has_spine(const fc_case *input) {
    fc_group_path path;
    fc_system_place(&input->system, &input->allocation, (fc_group){input->allocation.gpus, 1},
                    &path);
    return path.network.members > 1 && path.network.switch_levels > 1;
}

bool fc_thin_spine(fc_damage *done, int form, double level) {
    enum { THINNEST = 64 };
    (void)form;
    double *ratio = &hardware_of(done)->network.topology.oversubscription;
    *ratio = fc_min(THINNEST, *ratio * exp2(1.0 + level));
    return fc_case_has_spine(&done->input);
}

/* A job that leaves its leaves loses a share of its rate; or, on scattered nodes, any job loses the
 * more the larger it is, from two nodes up. */
static bool congest_spine(fc_damage *done, int form, double level) {
    static const double mildest = 0.88;
    const double pairs = (double)done->input.allocation.domains / 2;
    if (form == 0) {
        return fc_case_has_spine(&done->input) && slow_network(done, share_at(mildest, level));
    }
    return pairs > 1 && slow_network(done, pow(pairs, -GROWTH_STEP * (level + 1)));
}

/* Levels reach down to what is reported of each fault: a twentieth of the rate under ACS, a fifth
 * across roots, and about 1 GB/s through the host. A fault of no fixed size fits any plateau, so it
 * is rated rarer than one that must fit at its own size. The rarities are assumed. */
static const fc_fault faults[] = {
    {FC_NO_SHARP, fc_stop_sharp, 1, 1, false, -0.1},
    {FC_NO_NVLS, stop_nvls, 1, 1, false, 0},
    {FC_HALF_RATE, fc_halve_network, 2, 1, false, 0.05},
    {FC_MISSING_NIC, fc_lose_nics, 2, 6, false, 0.06},
    {FC_HIGH_LATENCY, add_latency, 3, 14 * DELAY_STEPS, true, 0.1},
    {FC_NO_GPUDIRECT, stage_through_host, 1, 1, false, 0.08},
    {FC_HALF_RATE, fc_halve_scale_up, 1, 1, false, 0.1},
    {FC_QUARTER_RATE, quarter_network, 2, 1, false, 0.1},
    {FC_QUARTER_RATE, quarter_scale_up, 1, 1, false, 0.15},
    {FC_CONGESTED_SPINE, fc_thin_spine, 1, 3, false, 0.1},
    {FC_NO_PEER_TO_PEER, stop_pcie_peers, 1, 5 * STEPS, true, 0.28},
    {FC_ACS, redirect_through_root, 2, 27, true, 0.3},
    {FC_FAR_NIC, cross_roots, 3, 17, true, 0.33},
    {FC_FLOW_CONTROL, lose_flow_control, 1, 4 * STEPS, true, 0.34},
    {FC_CONGESTED_SPINE, congest_spine, 2, 3 * STEPS, true, 0.35},
    {FC_SOCKETS, fall_back_on_sockets, 2, 26, true, 0.36},
    {FC_NO_PEER_TO_PEER, stop_peer_to_peer, 1, 5 * STEPS, true, 0.37},
    {FC_LINKS_DOWN, lose_scale_up_links, 1, 2 * STEPS, true, 0.4},
};

const fc_fault *fc_fault_at(size_t index) {
    return index < FC_COUNT_OF(faults) ? &faults[index] : NULL;
}

fc_status fc_slow_fabrics_make(fc_slow_fabrics *slow, fc_error *error) {
    fc_setting links[] = {{.value.number = fc_preset_find(FC_PRESET_LINK, "tcp-100g")},
                          {.value.number = fc_preset_find(FC_PRESET_LINK, "pcie5-host")}};
    fc_scenario scenario;
    FC_TRY(fc_key_find("network.link", &links[0].key, error));
    FC_TRY(fc_key_find("scale_up.link", &links[1].key, error));
    FC_TRY(fc_resolve(&(fc_inputs){0}, links, FC_COUNT_OF(links), &scenario, error));
    *slow = (fc_slow_fabrics){scenario.hardware.network, scenario.hardware.scale_up};
    return FC_OK;
}

bool fc_damage_as_logged(fc_damage *done, fc_causes *stated) {
    const fc_run_notes *notes = done->sweep->notes;
    const fc_hardware_spec *hardware = hardware_of(done);
    const bool has_gpudirect = uses_rdma(done) && hardware->network.transport.is_peer_to_peer &&
                               hardware->library.buffers != FC_BUFFERS_HOST;
    const struct {
        fc_clue clue;
        bool is_fault;
        fc_cause_id cause;
    } unbounded[] = {
        {FC_CLUE_SOCKETS, uses_rdma(done), FC_SOCKETS},
        {FC_CLUE_NO_PEER_TO_PEER,
         uses_scale_up(done) && hardware->scale_up.transport.is_peer_to_peer, FC_NO_PEER_TO_PEER},
        {FC_CLUE_FAR_NIC, has_gpudirect, FC_FAR_NIC},
        {FC_CLUE_NO_GPUDIRECT, has_gpudirect, FC_NO_GPUDIRECT},
    };
    *stated = (fc_causes){0};
    for (size_t i = 0; i < FC_COUNT_OF(unbounded) && stated->count == 0; i++) {
        if ((notes->clues & unbounded[i].clue) != 0 && unbounded[i].is_fault) {
            fc_causes_add(stated, unbounded[i].cause);
        }
    }
    const bool is_bounded = stated->count == 0;
    if ((notes->clues & FC_CLUE_SOCKETS) == 0 &&
        keep_nics(done, FC_ON_HARDWARE, notes->named_nics)) {
        fc_causes_add(stated, FC_MISSING_NIC);
    }
    if ((notes->clues & FC_CLUE_NO_SHARP) != 0 && fc_stop_sharp(done, 0, 0)) {
        fc_causes_add(stated, FC_NO_SHARP);
    }
    if ((notes->clues & FC_CLUE_NO_NVLS) != 0 &&
        hardware->scale_up.reduction.use == FC_REDUCTION_ON && stop_nvls(done, 0, 0)) {
        fc_causes_add(stated, FC_NO_NVLS);
    }
    return fc_case_refresh(&done->input, NULL) == FC_OK && is_bounded;
}
