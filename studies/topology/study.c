#include "studies/topology/study.h"

#include "studies/topology/cabling.h"
#include "topologies/files/survey.h"

#define RESULT(member) FC_FIELD(fc_topology_result, member)
#define NETWORK(member) RESULT(network.member)
#define SCALE_UP(member) RESULT(scale_up.member)

static const fc_column columns[] = {
    {"topology", NETWORK(kind), FC_UNIT_NONE, FC_COLUMN_DEFAULT, fc_topology_names, "Topology",
     "The network's topology, with auto resolved."},
    {"gpus", RESULT(gpus), FC_UNIT_COUNT, 0, NULL, "GPUs", "GPUs, with auto resolved."},
    {"endpoints", NETWORK(graph.endpoints), FC_UNIT_COUNT, 0, NULL, "Endpoints",
     "NICs on a switched network; routers on a direct one."},
    {"tiers", RESULT(tiers), FC_UNIT_COUNT, 0, NULL, "Tiers", "Tiers of switches."},
    {"switches", RESULT(switches), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL, "Switches",
     "Packet switches in the network, over all tiers and planes."},
    {"leaf_switches", RESULT(tier_switches[0]), FC_UNIT_COUNT, 0, NULL, "Leaf switches",
     "Switches that hold endpoints."},
    {"spine_switches", RESULT(tier_switches[1]), FC_UNIT_COUNT, 0, NULL, "Spine switches",
     "Switches of the second tier."},
    {"core_switches", RESULT(tier_switches[2]), FC_UNIT_COUNT, 0, NULL, "Core switches",
     "Switches of the third tier."},
    {"links", RESULT(trunk_links), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL, "Links",
     "Links between switches or routers; those from endpoints to switches are not counted."},
    {"node_leaf_links", RESULT(tier_links[0]), FC_UNIT_COUNT, 0, NULL, "Node-leaf links",
     "Links from endpoints to switches."},
    {"leaf_spine_links", RESULT(tier_links[1]), FC_UNIT_COUNT, 0, NULL, "Leaf-spine links",
     "Links from leaves to spines; a dragonfly's local links."},
    {"spine_core_links", RESULT(tier_links[2]), FC_UNIT_COUNT, 0, NULL, "Spine-core links",
     "Links from spines to cores; a dragonfly's global links."},
    {"cables", RESULT(cables), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL, "Cables",
     "Copper cables and fibres, those of the endpoints included."},
    {"transceivers", NETWORK(parts.transceivers), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL,
     "Transceivers", "Ends of optical links; a twin-port module counts as two."},
    {"nics", NETWORK(parts.nics), FC_UNIT_COUNT, 0, NULL, "NICs", "NICs in all nodes."},
    {"racks", RESULT(racks), FC_UNIT_COUNT, 0, NULL, "Racks", "Racks of nodes and of switches."},
    {"diameter_hops", NETWORK(graph.diameter_hops), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL,
     "Diameter", "Links on the longest route between two endpoints."},
    {"mean_hops", NETWORK(graph.mean_hops), FC_UNIT_NONE, FC_COLUMN_DEFAULT, NULL, "Mean hops",
     "Links on a route, averaged over all pairs of endpoints."},
    {"degree", NETWORK(graph.degree), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL, "Degree",
     "Links at the fullest switch or router."},
    {"bisection_links", NETWORK(graph.bisection_links), FC_UNIT_COUNT, FC_COLUMN_DEFAULT, NULL,
     "Bisection", "Full-duplex links to cut to halve the endpoints, before any fail."},
    {"bisection_bytes_per_s", NETWORK(bisection_bytes_per_s), FC_UNIT_BYTES_PER_S, 0, NULL,
     "Bisection bandwidth", "Goodput of the working links in that cut, in one direction."},
    {"all_to_all_bytes_per_s", NETWORK(all_to_all_bytes_per_s), FC_UNIT_BYTES_PER_S,
     FC_COLUMN_DEFAULT, NULL, "All-to-all throughput",
     "What each GPU sends while every endpoint sends evenly to all the others."},
    {"all_to_all_share", NETWORK(graph.all_to_all_share), FC_UNIT_FRACTION, 0, NULL,
     "All-to-all share", "The same, as a share of the endpoint's rate."},
    {"permutation_share", NETWORK(graph.permutation_share), FC_UNIT_FRACTION, FC_COLUMN_DEFAULT,
     NULL, "Permutation share",
     "The share of its rate that an endpoint gets when each sends to one other, drawn at random."},
    {"collisions", NETWORK(graph.collisions), FC_UNIT_NONE, 0, NULL, "Collisions",
     "Other flows that a flow of that permutation expects on its uplink."},
    {"virtual_channels", NETWORK(graph.virtual_channels), FC_UNIT_COUNT, 0, NULL,
     "Virtual channels", "Virtual channels that keep the routing free of deadlock."},
    {"diameter_latency_s", NETWORK(graph.farthest.latency_s), FC_UNIT_SECONDS, 0, NULL,
     "Longest latency", "One way along the longest route, for a small message, without software."},
    {"network_cost_usd", NETWORK(parts.cost_usd), FC_UNIT_USD,
     FC_COLUMN_DEFAULT | FC_COLUMN_HEADLINE, NULL, "Network cost",
     "Switches, cables and optics, without the NICs; empty if a part has no price."},
    {"network_cost_per_gpu_usd", RESULT(cost_per_gpu_usd), FC_UNIT_USD, 0, NULL,
     "Network cost per GPU", "The same, for each GPU."},
    {"nic_cost_usd", NETWORK(parts.nic_cost_usd), FC_UNIT_USD, 0, NULL, "NIC cost",
     "The NICs, which server prices include."},
    {"network_power_watts", NETWORK(parts.power_watts), FC_UNIT_WATTS, FC_COLUMN_DEFAULT, NULL,
     "Network power", "Switches, cables and optics, without the NICs."},
    {"nic_power_watts", NETWORK(parts.nic_power_watts), FC_UNIT_WATTS, 0, NULL, "NIC power",
     "The NICs, which server power includes."},
    {"scale_up_topology", SCALE_UP(kind), FC_UNIT_NONE, 0, fc_topology_names, "Scale-up topology",
     "The scale-up fabric's topology, with auto resolved."},
    {"scale_up_switches", SCALE_UP(parts.switches), FC_UNIT_COUNT, 0, NULL, "Scale-up switches",
     "Switch chips in all the scale-up domains."},
    {"scale_up_links", SCALE_UP(parts.trunk_links), FC_UNIT_COUNT, 0, NULL, "Scale-up links",
     "Links between switches or between GPUs, in all the domains."},
    {"scale_up_cables", SCALE_UP(parts.cables), FC_UNIT_COUNT, 0, NULL, "Scale-up cables",
     "Cables or board traces in all the domains."},
    {"scale_up_diameter_hops", SCALE_UP(graph.diameter_hops), FC_UNIT_COUNT, 0, NULL,
     "Scale-up diameter", "Links on the longest route in one domain."},
    {"scale_up_mean_hops", SCALE_UP(graph.mean_hops), FC_UNIT_NONE, 0, NULL, "Scale-up mean hops",
     "Links on a route, averaged over all pairs of GPUs in one domain."},
    {"scale_up_degree", SCALE_UP(graph.degree), FC_UNIT_COUNT, 0, NULL, "Scale-up degree",
     "Links at the fullest switch or router of a domain."},
    {"scale_up_bisection_links", SCALE_UP(graph.bisection_links), FC_UNIT_COUNT, 0, NULL,
     "Scale-up bisection", "Full-duplex links to cut to halve one domain."},
    {"scale_up_all_to_all_bytes_per_s", SCALE_UP(all_to_all_bytes_per_s), FC_UNIT_BYTES_PER_S, 0,
     NULL, "Scale-up all-to-all", "What each GPU sends in an all-to-all over its domain."},
    {"scale_up_virtual_channels", SCALE_UP(graph.virtual_channels), FC_UNIT_COUNT, 0, NULL,
     "Scale-up virtual channels", "Virtual channels that keep a domain free of deadlock."},
    {"scale_up_cost_usd", SCALE_UP(parts.cost_usd), FC_UNIT_USD, 0, NULL, "Scale-up cost",
     "All the domains; empty where the fabric is sold only inside the server."},
    {"scale_up_power_watts", SCALE_UP(parts.power_watts), FC_UNIT_WATTS, 0, NULL, "Scale-up power",
     "Switches, cables and optics of all the domains."},
    {"worst_oversubscription", RESULT(audit.worst_oversubscription), FC_UNIT_NONE, 0, NULL,
     "Worst oversubscription",
     "The worst leaf's rate to NICs over its rate to other switches; empty where no leaf has "
     "uplinks."},
    {"median_oversubscription", RESULT(audit.median_oversubscription), FC_UNIT_NONE, 0, NULL,
     "Median oversubscription",
     "The same for the median leaf of network.file; empty for a design."},
    {"degraded_links", RESULT(audit.degraded_links), FC_UNIT_COUNT, 0, NULL, "Degraded links",
     "Links of network.file at about half their neighbours' rate or less, or not active."},
    {"missing_links", RESULT(audit.missing_links), FC_UNIT_COUNT, 0, NULL, "Missing links",
     "Links that a switch or a node of network.file lacks and its peers have."},
    {"wrong_rail_nics", RESULT(audit.wrong_rail_nics), FC_UNIT_COUNT, 0, NULL,
     "NICs on the wrong rail", "NICs of network.file on a leaf that serves another rail."},
    {"hosts", RESULT(audit.hosts), FC_UNIT_COUNT, 0, NULL, "Hosts",
     "Nodes; in network.file, all the hosts with a name, storage and management included."},
    {"unnamed_nics", RESULT(audit.unnamed_nics), FC_UNIT_COUNT, 0, NULL, "Unnamed NICs",
     "NICs of network.file whose description names no host."},
    {"sharp_engines", RESULT(audit.sharp_engines), FC_UNIT_COUNT, 0, NULL, "SHARP engines",
     "Aggregation nodes that network.file lists; they count as neither NICs nor cables."},
    {"separate_parts", RESULT(audit.separate_parts), FC_UNIT_COUNT, 0, NULL, "Separate parts",
     "Sets of switches in network.file that no cable joins; 0 for a design."},
};

