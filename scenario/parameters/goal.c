#include "scenario/parameters/groups.h"

#define GOAL(member) FC_FIELD(fc_goal_spec, member)
#define CANDIDATES(choice) GOAL(candidates[choice]), .initial = "none", "none", .is_list = true

enum { MAX_BATCH = 1 << 28 };

static const char *const cost_bases[] = {"purchase", "ownership", NULL};
static const char *const row_kinds[] = {"ranking", "frontier", NULL};

static const fc_parameter rows[] = {
    {"deadline", GOAL(deadline_s), FC_UNIT_SECONDS, 1, 100 * FC_SECONDS_PER_YEAR, "none", "none",
     .help = "Longest training time, failures included. With a deadline the plan is the cheapest "
             "that meets it; without one, the fastest within the other limits."},
    {"budget", GOAL(budget_usd), FC_UNIT_USD, 1, 1e13, "none", "none",
     .help = "Most that the cluster may cost, as goal.cost counts it."},
    {"power", GOAL(power_watts), FC_UNIT_WATTS, 100, 1e11, "none", "none",
     .help = "Most that the facility may draw: rated power of servers and fabric, times the PUE."},
    {"max_gpus", GOAL(max_gpus), FC_UNIT_COUNT, 1, 1 << 20, "131072",
     .help = "Most GPUs to buy, idle ones included. Setting cluster.gpus fixes the size instead."},
    {"cost", GOAL(cost_basis), .initial = "purchase", .choices = cost_bases,
     .help = "What the budget limits and `cheapest` means: the purchase price, or the cost of "
             "ownership over the service life."},
    {"confidence", GOAL(confidence), FC_UNIT_FRACTION, 0.5, 0.99, "90%",
     .help = "The plan also gives the size that meets the deadline with this chance."},
    {"value_slack", GOAL(value_slack), FC_UNIT_FRACTION, 0, 10, "10%",
     .help = "Beside the fastest plan stands the best value that is at most this much slower."},
    {"device_error", GOAL(device_width), FC_UNIT_FRACTION, 0, 3, "5%", .standing = FC_ASSUMED,
     .source = "about what the fitted kernel efficiencies of two GPU families leave open",
     .help = "Error in ln(time) between two different GPUs, within which their plans are a tie."},
    {"min_batch", GOAL(min_batch), FC_UNIT_COUNT, 1, MAX_BATCH, "auto", "auto",
     .help = "Fewest sequences in a step; auto is half of max_batch. Setting "
             "training.global_batch fixes the batch instead."},
    {"max_batch", GOAL(max_batch), FC_UNIT_COUNT, 1, MAX_BATCH, "auto", "auto",
     .help = "Most sequences in a step; auto holds 1.41 times training.batch_tokens."},
    {"candidate_gpus", CANDIDATES(FC_CHOICE_GPU),
     .help = "Values of cluster.gpu to choose from, as in h100,b200,gb200."},
    {"candidate_scale_up_links", CANDIDATES(FC_CHOICE_SCALE_UP),
     .help = "Values of scale_up.link to choose from."},
    {"candidate_links", CANDIDATES(FC_CHOICE_LINK),
     .help = "Values of network.link to choose from, as in ib-ndr,roce-400g."},
    {"candidate_topologies", CANDIDATES(FC_CHOICE_TOPOLOGY),
     .help = "Values of network.topology to choose from."},
    {"candidate_oversubscription", CANDIDATES(FC_CHOICE_OVERSUBSCRIPTION),
     .help = "Values of network.oversubscription to choose from, as in 1,2,4."},
    {"candidate_sharp", CANDIDATES(FC_CHOICE_SHARP),
     .help = "Values of network.sharp to choose from: off,on."},
    {"rows", GOAL(rows), .initial = "ranking", .choices = row_kinds,
     .help = "What follows the recommendation in CSV and JSON: the other plans that meet the "
             "goal, or the frontier of cost against time."},
};

FC_DEFINE_PARAMETERS(fc_goal_parameters, rows);
