#include "calibration/check/faults.h"

#include <math.h>

#include "calibration/predict.h"

const fc_cause fc_wrong_results_cause = {
    "wrong results", "Data was corrupted on its way, so no speed counts. Run the test on pairs of "
                     "nodes to find the GPU, NIC or library setting at fault."};

static const fc_cause unknown_cause = {
    "none of the usual faults",
    "No single fault gives this curve. Check that the scenario describes the cluster, then look "
    "for "
    "several faults at once, congestion, or one slow node, by running the test on pairs of nodes."};

/* Misfits are in tolerances. Two that differ by less than this are a tie. */
static const double TIE = 0.15;
static const double FIRST_DELAY_S = 0.25e-6;

enum { DELAY_STEPS = 32, MOST_MISSING_NICS = 4 };

/* A fault acts on the hardware, or else stretches every size: a library that has laid out its
 * channels for the slowest path loses that share of its bandwidth, whatever else limits it. */
typedef struct {
    fc_case input;
    double stretch;
} damage;

static fc_fabric_spec *outer_fabric(fc_case *input) {
    fc_hardware_spec *hardware = &input->scenario.hardware;
    return input->allocation.domains > 1 ? &hardware->network : &hardware->scale_up;
}

/* Each two degrees lose one more NIC, first from the hardware and then as a stretch. */
static bool lose_nics(damage *done, int degree) {
    const int64_t nics = done->input.system.nics_per_node;
    const int64_t left = nics - (degree / 2 + 1);
    if (2 * left < nics || done->input.allocation.domains == 1) {
        return false;
    }
    if (degree % 2 == 0) {
        done->input.scenario.hardware.nics_per_node = left;
    } else {
        done->stretch = (double)nics / (double)left;
    }
    return true;
}

static bool divide_rate(damage *done, int degree, double divisor) {
    if (degree == 0) {
        outer_fabric(&done->input)->link.rate_bits_per_s /= divisor;
    } else {
        done->stretch = divisor;
    }
    return true;
}

static bool halve_rate(damage *done, int degree) {
    return divide_rate(done, degree, 2);
}

static bool quarter_rate(damage *done, int degree) {
    return divide_rate(done, degree, 4);
}

static bool stop_reduction(fc_case *input, fc_reduction_spec *reduction) {
    const bool was_on = fc_reduction_is_enabled(reduction);
    reduction->use = FC_REDUCTION_OFF;
    input->scenario.collective.algorithm = FC_ALGORITHM_AUTO;
    return was_on;
}

static bool stop_sharp(damage *done, int degree) {
    (void)degree;
    return stop_reduction(&done->input, &done->input.scenario.hardware.network.reduction);
}

static bool stop_nvls(damage *done, int degree) {
    (void)degree;
    return stop_reduction(&done->input, &done->input.scenario.hardware.scale_up.reduction);
}

static bool stage_through_host(damage *done, int degree) {
    (void)degree;
    done->input.scenario.hardware.library.buffers = FC_BUFFERS_HOST;
    return true;
}

/* The first half of the degrees delay each hop, and the second half each operation. */
static bool add_latency(damage *done, int degree) {
    const double delay_s = FIRST_DELAY_S * exp2((degree % DELAY_STEPS) / 2.0);
    if (degree < DELAY_STEPS) {
        outer_fabric(&done->input)->transport.hop_overhead_s += delay_s;
        outer_fabric(&done->input)->link.software_s += delay_s;
    } else {
        done->input.scenario.hardware.library.launch_s += delay_s;
    }
    return true;
}

typedef struct {
    fc_cause cause;
    /* Damages a healthy case; false if it cannot have the fault to this degree. */
    bool (*apply)(damage *done, int degree);
    int degrees;
    double rarity; /* added to the misfit for each degree, since worse cases are rarer */
} fault;

