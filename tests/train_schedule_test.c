/* The pipeline formulas against a simulation that runs each rank's list of passes in order. */
#include "tests/support/check.h"
#include "workloads/training/step/schedule.h"

enum { MAX_RANKS = 8, MAX_CHUNKS = 4, MAX_BATCHES = 48, MAX_PASSES = 3 * MAX_CHUNKS * MAX_BATCHES };

/* INPUT is a backward pass whose WEIGHT part is put off. */
typedef enum { FORWARD, BACKWARD, INPUT, WEIGHT } pass_kind;

typedef struct {
    pass_kind kind;
    int batch;
    int stage;      /* along the micro-batch's own way through the model */
    bool is_paired; /* it starts and ends together with the next pass */
} pass;

typedef struct {
    int ranks, stages;
    double forward_s[MAX_RANKS]; /* of one pass; the backward pass takes twice, half of it WEIGHT */
    pass passes[MAX_RANKS][MAX_PASSES];
    int count[MAX_RANKS];
} program;

static void add(program *self, int rank, pass_kind kind, int batch, int stage) {
    self->passes[rank][self->count[rank]++] = (pass){kind, batch, stage, false};
}

typedef struct {
    double end_s[2][MAX_BATCHES][MAX_RANKS * MAX_CHUNKS]; /* forward and backward; 0 until run */
    double free_s[MAX_RANKS];
    int next[MAX_RANKS];
} timeline;

/* When a pass's input arrives; infinite until the pass before it has run. */
static double input_s(const program *self, const pass *next, const timeline *line) {
    if (next->kind == WEIGHT || (next->kind == FORWARD && next->stage == 0)) {
        return 0;
    }
    const double end_s = next->kind == FORWARD ? line->end_s[0][next->batch][next->stage - 1]
                         : next->stage == self->stages - 1
                             ? line->end_s[0][next->batch][next->stage]
                             : line->end_s[1][next->batch][next->stage + 1];
    return end_s > 0 ? end_s : (double)INFINITY;
}

static bool run_next(const program *self, int rank, timeline *line) {
    const pass *next = &self->passes[rank][line->next[rank]];
    const int count = next->is_paired ? 2 : 1;
    double end_s = line->free_s[rank];
    for (int i = 0; i < count; i++) {
        end_s = fc_max(end_s, input_s(self, &next[i], line));
    }
    if (isinf(end_s)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        end_s += self->forward_s[rank] * (next[i].kind == BACKWARD ? 2 : 1);
    }
    for (int i = 0; i < count && next[i].kind != WEIGHT; i++) {
        line->end_s[next[i].kind != FORWARD][next[i].batch][next[i].stage] = end_s;
    }
    line->free_s[rank] = end_s;
    line->next[rank] += count;
    return true;
}

static double simulate(const program *self) {
    timeline line = {0};
    for (bool moved = true; moved;) {
        moved = false;
        for (int rank = 0; rank < self->ranks; rank++) {
            moved |= line.next[rank] < self->count[rank] && run_next(self, rank, &line);
        }
    }
    double last_s = 0;
    for (int rank = 0; rank < self->ranks; rank++) {
        assert_int_equal(line.next[rank], self->count[rank]);
        last_s = fc_max(last_s, line.free_s[rank]);
    }
    return last_s;
}

static int most_held(const program *self, int rank) {
    int held = 0;
    int most = 0;
    for (int i = 0; i < self->count[rank]; i++) {
        const pass_kind kind = self->passes[rank][i].kind;
        held += kind == FORWARD ? 1 : kind == INPUT ? 0 : -1;
        most = held > most ? held : most;
    }
    return most;
}

/* Warm-up forward passes, then one forward and one backward in turn. Micro-batches pass through
 * the virtual stages in groups of `ranks`. Zero-bubble puts off rank r's weight gradients by r. */
static void write_one_way(program *self, fc_pipeline_schedule schedule, int chunks, int batches) {
    const int ranks = self->ranks;
    const int total = chunks * batches;
    self->stages = ranks * chunks;
    for (int rank = 0; rank < ranks; rank++) {
        const int warm_up = schedule == FC_SCHEDULE_GPIPE ? total
                            : chunks > 1 ? 2 * (ranks - rank - 1) + (chunks - 1) * ranks
                                         : ranks - rank - 1;
        const bool defers = schedule == FC_SCHEDULE_ZERO_BUBBLE;
        for (int f = 0; f < total + warm_up + rank; f++) {
            const int b = f - warm_up;
            if (f < total) {
                add(self, rank, FORWARD, f / self->stages * ranks + f % ranks,
                    f / ranks % chunks * ranks + rank);
            }
            if (b >= 0 && b < total) {
                add(self, rank, defers ? INPUT : BACKWARD, b / self->stages * ranks + b % ranks,
                    (chunks - 1 - b / ranks % chunks) * ranks + rank);
            }
            if (defers && b >= rank) {
                add(self, rank, WEIGHT, 0, 0);
            }
        }
    }
}

/* One DualPipe rank. Stream 0 reaches it in the first half of its way, stream 1 in the second. */
typedef struct {
    program *program;
    int rank, half_batches;
    int done[2][2]; /* by stream, forward and backward */
} dual_rank;

/* Each pair of letters is a pass and its stream: F forward, B backward, I input only, W weight,
 * P a forward pass overlapped with the backward pass after it. */
