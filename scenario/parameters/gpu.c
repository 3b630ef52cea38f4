#include "scenario/parameters/groups.h"

#define GPU(member) FC_FIELD(fc_gpu_spec, member)

/* A default without a source is never in force, since every GPU preset gives that figure. */
static const fc_parameter rows[] = {
    {"gpu", GPU(preset), .initial = "h100", .preset_kind = FC_PRESET_GPU,
     .help = "The accelerator, which brings its usual node, scale-up fabric, network and price. "
             "For new hardware, name the nearest one and override what differs: "
             "cluster.bf16_flops, cluster.memory, costs.server_price and so on.",
     .advice = "To define another GPU, name the nearest and override what differs: "
               "--set cluster.gpu=h100 --set cluster.gpu_name=NAME "
               "--set cluster.bf16_flops=500TFLOP/s --set cluster.memory=96GB "
               "--set cluster.memory_bandwidth=4TB/s --set cluster.gpu_power=500W "
               "--set costs.server_price=200000"},
    {"gpu_name", GPU(label), .is_label = true,
     .help = "What to call the GPU. Without it, one with overridden figures is a custom GPU."},
    {"bf16_flops", GPU(bf16_flops_per_s), FC_UNIT_FLOPS_PER_S, 1e11, 1e18, "989 TFLOP/s",
     .help = "Dense peak of one GPU in BF16, or in FP16 where it has no BF16."},
    {"fp8_flops", GPU(fp8_flops_per_s), FC_UNIT_FLOPS_PER_S, 1e11, 1e18, "none", "none",
     .help = "Dense peak of one GPU in FP8. Unless set, it follows cluster.bf16_flops."},
    {"fp4_flops", GPU(fp4_flops_per_s), FC_UNIT_FLOPS_PER_S, 1e11, 1e18, "none", "none",
     .help = "Dense peak of one GPU in FP4. Unless set, it follows cluster.fp8_flops."},
    {"fp32_flops", GPU(fp32_flops_per_s), FC_UNIT_FLOPS_PER_S, 1e10, 1e18, "494.5 TFLOP/s",
     .help = "Dense peak of one GPU on 32-bit operands, in TF32 where it has that. Unless set, it "
             "follows cluster.bf16_flops."},
    {"matmul_ceiling", GPU(matmul_ceiling), FC_UNIT_FRACTION, 0.05, 1, "80%",
     .help = "The best BF16 matrix product measured on this GPU, as a share of its peak."},
    {"fp8_matmul_ceiling", GPU(fp8_matmul_ceiling), FC_UNIT_FRACTION, 0.05, 1, "70%",
     .help = "The best FP8 matrix product measured on this GPU, as a share of its FP8 peak."},
    {"fp4_matmul_ceiling", GPU(fp4_matmul_ceiling), FC_UNIT_FRACTION, 0.05, 1, "60%",
     .standing = FC_ASSUMED, .source = "no measurement was found; below every FP8 one",
     .help = "The best FP4 matrix product on this GPU, as a share of its FP4 peak."},
    {"memory", GPU(memory_bytes), FC_UNIT_MEMORY_BYTES, 1e9, 1e14, "80 GB",
     .help = "Memory of one GPU, as its data sheet gives it."},
    {"memory_bandwidth", GPU(memory_bytes_per_s), FC_UNIT_BYTES_PER_S, 1e10, 1e15, "3.35 TB/s",
     .help = "Peak bandwidth of that memory."},
    {"host_bandwidth", GPU(host_bytes_per_s), FC_UNIT_BYTES_PER_S, 1e8, 1e15, "63 GB/s",
     .help = "One way over the link between a GPU and the NICs, which caps what they deliver: "
             "31.5 GB/s for PCIe 4 x16, 63 for PCIe 5 and 121 for PCIe 6."},
    {"host_efficiency", GPU(host_efficiency), FC_UNIT_FRACTION, 0.1, 1, "87.5%",
     .standing = FC_ASSUMED, .source = "PCIe's packet headers take 10 to 15%; not verified",
     .help = "The share of the host link that carries payload."},
    {"sms", GPU(sms), FC_UNIT_COUNT, 1, 4096, "132",
     .help = "Streaming multiprocessors or compute units, of which communication takes some."},
    {"gpu_power", GPU(power_watts), FC_UNIT_WATTS, 10, 1e5, "700 W",
     .help = "Rated power of one GPU."},
    {"rack_gpus", GPU(rack_gpus), FC_UNIT_COUNT, 1, 65536, "32", .standing = FC_PUBLISHED,
     .source = "NVIDIA DGX SuperPOD reference architecture: four servers",
     .help = "GPUs in the usual rack of these servers."},
    {"dense_rack_gpus", GPU(dense_rack_gpus), FC_UNIT_COUNT, 1, 65536, "72",
     .standing = FC_PUBLISHED, .source = "NVIDIA GB200 NVL72",
     .help = "The most GPUs of one scale-up domain that a rack holds."},
};

FC_DEFINE_PARAMETERS(fc_gpu_parameters, rows);
