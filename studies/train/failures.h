/* What interrupts a training run, for people. */
#ifndef FC_STUDIES_TRAIN_FAILURES_H
#define FC_STUDIES_TRAIN_FAILURES_H

#include "reports/document.h"
#include "workloads/training/goodput.h"

/* Adds one fact: the failures to expect in a run of `days`, by cause. Nothing with failures off. */
void fc_failures_describe(const fc_job_goodput *goodput, double days, fc_document *document);

#endif
