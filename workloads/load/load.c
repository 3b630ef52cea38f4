#include "workloads/load/load.h"

#include <math.h>

#include "core/numeric.h"

/* A run borrows only if it lasts so many days that the hour of its start hardly matters. */
static const double least_borrowing_days = 7;

/* Taking turns, or borrowing, must save this share to be worth its trouble. */
static const double least_saving = 0.01;

/* The multiples of a load that are searched, and how finely. */
static const double most_scale = 1e6;
static const double scale_precision = 1e-4;

double fc_load_footprint(const fc_load *load, int64_t gpus) {
    const int64_t rack = load->rack_gpus;
    if (gpus == 0 || gpus > rack) {
        return (double)(fc_ceil_div(gpus, rack) * rack);
    }
    const int64_t node = load->node_gpus;
    const int64_t in_rack = gpus < node ? node / gpus * fc_ceil_div(rack, node)
                                        : fc_max_count(rack / (fc_ceil_div(gpus, node) * node), 1);
    return (double)rack / (double)in_rack;
}

double fc_load_held(const fc_load *load, const fc_shares *shares, size_t job) {
    const fc_load_job *own = &load->jobs[job];
    return own->kind == FC_JOB_STREAM
               ? shares->sizes[job] * fc_load_footprint(load, own->given_gpus + own->spilt_gpus)
               : fc_load_footprint(load, shares->sizes[job] + own->spilt_gpus);
}

int64_t fc_load_gpus(const fc_load *load, const fc_shares *shares) {
    const double rounding = 1e-6;
    double side_by_side = 0;
    double in_turn = 0;
    for (size_t job = 0; job < load->count; job++) {
        const double held = fc_load_held(load, shares, job);
        if (fc_job_set_has(shares->in_turn, job)) {
            in_turn = fc_max(in_turn, held);
        } else {
            side_by_side += held;
        }
    }
    return (int64_t)ceil((side_by_side + in_turn) / (double)load->node_gpus - rounding) *
           load->node_gpus;
}

double fc_load_freed(const fc_load *load, const fc_shares *shares, size_t job) {
    return load->jobs[job].kind == FC_JOB_SERVICE && shares->off_peak[job] > 0
               ? fc_load_footprint(load, shares->sizes[job]) -
                     fc_load_footprint(load, shares->off_peak[job])
               : 0;
}

/* The peaks are taken to fall together. */
double fc_load_night(const fc_load *load) {
    double longest_peak_days = 0;
    for (const fc_load_job *job = load->jobs; job < load->jobs + load->count; job++) {
        if (job->kind == FC_JOB_SERVICE && job->off_peak < job->peak) {
            longest_peak_days = fc_max(longest_peak_days, job->peak_days);
        }
    }
    return longest_peak_days > 0 ? 1 - longest_peak_days : 0;
}

/* pace = (1 - night) x the day's + (night - two resizes) x the night's */
static double mean_pace(const fc_load *load, size_t job, double day_pace, double night_pace) {
    const double night = fc_load_night(load);
    const double at_work = night - 2 * load->jobs[job].resize_days;
    return at_work > 0 ? (1 - night) * day_pace + at_work * night_pace : 0;
}

double fc_load_run_days(const fc_load *load, const fc_shares *shares, size_t job) {
    const fc_curve *curve = &load->jobs[job].curve;
    const double day_pace = fc_curve_known(curve, shares->sizes[job]).pace;
    const double night_pace = fc_curve_known(curve, shares->off_peak[job]).pace;
    return 1 / (shares->off_peak[job] > 0 ? mean_pace(load, job, day_pace, night_pace) : day_pace);
}

/* The earliest deadline goes first, which meets them all if any order does (Jackson's rule). */
bool fc_load_runs_before(const fc_load *load, size_t first, size_t second) {
    const double sooner_days = load->jobs[second].deadline_days - load->jobs[first].deadline_days;
    return sooner_days > 0 || (sooner_days == 0 && first < second);
}

fc_stream fc_load_stream(const fc_load *load, size_t job, double scale) {
    fc_stream stream = load->jobs[job].stream;
    stream.arrivals_per_s *= scale;
    return stream;
}

