/* What a plan must achieve, and what it may choose from. */
#ifndef FC_SCENARIO_GOAL_H
#define FC_SCENARIO_GOAL_H

#include <stdint.h>

typedef enum { FC_COST_PURCHASE, FC_COST_OWNERSHIP } fc_cost_basis;

typedef enum { FC_ROWS_RANKING, FC_ROWS_FRONTIER } fc_plan_rows;

/* The hardware that a plan may vary. */
typedef enum {
    FC_CHOICE_GPU,
    FC_CHOICE_SCALE_UP,
    FC_CHOICE_LINK,
    FC_CHOICE_TOPOLOGY,
    FC_CHOICE_OVERSUBSCRIPTION,
    FC_CHOICE_SHARP
} fc_plan_choice;

enum { FC_PLAN_CHOICES = FC_CHOICE_SHARP + 1 };

/* scenario/parameters/goal.c explains each member. A limit of 0 is no limit. */
typedef struct {
    double deadline_s;
    double budget_usd;
    double power_watts;
    int64_t max_gpus;
    fc_cost_basis cost_basis;
    double confidence;
    double value_slack;
    double device_width;
    int64_t min_batch, max_batch;
    const char *candidates[FC_PLAN_CHOICES]; /* comma-separated; NULL keeps the scenario's value */
    fc_plan_rows rows;
} fc_goal_spec;

#endif
