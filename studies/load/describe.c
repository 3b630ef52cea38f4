/* A load for people, and its terms for --explain. */
#include <math.h>

#include "scenario/value.h"
#include "studies/load/spread.h"
#include "studies/load/study.h"

#define SHOW(value, unit) (fc_show((double)(value), FC_UNIT_##unit).text)
#define GPUS(value) SHOW(round(value), COUNT)

fc_phrase fc_load_outcome(__attribute__((unused)) const fc_case *chosen, const void *answer) {
    const fc_load_result *result = answer;
    const fc_load_row *largest = &result->jobs[result->largest];
    fc_phrase phrase = {""};
    if (result->shares.scale != 1) {
        fc_text_append(phrase.text, sizeof phrase.text,
                       "It carries %s of every job's tokens or rate. ",
                       SHOW(result->shares.scale, FRACTION));
    }
    fc_text_append(phrase.text, sizeof phrase.text,
                   "The size is set by \"%s\", which holds %s GPUs (%s) at the peak", largest->name,
                   GPUS(largest->gpus),
                   SHOW(largest->gpus / (double)result->costs.paid_gpus, FRACTION));
    return phrase;
}

static fc_cell idle_cell(const fc_load_result *result, fc_document *document) {
    static const char *const causes[FC_JOB_KINDS] = {[FC_JOB_RUN] = "in the runs' racks",
                                                     [FC_JOB_STREAM] = "kept for arrivals",
                                                     [FC_JOB_SERVICE] = "in the services' racks"};
    double idle_gpus[FC_JOB_KINDS] = {0};
    double free_gpus = result->all.idle_gpus;
    for (const fc_load_row *row = result->jobs; row < result->jobs + result->job_count; row++) {
        idle_gpus[row->kind] += row->idle_gpus;
        free_gpus -= row->idle_gpus;
    }
    char parts[FC_MESSAGE_BYTES / 4] = "";
    for (size_t kind = 0; kind <= FC_JOB_KINDS; kind++) {
        const double gpus = kind < FC_JOB_KINDS ? idle_gpus[kind] : free_gpus;
        const bool is_night = kind == FC_JOB_SERVICE && result->night > 0;
        if (round(gpus) > 0) {
            fc_text_append(parts, sizeof parts, "%s%s %s", *parts != '\0' ? ", " : ": ", GPUS(gpus),
                           kind == FC_JOB_KINDS ? "that no job holds"
                           : is_night           ? "off peak"
                                                : causes[kind]);
        }
    }
    return fc_doc_format(document, "%s GPUs (%s)%s", GPUS(result->all.idle_gpus),
                         SHOW(result->all.idle_gpus / result->all.held_gpus, FRACTION), parts);
}

static fc_cell result_cell(const fc_load_row *row, fc_document *document) {
    if (row->kind == FC_JOB_STREAM) {
        return fc_doc_format(document, "%s at once; each runs %s and waits %s",
                             SHOW(row->slots, COUNT), SHOW(row->days, DAYS),
                             row->wait_s < 1 ? "under 1 s" : SHOW(row->wait_s, SECONDS));
    }
    if (row->kind == FC_JOB_SERVICE) {
        return fc_doc_format(document, "%s requests a second; first token %s, then %s",
                             SHOW(row->requests_per_s, NONE), SHOW(row->ttft_s, SECONDS),
                             SHOW(row->tpot_s, SECONDS));
    }
    return row->start_days > 0 ? fc_doc_format(document, "starts after %s, ends after %s",
                                               SHOW(row->start_days, DAYS), SHOW(row->days, DAYS))
                               : fc_doc_format(document, "ends after %s", SHOW(row->days, DAYS));
}

