#include "studies/plan/sizes.h"

#include <float.h>

#include "core/counts.h"
#include "studies/plan/workloads.h"

/* Past this many nodes or racks the step doubles with each doubling, which keeps it under 0.1%. */
enum { EXACT_UNITS = 2048, UNITS_PER_OCTAVE = EXACT_UNITS / 2 };

/* A few more nodes may need fewer switches, so this many sizes past a limit are priced too. */
enum { SIZES_PAST_LIMIT = 4 };

static int64_t unit_of(const fc_scenario *scenario) {
    const fc_hardware_spec *hardware = &scenario->hardware;
    const int64_t domain =
        hardware->scale_up_domain != FC_AUTO ? hardware->scale_up_domain : hardware->gpus_per_node;
    const int64_t server = scenario->costs.server_gpus;
    return fc_max_count(hardware->gpus_per_node,
                        domain <= server ? domain : fc_gcd(domain, server));
}

void fc_sizes_open(size_t design_index, const fc_limits *limits, fc_sizes *sizes) {
    const fc_scenario *scenario = &sizes->sized.scenario;
    sizes->workload = fc_plannable_of(scenario);
    sizes->design_index = design_index;
    sizes->is_fixed = limits->fixed_gpus != FC_AUTO;
    sizes->unit = sizes->is_fixed ? limits->fixed_gpus : unit_of(scenario);
}

int64_t fc_size_gpus(const fc_sizes *sizes, int64_t size) {
    const int64_t octave = fc_max_count((size + 1) / UNITS_PER_OCTAVE - 1, 0);
    return ((size + 1 - octave * UNITS_PER_OCTAVE) << octave) * sizes->unit;
}

int64_t fc_size_holding(const fc_sizes *sizes, double gpus) {
    const int64_t units = fc_ceil_div((int64_t)fc_clamp(gpus, 1, FC_MAX_GPUS), sizes->unit);
    const int64_t octave = fc_max_count(fc_ceil_log2(units) - fc_ceil_log2(EXACT_UNITS), 0);
    return fc_ceil_div(units, INT64_C(1) << octave) + octave * UNITS_PER_OCTAVE - 1;
}

int64_t fc_size_build(fc_sizes *sizes, int64_t size, int64_t least, fc_proposal *proposal) {
    for (; size >= least; size--) {
        *proposal =
            (fc_proposal){.design_index = sizes->design_index, .gpus = fc_size_gpus(sizes, size)};
        fc_costs costs;
        if (proposal->gpus <= FC_MAX_GPUS &&
            fc_proposal_build(&sizes->sized, proposal, &costs, NULL) == FC_OK) {
            return size;
        }
    }
    return FC_NO_SIZE;
}

/* Cost and power rise with the size, so it is bisected. */
int64_t fc_largest_size(fc_sizes *sizes, const fc_limits *limits, fc_proposal *largest,
                        fc_breach *breach) {
    const int64_t last = sizes->is_fixed ? 0 : fc_size_holding(sizes, (double)limits->most_gpus);
    int64_t within = FC_NO_SIZE;
    int64_t low = 0;
    int64_t high = last;
    int64_t past = 0;
    *largest = (fc_proposal){0};
    *breach = FC_OVER_SIZE;
    while (low <= high || (past < SIZES_PAST_LIMIT && low + past < last)) {
        const bool is_past = low > high;
        const int64_t middle = is_past ? low + ++past : (low + high + 1) / 2;
        fc_proposal proposal;
        const int64_t size = fc_size_build(sizes, middle, is_past ? middle : low, &proposal);
        const fc_breach own =
            size != FC_NO_SIZE ? fc_proposal_breach(&proposal, limits) : FC_WITHIN_LIMITS;
        if (size != FC_NO_SIZE && own == FC_WITHIN_LIMITS) {
            within = size;
            *largest = proposal;
        }
        if (!is_past && own != FC_WITHIN_LIMITS) {
            *breach = own;
            high = size - 1;
        } else if (!is_past) {
            low = middle + 1;
        }
    }
    return within;
}

bool fc_size_fit(fc_sizes *sizes, double most_days, fc_proposal *proposal) {
    fc_workload_fit fit;
    if (sizes->workload->fit(&sizes->sized, fc_min(most_days, FLT_MAX), &fit, NULL) != FC_OK ||
        fit.least_span_days >= most_days) {
        return false;
    }
    proposal->fit = fit;
    fc_costs costs;
    return fit.spilled_idle_gpus == 0 ||
           fc_proposal_build(&sizes->sized, proposal, &costs, NULL) == FC_OK;
}
