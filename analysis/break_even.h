/* The value of one input at which a result reaches a target, or two alternatives tie. */
#ifndef FC_ANALYSIS_BREAK_EVEN_H
#define FC_ANALYSIS_BREAK_EVEN_H

#include "analysis/alternative.h"
#include "analysis/study.h"

typedef enum {
    FC_TARGET_VALUE,
    FC_TARGET_TIE, /* with the rival */
    FC_TARGET_MAX, /* the edge of the plateau where the result is highest */
    FC_TARGET_MIN
} fc_target_kind;

typedef struct {
    const fc_study *study;
    const fc_inputs *inputs;
    const fc_alternative *rival; /* for a tie */
    fc_input_range search;
    const fc_column *column;
    fc_target_kind kind;
    double target;
} fc_break_even_question;

typedef struct {
    double input;        /* on the side that reaches a plateau, or else nearest the target */
    double result;       /* the base's, at `input` */
    double rival_result; /* FC_ABSENT without a rival */
    bool rises;          /* the result, less its target, grows with the input here */
    bool jumps;          /* the result steps over the target instead of meeting it */
    size_t crossings;    /* in the range searched; the one nearest the present value is given */
    size_t relapses;     /* nearby counts above `input` that are back on the other side */
    double last_relapse;
} fc_break_even;

/* FC_INFEASIBLE if nothing in the range meets the target. */
fc_status fc_break_even_solve(const fc_break_even_question *question, fc_break_even *answer,
                              fc_error *error);

void fc_break_even_describe(const fc_break_even_question *question, const fc_break_even *answer,
                            fc_document *document);

#endif
