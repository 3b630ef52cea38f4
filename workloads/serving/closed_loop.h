/* Users who start together, and each send a request as soon as their last one ends. A burst is a
 * closed loop of one request each. */
#ifndef FC_WORKLOADS_SERVING_CLOSED_LOOP_H
#define FC_WORKLOADS_SERVING_CLOSED_LOOP_H

#include "workloads/serving/deployment.h"

/* `requests` are those of all the users together. */
void fc_closed_loop(const fc_deployment *deployment, double users, double requests,
                    fc_service *service);

#endif