static void describe_table(const fc_load_result *result, fc_document *document) {
    FC_DOC_TABLE(document, "Job", "Peak GPUs", "Off peak", "Share", "1M tokens", "Result");
    for (const fc_load_row *row = result->jobs; row < result->jobs + result->job_count; row++) {
        FC_DOC_ROW(
            document, fc_doc_format(document, "%s", row->name), fc_count(llround(row->gpus)),
            fc_count(llround(fc_is_absent(row->off_peak_gpus) ? row->gpus : row->off_peak_gpus)),
            fc_number(row->share, FC_UNIT_FRACTION),
            fc_number(row->usd_per_million_tokens, FC_UNIT_USD), result_cell(row, document));
    }
}

static void add_name(const char *name, char *text, size_t capacity) {
    fc_text_append(text, capacity, "%s\"%s\"", *text != '\0' ? ", " : "", name);
}

static void describe_schedule(const fc_load_result *result, fc_document *document) {
    char in_turn[FC_MESSAGE_BYTES] = "";
    char borrowers[FC_MESSAGE_BYTES] = "";
    char unproven[FC_MESSAGE_BYTES] = "";
    bool has_service = false;
    for (size_t job = 0; job < result->job_count; job++) {
        const fc_load_row *row = &result->jobs[job];
        if (fc_job_set_has(result->shares.in_turn, job)) {
            add_name(row->name, in_turn, sizeof in_turn);
        }
        if (row->kind == FC_JOB_RUN && !fc_is_absent(row->off_peak_gpus)) {
            add_name(row->name, borrowers, sizeof borrowers);
        }
        if (strcmp(row->basis, "validated") != 0) {
            add_name(row->name, unproven, sizeof unproven);
            fc_text_append(unproven, sizeof unproven, " is %s%s",
                           strncmp(row->basis, "unmeasured", strlen("unmeasured")) == 0 ? "on "
                                                                                        : "",
                           row->basis);
        }
        has_service |= row->kind == FC_JOB_SERVICE;
    }
    if (*in_turn != '\0') {
        FC_DOC_SAY(document, "These runs take turns on the same GPUs, by deadline: %s.", in_turn);
    }
    if (*borrowers != '\0') {
        FC_DOC_NOTE(document,
                    "The plan needs %s to restart twice a day, onto and off the GPUs that services "
                    "free for %s. goal.lending=off plans without that.",
                    borrowers, SHOW(result->night * FC_SECONDS_PER_DAY, SECONDS));
    }
    if (has_service && result->night == 0) {
        FC_DOC_NOTE(document, "Services are taken to run at serving.request_rate all day; "
                              "job.off_peak and job.peak_time give one a daily peak.");
    }
    if (*unproven != '\0') {
        FC_DOC_NOTE(document, "Basis: %s.", unproven);
    }
}

/* Names the job that would need the most GPUs more. */
static void describe_risk(const fc_load_result *result, fc_document *document) {
    const fc_load_row *worst = result->jobs;
    for (const fc_load_row *row = worst; row < result->jobs + result->job_count; row++) {
        worst =
            row->gpus * (row->growth_p90 - 1) > worst->gpus * (worst->growth_p90 - 1) ? row : worst;
    }
    if (worst->growth_p90 >= FC_HOPELESS_GROWTH / 2) {
        FC_DOC_SAY(document,
                   "The largest risk is \"%s\": at the slow end of its 80%% range no "
                   "number of these GPUs meets its latency targets.",
                   worst->name);
    } else if (worst->growth_p90 > 1) {
        FC_DOC_SAY(document,
                   "The largest risk is \"%s\": at the slow end of its 80%% range it "
                   "needs about %.2g times its GPUs.",
                   worst->name, worst->growth_p90);
    }
}

static void describe_layers(const fc_job_layers *layers, fc_document *document) {
    if (layers->jobs.count == 0) {
        return;
    }
    FC_DOC_HEADING(document, "What the jobs ask");
    fc_doc_mark_details(document);
    FC_DOC_TABLE(document, "Job", "Its own keys");
    for (size_t job = 0; job < layers->jobs.count; job++) {
        char keys[FC_MESSAGE_BYTES] = "";
        for (size_t i = 0; i < layers->setting_count; i++) {
            const fc_key key = layers->settings[i].key;
            if (key.job != NULL && fc_text_same_name(key.job, layers->jobs.names[job])) {
                fc_text_append(
                    keys, sizeof keys, "%s%s=%s", *keys != '\0' ? "; " : "",
                    fc_key_full_name(fc_key_shared(key)).text,
                    fc_value_show(fc_key_parameter(key), *fc_job_value(layers, key)).text);
            }
        }
        FC_DOC_ROW(document, fc_doc_format(document, "%s", layers->jobs.names[job]),
                   fc_doc_format(document, "%s", keys));
    }
    fc_doc_end_details(document);
}

