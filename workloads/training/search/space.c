#include "workloads/training/search/space.h"

#include "core/counts.h"
#include "workloads/training/search/rules.h"

/* Every pipeline of up to this many stages is tried, and beyond it those of even stages. */
enum { EVERY_PP = 128 };

/* A free batch allows any micro-batch. Each doubling has up to this many of them tried. */
enum { MICRO_BATCHES_PER_OCTAVE = 64 };

/* The first `capacity` divisors of `number` up to `limit`, ascending; returns how many. */
static size_t list_divisors(int64_t number, int64_t limit, size_t capacity, int32_t *values) {
    size_t count = 0;
    for (int64_t value = 1; value * value <= number && value <= limit && count < capacity;
         value++) {
        if (fc_divides(value, number)) {
            values[count++] = (int32_t)value;
        }
    }
    for (size_t i = count; i-- > 0 && count < capacity;) {
        const int64_t partner = fc_quotient(number, values[i]);
        if (partner > values[i] && partner <= limit) {
            values[count++] = (int32_t)partner;
        }
    }
    return count;
}

static void list_ways(int64_t given, int64_t number, int64_t limit, fc_ways *ways) {
    ways->values[0] = (int32_t)given;
    ways->count = given != FC_AUTO
                      ? 1
                      : list_divisors(fc_max_count(number, 1), limit, FC_MOST_WAYS, ways->values);
}

static void list_micro_batches(const fc_search_request *request, fc_layout_space *space) {
    const fc_batch_window batches = request->batches;
    int32_t *values = space->micro_batches;
    size_t count = 0;
    if (request->given.micro_batch != FC_AUTO) {
        values[count++] = (int32_t)request->given.micro_batch;
    } else if (batches.least == batches.most) {
        count = list_divisors(batches.most, batches.most, FC_MOST_MICRO_BATCHES, values);
    } else {
        int64_t step = 1;
        for (int64_t value = 1; value <= batches.most && count < FC_MOST_MICRO_BATCHES;
             value += step) {
            values[count++] = (int32_t)value;
            step *= value == 2 * step * MICRO_BATCHES_PER_OCTAVE ? 2 : 1;
        }
    }
    space->micro_batch_count = count;
}

/* Of the counts that give the same largest chunk, the least has the fewest transfers. */
static int64_t least_alike(int64_t stage_layers, int64_t vpp) {
    const int64_t chunk_layers = fc_quotient(stage_layers + vpp - 1, vpp);
    return fc_quotient(stage_layers + chunk_layers - 1, chunk_layers);
}

int64_t fc_fewer_virtual_stages(const fc_pipeline_option *option, int64_t vpp) {
    return vpp > option->least_vpp ? least_alike(option->stage_layers, vpp - 1) : 0;
}

/* Each returns false if the option has no value left. */
static bool limit_vpp(const fc_search_request *request, fc_pipeline_option *option) {
    const fc_training_spec *training = request->job->training;
    const fc_pipeline_schedule schedule = training->schedule;
    const bool can_interleave = schedule == FC_SCHEDULE_AUTO ||
                                schedule == FC_SCHEDULE_INTERLEAVED ||
                                schedule == FC_SCHEDULE_ZERO_BUBBLE;
    const int64_t most =
        can_interleave && option->pp > 1 ? fc_most_vpp(request->job, option->pp) : 1;
    option->least_vpp = option->most_vpp = fc_max_count(request->given.vpp, 1);
    if (request->given.vpp == FC_AUTO && training->rules.interleaving != FC_INTERLEAVING_NONE) {
        option->most_vpp = least_alike(option->stage_layers, most);
    }
    option->most_chunks = fc_even_chunks(option->stage_layers, option->most_vpp);
    return option->most_vpp <= most && (schedule != FC_SCHEDULE_DUALPIPE || option->pp % 2 == 0);
}

