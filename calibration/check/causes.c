#include "calibration/check/causes.h"

static const fc_cause causes[FC_CAUSE_IDS] = {
    [FC_NO_SHARP] = {"SHARP not active", "Check that the aggregation manager runs, and that the "
                                         "job loads the SHARP plugin with NCCL_COLLNET_ENABLE=1."},
    [FC_NO_NVLS] = {"NVLS not active",
                    "Check that the fabric manager runs and that NCCL_NVLS_ENABLE is not 0."},
    [FC_HALF_RATE] = {"half the link rate",
                      "Compare each port's rate and width (ibstat, ethtool, nvidia-smi nvlink -s) "
                      "and each NIC's PCIe link (lspci -vv) with the order."},
    [FC_QUARTER_RATE] = {"a quarter of the link rate",
                         "A port or a PCIe slot may have trained to one lane in four: see ibstat "
                         "or ethtool, and LnkSta in lspci -vv."},
    [FC_MISSING_NIC] =
        {"a missing NIC",
         "One node without a NIC slows them all. Check that every port is active, that NCCL_IB_HCA "
         "leaves none out, and that NCCL_DEBUG=INFO lists every NIC on every node."},
    [FC_HIGH_LATENCY] = {"high latency",
                         "Check CPU binding and power saving, and how many switches lie between "
                         "the nodes. ib_write_lat tells the network's part from the hosts'."},
    [FC_NO_GPUDIRECT] = {"GPUDirect RDMA not in use",
                         "Data passes through host memory. Check that nvidia-peermem or DMA-BUF is "
                         "there; NCCL_DEBUG=INFO should show GDRDMA on every network channel."},
    [FC_SOCKETS] = {"socket fallback (TCP instead of RDMA)",
                    "Under NCCL_DEBUG=INFO, NET/Socket means TCP. Check that ibv_devinfo finds the "
                    "NICs inside the job's container, that NCCL_IB_DISABLE is not set, and that "
                    "the network's plugin loads."},
    [FC_ACS] = {"ACS or IOMMU", "Either sends traffic between devices through the CPU. Look for "
                                "SrcValid+ after ACSCtl in `sudo lspci -vvv`, and for iommu=pt or "
                                "off in /proc/cmdline; a virtual machine needs ATS instead."},
    [FC_NO_PEER_TO_PEER] = {"peer-to-peer off",
                            "GPUs exchange data through host memory. Check `nvidia-smi topo -p2p "
                            "r`, NCCL_P2P_DISABLE and, in a container, that the ranks see each "
                            "other's GPUs; nvbandwidth measures each pair."},
    [FC_FAR_NIC] = {"the GPU's PCIe path (GPU and NIC on different roots)",
                    "`nvidia-smi topo -m` should show PIX or PXB between each GPU and its NIC. "
                    "Compare ib_write_bw -b with and without --use_cuda, for each GPU: if only GPU "
                    "memory is slow, the link is sound."},
    [FC_FLOW_CONTROL] =
        {"RoCE flow control",
         "Watch the pause, discard and CNP counters (ethtool -S) during a run, and check that "
         "NCCL_IB_TC selects the class for which the switches have PFC and ECN."},
    [FC_CONGESTED_SPINE] =
        {"a congested spine",
         "Run the same test on nodes under one leaf, then across leaves. Check adaptive routing, "
         "the uplinks' count and wait counters, and who else was sending."},
    [FC_LINKS_DOWN] = {"scale-up links down",
                       "Check every link of every GPU with `nvidia-smi nvlink -s` or its vendor's "
                       "like, and the GPUs' clocks."},
    [FC_UNKNOWN_FAULT] =
        {"none of the usual faults",
         "No single fault gives these curves. Check that the scenario describes the cluster, then "
         "run the tests of `fabricast check --suggest` from the smallest up."},
};

static const fc_cause outcomes[] = {
    [FC_RUN_STOPPED] = {"the benchmark stopped early",
                        "Pass the whole log if this is a part of it. Otherwise the run hung or was "
                        "killed: repeat it with NCCL_DEBUG=WARN."},
    [FC_RUN_HUNG] =
        {"the benchmark hung",
         "Repeat it with NCCL_DEBUG=INFO on one node, then on pairs. ACS, a firewall or a dead "
         "link can each stall a run; a time limit that was only too short needs fewer iterations."},
    [FC_RUN_DIED] =
        {"the benchmark died",
         "Repeat it with NCCL_DEBUG=WARN, and read the first warning and that node's dmesg."},
    [FC_RUN_UNJOINED] = {"copies that never joined",
                         "Nothing crossed between the processes. Build nccl-tests with MPI=1, and "
                         "start it with that MPI's mpirun or with srun --mpi=pmix."},
    [FC_RUN_WRONG] = {"wrong results",
                      "Data was corrupted on its way, so no speed counts. Run the test on pairs of "
                      "nodes to find the GPU, NIC or library setting at fault."},
};

const fc_cause *fc_cause_of(fc_cause_id id) {
    return &causes[id];
}

const fc_cause *fc_cause_of_outcome(fc_run_outcome outcome) {
    return &outcomes[outcome];
}

void fc_causes_add(fc_causes *list, fc_cause_id id) {
    if (list->count < FC_MAX_CAUSES) {
        list->at[list->count++] = &causes[id];
    }
}
