#include "scenario/nominal.h"

#include "scenario/catalog.h"
#include "topologies/parts_prices.h"

/* Assumed: variants of one product, and the roundings of its data sheets, differ by this much. */
static const double same_product_share = 0.1;

/* Data sheets print one figure with this much rounding: 989 and 990 TFLOP/s. */
static const double rounding_share = 0.01;

/* Assumed: the cables of a healthy cluster lie within this factor of the usual error rate. */
static const double healthy_ber_factor = 100;

static bool is_close(double figure, double nominal) {
    return fc_is_within(figure, nominal, same_product_share);
}

static double electronics_s(const fc_link_spec *link) {
    return link->endpoint_s + link->serdes_s + link->switch_s;
}

static fc_nominal_link nominal_link(const fc_fabric_spec *fabric) {
    const fc_link_spec *link = &fabric->link;
    return (fc_nominal_link){.rate_bits_per_s = link->rate_bits_per_s,
                             .electronics_s = electronics_s(link),
                             .ber = link->fec.errors.ber,
                             .fec = link->fec.kind,
                             .ports = fabric->topology.ports,
                             .parts = fabric->topology.parts};
}

fc_nominal fc_nominal_of(const fc_hardware_spec *hardware) {
    return (fc_nominal){.gpu = hardware->gpu,
                        .scale_up = nominal_link(&hardware->scale_up),
                        .network = nominal_link(&hardware->network)};
}

static bool lies_in(const void *member, const void *structure, size_t bytes) {
    return (uintptr_t)member - (uintptr_t)structure < bytes;
}

static bool has_same_data_sheet(const fc_gpu_spec *gpu, const fc_gpu_spec *preset) {
    const double pairs[][2] = {{gpu->bf16_flops_per_s, preset->bf16_flops_per_s},
                               {gpu->fp8_flops_per_s, preset->fp8_flops_per_s},
                               {gpu->fp4_flops_per_s, preset->fp4_flops_per_s},
                               {gpu->fp32_flops_per_s, preset->fp32_flops_per_s},
                               {gpu->memory_bytes, preset->memory_bytes},
                               {gpu->memory_bytes_per_s, preset->memory_bytes_per_s},
                               {gpu->host_bytes_per_s, preset->host_bytes_per_s},
                               {(double)gpu->sms, (double)preset->sms}};
    for (size_t i = 0; i < FC_COUNT_OF(pairs); i++) {
        if (!fc_is_within(pairs[i][0], pairs[i][1], rounding_share)) {
            return false;
        }
    }
    return true;
}

/* A peak keeps the preset's ratio to the one that it derives from. */
static void follow_gpu(fc_nominal *nominal, const void *changed, fc_gpu_spec *gpu) {
    const fc_gpu_spec *preset = &nominal->gpu;
    nominal->gave_fp8 |= changed == &gpu->fp8_flops_per_s;
    nominal->gave_fp4 |= changed == &gpu->fp4_flops_per_s;
    nominal->gave_fp32 |= changed == &gpu->fp32_flops_per_s;
    const double speedup = gpu->bf16_flops_per_s / preset->bf16_flops_per_s;
    if (!nominal->gave_fp32) {
        gpu->fp32_flops_per_s = preset->fp32_flops_per_s * speedup;
    }
    if (!nominal->gave_fp8) {
        gpu->fp8_flops_per_s = preset->fp8_flops_per_s * speedup;
    }
    if (!nominal->gave_fp4 && preset->fp8_flops_per_s > 0) {
        gpu->fp4_flops_per_s =
            preset->fp4_flops_per_s * (gpu->fp8_flops_per_s / preset->fp8_flops_per_s);
    }
    gpu->is_custom = !has_same_data_sheet(gpu, preset);
}

/* The members of fc_parts_spec are all eight bytes wide, and are told apart by their place. */
enum { PART_BYTES = sizeof(double), PART_MEMBERS = sizeof(fc_parts_spec) / PART_BYTES };
_Static_assert(PART_MEMBERS <= 32, "given_parts is too narrow");

/* Hollow-core fibre has no list price. */
static void follow_link(fc_nominal_link *nominal, const void *changed, fc_fabric_spec *fabric) {
    const fc_link_spec *link = &fabric->link;
    char *parts = (char *)&fabric->topology.parts;
    if (lies_in(changed, parts, sizeof(fc_parts_spec))) {
        nominal->given_parts |= UINT32_C(1) << (size_t)((const char *)changed - parts) / PART_BYTES;
    } else if (changed == &link->rate_bits_per_s || changed == &link->cable.medium) {
        fc_parts_spec followed =
            fc_parts_at_rate(&nominal->parts, nominal->rate_bits_per_s, link->rate_bits_per_s);
        followed.fibre_usd = link->cable.medium == FC_MEDIUM_HOLLOW_CORE ? 0 : followed.fibre_usd;
        for (size_t i = 0; i < PART_MEMBERS; i++) {
            if ((nominal->given_parts >> i & 1) == 0) {
                memcpy(parts + i * PART_BYTES, (char *)&followed + i * PART_BYTES, PART_BYTES);
            }
        }
    }
}

/* A link that is based on another is that hardware used otherwise, as PCIe without peer-to-peer. */
static bool is_same_wiring(fc_preset_id link, fc_preset_id other) {
    return other != 0 && (fc_preset_of(link)->base == other || fc_preset_of(other)->base == link);
}

/* A server's list price buys its own scale-up bandwidth and no more. A price that the user sets is
 * for the server as the user describes it. */
static void follow_server(fc_nominal *nominal, const void *changed, const fc_fabric_spec *scale_up,
                          fc_cost_spec *costs) {
    const fc_preset_id link = scale_up->link.preset;
    if (changed == &scale_up->link.preset && is_same_wiring(link, costs->included_scale_up)) {
        costs->included_scale_up = link;
    }
    nominal->gave_server_price |= changed == &costs->server_usd;
    const double sold = nominal->scale_up.rate_bits_per_s * (double)nominal->scale_up.ports;
    const double asked = scale_up->link.rate_bits_per_s * (double)scale_up->topology.ports;
    costs->scale_up_is_faster =
        !nominal->gave_server_price && asked > sold && !is_close(asked, sold);
}

void fc_nominal_follow(fc_nominal *nominal, const void *changed, fc_hardware_spec *hardware,
                       fc_cost_spec *costs) {
    if (nominal->gpu.preset == 0) {
        return; /* the presets are still being chosen */
    }
    if (lies_in(changed, &hardware->gpu, sizeof hardware->gpu)) {
        follow_gpu(nominal, changed, &hardware->gpu);
    }
    follow_link(&nominal->scale_up, changed, &hardware->scale_up);
    follow_link(&nominal->network, changed, &hardware->network);
    follow_server(nominal, changed, &hardware->scale_up, costs);
}

bool fc_gpu_is_nominal(const fc_gpu_spec *gpu, const fc_nominal *nominal) {
    return is_close(gpu->bf16_flops_per_s, nominal->gpu.bf16_flops_per_s) &&
           is_close(gpu->fp8_flops_per_s, nominal->gpu.fp8_flops_per_s) &&
           is_close(gpu->memory_bytes_per_s, nominal->gpu.memory_bytes_per_s);
}

bool fc_link_is_nominal(const fc_link_spec *link, const fc_nominal_link *nominal) {
    return is_close(link->rate_bits_per_s, nominal->rate_bits_per_s) &&
           is_close(electronics_s(link), nominal->electronics_s) &&
           link->fec.errors.ber <= healthy_ber_factor * nominal->ber &&
           link->fec.kind == nominal->fec;
}
