#include "calibration/logs/setup.h"

#include <math.h>

#include "calibration/logs/devices.h"
#include "calibration/predict.h"
#include "core/text.h"

#define TELL(setup, ...) fc_text_append((setup)->account, sizeof(setup)->account, __VA_ARGS__)

enum { MOST_ADDED_SETTINGS = 16 };
enum { MOST_MPI_RAILS = 4 }; /* as UCX has */

const int64_t *fc_run_ranks_member(const fc_scenario *scenario) {
    const fc_hardware_spec *hardware = &scenario->hardware;
    const bool is_wired = hardware->network_file != NULL ||
                          fc_scenario_member_is_set(scenario, &hardware->network.topology.dims);
    const bool is_placed = hardware->gpus != FC_AUTO &&
                           (hardware->sites.count > 1 ||
                            fc_scenario_member_is_set(scenario, &scenario->job.placement));
    return is_wired || is_placed ? &scenario->job.gpus : fc_scenario_job_gpus(scenario);
}

static void put(fc_run_setup *setup, const void *member, double number) {
    const fc_key key = fc_scenario_key_of(&setup->scenario, member);
    size_t at = 0;
    while (at < setup->setting_count && !fc_key_equal(setup->settings[at].key, key)) {
        at++;
    }
    setup->settings[at] = (fc_setting){key, {.dims = {{0}}}, "the log"};
    setup->settings[at].value.number = number;
    setup->setting_count += at == setup->setting_count;
}

static bool is_given(const fc_run_setup *setup, const void *member) {
    return fc_scenario_member_is_set(&setup->scenario, member);
}

static fc_status apply(fc_run_setup *setup, const fc_inputs *inputs, fc_error *error) {
    return fc_resolve(inputs, setup->settings, setup->setting_count, &setup->scenario, error);
}

static void tell_network(fc_run_setup *setup) {
    const fc_preset_id *link = &setup->scenario.hardware.network.link.preset;
    TELL(setup, ", over %s (%s)", fc_preset_of(*link)->name,
         is_given(setup, link) ? "from the scenario" : "the GPU's usual network.link");
}

/* The fewest NICs that can have carried the run. */
static int64_t rails_needed(const fc_log_run *run, const fc_link_spec *link) {
    const double rounding = 1.02;
    double rails = 1;
    for (size_t i = 0; i < run->row_count; i++) {
        const fc_log_row *row = &run->rows[i];
        if (row->time_s > 0) {
            rails = fc_max(rails, ceil(row->size_bytes * FC_BITS_PER_BYTE / row->time_s /
                                       (rounding * link->rate_bits_per_s)));
        }
    }
    return (int64_t)fc_min(rails, FC_MAX_LOG_RANKS);
}

/* The probe's two ends become two nodes of one GPU each. perftest drives one NIC. An MPI library
 * stripes a large message over several, if the scenario says that the node has them. */
static fc_status set_up_probe(const fc_log_run *run, const fc_inputs *inputs, fc_run_setup *setup,
                              fc_error *error) {
    const fc_hardware_spec *hardware = &setup->scenario.hardware;
    const bool names_gpu = is_given(setup, &hardware->gpu.preset);
    if (!is_given(setup, &hardware->network.link.preset) && !names_gpu) {
        return FC_REFUSE(error, "the log does not name its link; add --set network.link=NAME "
                                "(`fabricast list` has the names)");
    }
    const int64_t most_rails = run->format->times_mpi && is_given(setup, &hardware->nics_per_node)
                                   ? fc_min_count(hardware->nics_per_node, MOST_MPI_RAILS)
                                   : 1;
    int64_t rails = rails_needed(run, &hardware->network.link);
    setup->outruns_link = rails > fc_max_count(most_rails, 1);
    rails = setup->outruns_link ? 1 : rails;
    if (rails > 1) {
        TELL(setup, "%s, taken to be over %lld rails between two nodes", run->test,
             (long long)rails);
    } else {
        TELL(setup, "%s, taken to be between one NIC in each of two nodes", run->test);
    }
    tell_network(setup);
    put(setup, fc_scenario_job_gpus(&setup->scenario), 2);
    put(setup, &hardware->gpus_per_node, 1);
    put(setup, &hardware->scale_up_domain, 1);
    put(setup, &hardware->nics_per_node, (double)rails);
    /* The wiring of the whole cluster has no place for just these two. */
    if (is_given(setup, &hardware->network.topology.dims)) {
        put(setup, &hardware->network.topology.kind, FC_AUTO);
        put(setup, &hardware->network.topology.dims, FC_AUTO);
    }
    if (hardware->sites.count > 1) {
        put(setup, &hardware->sites.count, 1);
    }
    /* Each NIC has a slot of its own, and without a GPU nothing says that it is too slow. */
    const double slot = hardware->gpu.host_bytes_per_s;
    const double needed =
        hardware->network.link.rate_bits_per_s / FC_BITS_PER_BYTE / hardware->gpu.host_efficiency;
    const bool is_known = names_gpu || is_given(setup, &hardware->gpu.host_bytes_per_s);
    if (rails > 1 || (!is_known && slot < needed)) {
        put(setup, &hardware->gpu.host_bytes_per_s,
            (double)rails * (is_known ? slot : fc_max(slot, needed)));
    }
    return apply(setup, inputs, error);
}

