/* The `collective` study for people: the answer, every algorithm beside it, and the crossovers. */
#include <math.h>

#include "analysis/evidence/basis.h"
#include "studies/collective/study.h"

static const char *const limit_phrases[] = {
    [FC_LIMIT_LATENCY] = "latency: the launch, the hops and filling the pipeline",
    [FC_LIMIT_SCALE_UP] = "the scale-up links",
    [FC_LIMIT_NETWORK] = "the network",
    [FC_LIMIT_CHANNELS] = "the library's copy channels, not by a link",
    [FC_LIMIT_SWITCH] = "the bytes that the switches' reduction lets be in flight",
    [FC_LIMIT_HOST] = "copies through host memory, or the host's network stack",
    [FC_LIMIT_HOST_LINK] = "the host links: PCIe from the GPUs to their NICs or between CPUs",
    [FC_LIMIT_SITES] = "the links between the sites"};

static fc_cell seconds(double value) {
    return fc_number(value, FC_UNIT_SECONDS);
}

/* An empty cell for none. */
static fc_cell bytes(double value) {
    return fc_number(value > 0 ? value : FC_ABSENT, FC_UNIT_BYTES);
}

static fc_cell rate(double size_bytes, double time_s) {
    return fc_number(size_bytes > 0 ? size_bytes / time_s : FC_ABSENT, FC_UNIT_BYTES_PER_S);
}

static bool uses_sharp(fc_algorithm algorithm) {
    return algorithm == FC_ALGORITHM_SHARP_LLT || algorithm == FC_ALGORITHM_SHARP_SAT ||
           algorithm == FC_ALGORITHM_NVLS_SHARP;
}

static fc_cell name_of(fc_op op, fc_algorithm algorithm, fc_protocol protocol,
                       fc_document *document) {
    const char *name = fc_algorithm_names[algorithm];
    if (op == FC_OP_ALLTOALL && algorithm == FC_ALGORITHM_HIERARCHICAL) {
        return fc_doc_format(document, "%s (PXN)", name);
    }
    return protocol == FC_PROTOCOL_SIMPLE || protocol == FC_PROTOCOL_AUTO
               ? fc_text(name)
               : fc_doc_format(document, "%s (%s)", name, fc_protocol_names[protocol]);
}

static void say_answer(const fc_case *input, const fc_collective_job *job,
                       const fc_collective_result *result, fc_document *document) {
    const fc_collective_time *time = &result->time;
    fc_cell amount = fc_text("");
    if (fc_op_is_moe(job->op)) {
        amount = fc_doc_format(document, " of %s tokens from each GPU",
                               fc_show(job->exchange.tokens, FC_UNIT_COUNT).text);
    } else if (job->op != FC_OP_BARRIER) {
        amount = fc_doc_format(document, " of %s", fc_show(job->size_bytes, FC_UNIT_BYTES).text);
    }
    FC_DOC_SAY(document, "One %s%s over %s GPUs takes %s by %s. It is limited by %s.",
               fc_op_names[job->op], amount.text,
               fc_show((double)result->ranks, FC_UNIT_COUNT).text,
               fc_show(time->time_s, FC_UNIT_SECONDS).text,
               name_of(job->op, time->algorithm, time->protocol, document).text,
               limit_phrases[time->limit]);
    if (input->with_ranges) {
        fc_doc_fact(document, "80% range",
                    fc_doc_format(document, "%s to %s",
                                  fc_show(result->time_p10_s, FC_UNIT_SECONDS).text,
                                  fc_show(result->time_p90_s, FC_UNIT_SECONDS).text));
    }
    if (job->size_bytes > 0) {
        fc_doc_fact(document, "Bus bandwidth",
                    fc_number(result->busbw_bytes_per_s, FC_UNIT_BYTES_PER_S));
        fc_doc_fact(document, "Launch and hops", seconds(time->latency_s));
        fc_doc_fact(document, "Transfer", seconds(time->time_s - time->latency_s - time->fill_s));
        if (time->fill_s > 0) {
            fc_doc_fact(document, "Pipeline fill", seconds(time->fill_s));
        }
    }
    if (time->site_bytes > 0 && job->size_bytes > 0) {
        fc_doc_fact(document, "Sent out of each site", bytes(time->site_bytes));
    }
    fc_doc_fact(document, "SMs held", fc_number(time->sms, FC_UNIT_COUNT));
    fc_doc_fact(document, "Basis", fc_text(result->basis));
}

