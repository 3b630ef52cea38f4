/* What a plan must achieve, and what it may choose from. */
#ifndef FC_SCENARIO_GOAL_H
#define FC_SCENARIO_GOAL_H

typedef struct {
    double deadline_s;
} fc_goal_spec;

#endif
