/* Real listings against the readings that come with them. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/shell.h"

#define COLUMNS                                                                             \
    "hosts,endpoints,unnamed_nics,sharp_engines,switches,leaf_switches,cables,links,tiers," \
    "diameter_hops,separate_parts,worst_oversubscription,median_oversubscription,degraded_links"

static const char *sample(const char *name) {
    char relative[256];
    snprintf(relative, sizeof relative, "samples/fabrics/%s", name);
    return shared_path(relative);
}

/* The readings of UFM's two plans are of both together. */
static const char *audit_of(const char *name) {
    const char *options = "--format csv --columns " COLUMNS;
    if (strstr(name, ".gz") != NULL) {
        return shell_ok("gzip -dc %s | fabricast topology --set network.file=- %s", sample(name),
                        options);
    }
    if (strstr(name, "ufm_plan") != NULL) {
        return shell_ok("cd %s && fabricast topology --set "
                        "network.file=cabling_ufm_plan_hosts.csv,cabling_ufm_plan_trunks.csv %s",
                        sample(""), options);
    }
    return shell_ok("fabricast topology --set network.file=%s %s", sample(name), options);
}

TEST(every_sample_reads_as_its_source_says) {
    static const char *const pairs[][2] = {
        {"hosts", "hosts"},
        {"nics", "endpoints"},
        {"unnamed_nics", "unnamed_nics"},
        {"sharp_nodes", "sharp_engines"},
        {"switches", "switches"},
        {"leaves", "leaf_switches"},
        {"links", "cables"},
        {"trunk_links", "links"},
        {"tiers", "tiers"},
        {"diameter", "diameter_hops"},
        {"parts", "separate_parts"},
        {"worst_leaf_oversubscription", "worst_oversubscription"},
        {"median_leaf_oversubscription", "median_oversubscription"},
        {"degraded_links", "degraded_links"}};
    const char *readings = shell_ok("cat %s", sample("sources.csv"));
    size_t compared = 0;
    for (size_t row = 0; row < csv_row_count(readings); row++) {
        const char *name = csv_text(readings, row, "file");
        const char *audit = strstr(name, "sinfo") == NULL ? audit_of(name) : NULL;
        for (size_t i = 0; audit != NULL && i < FC_COUNT_OF(pairs); i++) {
            const char *expected = csv_text(readings, row, pairs[i][0]);
            if (*expected != '\0' &&
                fabs(csv_number(audit, 0, pairs[i][1]) - strtod(expected, NULL)) > 6e-4) {
                fail_msg("%s: %s is %s, not %s", name, pairs[i][1], csv_text(audit, 0, pairs[i][1]),
                         expected);
            }
            compared += *expected != '\0';
        }
    }
    assert_true(compared > 150);
}

TEST(idle_nodes_of_leonardo_lie_on_345_leaves) {
    assert_contains(
        shell_ok("cd %s && fabricast topology --set "
                 "network.file=slurm_scontrol_leonardo.txt,slurm_sinfo_leonardo.txt | tr -s ' '",
                 sample("")),
        "boost_usr_prod idle 1,183 345 0 20 82");
}

/* On switch ib5, two uplinks and one host link were set to 1x, one host link to SDR, and one uplink
 * was removed. */
TEST(the_edited_faults_are_found_in_both_formats) {
    const char *const names[] = {"ibnet_degraded_edited.txt", "iblink_degraded_edited.txt"};
    for (size_t i = 0; i < FC_COUNT_OF(names); i++) {
        assert_string_equal(
            shell_ok("fabricast topology --set network.file=%s | awk '$2 == \"ib5\" "
                     "{ n[$1]++ } END { print n[\"degraded\"], n[\"missing\"] }'",
                     sample(names[i])),
            "4 1\n");
    }
}

TEST(a_cut_listing_is_refused_with_its_line) {
    const char *const names[] = {"ibnet_qdr_irregular.txt", "ibnet_ports_irregular.txt",
                                 "iblink_irregular.txt", "iblink_line_mixed_small.txt",
                                 "slurm_scontrol_leonardo.txt"};
    for (size_t i = 0; i < FC_COUNT_OF(names); i++) {
        for (int tenths = 1; tenths < 8; tenths += 3) {
            const char *path = sample(names[i]);
            const char *message = shell_refused(
                "head -c $(( $(wc -c < %s) * %d / 10 )) %s > $SCRATCH/cut.txt && fabricast "
                "topology --set network.file=$SCRATCH/cut.txt",
                path, tenths, path);
            assert_contains(message, "cut.txt:");
            assert_contains(message, "cut short");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_reads_as_its_source_says),
        cmocka_unit_test(idle_nodes_of_leonardo_lie_on_345_leaves),
        cmocka_unit_test(the_edited_faults_are_found_in_both_formats),
        cmocka_unit_test(a_cut_listing_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