static const fault faults[] = {
    {{"SHARP not active", "Check that the aggregation manager runs, and that the job loads the "
                          "SHARP plugin with NCCL_COLLNET_ENABLE=1."},
     stop_sharp,
     .degrees = 1},
    {{"half the link rate",
      "Compare each port's rate and width (ibstat, ethtool, nvidia-smi nvlink "
      "-s) and each NIC's PCIe link (lspci -vv) with the order."},
     halve_rate,
     .degrees = 2},
    {{"a missing NIC",
      "One node without a NIC slows them all. Check that every port is active, and "
      "that NCCL_DEBUG=INFO lists every NIC on every node."},
     lose_nics,
     .degrees = 2 * MOST_MISSING_NICS,
     .rarity = 0.01},
    {{"high latency", "Check CPU binding and power saving, PCIe ACS and the IOMMU, and how many "
                      "switches lie between the nodes."},
     add_latency,
     .degrees = 2 * DELAY_STEPS},
    {{"NVLS not active", "Check that the fabric manager runs and that NCCL_NVLS_ENABLE is not 0."},
     stop_nvls,
     .degrees = 1},
    {{"GPUDirect RDMA not in use", "Data seems to pass through host memory. NCCL_DEBUG=INFO should "
                                   "show GDRDMA on every network channel."},
     stage_through_host,
     .degrees = 1},
    {{"a quarter of the link rate", "A port or a PCIe slot may have trained to one lane in four."},
     quarter_rate,
     .degrees = 2},
};

enum { FAULTS = FC_COUNT_OF(faults) };

/* How far a forecast is from its measurement, either way, in its band's default tolerances. */
static double distance(const fc_check_point *point) {
    return fabs(log(point->predicted_s / point->row->measured_s)) /
           -log1p(-fc_band_rules[point->band].tolerance);
}

static double misfit(const fc_check_point *points, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += distance(&points[i]);
    }
    return sum / (double)count;
}

/* The sweep's rows differ only in size, so one damaged case serves them all. */
static bool predict_damaged(const fc_case *healthy, const fault *tried, int degree,
                            fc_check_point *points, size_t count) {
    damage done = {*healthy, 1};
    if (!tried->apply(&done, degree)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        fc_reading reading;
        done.input.scenario.collective.size_bytes = fc_max(1, done.stretch * points[i].size_bytes);
        if (fc_measurement_evaluate(points[i].row, &done.input, &reading, NULL) != FC_OK) {
            return false;
        }
        points[i].predicted_s = reading.time_s;
    }
    fc_points_sort(points, count);
    return true;
}

/* A fault explains a band if it brings the band's forecast within tolerance, and at least halfway
 * to the measurement. */
static bool explains(fc_band_points damaged, fc_band_points healthy) {
    return healthy.count > 0 &&
           distance(fc_band_median(damaged)) <= fc_min(1, distance(fc_band_median(healthy)) / 2);
}

static fc_diagnosis rank_causes(double misfits[FAULTS]) {
    fc_diagnosis diagnosis = {0};
    double limit = INFINITY;
    while (diagnosis.count < FC_MAX_CAUSES) {
        size_t best = 0;
        for (size_t f = 1; f < FAULTS; f++) {
            best = misfits[f] < misfits[best] ? f : best;
        }
        if (misfits[best] >= limit) {
            break;
        }
        diagnosis.causes[diagnosis.count++] = &faults[best].cause;
        limit = fc_min(limit, misfits[best] + TIE);
        misfits[best] = INFINITY;
    }
    return diagnosis.count > 0 ? diagnosis : (fc_diagnosis){{&unknown_cause}, 1};
}

void fc_diagnose(const fc_check_point *points, size_t count, const fc_inputs *inputs,
                 fc_check_point *scratch, fc_diagnosis diagnoses[FC_SIZE_BANDS]) {
    fc_case healthy = {.inputs = inputs};
    const fc_measurement *row = points[0].row;
    const bool is_loaded = fc_case_load(&healthy, row->settings, row->setting_count, NULL) == FC_OK;
    const double healthy_misfit = misfit(points, count);
    double misfits[FC_SIZE_BANDS][FAULTS];
    memcpy(scratch, points, count * sizeof *points);
    for (size_t f = 0; f < FAULTS; f++) {
        for (fc_size_band band = 0; band <= FC_SIZES_LARGEST; band++) {
            misfits[band][f] = INFINITY;
        }
        for (int degree = 0; is_loaded && degree < faults[f].degrees; degree++) {
            if (!predict_damaged(&healthy, &faults[f], degree, scratch, count)) {
                continue;
            }
            const double whole = misfit(scratch, count) + degree * faults[f].rarity;
            for (fc_size_band band = 0; band <= FC_SIZES_LARGEST; band++) {
                if (whole < healthy_misfit && explains(fc_points_in(scratch, count, band),
                                                       fc_points_in(points, count, band))) {
                    misfits[band][f] = fc_min(misfits[band][f], whole);
                }
            }
        }
    }
    for (fc_size_band band = 0; band <= FC_SIZES_LARGEST; band++) {
        diagnoses[band] = rank_causes(misfits[band]);
    }
}
