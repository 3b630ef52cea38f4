/* Runs every command that the docs and --help show, in a copy of the files that they use. */
#include "tests/support/shell.h"

static void run_each(const char *commands) {
    shell_ok(
        "test -d $SCRATCH/tree || (mkdir -p $SCRATCH/tree/calibration $SCRATCH/tree/docs/images && "
        "cp -R examples $SCRATCH/tree && cp calibration/*.csv $SCRATCH/tree/calibration)");
    size_t count = 0;
    for (const char *line = commands; *line != '\0'; line += strcspn(line, "\n") + 1, count++) {
        shell_ok("cd $SCRATCH/tree && %.*s", (int)strcspn(line, "\n"), line);
    }
    assert_true(count > 0);
}

TEST(the_commands_in_the_docs_run) {
    run_each(shell_ok("sed -n '/^```sh/,/^```$/p' README.md docs/*.md | sed -e :a -e '/\\\\$/N; "
                      "s/\\\\\\n//; ta' | grep '^fabricast '"));
}

/* Examples that name the reader's own files cannot run here. */
TEST(the_examples_in_the_help_run) {
    run_each(
        shell_ok("for command in link topology collective optical train workload plan list schema; "
                 "do fabricast $command --help; done | sed -n 's/^  fabricast /fabricast /p'"));
}

TEST(links_between_the_docs_resolve) {
    assert_string_equal(
        shell_ok("for page in README.md docs/*.md; do grep -o '](\\([^)#:]*\\)[)#]' $page | sed "
                 "'s/^](//; s/.$//' | while read -r target; do test -e $(dirname $page)/$target || "
                 "echo $page $target; done; done"),
        "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_commands_in_the_docs_run),
        cmocka_unit_test(the_examples_in_the_help_run),
        cmocka_unit_test(links_between_the_docs_resolve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