static fc_status set_operation(const fc_log_run *run, fc_run_setup *setup, fc_error *error) {
    const fc_op *given = &setup->scenario.collective.op;
    if ((run->ops & (run->ops - 1)) == 0) {
        const int op = __builtin_ctz(run->ops);
        put(setup, given, op);
        TELL(setup, "%s", fc_op_names[op]);
        return FC_OK;
    }
    if (is_given(setup, given) && (run->ops & FC_OP_BIT(*given)) != 0) {
        put(setup, given, *given);
        TELL(setup, "%s (from the scenario)", fc_op_names[*given]);
        return FC_OK;
    }
    return FC_REFUSE(error,
                     "the log does not name its operation, and two print such a table; add --set "
                     "collective.op=%s or --set collective.op=%s",
                     fc_op_names[__builtin_ctz(run->ops)],
                     fc_op_names[__builtin_ctz(run->ops & (run->ops - 1))]);
}

static fc_status set_ranks(const fc_log_run *run, fc_run_setup *setup, int64_t *ranks,
                           fc_error *error) {
    const int64_t node = setup->scenario.hardware.gpus_per_node;
    const int64_t asked = *fc_scenario_job_gpus(&setup->scenario);
    const int64_t given = run->in_one_node && (asked == FC_AUTO || asked > node) ? node : asked;
    const char *origin = "";
    *ranks = run->fewest_ranks;
    if (run->most_ranks == 0 || run->fewest_ranks < run->most_ranks) {
        const int64_t most = run->most_ranks > 0 ? run->most_ranks : FC_MAX_LOG_RANKS;
        const int64_t fewest = fc_max_count(run->fewest_ranks, 2);
        if (given == FC_AUTO && most == FC_MAX_LOG_RANKS) {
            return FC_REFUSE(error,
                             "the log does not say how many ranks ran; add --set cluster.gpus=N");
        }
        if (given == FC_AUTO) {
            return FC_REFUSE(error,
                             "the log does not settle how many ranks ran; add --set cluster.gpus=N "
                             "(%lld to %lld fit it)",
                             (long long)fewest, (long long)most);
        }
        if (given < fewest || given > most) {
            return FC_REFUSE(error, "cluster.gpus is %lld, but only %lld to %lld ranks fit the log",
                             (long long)given, (long long)fewest, (long long)most);
        }
        *ranks = given;
        origin = " (from the scenario)";
    } else if (!run->format->times_mpi && run->listed_ranks != *ranks) {
        origin = " (by busbw / algbw; the rank list is missing or short)";
    }
    put(setup, fc_run_ranks_member(&setup->scenario), (double)*ranks);
    TELL(setup, " on %lld ranks%s", (long long)*ranks, origin);
    return FC_OK;
}

static fc_status set_gpu(const fc_log_run *run, fc_run_setup *setup, fc_error *error) {
    const fc_preset_id *given = &setup->scenario.hardware.gpu.preset;
    const fc_preset_id logged = run->gpu_name != NULL ? fc_gpu_of_device(run->gpu_name) : 0;
    if (logged != 0) {
        put(setup, given, logged);
        TELL(setup, ", %s", fc_preset_of(logged)->name);
        if (is_given(setup, given) && *given != logged) {
            TELL(setup, " (as logged, not the scenario's %s)", fc_preset_of(*given)->name);
        }
    } else if (is_given(setup, given)) {
        TELL(setup, ", %s (from the scenario%s%s)", fc_preset_of(*given)->name,
             run->gpu_name != NULL ? "; the log has " : "",
             run->gpu_name != NULL ? run->gpu_name : "");
    } else if (run->gpu_name != NULL) {
        return FC_REFUSE(error,
                         "no preset describes the log's GPU, \"%s\"; add --set cluster.gpu=NAME "
                         "for the nearest (`fabricast list` has the names), and set what differs",
                         run->gpu_name);
    } else {
        return FC_REFUSE(error, "the log does not name its GPU; add --set cluster.gpu=NAME "
                                "(`fabricast list` has the names)");
    }
    return FC_OK;
}

