#include "core/numeric.h"
#include "tools/bench/bench.h"

#define CABLES \
    { "network.cable_length", 3, 0.25, 101, "m" }
#define GPUS(first, count) \
    { "cluster.gpus", first, first, count, "" }
#define SIZES \
    { "collective.size", 1000, 104729, 10007, "" }
#define GPU_KINDS \
    { "cluster.gpu", "h100 h200 b200 b300 gh200 gb200" }
#define LINK_KINDS \
    { "network.link", "ib-hdr ib-ndr ib-xdr roce-200g roce-400g roce-800g efa-100g" }
#define LAYOUT(tp, pp, ep)                                      \
    " training.tp=" #tp " training.pp=" #pp " training.ep=" #ep \
    " training.micro_batch=1 training.vpp=1 training.recompute=full"

static const bench_workload workloads[] = {
    {"train, dense",
     "train",
     "model.preset=llama-3.1-70b cluster.gpus=1024" LAYOUT(8, 4, 1),
     {{"training.seq_len", 1024, 8, 1009, ""}, {"training.global_batch", 1920, 1920, 11, ""}},
     {CABLES, GPUS(256, 6)},
     GPU_KINDS,
     1e6,
     "training.global_batch=250000"},
    {"train, MoE",
     "train",
     "model.preset=deepseek-v3 cluster.gpus=2048" LAYOUT(1, 16, 64),
     {{"training.seq_len", 1024, 2, 1009, ""}, {"training.global_batch", 7680, 7680, 11, ""}},
     {CABLES, GPUS(2048, 5)},
     GPU_KINDS,
     1e6,
     NULL},
    {"collective, AllReduce",
     "collective",
     "cluster.gpus=1024 network.sharp=auto",
     {SIZES},
     {CABLES, GPUS(24, 211)},
     GPU_KINDS,
     2e6,
     ""},
    {"collective, all-to-all",
     "collective",
     "cluster.gpus=256 collective.op=alltoall",
     {SIZES},
     {CABLES, GPUS(24, 211)},
     LINK_KINDS,
     2e6,
     NULL},
    {"collective, dispatch",
     "collective",
     "cluster.gpus=64 collective.op=dispatch model.preset=deepseek-v3",
     {{"collective.tokens", 1, 1, 10007, ""}},
     {CABLES, GPUS(16, 16)},
     LINK_KINDS,
     2e6,
     NULL},
    {"link",
     "link",
     "",
     {{"link.size", 8, 8, 10007, ""}},
     {CABLES, {"network.ber", 1e-7, 1e-7, 211, ""}},
     LINK_KINDS,
     2e6,
     NULL},
    {"topology",
     "topology",
     "cluster.gpus=4096",
     {{"network.switch_port_price", 100, 1, 10007, ""}},
     {CABLES, GPUS(56, 1009)},
     LINK_KINDS,
     2e6,
     "network.radix=256"},
    {"optical",
     "optical",
     "",
     {{"optical.bring_up_time", 1e-6, 1e-6, 10007, "s"}},
     {CABLES, GPUS(64, 7)},
     LINK_KINDS,
     2e6,
     NULL},
};

const bench_workload *bench_workload_at(size_t index) {
    return index < FC_COUNT_OF(workloads) ? &workloads[index] : NULL;
}

double bench_axis_value(const bench_axis *axis, long index) {
    enum { STRIDE = 7919 };
    return axis->first + axis->step * (double)(index * STRIDE % axis->count);
}
