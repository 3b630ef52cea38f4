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

#define DENSE "model.preset=llama-3.1-70b" LAYOUT(8, 4, 1)
#define DENSE_JOBS                                      \
    {                                                   \
        {"training.seq_len", 1024, 8, 1009, ""}, {      \
            "training.global_batch", 1920, 1920, 11, "" \
        }                                               \
    }
#define LENGTHS                                  \
    {                                            \
        { "training.seq_len", 2048, 64, 97, "" } \
    }
#define PROMPTS \
    { "serving.input_tokens", 200, 3, 1009, "" }
#define SERVED(tp, ep, attention_dp) \
    " serving.tp=" #tp " serving.pp=1 serving.ep=" #ep " serving.attention_dp=" #attention_dp

#define PLAIN \
    { 2e6, 5e5, 2.5e5, 5, .rows = 5e5 }
#define STEP \
    { 1e6, 5e5, 2.5e5, 5, .rows = 4e5 }
#define PLACED \
    { 0, 4e5, 2.5e5, 5, .rows = 3e5 }
#define SERVING \
    { 5e5, 3e5, 0, 5, .rows = 1e5 }

static const bench_workload workloads[] = {
    {"collective, AllReduce",
     "collective",
     "cluster.gpus=1024 network.sharp=auto",
     {SIZES},
     {CABLES, GPUS(24, 211)},
     GPU_KINDS,
     PLAIN,
     ""},
    {"train, dense",
     "train",
     DENSE " cluster.gpus=1024",
     DENSE_JOBS,
     {CABLES, GPUS(256, 6)},
     GPU_KINDS,
     STEP,
     "training.global_batch=250000"},
    {"train, MoE",
     "train",
     "model.preset=deepseek-v3 cluster.gpus=2048" LAYOUT(1, 16, 64),
     {{"training.seq_len", 1024, 2, 1009, ""}, {"training.global_batch", 7680, 7680, 11, ""}},
     {CABLES, GPUS(2048, 5)},
     GPU_KINDS,
     STEP,
     NULL},
    {"train, scheduled",
     "train",
     DENSE " cluster.gpus=4096 job.gpus=512 network.oversubscription=4 job.neighbours=idle",
     DENSE_JOBS,
     {CABLES, GPUS(4096, 6)},
     GPU_KINDS,
     PLACED,
     NULL},
    {"train, among neighbours",
     "train",
     DENSE " cluster.gpus=4096 job.gpus=512 network.oversubscription=4 job.neighbours=alike",
     DENSE_JOBS,
     {CABLES, GPUS(4096, 6)},
     GPU_KINDS,
     PLACED,
     NULL},
    {"train, two sites",
     "train",
     DENSE " cluster.gpus=1024 sites.count=2 sites.distance=2km",
     DENSE_JOBS,
     {CABLES, GPUS(256, 6)},
     LINK_KINDS,
     PLACED,
     NULL},
    {"train, fabric file",
     "train",
     DENSE " network.file=cables.csv",
     DENSE_JOBS,
     {CABLES, {"network.load", 0, 0.1, 6, ""}},
     {"training.precision", "bf16 fp8"},
     {0, 4e5, 2.5e5, 0, .rows = 3e5},
     NULL},
    {"train on auto, dense",
     "train",
     "model.preset=qwen3-32b cluster.gpus=512",
     LENGTHS,
     {CABLES, GPUS(72, 101)},
     GPU_KINDS,
     {2e4, 2e4, 2e4, 5, .rows = 4000},
     NULL},
    {"train on auto, MoE",
     "train",
     "model.preset=qwen3-235b-a22b cluster.gpus=2048",
     LENGTHS,
     {CABLES, GPUS(576, 23)},
     GPU_KINDS,
     {1e4, 1e4, 1e4, 5, .rows = 1000},
     NULL},
    {"serve, dense",
     "serve",
     "model.preset=llama-3.1-70b serving.concurrency=32" SERVED(8, 1, 1),
     {PROMPTS, {"serving.output_tokens", 100, 7, 101, ""}},
     {CABLES, GPUS(8, 6)},
     GPU_KINDS,
     SERVING,
     NULL},
    {"serve, MoE at a rate",
     "serve",
     "model.preset=qwen3-235b-a22b cluster.gpu=h200 cluster.gpus=16 serving.request_rate=2" SERVED(
         1, 16, 16),
     {PROMPTS, {"serving.output_tokens", 100, 3, 101, ""}},
     {CABLES, GPUS(16, 6)},
     LINK_KINDS,
     SERVING,
     NULL},
    {"serve, two pools",
     "serve",
     "model.preset=deepseek-v3 cluster.gpu=gb200 cluster.gpus=48 serving.prefill_gpus=16 "
     "serving.prefill_tp=1 serving.prefill_attention_dp=8 serving.prefill_ep=8" SERVED(1, 32, 32),
     {PROMPTS, {"serving.concurrency", 100, 20, 101, ""}},
     {CABLES, {"network.load", 0, 0.1, 6, ""}},
     LINK_KINDS,
     SERVING,
     NULL},
    {"serve on auto",
     "serve",
     "model.preset=llama-3.1-70b cluster.gpus=32 serving.tpot_target=40ms",
     {PROMPTS},
     {CABLES, GPUS(8, 6)},
     GPU_KINDS,
     {0, 0, 0, 20, .rows = 2000},
     NULL},
    {"collective, scattered",
     "collective",
     "cluster.gpus=4096 job.gpus=256 job.placement=scattered network.oversubscription=4 "
     "network.routing=ecmp collective.op=alltoall",
     {SIZES},
     {CABLES, GPUS(1024, 101)},
     LINK_KINDS,
     PLACED,
     NULL},
    {"collective, four sites",
     "collective",
     "cluster.gpus=4096 sites.count=4 sites.distance=2km",
     {SIZES},
     {CABLES, GPUS(256, 101)},
     LINK_KINDS,
     PLACED,
     NULL},
    {"collective, all-to-all",
     "collective",
     "cluster.gpus=256 collective.op=alltoall",
     {SIZES},
     {CABLES, GPUS(24, 211)},
     LINK_KINDS,
     PLAIN,
     NULL},
    {"collective, dispatch",
     "collective",
     "cluster.gpus=64 collective.op=dispatch model.preset=deepseek-v3",
     {{"collective.tokens", 1, 1, 10007, ""}},
     {CABLES, GPUS(16, 16)},
     LINK_KINDS,
     PLAIN,
     NULL},
    {"link",
     "link",
     "",
     {{"link.size", 8, 8, 10007, ""}},
     {CABLES, {"network.ber", 1e-7, 1e-7, 211, ""}},
     LINK_KINDS,
     PLAIN,
     NULL},
    {"topology",
     "topology",
     "cluster.gpus=4096",
     {{"network.switch_port_price", 100, 1, 10007, ""}},
     {CABLES, GPUS(56, 1009)},
     LINK_KINDS,
     PLAIN,
     "network.radix=256"},
    {"optical",
     "optical",
     "",
     {{"optical.bring_up_time", 1e-6, 1e-6, 10007, "s"}},
     {CABLES, GPUS(64, 7)},
     LINK_KINDS,
     PLAIN,
     NULL},
};

const bench_workload *bench_workload_at(size_t index) {
    return index < FC_COUNT_OF(workloads) ? &workloads[index] : NULL;
}

double bench_axis_value(const bench_axis *axis, long index) {
    enum { STRIDE = 7919 };
    return axis->first + axis->step * (double)(index * STRIDE % axis->count);
}