static void repeat(dual_rank *self, int times, const char *passes) {
    const int ranks = self->program->ranks;
    for (int i = 0; i < times; i++) {
        for (const char *at = passes; *at != '\0'; at += 2) {
            const char *letters = "FBIW";
            const bool is_paired = at[0] == 'P';
            const pass_kind kind =
                is_paired ? FORWARD : (pass_kind)(strchr(letters, at[0]) - letters);
            const int stream = at[1] - '0';
            const bool upwards = (stream == 1) != (self->rank >= ranks / 2);
            const int batch = kind == WEIGHT ? 0 : self->done[stream][kind != FORWARD]++;
            add(self->program, self->rank, kind, batch + (upwards ? self->half_batches : 0),
                upwards ? ranks - 1 - self->rank : self->rank);
            self->program->passes[self->rank][self->program->count[self->rank] - 1].is_paired =
                is_paired;
        }
    }
}

static void write_dualpipe(program *self, int batches) {
    self->stages = self->ranks;
    for (int rank = 0; rank < self->ranks; rank++) {
        const int outer = 1 + (rank < self->ranks / 2 ? rank : self->ranks - 1 - rank);
        const int inner = self->ranks / 2 - outer;
        dual_rank dual = {.program = self, .rank = rank, .half_batches = batches / 2};
        repeat(&dual, 2 * inner, "F0");
        repeat(&dual, outer, "F0F1");
        repeat(&dual, inner, "I1W0F1");
        repeat(&dual, 1, inner == 0 ? "F0B1P1B0" : "P0B1P1B0");
        repeat(&dual, batches / 2 - self->ranks + outer - 1, "P0B1P1B0");
        repeat(&dual, inner, "B1P1B0");
        repeat(&dual, outer / 2, "B1B0");
        repeat(&dual, outer % 2, "B1I0");
        repeat(&dual, outer / 2, "I1I0");
        repeat(&dual, inner, "W0I0");
        repeat(&dual, outer, "W0");
    }
}

/* The last rank takes `last_share` times as long as the others. */
static void compare(fc_pipeline_schedule schedule, int ranks, int chunks, int batches,
                    double last_share, double tolerance) {
    static program self;
    self = (program){.ranks = ranks};
    for (int rank = 0; rank < ranks; rank++) {
        self.forward_s[rank] = (rank == ranks - 1 ? last_share : 1.0) / chunks;
    }
    if (schedule == FC_SCHEDULE_DUALPIPE) {
        write_dualpipe(&self, batches);
    } else {
        write_one_way(&self, schedule, chunks, batches);
    }
    const fc_pipeline pipeline = {schedule, ranks, chunks, batches, ranks};
    const fc_pipeline_load load = {.all_stages_s = 3 * (ranks - 1 + last_share),
                                   .slowest_stage_s = 3 * last_share,
                                   .weight_gradient_s = (ranks - 1 + last_share) / ranks};
    assert_near(fc_pipeline_s(&pipeline, &load), simulate(&self), tolerance);
    for (int rank = 0; rank < ranks; rank++) {
        assert_near(fc_pipeline_in_flight(&pipeline, rank), (double)most_held(&self, rank) / chunks,
                    1e-12);
    }
}

TEST(gpipe_and_1f1b_are_exact_with_a_heavy_last_stage) {
    for (int ranks = 2; ranks <= MAX_RANKS; ranks++) {
        for (int batches = 1; batches <= 20; batches++) {
            compare(FC_SCHEDULE_GPIPE, ranks, 1, batches, 1, 1e-12);
            compare(FC_SCHEDULE_1F1B, ranks, 1, batches, 1, 1e-12);
            compare(FC_SCHEDULE_GPIPE, ranks, 1, batches, 1.4, 1e-12);
            compare(FC_SCHEDULE_1F1B, ranks, 1, batches, 1.4, 1e-12);
        }
    }
}

TEST(interleaving_divides_the_bubble) {
    for (int ranks = 2; ranks <= MAX_RANKS; ranks++) {
        for (int chunks = 2; chunks <= MAX_CHUNKS; chunks++) {
            for (int rounds = 1; rounds <= 4; rounds++) {
                compare(FC_SCHEDULE_INTERLEAVED, ranks, chunks, rounds * ranks, 1, 1e-12);
                compare(FC_SCHEDULE_INTERLEAVED, ranks, chunks, rounds * ranks, 1.2, 0.02);
            }
        }
    }
}

TEST(zero_bubble_fills_with_weight_gradients) {
    for (int ranks = 2; ranks <= MAX_RANKS; ranks++) {
        for (int batches = ranks; batches <= 3 * ranks; batches++) {
            compare(FC_SCHEDULE_ZERO_BUBBLE, ranks, 1, batches, 1, 1e-12);
        }
    }
}

TEST(dualpipe_feeds_both_ends) {
    for (int ranks = 2; ranks <= MAX_RANKS; ranks += 2) {
        for (int batches = 2 * ranks; batches <= MAX_BATCHES; batches += 2) {
            compare(FC_SCHEDULE_DUALPIPE, ranks, 1, batches, 1, 1e-12);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gpipe_and_1f1b_are_exact_with_a_heavy_last_stage),
        cmocka_unit_test(interleaving_divides_the_bubble),
        cmocka_unit_test(zero_bubble_fills_with_weight_gradients),
        cmocka_unit_test(dualpipe_feeds_both_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