static void describe_routing(const fc_collective_job *job, const fc_collective_result *result,
                             fc_document *document) {
    const fc_algorithm algorithm = result->time.algorithm;
    const fc_moe_copies copies = fc_moe_copies_of(&job->path, &job->exchange, algorithm);
    FC_DOC_HEADING(document, "Routing");
    fc_doc_fact(document, "Experts for each token", fc_count(job->exchange.top_k));
    fc_doc_fact(document, "Copies inside a scale-up domain",
                fc_number(copies.scale_up, FC_UNIT_NONE));
    fc_doc_fact(document, "Copies across the network", fc_number(copies.network, FC_UNIT_NONE));
    fc_doc_fact(document, "One copy per expert at line rate", seconds(result->copies_bound_s));
    fc_collective_job balanced = *job;
    balanced.exchange.imbalance = 1;
    fc_collective_time time;
    if (job->exchange.imbalance == 1) {
        FC_DOC_NOTE(document, "Routing is taken as balanced. Real routing was 8 to 20%% slower "
                              "where both were measured; collective.imbalance sets it.");
    } else if (fc_collective_job_time(&balanced, algorithm, job->size_bytes, &time, NULL) ==
               FC_OK) {
        fc_doc_fact(document, "Waiting for the busiest rank",
                    seconds(result->time.time_s - time.time_s));
    }
}

/* Those that run as themselves, fastest first. */
static size_t rank_algorithms(const fc_collective_job *job,
                              fc_collective_time ranked[FC_ALGORITHMS]) {
    size_t count = 0;
    for (fc_algorithm algorithm = FC_ALGORITHM_RING; (int)algorithm < FC_ALGORITHMS; algorithm++) {
        fc_collective_time time;
        if (fc_collective_job_time(job, algorithm, job->size_bytes, &time, NULL) != FC_OK ||
            time.algorithm != algorithm) {
            continue;
        }
        size_t place = count++;
        for (; place > 0 && ranked[place - 1].time_s > time.time_s; place--) {
            ranked[place] = ranked[place - 1];
        }
        ranked[place] = time;
    }
    return count;
}

static void compare_algorithms(const fc_collective_job *job, fc_document *document) {
    fc_collective_time ranked[FC_ALGORITHMS];
    const size_t count = rank_algorithms(job, ranked);
    const double bus_bytes = job->size_bytes * fc_busbw_factor(job->op, job->path.ranks);
    bool all_offered = true;
    FC_DOC_HEADING(document, "Algorithms, with the bytes that each GPU sends");
    FC_DOC_TABLE(document, "Algorithm", "Time", "algbw", "busbw", "Scale-up", "Network", "Limit");
    for (const fc_collective_time *time = ranked; time < ranked + count; time++) {
        const bool is_offered =
            fc_op_is_moe(job->op) || fc_algorithm_is_offered(&job->path, job->op, time->algorithm);
        const fc_cell name = name_of(job->op, time->algorithm, time->protocol, document);
        all_offered &= is_offered;
        FC_DOC_ROW(document, fc_doc_format(document, "%s%s", name.text, is_offered ? "" : " *"),
                   seconds(time->time_s), rate(job->size_bytes, time->time_s),
                   rate(bus_bytes, time->time_s),
                   bytes(job->size_bytes > 0 ? time->scale_up_bytes : 0),
                   bytes(job->size_bytes > 0 ? time->network_bytes : 0),
                   fc_text(fc_limit_names[time->limit]));
    }
    if (!all_offered) {
        FC_DOC_SAY(document, "* Not offered by NCCL or RCCL here, and unmeasured: auto takes it "
                             "only under collective.offer=all.");
    }
}