/* Jobs that are sized together: a service, a run, or runs that take turns. */
typedef struct {
    const fc_load *load;
    fc_paces paces;
    fc_job_set jobs;
    double scale;
    int64_t borrowed_gpus;
} block;

static fc_pace pace_on(const block *self, size_t job, int64_t gpus) {
    const fc_load_job *own = &self->load->jobs[job];
    if (own->given_gpus > 0) {
        const bool is_open = self->paces == FC_PACES_GUESSED && own->curve.count == 0;
        return is_open ? (fc_pace){own->given_gpus, (double)INFINITY}
                       : fc_curve_known(&own->curve, own->given_gpus);
    }
    return self->paces == FC_PACES_KNOWN ? fc_curve_known(&own->curve, gpus)
                                         : fc_curve_guess(&own->curve, gpus, self->load->most_gpus);
}

/* Gives a run its sizes within `gpus`, and returns its pace. */
static double place_run(const block *self, size_t job, int64_t gpus, fc_shares *shares) {
    const fc_load *load = self->load;
    const fc_pace day = pace_on(self, job, gpus);
    shares->sizes[job] = (int32_t)day.gpus;
    shares->off_peak[job] = 0;
    if (self->borrowed_gpus == 0 || day.pace == 0 ||
        load->jobs[job].deadline_days < least_borrowing_days) {
        return day.pace;
    }
    const int64_t racks = (gpus + self->borrowed_gpus) / load->rack_gpus;
    const fc_pace night =
        pace_on(self, job, fc_min_count(racks * load->rack_gpus, load->most_gpus));
    const double pace = mean_pace(load, job, day.pace, night.pace);
    if (pace <= (1 + least_saving) * day.pace) {
        return day.pace;
    }
    /* The night's size builds on all of the block, so the day's keeps it. */
    shares->sizes[job] = (int32_t)fc_max_count(day.gpus, night.gpus - self->borrowed_gpus);
    shares->off_peak[job] = (int32_t)night.gpus;
    return pace;
}

static bool carries(const block *self, int64_t gpus, fc_shares *shares) {
    const fc_load *load = self->load;
    const size_t first = (size_t)__builtin_ctz(self->jobs);
    if (load->jobs[first].kind == FC_JOB_SERVICE) {
        const fc_pace point = pace_on(self, first, gpus);
        shares->sizes[first] = (int32_t)point.gpus;
        return point.pace >= self->scale;
    }
    double days[FC_MAX_JOBS] = {0};
    for (size_t job = first; job < load->count; job++) {
        days[job] =
            fc_job_set_has(self->jobs, job) ? self->scale / place_run(self, job, gpus, shares) : 0;
    }
    for (size_t job = first; job < load->count; job++) {
        double end_days = days[job];
        for (size_t other = first; end_days > 0 && other < load->count; other++) {
            end_days += fc_load_runs_before(load, other, job) ? days[other] : 0;
        }
        if (end_days > load->jobs[job].deadline_days) {
            return false;
        }
    }
    return true;
}

/* Sizes go by the node up to one rack, and then by the rack. */
static int64_t gpus_of_step(const fc_load *load, int64_t step) {
    const int64_t nodes = fc_ceil_div(load->rack_gpus, load->node_gpus);
    const int64_t gpus =
        step < nodes ? step * load->node_gpus : (step - nodes + 1) * load->rack_gpus;
    return fc_min_count(gpus, load->most_gpus);
}

/* Returns the block's GPUs, or 0 if no size will do. */
static int64_t size_block(const block *self, fc_shares *shares) {
    const fc_load *load = self->load;
    int64_t too_few = 0;
    int64_t enough = fc_ceil_div(load->most_gpus, load->rack_gpus) +
                     fc_ceil_div(load->rack_gpus, load->node_gpus) - 1;
    if (!carries(self, load->most_gpus, shares)) {
        return 0;
    }
    while (enough - too_few > 1) {
        const int64_t middle = (too_few + enough) / 2;
        *(carries(self, gpus_of_step(load, middle), shares) ? &enough : &too_few) = middle;
    }
    carries(self, gpus_of_step(load, enough), shares);
    return gpus_of_step(load, enough);
}

