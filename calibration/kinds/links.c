/* A point-to-point test of the network itself, without a collective library. */
#include "calibration/kinds/kinds.h"

static fc_status read_case(const fc_measurement *row, const fc_case *input, fc_reading *reading,
                           fc_error *error) {
    (void)error;
    reading->figure_s[0] = fc_link_probe_time_s(&input->system, row->probe);
    return FC_OK;
}

const fc_measured_descriptor fc_measured_links = {
    .name = "links",
    .figures = {{"", "s", false}},
    .forecast = FC_FORECAST_COLLECTIVE,
    .traits = {{"network.endpoint_latency", 0.7, "network.link"},
               {"network.rate", 0.1, "network.link"}},
    .read = read_case,
};