static void measure(const fc_topology_spec *spec, const fc_fabric *fabric, bool is_used,
                    fc_fabric_result *result) {
    fc_graph_measures *graph = &result->graph;
    result->kind = fabric->kind;
    if (!is_used) {
        return;
    }
    fc_topologies[fabric->kind]->measure(spec, fabric, graph);
    result->bisection_bytes_per_s = (double)graph->bisection_links * graph->link_ports *
                                    graph->working_share * graph->farthest.bytes_per_s;
    result->all_to_all_bytes_per_s =
        graph->all_to_all_share * fabric->ports_per_gpu * graph->farthest.bytes_per_s;
}

/* Slurm's files list no cables, so those stay as the scenario would need them. */
static void take_survey(const fc_survey *survey, fc_topology_result *result) {
    const fc_census *census = &survey->census;
    const fc_graph *graph = &survey->graph;
    const uint32_t *faults = survey->faults.cables;
    result->audit = (fc_audit_result){
        .hosts = census->hosts,
        .unnamed_nics = census->unnamed_nics,
        .sharp_engines = census->sharp_engines,
        .separate_parts = graph->part_count,
        .degraded_links = faults[FC_FAULT_DEGRADED],
        .missing_links = faults[FC_FAULT_MISSING],
        .wrong_rail_nics = faults[FC_FAULT_WRONG_RAIL],
        .worst_oversubscription = survey->listing.is_locality ? result->audit.worst_oversubscription
                                                              : census->worst_oversubscription,
        .median_oversubscription = census->median_oversubscription};
    if (!survey->listing.is_locality) {
        result->cables = census->cables;
        result->trunk_links =
            graph->is_direct ? result->trunk_links : census->trunks + census->loops;
        result->network.graph.endpoints = graph->is_direct ? graph->switch_count : graph->nic_count;
    }
    if (survey->roles.nodes == 0) {
        result->network.all_to_all_bytes_per_s = FC_ABSENT;
        result->network.graph.all_to_all_share = result->network.graph.permutation_share =
            FC_ABSENT;
    }
    if (!graph->is_direct) {
        result->switches = graph->switch_count;
        result->tiers = survey->roles.tiers;
        for (size_t i = 0; i < FC_COUNT_OF(result->tier_switches); i++) {
            result->tier_switches[i] = i == 0 ? survey->roles.leaves : census->level[i].switches;
        }
    }
}

