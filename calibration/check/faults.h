/* The faults that a cluster is suspected of, each as a change to the model of a healthy one. */
#ifndef FC_CALIBRATION_CHECK_FAULTS_H
#define FC_CALIBRATION_CHECK_FAULTS_H

#include "calibration/check/causes.h"

/* What a library falls back on. */
typedef struct {
    fc_fabric_spec sockets, host_memory;
} fc_slow_fabrics;

fc_status fc_slow_fabrics_make(fc_slow_fabrics *slow, fc_error *error);

/* A fault acts on the hardware, or else stretches every size: a library that has laid out its
 * channels for the slowest path loses that share of its bandwidth, whatever else limits it. */
typedef struct {
    fc_case input;
    double stretch;
    const fc_sweep *sweep;
    const fc_slow_fabrics *slow; /* only the faults of fc_fault_at read it */
} fc_damage;

typedef struct {
    fc_cause_id cause;
    /* Damages a healthy case; false if the sweep's run does not meet the fault. */
    bool (*apply)(fc_damage *done, int form, double level);
    int forms;  /* ways in which it acts */
    int levels; /* from the mildest; a fault of no fixed size has those between too */
    bool has_any_size;
    double rarity; /* added to its misfit */
} fc_fault;

/* NULL past the last. */
const fc_fault *fc_fault_at(size_t index);

/* What the sweep's log shows of these faults, which are put into the case. False if one of them
 * may explain any slowness, so that nothing is left to infer. */
bool fc_damage_as_logged(fc_damage *done, fc_causes *stated);

/* The faults that a passing check is asked whether it would have shown. */
bool fc_halve_scale_up(fc_damage *done, int form, double level);
bool fc_halve_network(fc_damage *done, int form, double level);
bool fc_lose_nics(fc_damage *done, int form, double level);
bool fc_thin_spine(fc_damage *done, int form, double level); /* by 2, 4 or 8 */
bool fc_stop_sharp(fc_damage *done, int form, double level);

enum { FC_ON_HARDWARE, FC_AS_STRETCH };

/* Whether the job's traffic may have to leave its leaf switches. */
bool fc_case_has_spine(const fc_case *input);

#endif
