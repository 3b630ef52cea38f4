#include "scenario/parameters/groups.h"

static const fc_parameter cluster[] = {
    {"gpus", FC_FIELD(fc_hardware_spec, gpus), FC_UNIT_COUNT, 1, FC_MAX_GPUS, "auto", "auto",
     .help = "GPUs in the cluster; auto is job.gpus, one scale-up domain, or the size of "
             "network.dims."},
    {"gpus_per_node", FC_FIELD(fc_hardware_spec, gpus_per_node), FC_UNIT_COUNT, 1, 1024, "8",
     .help = "GPUs that the job uses in each node."},
    {"nodes_per_rack", FC_FIELD(fc_hardware_spec, nodes_per_rack), FC_UNIT_COUNT, 1, 1024, "auto",
     "auto",
     .help = "Nodes in each rack; auto is 32 GPUs, or a whole scale-up domain of up to 72."},
};

static const char *const reduction_uses[] = {"auto", "off", "on", NULL};

static const fc_parameter scale_up[] = {
    {"domain", FC_FIELD(fc_hardware_spec, scale_up_domain), FC_UNIT_COUNT, 1, FC_MAX_DOMAIN, "auto",
     "auto",
     .help =
         "GPUs that one scale-up fabric joins; auto is one node, or the size of scale_up.dims."},
    {"nvls", FC_FIELD(fc_hardware_spec, scale_up.reduction.use), .initial = "auto",
     .choices = reduction_uses,
     .help = "Reduce in the scale-up switches; auto does where they can."},
};

static const fc_parameter network[] = {
    {"nics_per_node", FC_FIELD(fc_hardware_spec, nics_per_node), FC_UNIT_COUNT, 1, 1024, "auto",
     "auto",
     .help = "NICs that the job uses in each node, shared by its GPUs; auto is one for each GPU."},
    {"file", FC_FIELD(fc_hardware_spec, network_file), .initial = "none", "none", .is_list = true,
     .is_path = true,
     .help = "The fabric as it is cabled, in place of a design: the output of ibnetdiscover, "
             "iblinkinfo or scontrol show topology, a topology.conf, or cabling sheets."},
    {"file_columns", FC_FIELD(fc_hardware_spec, network_file_columns), .initial = "auto", "auto",
     .is_list = true, .selects = true,
     .help = "A cabling sheet's own headings for the start device, start port, end device and end "
             "port, then optionally for speed and length."},
    {"sharp", FC_FIELD(fc_hardware_spec, network.reduction.use), .initial = "off",
     .choices = reduction_uses,
     .help = "Reduce in the network's switches; auto does where they can."},
};

FC_DEFINE_PARAMETERS(fc_cluster_parameters, cluster);
FC_DEFINE_PARAMETERS(fc_scale_up_parameters, scale_up);
FC_DEFINE_PARAMETERS(fc_network_parameters, network);