static fc_status evaluate(const fc_case *input, void *output, fc_error *error) {
    const fc_system *system = &input->system;
    const fc_hardware_spec *spec = &system->spec;
    fc_topology_result *result = output;
    const fc_parts *parts = &result->network.parts;
    (void)error;
    measure(&spec->network.topology, &system->network, system->network.is_built, &result->network);
    measure(&fc_system_scale_up_spec(system)->topology, &system->scale_up,
            system->scale_up_domain > 1, &result->scale_up);
    result->network.parts = system->network_parts;
    result->scale_up.parts = system->scale_up_parts;
    for (size_t i = 0; i < parts->layer_count && parts->switches > 0; i++) {
        result->tiers += parts->layer[i].switches > 0;
        if (i < FC_COUNT_OF(result->tier_switches)) {
            result->tier_switches[i] = parts->layer[i].switches;
            result->tier_links[i] = parts->layer[i].links;
        }
    }
    const double oversubscription = result->network.graph.oversubscription;
    result->switches = parts->switches;
    result->cables = parts->cables;
    result->trunk_links = parts->trunk_links;
    result->audit = (fc_audit_result){.hosts = system->nodes,
                                      .worst_oversubscription =
                                          oversubscription > 0 ? oversubscription : FC_ABSENT,
                                      .median_oversubscription = FC_ABSENT};
    if (spec->network.topology.survey != NULL) {
        take_survey(spec->network.topology.survey, result);
    }
    result->gpus = system->gpus;
    result->node_racks = fc_node_racks(system);
    result->racks = result->node_racks + parts->switch_racks + result->scale_up.parts.switch_racks;
    result->cost_per_gpu_usd =
        fc_is_absent(parts->cost_usd) ? FC_ABSENT : parts->cost_usd / (double)system->gpus;
    return FC_OK;
}

const fc_study fc_topology_study = {
    .name = "topology",
    .summary = "Diameter, bisection, throughput, parts list, cost and power of a fabric; the audit "
               "of a fabric file",
    .examples =
        "fabricast topology --set cluster.gpu=b200 --set cluster.gpus=4096\n"
        "fabricast topology --set network.topology=torus --set network.dims=32x32\n"
        "fabricast topology --set cluster.gpus=8192 --sweep network.oversubscription=1,2,3\n"
        "fabricast topology --set cluster.gpus=2048 --set network.link=roce-400g "
        "--sweep network.flows=1..64:x4\n"
        "fabricast topology --set cluster.gpus=512 --cabling cables.csv\n"
        "fabricast topology --set network.file=examples/fabric-delivered.txt\n",
    .reads = {"cluster job sites scale_up network optical",
              FC_OPTICAL_QUESTION " job.placement job.block job.neighbours cluster.occupancy"},
    .columns = columns,
    .column_count = FC_COUNT_OF(columns),
    .result_bytes = sizeof(fc_topology_result),
    .evaluate = evaluate,
    .describe = fc_topology_describe,
    .explain = fc_topology_explain,
    .list_cables = fc_cabling_write};