/* A job that takes some of each node's GPUs gets their share of the node's NICs, and a scale-up
 * domain of as many nodes as before. A user's count of fewer NICs than GPUs may already be the
 * job's, so it is only held to one for each rank. */
static void take_part_of_each_node(int64_t per_node, fc_run_setup *setup) {
    const fc_hardware_spec *hardware = &setup->scenario.hardware;
    const int64_t usual = hardware->gpus_per_node;
    const int64_t domain = hardware->scale_up_domain;
    const int64_t nics = hardware->nics_per_node;
    if (domain != FC_AUTO) {
        put(setup, &hardware->scale_up_domain,
            (double)(domain >= usual ? domain / usual * per_node : fc_min_count(domain, per_node)));
    }
    if (nics != FC_AUTO) {
        const int64_t used = is_given(setup, &hardware->nics_per_node) && nics < usual
                                 ? fc_min_count(nics, per_node)
                                 : fc_ceil_div(nics * per_node, usual);
        put(setup, &hardware->nics_per_node, (double)used);
        TELL(setup, ", on %lld of each node's %lld NICs", (long long)used, (long long)nics);
    }
}

static void set_nodes(const fc_log_run *run, int64_t ranks, fc_run_setup *setup) {
    const fc_hardware_spec *hardware = &setup->scenario.hardware;
    const int64_t usual = hardware->gpus_per_node;
    const int64_t per_node = run->ranks_per_node > 0 ? run->ranks_per_node : usual;
    const char *origin = run->ranks_per_node > 0 ? ""
                         : is_given(setup, &hardware->gpus_per_node)
                             ? " (from the scenario)"
                             : " (the GPU's usual cluster.gpus_per_node)";
    if (per_node > usual || (per_node < usual && ranks > per_node)) {
        put(setup, &hardware->gpus_per_node, (double)per_node);
    }
    if (ranks <= per_node) {
        TELL(setup, ", in one node%s", origin);
        return;
    }
    const int64_t nodes = fc_ceil_div(ranks, per_node);
    const int64_t domain_nodes = hardware->scale_up_domain / usual;
    TELL(setup, ", %lld in each of %lld nodes%s", (long long)per_node, (long long)nodes, origin);
    if (domain_nodes > 1) {
        TELL(setup, ", with up to %lld nodes in a scale_up.domain", (long long)domain_nodes);
    }
    if (nodes > domain_nodes) {
        tell_network(setup);
    }
    if (per_node < usual) {
        take_part_of_each_node(per_node, setup);
    }
}

/* The log's count of NICs stands in for the scenario's. Where it falls short of one that the user
 * gave, the run is not of the cluster that was described. */
static void set_transport(const fc_log_run *run, int64_t ranks, fc_run_setup *setup) {
    const fc_hardware_spec *hardware = &setup->scenario.hardware;
    const int64_t named = run->notes.named_nics;
    const int64_t nics =
        hardware->nics_per_node != FC_AUTO ? hardware->nics_per_node : hardware->gpus_per_node;
    if (ranks <= fc_max_count(hardware->gpus_per_node, hardware->scale_up_domain)) {
        return;
    }
    const char *link = fc_preset_of(hardware->network.link.preset)->name;
    if ((setup->clues & FC_CLUE_NO_VERBS) != 0 &&
        (fc_word_starts(link, "ib-") || fc_word_starts(link, "roce-"))) {
        setup->clues |= FC_CLUE_SOCKETS;
    }
    if ((setup->clues & FC_CLUE_SOCKETS) != 0) {
        if (hardware->network.transport.stack_bits_per_s == 0) {
            setup->shortcoming = "it ran over TCP sockets (NET/Socket), not RDMA";
        }
    } else if (named > 0 && named < nics && setup->has_nic_count) {
        setup->shortcoming = "it names fewer NICs than network.nics_per_node";
    } else if (named > 0 && named < nics) {
        put(setup, &hardware->nics_per_node, (double)named);
        TELL(setup, ", on the %lld NIC%s that the log names", (long long)named,
             named == 1 ? "" : "s");
    }
}

