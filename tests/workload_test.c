/* The workload study: its file format, and its agreement with the other studies. */
#include <stdio.h>

#include "core/buffer.h"
#include "studies/collective/study.h"
#include "studies/workload/study.h"
#include "tests/support/cases.h"
#include "tests/support/shell.h"

#define CLUSTER "cluster.gpu=h100 cluster.gpus=64 "
#define COMPUTE(time) "{'op':'compute','time':'" time "'}"
#define ALLREDUCE "{'op':'allreduce','size':'1 GiB'}"

static fc_error error;

/* `phases` is the inside of the list, with single quotes for double. */
static fc_status try_job(const char *settings, const char *phases, fc_workload_result *result) {
    char json[1 << 16];
    snprintf(json, sizeof json, "{'phases':[%s]}", phases);
    for (char *quote = strchr(json, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    fc_inputs inputs = {0};
    fc_status status = fc_inputs_read_json(&inputs, json, "job.json", &error);
    if (status == FC_OK) {
        fc_case input;
        load_case(&input, "%s", settings);
        input.scenario.phases = inputs.phases;
        status = fc_study_evaluate(&fc_workload_study, &input, result, &error);
    }
    fc_arena_free(&inputs.arena);
    return status;
}

static fc_workload_result job(const char *settings, const char *phases) {
    fc_workload_result result = {0};
    if (try_job(settings, phases, &result) != FC_OK) {
        fail_msg("%s", error.message);
    }
    return result;
}

static double job_s(const char *settings, const char *phases) {
    return job(settings, phases).total.time_s;
}

static void assert_refused(const char *settings, const char *phases, const char *part) {
    fc_workload_result result;
    assert_int_equal(try_job(settings, phases, &result), FC_BAD_INPUT);
    assert_contains(error.message, part);
}

#define DEEPSEEK_MODEL                                                                   \
    "cluster.gpu=h800 cluster.gpus=2048 cluster.gpus_per_node=1 model.hidden=7000 "      \
    "model.experts=2048 model.top_k=9 collective.tokens=32 collective.algorithm=direct " \
    "network.link=ib-ndr network.nics_per_node=1 "
#define DEEPSEEK_TOKEN                              \
    "{'repeat':61,'phases':[{'repeat':2,'phases':[" \
    "{'op':'dispatch','dtype':'fp8'},{'op':'combine','dtype':'bf16'}]}]}"

/* Zhao et al., "Insights into DeepSeek-V3" (ISCA 2025), 2.3.2: (1 B + 2 B) x 32 tokens x 9 experts
 * x 7,000 / 50 GB/s x 2 micro-batches x 61 layers = 14.76 ms a token, or 67 tokens a second. */
TEST(deepseek_decode_meets_its_bound_on_an_ideal_network) {
    const fc_workload_result ideal =
        job(DEEPSEEK_MODEL "network.header=1 network.padding=1 network.transport_efficiency=1 "
                           "network.exchange_efficiency=1 network.routing=adaptive",
            DEEPSEEK_TOKEN);
    assert_near(ideal.total.network_bytes / 50e9, 14.76e-3, 0.001);
    assert_near(ideal.total.network_busy_s, 14.76e-3, 0.01);

    const fc_workload_result real = job(DEEPSEEK_MODEL, DEEPSEEK_TOKEN);
    assert_between(real.total.time_s, 14.76e-3, 3 * 14.76e-3);
    assert_between(real.runs_per_s, 67 / 3.0, 67.8);
    assert_int_equal(real.limit, FC_PHASE_LIMIT_NETWORK);
}

TEST(a_phase_takes_what_the_collective_study_says) {
    for (fc_op op = 0; op <= FC_OP_COMBINE; op++) {
        char settings[256];
        char phase[64];
        snprintf(settings, sizeof settings, CLUSTER "model.preset=deepseek-v3 collective.op=%s %s",
                 fc_op_names[op],
                 fc_op_is_moe(op)      ? "collective.tokens=128"
                 : op == FC_OP_BARRIER ? ""
                                       : "collective.size=3MiB");
        snprintf(phase, sizeof phase, "{'op':'%s'}", fc_op_names[op]);
        assert_near(job_s(settings, phase),
                    study_number(&fc_collective_study, "time_s", "%s", settings), 1e-12);
    }
}

TEST(repeats_multiply_and_phases_add) {
    const fc_workload_result result = job(
        CLUSTER, COMPUTE("1 s") ",{'repeat':3,'phases':[{'op':'compute','time':'2 s','repeat':5}"
                                "," ALLREDUCE "]}");
    assert_near(result.total.compute_s, 31, 1e-12);
    assert_near(result.exposed_s, 3 * job_s(CLUSTER, ALLREDUCE), 1e-9);
    assert_near(result.hidden_s, 0, 0);
}

TEST(compute_follows_the_roofline) {
    const char *settings =
        CLUSTER "training.memory_exposure=0 training.memory_efficiency=1 training.kernel_time=10us "
                "training.matmul_efficiency=0.5 cluster.matmul_ceiling=0.8 "
                "cluster.bf16_flops=1000TFLOP/s cluster.memory_bandwidth=2TB/s";
    assert_near(job_s(settings, "{'op':'compute','flops':'4T','memory':'1 GB'}"), 10.01e-3, 1e-9);
    assert_near(job_s(settings, "{'op':'compute','flops':1,'memory':'4 GB','kernels':3}"), 2.03e-3,
                1e-9);
    assert_refused("cluster.gpu=v100", "{'op':'compute','flops':1,'precision':'fp8'}", "fp8");
}

#define BESIDE(phases) "{'overlap':true,'phases':[" phases "]}"

TEST(overlap_hides_only_what_resources_allow) {
    const fc_workload_result alone = job(CLUSTER, ALLREDUCE);
    const double transfer_s = alone.total.time_s;
    const char *free_sms = CLUSTER "collective.sms=0 collective.offload_sms=0";
    assert_near(job_s(free_sms, BESIDE(COMPUTE("1 s") "," ALLREDUCE)), 1, 1e-12);
    assert_near(job_s(CLUSTER, BESIDE(COMPUTE("1 us") "," ALLREDUCE)), transfer_s, 1e-9);
    assert_near(job_s(CLUSTER, BESIDE(COMPUTE("1 s") "," COMPUTE("2 s"))), 3, 1e-12);
    assert_near(job_s(free_sms, "{'overlap':true,'hideable':'75%','phases':[" COMPUTE(
                                    "1 s") "," ALLREDUCE "]}"),
                1 + job_s(free_sms, ALLREDUCE) / 4, 1e-12);

    /* A quarter of 132 multiprocessors slows the compute by a quarter of the transfer's time. */
    const char *busy_sms = CLUSTER "collective.sms=33 collective.offload_sms=33";
    assert_near(job_s(busy_sms, BESIDE(COMPUTE("1 s") "," ALLREDUCE)),
                1 + job_s(busy_sms, ALLREDUCE) / 4, 1e-12);

    const double busiest_s = fc_max(alone.total.scale_up_busy_s, alone.total.network_busy_s);
    assert_near(job_s(CLUSTER, BESIDE(ALLREDUCE "," ALLREDUCE)), 2 * busiest_s, 1e-9);

#define IN_NODE "{'op':'alltoall','size':'1 GiB','group':'node'}"
#define ON_RAIL "{'op':'sendrecv','size':'1 GiB','group':'rail'}"
    assert_near(job_s(CLUSTER, BESIDE(IN_NODE "," ON_RAIL)), job_s(CLUSTER, ON_RAIL), 1e-9);
}

TEST(named_groups_are_ranks_and_strides) {
    static const struct {
        const char *name;
        int ranks, stride;
    } groups[] = {{"all", 64, 1}, {"node", 8, 1}, {"domain", 8, 1}, {"rail", 8, 8}, {"tp", 4, 1},
                  {"cp", 2, 4},   {"dp", 4, 8},   {"pp", 2, 32},    {"ep", 16, 2}};
    const char *settings = CLUSTER "training.tp=4 training.cp=2 training.pp=2 training.ep=16 "
                                   "training.etp=2 collective.size=64MiB";
    for (size_t i = 0; i < FC_COUNT_OF(groups); i++) {
        char named[64];
        char counted[64];
        snprintf(named, sizeof named, "{'op':'allgather','group':'%s'}", groups[i].name);
        snprintf(counted, sizeof counted, "{'op':'allgather','ranks':%d,'stride':%d}",
                 groups[i].ranks, groups[i].stride);
        assert_near(job_s(settings, named), job_s(settings, counted), 0);
    }
    assert_near(job(CLUSTER, IN_NODE).total.network_bytes, 0, 0);
    assert_near(job(CLUSTER, ON_RAIL).total.network_bytes, 1 << 30, 1e-12);
}

TEST(remote_accesses_obey_latency_and_the_wire) {
    const char *rack = "cluster.gpu=gb200 cluster.gpus=72";
    const double one_s = job_s(rack, "{'op':'load','size':64}");
    assert_near(job_s(rack, "{'op':'load','size':64,'count':1000,'outstanding':1}"), 1000 * one_s,
                1e-6);
    assert_true(job_s(rack, "{'op':'store','size':64}") < one_s);
    /* 1 GiB through NVLink 5's 900 GB/s, which framing lowers. */
    assert_between(job_s(rack, "{'op':'store','size':256,'count':4194304}"), 1.193e-3, 1.6e-3);
    /* 56 of a GPU's 63 peers are in other nodes. */
    const fc_workload_result spread = job(CLUSTER, "{'op':'load','size':100,'count':63}");
    assert_near(spread.total.network_bytes, 5600, 1e-12);
    assert_near(spread.total.scale_up_bytes, 700, 1e-12);

    const double global_s = job_s(rack, "{'op':'fence'}");
    assert_true(job_s(rack, "{'op':'fence','scope':'local'}") < global_s);
    assert_true(job_s(rack, "{'op':'fence','scope':'cluster'}") > global_s);
    assert_true(job_s(CLUSTER, "{'op':'fence'}") > job_s(CLUSTER, "{'op':'fence','group':'node'}"));
}

TEST(an_optical_switching_stops_the_fabrics_but_not_the_compute) {
#define SWITCHING "{'op':'optical-switch'}"
    /* The tested switch takes 3.1 us, and the link 1 ms more. */
    assert_near(job_s(CLUSTER, SWITCHING), 1.0031e-3, 1e-3);
    assert_int_equal(job(CLUSTER, SWITCHING).limit, FC_PHASE_LIMIT_SWITCHING);
    assert_near(job_s(CLUSTER, BESIDE(SWITCHING "," COMPUTE("1 s"))), 1, 1e-12);
    assert_near(job_s(CLUSTER, BESIDE(SWITCHING "," ON_RAIL)),
                job_s(CLUSTER, SWITCHING) + job_s(CLUSTER, ON_RAIL), 1e-9);
}

TEST(an_alternating_network_is_one_fabric_at_a_time) {
    const char *optical = CLUSTER "network.topology=optical-alternating";
    assert_near(job_s(optical, IN_NODE "," SWITCHING "," ON_RAIL),
                job_s(optical, IN_NODE) + job_s(optical, SWITCHING) + job_s(optical, ON_RAIL),
                1e-12);
    assert_refused(optical, IN_NODE "," ON_RAIL, "need an optical-switch phase");
    assert_refused(optical, BESIDE(IN_NODE "," ON_RAIL), "at once");
    assert_refused(optical, ALLREDUCE, "optical-alternating");
}

/* Writes the same random tree twice: with its overlaps, and with every block in turn. */
static void add_random_phases(test_random *random, int depth, fc_buffer trees[2]) {
    static const char *const leaves[] = {COMPUTE("3 ms"),
                                         COMPUTE("20 us"),
                                         ALLREDUCE,
                                         IN_NODE,
                                         ON_RAIL,
                                         SWITCHING,
                                         "{'op':'barrier'}",
                                         "{'op':'load','size':512,'count':1e4}"};
    for (int64_t left = random_count(random, 2, 3); left > 0; left--) {
        const int64_t pick = random_count(random, 0, depth < 3 ? 11 : 7);
        const int64_t repeat = random_count(random, 1, 4);
        for (int plain = 0; plain < 2; plain++) {
            fc_buffer_format(&trees[plain], "{'repeat':%d,'overlap':%s,'phases':[", (int)repeat,
                             pick > 8 && !plain ? "true" : "false");
            fc_buffer_add_text(&trees[plain], pick < 8 ? leaves[pick] : "");
        }
        if (pick >= 8) {
            add_random_phases(random, depth + 1, trees);
        }
        for (int plain = 0; plain < 2; plain++) {
            fc_buffer_add_text(&trees[plain], left > 1 ? "]}," : "]}");
        }
    }
}

TEST(overlap_never_slows_a_job_or_beats_its_resources) {
    test_random random = {5};
    for (int i = 0; i < 200; i++) {
        fc_buffer trees[2] = {{0}};
        add_random_phases(&random, 0, trees);
        const fc_phase_time mixed = job(CLUSTER, trees[0].bytes).total;
        const double fabrics_s =
            mixed.switching_s + fc_max(mixed.scale_up_busy_s, mixed.network_busy_s);
        assert_between(mixed.time_s, fc_max(mixed.compute_s, fabrics_s) * (1 - 1e-9),
                       job_s(CLUSTER, trees[1].bytes) * (1 + 1e-9));
        fc_buffer_free(&trees[0]);
        fc_buffer_free(&trees[1]);
    }
}

TEST(bad_phases_are_refused_with_their_place) {
    static const char *const cases[][2] = {
        {"", "one or more"},
        {"3", "phase 1: a phase is an object"},
        {"[{'op':'barrier'}]", "a phase is an object"},
        {"{'size':1}", "allreduce, allgather"},
        {"{'op':'barrier','phases':[]}", "either"},
        {"{'op':'gather'}", "op: \"gather\" is not allowed"},
        {ALLREDUCE ",\n{'phases':[{'op':'barrier'},\n{'op':'allreduce','szie':1}]}",
         "line 3: phase 2: phase 2: allreduce takes no key \"szie\" (did you mean size?)"},
        {"{'op':'barrier','size':8}", "barrier takes no key \"size\""},
        {"{'op':'barrier','overlap':true}", "takes no key \"overlap\""},
        {"{'op':'barrier','repeat':1,'Repeat':2}", "duplicate key"},
        {"{'op':'barrier','repeat':0}", "repeat"},
        {"{'op':'barrier','repeat':1.5}", "whole number"},
        {"{'op':'compute'}", "compute needs"},
        {"{'op':'compute','time':5}", "unit"},
        {"{'op':'compute','time':'5 s','precision':'fp8'}", "needs \"flops\""},
        {"{'op':'barrier','group':'node','ranks':4}", "either \"group\""},
        {BESIDE(ALLREDUCE), "two or more"},
        {"{'hideable':0.5,'phases':[" ALLREDUCE "]}", "needs \"overlap\""},
        {"{'repeat':1e12,'phases':[{'op':'barrier','repeat':1e4}]}", "at most 1e+15"},
        {"{'name':'sum','op':'allreduce'}", "phase 1 (sum): it has no \"size\""},
        {"{'op':'dispatch'}", "collective.tokens"},
        {"{'op':'dispatch','tokens':8}", "model."},
        {"{'op':'barrier','group':'tp'}", "set training.tp"},
        {"{'op':'barrier','ranks':9,'stride':8}", "cluster.gpus = 64"},
        {"{'op':'barrier','stride':64}", "cluster.gpus = 64"},
    };
    for (size_t i = 0; i < FC_COUNT_OF(cases); i++) {
        assert_refused(CLUSTER, cases[i][0], cases[i][1]);
    }
    assert_contains(shell_refused("fabricast workload"), "\"phases\"");
}

static void assert_limit(const char *open, const char *close, int most, const char *message) {
    for (int count = most; count <= most + 1; count++) {
        fc_buffer text = {0};
        for (int i = 0; i < 2 * count + 1; i++) {
            fc_buffer_add_text(&text, i < count ? open : i > count ? close : "{'op':'barrier'}");
        }
        if (count == most) {
            job(CLUSTER, text.bytes);
        } else {
            assert_refused(CLUSTER, text.bytes, message);
        }
        fc_buffer_free(&text);
    }
}

TEST(the_limits_are_as_stated) {
    assert_limit("{'phases':[", "]}", FC_MAX_PHASE_DEPTH, "at most 8 deep");
    assert_limit("{'op':'barrier'},", "", FC_MAX_PHASES - 1, "at most 1000 phases");
}

TEST(a_version_1_file_still_opens) {
    const char *csv = shell_ok("fabricast workload tests/fixtures/phases-v1.json --format csv");
    assert_between(csv_number(csv, 0, "time_s"), 100.002, 100.02);
}

/* Each token reads its own 4,096 x 576 x 2 B of cache in 61 layers, and meets 2 x 37e9 FLOPs. About
 * 13,000 tokens a second on each GPU is the most that has been measured. */
TEST(decode_compute_follows_the_batch) {
    const double cache_bytes = 4096.0 * 576 * 2 * 61;
    const char *csv = shell_ok("fabricast workload examples/moe-decode.json --format csv "
                               "--sweep collective.tokens=8..2048:x2");
    const char *rack =
        shell_ok("fabricast workload examples/moe-decode.json --format csv --set "
                 "cluster.gpu=gb200 --set cluster.gpus=64 --sweep collective.tokens=8..2048:x2");
    assert_int_equal(csv_row_count(csv), 9);
    for (size_t row = 0; row < csv_row_count(csv); row++) {
        const double tokens = 2 * csv_number(csv, row, "collective.tokens");
        const double least_s = tokens * (cache_bytes / 3.35e12 + 2 * 37e9 / 1979e12);
        assert_between(csv_number(csv, row, "compute_s"), least_s, 0.04 + 4 * least_s);
        assert_true(row == 0 ||
                    csv_number(csv, row, "compute_s") > csv_number(csv, row - 1, "compute_s"));
        assert_between(tokens / csv_number(rack, row, "time_s"), 0, 13000);
    }
}

TEST(fixed_compute_beside_a_free_batch_is_named) {
    const char *path = scratch_file(
        "fixed.json", "{\"model.preset\": \"deepseek-v3\", \"collective.tokens\": 64, \"phases\": "
                      "[{\"op\": \"compute\", \"flops\": 1e12}, {\"op\": \"dispatch\"}]}");
    assert_contains(shell_ok("fabricast workload %s", path), "stays the same whatever");
}

TEST(the_examples_answer_their_questions) {
    const char *csv = shell_ok("fabricast workload examples/moe-decode.json --format csv "
                               "--sweep collective.tokens=32,128");
    assert_true(csv_number(csv, 1, "exposed_s") > csv_number(csv, 0, "exposed_s"));
    assert_true(csv_number(csv, 0, "hidden_s") > 0);
    csv = shell_ok("fabricast workload examples/hpc-loop.json --sweep network.sharp=off,on "
                   "--format csv");
    assert_string_equal(csv_text(csv, 0, "limit"), "latency");
    assert_true(csv_number(csv, 1, "time_s") < csv_number(csv, 0, "time_s"));
    assert_contains(shell_ok("fabricast workload examples/kv-transfer.json --explain"), "KV cache");
    assert_contains(shell_ok("fabricast workload examples/embedding-lookups.json"),
                    "specifications");
    assert_contains(shell_ok("fabricast workload examples/hpc-loop.json --set collective.size=1"),
                    "collective.size is set, but no phase");
    assert_contains(shell_ok("fabricast schema"), "#/properties/phases");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deepseek_decode_meets_its_bound_on_an_ideal_network),
        cmocka_unit_test(a_phase_takes_what_the_collective_study_says),
        cmocka_unit_test(repeats_multiply_and_phases_add),
        cmocka_unit_test(compute_follows_the_roofline),
        cmocka_unit_test(overlap_hides_only_what_resources_allow),
        cmocka_unit_test(named_groups_are_ranks_and_strides),
        cmocka_unit_test(remote_accesses_obey_latency_and_the_wire),
        cmocka_unit_test(an_optical_switching_stops_the_fabrics_but_not_the_compute),
        cmocka_unit_test(an_alternating_network_is_one_fabric_at_a_time),
        cmocka_unit_test(overlap_never_slows_a_job_or_beats_its_resources),
        cmocka_unit_test(bad_phases_are_refused_with_their_place),
        cmocka_unit_test(the_limits_are_as_stated),
        cmocka_unit_test(a_version_1_file_still_opens),
        cmocka_unit_test(decode_compute_follows_the_batch),
        cmocka_unit_test(fixed_compute_beside_a_free_batch_is_named),
        cmocka_unit_test(the_examples_answer_their_questions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
