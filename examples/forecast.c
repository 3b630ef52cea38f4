/* Days to train Llama 3.1 70B at three cluster sizes, through the library.
 *
 *     cc forecast.c $(pkg-config --cflags --libs fabricast) -o forecast */
#include <fabricast.h>
#include <stdio.h>

static int forecast(fc_query *query) {
    const int gpus = fc_query_parameter(query, "cluster.gpus");
    const int days = fc_query_column(query, "days");
    if (fc_query_set(query, "model.preset", "llama-3.1-70b") != FC_QUERY_OK ||
        fc_query_set(query, "training.tokens", "15T") != FC_QUERY_OK) {
        return 1;
    }
    for (int count = 1024; count <= 4096; count *= 2) {
        if (fc_query_set_number(query, gpus, count) != FC_QUERY_OK ||
            fc_query_run(query) != FC_QUERY_OK) {
            return 1;
        }
        printf("%d GPUs: %.1f days\n", count, fc_query_number(query, days));
    }
    return 0;
}

int main(void) {
    fc_query *query = fc_query_new("train");
    if (query == NULL) {
        return 1;
    }
    const int failed = forecast(query);
    if (failed) {
        fprintf(stderr, "%s\n", fc_query_message(query));
    }
    fc_query_free(query);
    return failed;
}
