# `make bench PART=library`, `program`, `commands` or `scale` runs one part, and NAMED=serve only the
# subjects with that text in their name.
PART ?= all
BENCH_FILES := $(BUILD)/bench-files

.PHONY: bench

$(BUILD)/bench: $(call objects_of,$(call sources_in,tools/bench)) $(LIBRARY)
	$(LINK) $^ $(LDLIBS) -o $@

# 3,000 synthetic measurements: the model's own times on a slower link, with 5% of seeded noise.
$(BENCH_FILES)/fit.csv: $(PROGRAM)
	@mkdir -p $(@D)
	$< collective --set network.load=0.2 --sweep cluster.gpus=8..240:+8 \
	    --sweep collective.op=allreduce,allgather,reducescatter,alltoall \
	    --sweep collective.size=512..8GiB:x2 --format csv \
	    --columns cluster.gpus,collective.op,collective.size,time_s | LC_ALL=C awk -F, -v OFS=, \
	    'NR == 1 { srand(1); $$4 = "measured_s" } NR > 1 { $$4 *= 0.95 + 0.1 * rand() } 1' > $@

$(BENCH_FILES)/cables.csv: $(PROGRAM)
	@mkdir -p $(@D)
	$< topology --set cluster.gpus=1024 --set network.oversubscription=4 --cabling $@ > /dev/null

# 500,000 seeded requests, ten a second.
$(BENCH_FILES)/trace.csv:
	@mkdir -p $(@D)
	awk 'BEGIN { srand(1); print "TIMESTAMP,ContextTokens,GeneratedTokens"; \
	    for (i = 0; i < 500000; i++) printf "2024-05-01 %02d:%02d:%02d.%d,%d,%d\n", i / 36000, \
	    i / 600 % 60, i / 10 % 60, i % 10, 100 + 3000 * rand(), 10 + 500 * rand() }' > $@

tools: $(BUILD)/bench

bench: $(BUILD)/bench $(addprefix $(BENCH_FILES)/,fit.csv cables.csv trace.csv) ## time everything against its target
	@ln -sf $(abspath examples tools/bench/inputs calibration/published.csv) $(BENCH_FILES)/
	@cd $(BENCH_FILES) && PATH="$(abspath $(BUILD)):$$PATH" ../bench $(PART) '$(NAMED)'
