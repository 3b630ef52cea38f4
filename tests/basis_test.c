/* The expected values follow from what the measurement tables state, not from the recorded ground.
 */
#include "analysis/evidence/basis.h"
#include "analysis/evidence/spread.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define LLAMA "model.preset=llama-3.1-70b cluster.gpus=1024 "

typedef struct {
    const char *settings, *basis;
} expectation;

static void check_all(fc_forecast_kind kind, const expectation *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fc_case input;
        load_case(&input, "%s", cases[i].settings);
        const char *basis = fc_basis_of(&input, &(fc_forecast){.kind = kind});
        if (strcmp(basis, cases[i].basis) != 0) {
            fail_msg("%s: \"%s\", not \"%s\"", cases[i].settings, basis, cases[i].basis);
        }
    }
}

TEST(a_collective_names_the_parameter_that_no_run_covers) {
    static const expectation cases[] = {
        {"cluster.gpus=64", "validated"},
        {"cluster.gpus=8 network.link=uec-800g network.oversubscription=4", "validated"},
        {"cluster.gpus=64 network.link=uec-800g", "unmeasured network.link"},
        {"cluster.gpus=8 scale_up.link=ualink-200g", "unmeasured scale_up.link"},
        {"cluster.gpus=65536", "beyond the measured scale (cluster.gpus)"},
        {"cluster.gpus=65536 job.gpus=32768", "beyond the measured scale (job.gpus)"},
        {"cluster.gpus=65536 job.gpus=64", "validated"},
        {"cluster.gpus=64 network.topology=full-mesh", "unmeasured network.topology"},
        {"cluster.gpus=64 network.credit_window=4KiB", "unmeasured network.credit_window"},
        {"cluster.gpus=1024 network.oversubscription=2", "unmeasured network.oversubscription"},
        {"cluster.gpus=1024 network.trunk_length=80km", "unmeasured network.trunk_length"},
        {"cluster.gpus=64 network.cable_length=10km", "unmeasured network.cable_length"},
        {"cluster.gpus=64 network.ber=1e-9", "validated"},
        {"cluster.gpus=64 network.sharp=on collective.size=8", "unmeasured collective.size"},
        {"cluster.gpus=64 network.sharp=on collective.size=8GiB", "validated"},
        {"cluster.gpus=64 collective.op=barrier", "unmeasured collective.op"},
        {"cluster.gpus=64 collective.protocol=ll", "unmeasured collective.protocol"},
        {"cluster.gpus=64 network.rate=400Gb/s network.nics_per_node=8", "validated"},
        {"cluster.gpus=64 network.rate=1600Gb/s", "unmeasured network.rate"},
        {"cluster.gpus=64 network.switch_latency=2us", "unmeasured network.switch_latency"},
        {"cluster.gpus=64 network.ber=2e-4", "unmeasured network.ber"},
        {"cluster.gpus=64 network.nic_price=9000 model.preset=gpt-oss-120b", "validated"}};
    check_all(FC_FORECAST_COLLECTIVE, cases, FC_COUNT_OF(cases));
}

TEST(a_step_names_the_parameter_that_no_run_covers) {
    static const expectation cases[] = {
        {LLAMA, "validated"},
        {LLAMA "training.tokens=1T costs.server_price=1 collective.size=8", "validated"},
        {LLAMA "training.routing_bytes=64", "validated"},
        {"model.preset=gpt-oss-120b cluster.gpu=b200 cluster.gpus=64", "validated"},
        {"model.preset=qwen3-30b-a3b cluster.gpus=64 training.routing_bytes=64",
         "unmeasured training.routing_bytes"},
        {LLAMA "training.schedule=1f1b training.tp=4", "validated"},
        {LLAMA "cluster.bf16_flops=990TFLOP/s", "validated"},
        {LLAMA "cluster.bf16_flops=4000TFLOP/s", "unmeasured cluster.bf16_flops"},
        {LLAMA "cluster.gpu=h20", "unmeasured cluster.gpu"},
        {LLAMA "cluster.gpu=gaudi3", "unmeasured cluster.gpu"},
        {LLAMA "network.link=ib-edr", "unmeasured network.rate"},
        {LLAMA "network.sharp=on", "unmeasured network.sharp"},
        {LLAMA "network.oversubscription=2", "unmeasured network.oversubscription"},
        {LLAMA "network.trunk_length=80km", "unmeasured network.trunk_length"},
        {LLAMA "training.alltoall_offload=on", "unmeasured training.alltoall_offload"},
        {LLAMA "training.seq_len=1048576", "unmeasured training.seq_len"},
        {LLAMA "training.lora_rank=16", "unmeasured training.lora_rank"},
        {LLAMA "training.precision=fp32", "unmeasured training.precision"},
        {LLAMA "job.gpus=512 job.placement=scattered", "unmeasured job.placement"},
        {LLAMA "job.gpus=8 job.placement=scattered", "validated"},
        {LLAMA "sites.count=2", "unmeasured sites.count"},
        {LLAMA "model.hidden=65536", "unmeasured model.hidden"},
        {LLAMA "cluster.gpus=131072", "beyond the measured scale (cluster.gpus)"}};
    check_all(FC_FORECAST_TRAINING, cases, FC_COUNT_OF(cases));
}

TEST(a_fleet_of_measured_replicas_is_validated) {
    const char *csv =
        shell_ok("fabricast serve --set model.preset=llama-3.1-70b --set cluster.gpus=1024 --set "
                 "serving.tp=8 --set serving.pools=together --set serving.request_rate=200 --set "
                 "network.oversubscription=4 --columns basis "
                 "--format csv");
    assert_string_equal(csv_text(csv, 0, "basis"), "validated");
}

TEST(a_chosen_layout_is_judged_like_a_given_one) {
    fc_case input;
    load_case(&input, LLAMA);
    fc_layout layout = input.scenario.training.layout;
    const fc_forecast forecast = {.kind = FC_FORECAST_TRAINING, .choices = &layout};
    layout.tp = 8;
    assert_string_equal(fc_basis_of(&input, &forecast), "validated");
    layout.tp = 64;
    assert_string_equal(fc_basis_of(&input, &forecast), "unmeasured training.tp");
}

static double step_width(const char *settings) {
    fc_case input;
    load_case(&input, LLAMA "%s", settings);
    fc_spread spread;
    fc_spread_of(&input, &(fc_forecast){.kind = FC_FORECAST_TRAINING}, &spread);
    return spread.range.slow;
}

TEST(a_range_widens_with_the_distance_from_what_was_measured) {
    assert_true(step_width("training.seq_len=262144") > step_width(""));
    assert_true(step_width("training.seq_len=1048576") > step_width("training.seq_len=262144"));
    assert_true(step_width("cluster.gpu=a800") > 1.5 * step_width(""));
    assert_true(step_width("cluster.gpu=gaudi3") > 1.5 * step_width("cluster.gpu=a800"));
    assert_true(step_width("cluster.gpu=h20") > 1.5 * step_width("cluster.gpu=a800"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_collective_names_the_parameter_that_no_run_covers),
        cmocka_unit_test(a_step_names_the_parameter_that_no_run_covers),
        cmocka_unit_test(a_fleet_of_measured_replicas_is_validated),
        cmocka_unit_test(a_chosen_layout_is_judged_like_a_given_one),
        cmocka_unit_test(a_range_widens_with_the_distance_from_what_was_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
