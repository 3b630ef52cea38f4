#include "tests/support/gnuplot.h"

shell_result with_gnuplot(const char *script, const char *arguments) {
    shell_ok("rm -rf $SCRATCH/bin && mkdir $SCRATCH/bin && ln -s \"$(command -v fabricast)\" "
             "$SCRATCH/bin/");
    if (script != NULL) {
        shell_ok("chmod +x %s", scratch_file("bin/gnuplot", script));
    }
    return shell("PATH=$SCRATCH/bin; fabricast %s", arguments);
}