static void list_crossovers(const fc_collective_job *job, fc_document *document) {
    const fc_crossovers found = fc_collective_crossovers(job, FC_ALGORITHM_AUTO, true);
    const bool is_moe = fc_op_is_moe(job->op);
    FC_DOC_HEADING(document, "What auto chooses");
    FC_DOC_TABLE(document, is_moe ? "From tokens" : "From size", "Algorithm");
    for (const fc_crossover *turn = found.at; turn < found.at + found.count; turn++) {
        FC_DOC_ROW(document,
                   is_moe
                       ? fc_number(round(job->exchange.tokens * turn->from_bytes / job->size_bytes),
                                   FC_UNIT_COUNT)
                       : bytes(turn->from_bytes),
                   name_of(job->op, turn->algorithm, turn->protocol, document));
    }
}

/* The same job with the network's reduction switched the other way. */
static void compare_sharp(const fc_collective_job *job, fc_document *document) {
    const fc_reduction_spec *given = job->path.network.reduction;
    const bool is_on = fc_reduction_is_enabled(given);
    fc_reduction_spec flipped = *given;
    flipped.use = is_on ? FC_REDUCTION_OFF : FC_REDUCTION_ON;
    fc_collective_job other = *job;
    other.path.network.reduction = &flipped;
    const fc_collective_job *with_sharp = is_on ? job : &other;
    fc_collective_time alone, on, off;
    if (fc_collective_job_time(with_sharp, FC_ALGORITHM_SHARP, job->size_bytes, &alone, NULL) !=
            FC_OK ||
        fc_collective_job_time(with_sharp, FC_ALGORITHM_AUTO, job->size_bytes, &on, NULL) !=
            FC_OK ||
        fc_collective_job_time(is_on ? &other : job, FC_ALGORITHM_AUTO, job->size_bytes, &off,
                               NULL) != FC_OK) {
        return;
    }
    FC_DOC_HEADING(document, "Reduction in the network (%s, now %s)",
                   fc_reduction_engine_names[given->engine], is_on ? "on" : "off");
    fc_doc_fact(document, "Best with network.sharp=off",
                fc_doc_format(document, "%s by %s", fc_show(off.time_s, FC_UNIT_SECONDS).text,
                              fc_algorithm_names[off.algorithm]));
    fc_doc_fact(document, "Best with network.sharp=on",
                fc_doc_format(document, "%s by %s", fc_show(on.time_s, FC_UNIT_SECONDS).text,
                              fc_algorithm_names[on.algorithm]));
    fc_doc_fact(document, "Speed-up",
                uses_sharp(on.algorithm)
                    ? fc_doc_format(document, "%.2f times", off.time_s / on.time_s)
                    : fc_text("none"));
    fc_doc_fact(document, "Levels in the tree", fc_count(job->path.network.switch_levels));
    const fc_crossovers trees = fc_collective_crossovers(with_sharp, FC_ALGORITHM_SHARP, false);
    if (job->size_bytes > 0 && trees.count > 1 && trees.at[0].algorithm == FC_ALGORITHM_SHARP_LLT &&
        uses_sharp(trees.at[1].algorithm)) {
        fc_doc_fact(document, "Streaming takes over at", bytes(trees.at[1].from_bytes));
    }
    FC_DOC_NOTE(document, "SHARP was measured from 8 to 32 GiB, on one B200 cluster. Its latency, "
                          "and so its gain on small messages, rests on specifications.");
}