void fc_load_describe_jobs(const fc_case *input, const void *answer, fc_document *document) {
    const fc_load_result *result = answer;
    fc_doc_fact(document, "Occupancy",
                fc_doc_format(document, "%s at the peak", SHOW(result->all.occupancy, FRACTION)));
    fc_doc_fact(document, "Idle on average", idle_cell(result, document));
    FC_DOC_HEADING(document, "The jobs");
    describe_table(result, document);
    describe_risk(result, document);
    describe_schedule(result, document);
    fc_load_describe_renting(input, result, document);
    describe_layers(&input->scenario.load, document);
}

void fc_load_describe(const fc_case *input, const void *answer, fc_document *document) {
    const fc_load_result *result = answer;
    FC_DOC_SAY(document, "%s GPUs %s the whole load. %s.", SHOW(result->cluster_gpus, COUNT),
               result->shares.scale < 1 ? "do not carry" : "carry",
               fc_load_outcome(input, answer).text);
    fc_doc_fact(document, "A million tokens",
                fc_number(result->all.usd_per_million_tokens, FC_UNIT_USD));
    fc_load_describe_jobs(input, answer, document);
}

static void explain_job(const fc_load_result *result, const fc_load_row *row,
                        fc_document *document) {
    fc_doc_term(document, fc_doc_format(document, "%s: GPUs", row->name).text,
                fc_count(llround(row->gpus)), "%s; %s, in use %s; tp %s, pp %s, ep %s",
                row->kind == FC_JOB_STREAM ? "the fewest jobs at once that keep the wait x job.gpus"
                                           : "the fewest that meet its target, or job.gpus",
                row->placement, GPUS(row->used_gpus), SHOW(row->tp, COUNT), SHOW(row->pp, COUNT),
                SHOW(row->ep, COUNT));
    if (row->kind == FC_JOB_STREAM) {
        fc_doc_term(document, fc_doc_format(document, "%s: wait", row->name).text,
                    fc_number(row->wait_s, FC_UNIT_SECONDS),
                    "M/G/%s queue with runs of %s; %s of the jobs wait; a mean of %s is allowed",
                    SHOW(row->slots, COUNT), SHOW(row->days, DAYS),
                    SHOW(row->wait_chance, FRACTION), SHOW(row->allowed_wait_s, SECONDS));
    }
    fc_doc_term(document, fc_doc_format(document, "%s: 1M tokens", row->name).text,
                fc_number(row->usd_per_million_tokens, FC_UNIT_USD),
                "ownership of %s a day x its share %s / %s tokens a day, over %s",
                SHOW(result->costs.ownership_usd_per_day, USD), SHOW(row->share, FRACTION),
                SHOW(row->tokens_per_day, LARGE_COUNT), SHOW(result->horizon_days, DAYS));
}

void fc_load_explain(__attribute__((unused)) const fc_case *input, const void *answer,
                     fc_document *document) {
    const fc_load_result *result = answer;
    for (const fc_load_row *row = result->jobs; row < result->jobs + result->job_count; row++) {
        explain_job(result, row, document);
    }
    fc_doc_term(document, "GPUs needed", fc_count(llround(result->all.gpus)),
                "the sum at the peak, with the largest of the runs that take turns");
    fc_doc_term(document, "occupancy", fc_number(result->all.occupancy, FC_UNIT_FRACTION),
                "(GPUs needed - those that streams keep for arrivals) / %s",
                SHOW(result->cluster_gpus, COUNT));
}
