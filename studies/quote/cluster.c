#include "studies/quote/cluster.h"

#include <math.h>

#include "scenario/quote/facts.h"
#include "scenario/quote/prices.h"
#include "studies/plan/designs.h"

/* A value that differs from its setting is that of a sweep's row. */
static bool is_overridden(const fc_case *input, fc_key key) {
    const fc_setting *setting = fc_inputs_find(input->inputs, key);
    return fc_scenario_is_set(&input->scenario, key) &&
           (setting == NULL || fc_setting_is_option(setting) ||
            setting->value.number != fc_scenario_get(&input->scenario, key).number);
}

/* `member` is in the scenario of `input`. A value of 0 is one that the quote does not give. */
static void take(const fc_case *input, const void *member, double value, fc_case *quoted) {
    const fc_key key = fc_scenario_key_of(&input->scenario, member);
    const fc_parameter *parameter = fc_key_parameter(key);
    const bool is_allowed =
        !fc_parameter_is_numeric(parameter) || (value >= parameter->min && value <= parameter->max);
    if (value > 0 && is_allowed && !is_overridden(input, key)) {
        fc_scenario_put(&quoted->scenario, key, (fc_value){.number = value});
    }
}

/* A free line of fewer NICs than there are servers lists those of one server. */
double fc_quote_nics(const fc_quote_contents *contents) {
    const fc_quote_sum *listed = &contents->of[FC_LINE_NIC];
    const double servers = contents->server_gpus > 0 ? contents->gpus / contents->server_gpus : 0;
    const double apart =
        listed->quantity * (listed->usd == 0 && listed->quantity < servers ? servers : 1);
    const double nics =
        fc_max(apart, contents->lacks_nics ? 0 : contents->nics_in_server * servers);
    return nics > 0 || contents->lacks_nics ? nics : FC_ABSENT;
}

/* Fewer NICs than usual are the design if they divide among the nodes, unless they are listed apart
 * and the switches have ports for the usual number. */
static double nics_per_node(const fc_quote_contents *contents, const fc_system *usual) {
    const double nics = fc_quote_nics(contents);
    const double each = nics / (double)usual->nodes;
    const double usual_nics = (double)(usual->nodes * usual->nics_per_node);
    if (fc_is_absent(nics) || each != floor(each)) {
        return 0;
    }
    const double least_ports = usual_nics * (usual_nics > contents->radix ? 2 : 1);
    const bool is_described =
        contents->nics_in_server * contents->gpus == nics * contents->server_gpus;
    const bool is_omission =
        nics < usual_nics && (contents->of[FC_LINE_SWITCH].units >= least_ports ||
                              contents->of[FC_LINE_SWITCH].units == 0);
    return nics > usual_nics || (is_omission && !is_described) ? 0 : each;
}

static fc_status load(const fc_case *quoted, fc_case *cluster, fc_error *error) {
    FC_TRY(fc_design_load(quoted, &(fc_designs){.count = 1}, 0, cluster, error));
    return fc_case_refresh(cluster, error);
}

static fc_status build(const fc_case *input, const fc_quote *quote, fc_inputs *priced,
                       fc_case *cluster, fc_error *error) {
    const fc_quote_contents *has = &quote->contents;
    const fc_hardware_spec *given = &input->scenario.hardware;
    fc_case quoted = *input;
    quoted.inputs = priced;
    if (has->gpus > FC_MAX_GPUS || has->gpus != floor(has->gpus)) {
        return FC_REFUSE(error, "its servers hold %g GPUs; a whole number up to %d is allowed",
                         has->gpus, FC_MAX_GPUS);
    }
    if (has->gpus == 0 && given->gpus == FC_AUTO) {
        return FC_REFUSE(error, "no line is read as a GPU server; mark one with a kind column or "
                                "quote.kinds, or set cluster.gpu and cluster.gpus");
    }
    if (has->gpu == 0 && !fc_scenario_member_is_set(&input->scenario, &given->gpu.preset)) {
        return FC_REFUSE(error, "no line names a GPU that has a preset; set cluster.gpu");
    }
    take(input, &given->gpu.preset, has->gpu, &quoted);
    take(input, &given->gpus, has->gpus, &quoted);
    take(input, &given->network.link.preset, has->link, &quoted);
    take(input, &given->network.topology.radix, has->radix, &quoted);
    take(input, &given->network.topology.ports, has->nic_ports, &quoted);
    const fc_preset_id gpu = quoted.scenario.hardware.gpu.preset;
    if (fc_usual_server_gpus(gpu) <= FC_MOST_SERVER_GPUS &&
        has->server_gpus <= FC_MOST_SERVER_GPUS && has->server_gpus != fc_usual_server_gpus(gpu)) {
        take(input, &given->gpus_per_node, has->server_gpus, &quoted);
    }
    if (!fc_scenario_member_is_set(&input->scenario, &given->network.topology.oversubscription)) {
        take(input, &given->network.topology.oversubscription, has->oversubscription, &quoted);
    }
    FC_TRY(load(&quoted, cluster, error));
    take(input, &given->nics_per_node, nics_per_node(has, &cluster->system), &quoted);
    FC_TRY(fc_quote_price_hardware(quote, gpu, cluster->scenario.hardware.network.link.preset,
                                   priced, error));
    return load(&quoted, cluster, error);
}

fc_status fc_quote_cluster(const fc_case *input, const fc_quote *quote, fc_case *cluster,
                           fc_error *error) {
    fc_inputs priced;
    fc_status status = fc_inputs_branch(input->inputs, &priced, error);
    status = status == FC_OK ? build(input, quote, &priced, cluster, error) : status;
    cluster->inputs = input->inputs;
    fc_arena_free(&priced.arena);
    return status;
}