static bool size_alone(const fc_load *load, fc_paces paces, size_t job, fc_shares *shares) {
    const fc_load_job *own = &load->jobs[job];
    block alone = {load, paces, 1U << job, shares->scale, 0};
    if (own->kind == FC_JOB_STREAM) {
        shares->sizes[job] =
            own->stream.run_s > 0
                ? (int32_t)fc_stream_slots(fc_load_stream(load, job, shares->scale), own->wait_s,
                                           load->most_gpus)
                : 0;
        return shares->sizes[job] > 0;
    }
    if (own->kind == FC_JOB_RUN) {
        return size_block(&alone, shares) > 0;
    }
    alone.scale = shares->scale * own->off_peak;
    const bool shrinks = own->off_peak < own->peak && size_block(&alone, shares) > 0;
    const int32_t off_peak_gpus = shares->sizes[job];
    alone.scale = shares->scale * own->peak;
    const bool fits = size_block(&alone, shares) > 0;
    shares->off_peak[job] = shrinks && off_peak_gpus < shares->sizes[job] ? off_peak_gpus : 0;
    return fits;
}

/* The largest of the runs whose size is free and that are not among `taken`; 0 if none is left. */
static fc_job_set largest_run(const fc_load *load, const fc_shares *shares, fc_job_set taken) {
    fc_job_set largest = 0;
    int32_t most_gpus = 0;
    for (size_t job = 0; job < load->count; job++) {
        if (load->jobs[job].kind == FC_JOB_RUN && load->jobs[job].given_gpus == 0 &&
            !fc_job_set_has(taken, job) && shares->sizes[job] > most_gpus) {
            largest = 1U << job;
            most_gpus = shares->sizes[job];
        }
    }
    return largest;
}

/* The largest run may borrow, and from the largest down, each other may take turns with it. */
static void arrange_runs(const fc_load *load, fc_paces paces, fc_shares *shares) {
    double freed_gpus = 0;
    for (size_t job = 0; load->lends && job < load->count; job++) {
        freed_gpus += fc_load_freed(load, shares, job);
    }
    const int64_t borrowed_gpus = (int64_t)freed_gpus / load->rack_gpus * load->rack_gpus;
    fc_job_set together = 0;
    fc_job_set tried = 0;
    for (fc_job_set next = 0; (next = largest_run(load, shares, tried)) != 0; tried |= next) {
        const block trial = {load, paces, together | next, shares->scale, borrowed_gpus};
        fc_shares other = *shares;
        other.in_turn = together != 0 ? trial.jobs : 0;
        const int64_t gpus = together != 0 || borrowed_gpus > 0 ? size_block(&trial, &other) : 0;
        const int64_t saved_gpus = fc_load_gpus(load, shares) - fc_load_gpus(load, &other);
        const bool saves = gpus > 0 && (double)saved_gpus > least_saving * (double)gpus;
        together = saves || together == 0 ? trial.jobs : together;
        *shares = saves ? other : *shares;
    }
}

size_t fc_load_share(const fc_load *load, fc_paces paces, double scale, fc_shares *shares) {
    *shares = (fc_shares){.scale = scale};
    for (size_t job = 0; job < load->count; job++) {
        if (!size_alone(load, paces, job, shares)) {
            return job;
        }
    }
    arrange_runs(load, paces, shares);
    return load->count;
}

void fc_load_fill(const fc_load *load, fc_paces paces, int64_t gpus, fc_shares *shares) {
    *shares = (fc_shares){0};
    double low = FC_LEAST_LOAD_SCALE;
    double high = most_scale;
    while (high > low * (1 + scale_precision)) {
        fc_shares trial;
        const double scale = sqrt(low * high);
        const bool fits = fc_load_share(load, paces, scale, &trial) == load->count &&
                          fc_load_gpus(load, &trial) <= gpus;
        *(fits ? &low : &high) = scale;
        *shares = fits ? trial : *shares;
    }
}
