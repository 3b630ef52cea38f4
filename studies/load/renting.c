/* What is needed for only part of the time may be rented. A GPU that is not bought saves its even
 * share of the cost of ownership. */
#include <math.h>

#include "studies/load/sizing.h"
#include "studies/load/study.h"

#define SHOW(value, unit) (fc_show((double)(value), FC_UNIT_##unit).text)

static const double hours_per_day = FC_SECONDS_PER_DAY / FC_SECONDS_PER_HOUR;
static const double days_per_year = FC_SECONDS_PER_YEAR / FC_SECONDS_PER_DAY;

/* GPUs that need not be bought if so many GPU-hours are rented. */
typedef struct {
    double saved_gpus;
    double rented_gpu_hours;
    double days; /* over which both are counted */
} offer;

static void say_prices(const fc_case *input, const fc_load_result *result, const char *opening,
                       offer terms, fc_document *document) {
    const double price = input->scenario.costs.usd_per_gpu_hour;
    const double owning_usd = result->costs.ownership_usd_per_day * terms.days * terms.saved_gpus /
                              (double)result->costs.paid_gpus;
    const double even_price = owning_usd / terms.rented_gpu_hours;
    char verdict[FC_MESSAGE_BYTES / 4] = "";
    if (price > 0) {
        fc_text_append(verdict, sizeof verdict, "; at costs.rental_price = %s it costs %s, so %s",
                       SHOW(price, USD), SHOW(price * terms.rented_gpu_hours, USD),
                       price < even_price ? "rent" : "own");
    }
    FC_DOC_SAY(document, "%s saves %s GPUs, or %s. It pays under %s a GPU-hour%s.", opening,
               SHOW(round(terms.saved_gpus), COUNT), SHOW(owning_usd, USD), SHOW(even_price, USD),
               verdict);
}

/* The load is sized again with each service held to its off-peak rate, and so with nothing to lend.
 */
static void describe_peak(fc_jobs *jobs, const fc_load_result *result, fc_document *document) {
    offer terms = {.days = days_per_year};
    for (size_t job = 0; job < jobs->load.count; job++) {
        fc_load_job *service = &jobs->load.jobs[job];
        const double freed_gpus = fc_load_freed(&jobs->load, &result->shares, job);
        terms.rented_gpu_hours += freed_gpus * service->peak_days * hours_per_day * days_per_year;
        service->peak = freed_gpus > 0 ? service->off_peak : service->peak;
    }
    fc_shares flat;
    jobs->load.lends = false;
    if (terms.rented_gpu_hours == 0 ||
        fc_jobs_size(jobs, result->shares.scale, &flat, NULL) != FC_OK) {
        return;
    }
    terms.saved_gpus = result->all.gpus - (double)fc_load_gpus(&jobs->load, &flat);
    if (terms.saved_gpus > 0) {
        say_prices(jobs->input, result, "Renting the services' daily peak for a year", terms,
                   document);
    } else {
        FC_DOC_SAY(document, "Renting the services' daily peak saves no GPUs: training needs them "
                             "for the rest of the day.");
    }
}

static void describe_runs(const fc_jobs *jobs, const fc_load_result *result,
                          fc_document *document) {
    offer terms = {.days = result->horizon_days};
    fc_shares others = result->shares;
    for (size_t job = 0; job < result->job_count; job++) {
        if (result->jobs[job].kind == FC_JOB_RUN) {
            terms.rented_gpu_hours += result->jobs[job].held_gpus * terms.days * hours_per_day;
            others.sizes[job] = 0;
        }
    }
    terms.saved_gpus = result->all.gpus - (double)fc_load_gpus(&jobs->load, &others);
    if (terms.saved_gpus <= 0) {
        return;
    }
    char opening[FC_MESSAGE_BYTES / 4] = "";
    fc_text_append(opening, sizeof opening,
                   "The plan takes the runs to recur every %s. Renting for them each time",
                   SHOW(terms.days, DAYS));
    say_prices(jobs->input, result, opening, terms, document);
    const double rent_usd = jobs->input->scenario.costs.usd_per_gpu_hour * terms.rented_gpu_hours;
    const double life_s = jobs->input->scenario.costs.service_life_s;
    const double rounds = life_s / (terms.days * FC_SECONDS_PER_DAY);
    const double owning_usd =
        result->costs.ownership_usd * terms.saved_gpus / (double)result->costs.paid_gpus;
    if (rent_usd * rounds > owning_usd && rent_usd < owning_usd) {
        FC_DOC_SAY(document, "Rent if the runs come fewer than %s times in %.3g years.",
                   SHOW(ceil(owning_usd / rent_usd), COUNT), life_s / FC_SECONDS_PER_YEAR);
    }
}

void fc_load_describe_renting(const fc_case *input, const fc_load_result *result,
                              fc_document *document) {
    if (fc_is_absent(result->costs.ownership_usd) ||
        (result->night == 0 && fc_is_absent(result->all.days))) {
        return;
    }
    fc_jobs jobs;
    if (fc_jobs_open(input, &jobs, NULL) == FC_OK) {
        FC_DOC_HEADING(document, "Owning or renting");
        describe_peak(&jobs, result, document);
        describe_runs(&jobs, result, document);
    }
    fc_jobs_close(&jobs);
}
