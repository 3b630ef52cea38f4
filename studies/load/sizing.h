/* Shares for a load. Each round shares the GPUs out by the guessed paces and tries those sizes,
 * until the paces that are known do as well as the guesses. */
#ifndef FC_STUDIES_LOAD_SIZING_H
#define FC_STUDIES_LOAD_SIZING_H

#include "studies/load/jobs.h"

/* The smallest shares that carry the load `scale` times, on a cluster that is just large enough.
 * Unless `error` is wanted, it gives up on shares far beyond the input's cluster. */
fc_status fc_jobs_size(fc_jobs *jobs, double scale, fc_shares *shares, fc_error *error);

/* Tries earlier shares on the input's own cluster, and enlarges those that fall short there. They
 * may then exceed it. */
fc_status fc_jobs_confirm(fc_jobs *jobs, fc_shares *shares, fc_error *error);

/* The shares that carry the most on the input's cluster. Earlier `shares` that nearly fill it are
 * kept to; otherwise pass them zeroed. */
fc_status fc_jobs_fill(fc_jobs *jobs, fc_shares *shares, fc_error *error);

/* Whether the shares leave so much of the input's cluster free that it could carry more. */
bool fc_jobs_have_room(const fc_jobs *jobs, const fc_shares *shares);

#endif
