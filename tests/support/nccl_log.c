#include "tests/support/nccl_log.h"

#include "core/buffer.h"
#include "tests/support/shell.h"

static const char *text_or(const char *text, const char *otherwise) {
    return text != NULL ? text : otherwise;
}

const char *append_nccl_log(const char *name, nccl_log log) {
    const char *hosts = text_or(log.hosts, "a");
    const int per_node = log.per_node > 0 ? log.per_node : 8;
    const int ranks = (int)strlen(hosts) * per_node;
    const long long from = log.from_bytes > 0 ? log.from_bytes : 1LL << 30;
    const long long to = log.to_bytes > 0 ? log.to_bytes : 4LL << 30;
    fc_buffer text = {0};
    fc_buffer_format(&text,
                     "%s# Collective test starting: all_reduce_perf\n"
                     "# nThread 1 nGpus 1 minBytes %lld maxBytes %lld step: 2(factor) warmup "
                     "iters: 5 iters: 20 %s\n",
                     text_or(log.before, ""), from, to,
                     text_or(log.options, "agg iters: 1 validation: 1 graph: 0"));
    for (int rank = 0; rank < ranks; rank++) {
        fc_buffer_format(&text, "#  Rank %d Group 0 Pid 7 on node-%c device %d [0x%d] %s\n", rank,
                         hosts[rank / per_node], rank % per_node, rank % per_node,
                         text_or(log.gpu, "NVIDIA H100 80GB HBM3"));
    }
    fc_buffer_add_text(&text, "# size count type redop root time algbw busbw #wrong\n");
    const double factor = 2.0 * (ranks - 1) / ranks;
    for (long long bytes = from; bytes <= to && bytes != log.cut_bytes; bytes *= 2) {
        const double time_us = log.latency_us + (double)bytes * factor / log.busbw_gb_per_s / 1e3;
        const double algbw = (double)bytes / time_us / 1e3;
        fc_buffer_format(&text, "%lld %lld float sum -1 %.2f %.2f %.2f 0\n", bytes, bytes / 4,
                         time_us, algbw, algbw * factor);
    }
    fc_buffer_format(&text, "%s%s", log.cut_bytes == 0 ? "# Out of bounds values : 0 OK\n" : "",
                     text_or(log.after, ""));
    const char *part = scratch_file("part-of-a-log", text.bytes);
    fc_buffer_free(&text);
    return shell_ok("cat '%s' >> $SCRATCH/%s; printf %%s $SCRATCH/%s", part, name, name);
}