/* A given stage stands against the stack's rule only where no choice of pp could keep the rule. */
static bool limit_zero(const fc_search_request *request, fc_pipeline_option *option) {
    const fc_job *job = request->job;
    const fc_layout *given = &request->given;
    const fc_stack_rules *rules = &job->training->rules;
    const int64_t possible = job->system->alternates ? 1 : FC_LAST_ZERO_STAGE;
    const int64_t usual = fc_most_zero(rules, option->pp);
    if (given->zero == FC_UNSET) {
        option->least_zero = job->training->shard_group != FC_AUTO;
        option->most_zero = fc_min_count(usual, possible);
        return option->least_zero <= option->most_zero;
    }
    const bool is_forced = given->pp != FC_AUTO || given->vpp > 1 ||
                           job->training->schedule == FC_SCHEDULE_DUALPIPE ||
                           given->zero > rules->most_zero;
    option->least_zero = option->most_zero = given->zero;
    return given->zero <= possible && (is_forced || given->zero <= usual) &&
           (given->zero > 0 || job->training->shard_group == FC_AUTO);
}

static void list_pipelines(const fc_search_request *request, fc_layout_space *space) {
    const fc_job *job = request->job;
    const int64_t layers = job->model.shape.layers;
    const int64_t given = request->given.pp;
    const int64_t possible =
        job->system->alternates ? 1 : fc_min_count(layers, job->allocation.gpus);
    const int64_t last = given != FC_AUTO ? fc_min_count(given, possible) : possible;
    space->pipeline_count = 0;
    fc_pipeline_option *leader = space->pipelines;
    for (int64_t pp = fc_max_count(given, 1);
         pp <= last && space->pipeline_count < FC_MOST_PIPELINES; pp++) {
        fc_pipeline_option *option = &space->pipelines[space->pipeline_count];
        option->pp = pp;
        option->stage_layers = fc_stage_layers(job, pp);
        if ((pp <= EVERY_PP || pp == given || fc_divides(pp, layers)) &&
            limit_vpp(request, option) && limit_zero(request, option)) {
            option->is_even = fc_stages_are_even(job, pp, 1);
            fc_fill_stages(job, pp, option->stages);
            option->followers = 0;
            const bool follows =
                space->pipeline_count > 0 && leader->pp > 2 &&
                fc_same_bytes(leader->stages, option->stages, sizeof option->stages);
            leader->followers += follows;
            leader = follows ? leader : option;
            space->pipeline_count++;
        }
    }
}

void fc_layout_space_of(const fc_search_request *request, fc_layout_space *space) {
    const fc_job *job = request->job;
    const fc_layout *given = &request->given;
    const fc_model_spec *shape = &job->model.shape;
    const int64_t gpus = job->allocation.gpus;
    const int64_t seq_len = job->training->seq_len;
    const int64_t chunks = job->training->rules.context_chunks;
    space->request = request;
    list_ways(given->tp, shape->heads, gpus, &space->tp);
    list_ways(given->cp, fc_divides(chunks, seq_len) ? seq_len / chunks : 1, gpus, &space->cp);
    list_ways(given->ep, shape->experts, gpus, &space->ep);
    list_ways(given->etp, shape->experts > 0 ? shape->expert_ffn_hidden : 1, gpus, &space->etp);
    list_pipelines(request, space);
    list_micro_batches(request, space);
    const bool chooses_recompute = given->recompute == FC_RECOMPUTE_AUTO;
    space->least_recompute = chooses_recompute ? FC_RECOMPUTE_NONE : given->recompute;
    space->most_recompute = chooses_recompute ? FC_RECOMPUTE_FULL : given->recompute;
}

fc_layout fc_plainest_layout(const fc_layout *given) {
    fc_layout layout = *given;
    layout.tp = fc_max_count(given->tp, 1);
    layout.cp = fc_max_count(given->cp, 1);
    layout.pp = fc_max_count(given->pp, 1);
    layout.ep = fc_max_count(given->ep, 1);
    layout.etp = fc_max_count(given->etp, 1);
    layout.vpp = fc_max_count(given->vpp, 1);
    layout.micro_batch = fc_max_count(given->micro_batch, 1);
    layout.zero = given->zero != FC_UNSET ? given->zero : 1;
    layout.recompute = given->recompute != FC_RECOMPUTE_AUTO ? given->recompute : FC_RECOMPUTE_FULL;
    return layout;
}