static void note_trees(const fc_fabric_path *fabric, const char *section, fc_document *document) {
    const fc_reduction_spec *engine = fabric->reduction;
    if (fabric->switch_levels == 0 || !fc_reduction_is_enabled(engine) ||
        fc_reduction_has_free_tree(engine, fabric->neighbour_jobs)) {
        return;
    }
    const fc_reduction_limits limits = fc_reduction_limits_of(engine);
    FC_DOC_NOTE(document,
                "No streaming tree is left in the %s switches, so large messages fall back to a "
                "host algorithm. Each has streaming_trees = %lld and max_tenants = %lld, against "
                "tenants = %lld and %.0f neighbouring jobs, with trees_per_tenant = %lld.",
                section, (long long)limits.streaming_trees, (long long)limits.max_tenants,
                (long long)engine->tenants, fabric->neighbour_jobs,
                (long long)engine->trees_per_tenant);
}

static void note_unread(const fc_scenario *scenario, const void *member, fc_document *document) {
    if (fc_scenario_member_is_set(scenario, member)) {
        FC_DOC_NOTE(document, "%s has no effect on %s.",
                    fc_key_full_name(fc_scenario_key_of(scenario, member)).text,
                    fc_op_names[scenario->collective.op]);
    }
}

static void note_limits(const fc_case *input, const fc_collective_job *job, fc_document *document) {
    const fc_scenario *scenario = &input->scenario;
    const fc_hardware_spec *hardware = &scenario->hardware;
    if (fc_path_takes_turns(&job->path)) {
        FC_DOC_NOTE(document,
                    "The optical switches give one fabric at a time, so the stages run in turn, "
                    "and the latency includes two outages of %s.",
                    fc_show(job->path.outage_s, FC_UNIT_SECONDS).text);
    }
    const fc_group_path *path = &job->path;
    if (path->network.members > 1 && path->fewest_ranks < path->scale_up.members) {
        FC_DOC_NOTE(document,
                    "The emptiest scale-up domain has %lld of these GPUs and the fullest %lld. A "
                    "ring or tree has only the NICs of the emptiest, so a whole number of domains "
                    "can be much faster.",
                    (long long)path->fewest_ranks, (long long)path->scale_up.members);
    }
    note_trees(&job->path.scale_up, "scale-up", document);
    note_trees(&job->path.network, "network's", document);
    if ((path->scale_up.members > 1 && !hardware->scale_up.link.measured) ||
        (path->network.members > 1 && !hardware->network.link.measured)) {
        FC_DOC_NOTE(document,
                    "No public sweep of collectives exists for this link. The result rests on its "
                    "specification, with software terms fitted on other links.");
    }
    if (fc_op_is_moe(job->op) || job->op == FC_OP_BARRIER) {
        note_unread(scenario, &scenario->collective.size_bytes, document);
    }
    if (fc_op_is_moe(job->op) || job->op == FC_OP_ALLTOALL || job->op == FC_OP_SENDRECV) {
        note_unread(scenario, &hardware->library.protocol, document);
    }
    if (!fc_op_is_moe(job->op)) {
        note_unread(scenario, &scenario->collective.tokens, document);
        note_unread(scenario, &scenario->collective.dtype, document);
        note_unread(scenario, &scenario->collective.imbalance, document);
    }
}

void fc_collective_describe(const fc_case *input, const void *result, fc_document *document) {
    fc_collective_job job;
    if (fc_collective_job_of(input, &job, NULL) != FC_OK || job.path.ranks == 1) {
        FC_DOC_SAY(document, "One GPU has nothing to exchange, so this takes no time. Raise %s.",
                   input->allocation.size_key);
        return;
    }
    say_answer(input, &job, result, document);
    compare_algorithms(&job, document);
    if (job.op != FC_OP_BARRIER) {
        list_crossovers(&job, document);
    }
    if (fc_op_is_moe(job.op)) {
        describe_routing(&job, result, document);
    } else {
        compare_sharp(&job, document);
    }
    note_limits(input, &job, document);
    const fc_forecast forecast = fc_collective_forecast(result);
    fc_basis_describe(input, &forecast, document);
}
