#include "scenario/nominal.h"

/* Assumed: variants of one product, and the roundings of its data sheets, differ by this much. */
static const double same_product_share = 0.1;

/* Assumed: the cables of a healthy cluster lie within this factor of the usual error rate. */
static const double healthy_ber_factor = 100;

static bool is_close(double figure, double nominal) {
    return fc_is_within(figure, nominal, same_product_share);
}

static double electronics_s(const fc_link_spec *link) {
    return link->endpoint_s + link->serdes_s + link->switch_s;
}

static fc_nominal_link nominal_link(const fc_link_spec *link) {
    return (fc_nominal_link){.rate_bits_per_s = link->rate_bits_per_s,
                             .electronics_s = electronics_s(link),
                             .ber = link->fec.errors.ber,
                             .fec = link->fec.kind};
}

fc_nominal fc_nominal_of(const fc_hardware_spec *hardware) {
    return (fc_nominal){.bf16_flops_per_s = hardware->gpu.bf16_flops_per_s,
                        .fp8_flops_per_s = hardware->gpu.fp8_flops_per_s,
                        .memory_bytes_per_s = hardware->gpu.memory_bytes_per_s,
                        .scale_up = nominal_link(&hardware->scale_up.link),
                        .network = nominal_link(&hardware->network.link)};
}

bool fc_gpu_is_nominal(const fc_gpu_spec *gpu, const fc_nominal *nominal) {
    return is_close(gpu->bf16_flops_per_s, nominal->bf16_flops_per_s) &&
           is_close(gpu->fp8_flops_per_s, nominal->fp8_flops_per_s) &&
           is_close(gpu->memory_bytes_per_s, nominal->memory_bytes_per_s);
}

bool fc_link_is_nominal(const fc_link_spec *link, const fc_nominal_link *nominal) {
    return is_close(link->rate_bits_per_s, nominal->rate_bits_per_s) &&
           is_close(electronics_s(link), nominal->electronics_s) &&
           link->fec.errors.ber <= healthy_ber_factor * nominal->ber &&
           link->fec.kind == nominal->fec;
}