static bool can_run(const fc_run_setup *setup, const fc_inputs *inputs) {
    const fc_measurement row = {.settings = setup->settings, .setting_count = setup->setting_count};
    fc_case input = {.inputs = inputs};
    fc_reading reading;
    return fc_measurement_predict(&row, &input, &reading, NULL) == FC_OK;
}

static void force(fc_run_setup *setup, const fc_inputs *inputs, const void *member, unsigned choice,
                  const char *name) {
    put(setup, member, choice);
    const bool is_followed = can_run(setup, inputs);
    setup->setting_count -= !is_followed;
    TELL(setup, "; the log forces %s%s", name,
         is_followed ? "" : ", which this scenario cannot run");
}

/* NCCL's variables leave all-to-all and send/receive alone. */
static void set_choices(const fc_log_run *run, const fc_inputs *inputs, fc_run_setup *setup) {
    const fc_scenario *scenario = &setup->scenario;
    if (scenario->collective.op == FC_OP_ALLTOALL || scenario->collective.op == FC_OP_SENDRECV) {
        return;
    }
    if (run->forced_algorithm != FC_ALGORITHM_AUTO) {
        force(setup, inputs, &scenario->collective.algorithm, run->forced_algorithm,
              fc_algorithm_names[run->forced_algorithm]);
    }
    if (run->forced_protocol != FC_PROTOCOL_AUTO) {
        force(setup, inputs, &scenario->hardware.library.protocol, run->forced_protocol,
              fc_protocol_names[run->forced_protocol]);
    }
}

/* Whether the log or the scenario gives one of the keys in "a|b", which ends at a space. */
static bool gives_any(const fc_scenario *scenario, const char *names) {
    for (;; names++) {
        char name[FC_MESSAGE_BYTES] = "";
        const size_t length = strcspn(names, "| ");
        fc_text_append(name, sizeof name, "%.*s", (int)length, names);
        fc_key key;
        if (fc_key_find(name, &key, NULL) == FC_OK && fc_scenario_is_set(scenario, key)) {
            return true;
        }
        names += length;
        if (*names != '|') {
            return false;
        }
    }
}

static fc_status set_up_job(const fc_log_run *run, fc_run_setup *setup, fc_error *error) {
    TELL(setup, "%s", run->test != NULL ? run->test : "job");
    for (const char *need = run->format->needs; need != NULL; need = strchr(need, ' ')) {
        need += *need == ' ';
        if (!gives_any(&setup->scenario, need)) {
            const int length = (int)strcspn(need, "| ");
            return FC_REFUSE(error, "the log does not state %.*s; add --set %.*s=VALUE", length,
                             need, length, need);
        }
    }
    return FC_OK;
}

fc_status fc_run_set_up(const fc_log_run *run, const fc_inputs *inputs, fc_run_setup *setup,
                        fc_error *error) {
    if (run->setting_count > FC_MAX_RUN_SETTINGS - MOST_ADDED_SETTINGS) {
        return FC_REFUSE(error, "the log states too many parameters");
    }
    for (size_t i = 0; i < run->setting_count; i++) {
        setup->settings[i] = run->settings[i];
    }
    setup->setting_count = run->setting_count;
    setup->account[0] = '\0';
    setup->outruns_link = false;
    setup->shortcoming = NULL;
    setup->clues = run->notes.clues;
    FC_TRY(apply(setup, inputs, error));
    setup->has_nic_count = is_given(setup, &setup->scenario.hardware.nics_per_node);
    TELL(setup, "%s ", run->format->name);
    if (fc_log_run_is_job(run)) {
        return set_up_job(run, setup, error);
    }
    if (run->probe != FC_PROBE_NONE) {
        return set_up_probe(run, inputs, setup, error);
    }
    int64_t ranks = 0;
    FC_TRY(set_operation(run, setup, error));
    FC_TRY(set_ranks(run, setup, &ranks, error));
    FC_TRY(set_gpu(run, setup, error));
    FC_TRY(apply(setup, inputs, error));
    set_nodes(run, ranks, setup);
    FC_TRY(apply(setup, inputs, error));
    set_transport(run, ranks, setup);
    set_choices(run, inputs, setup);
    return apply(setup, inputs, error);
}
