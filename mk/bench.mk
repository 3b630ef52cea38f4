# `make bench PART=library` or `PART=program` runs one half.
PART ?= all

.PHONY: bench

$(BUILD)/bench: $(call objects_of,$(call sources_in,tools/bench)) $(LIBRARY)
	$(LINK) $^ $(LDLIBS) -o $@

# 3,000 synthetic measurements: the model's own times on a slower link, with 5% of seeded noise.
$(BUILD)/bench-fit.csv: $(PROGRAM)
	$< collective --set network.load=0.2 --sweep cluster.gpus=8..240:+8 \
	    --sweep collective.op=allreduce,allgather,reducescatter,alltoall \
	    --sweep collective.size=512..8GiB:x2 --format csv \
	    --columns cluster.gpus,collective.op,collective.size,time_s | LC_ALL=C awk -F, -v OFS=, \
	    'NR == 1 { srand(1); $$4 = "measured_s" } NR > 1 { $$4 *= 0.95 + 0.1 * rand() } 1' > $@

tools: $(BUILD)/bench

bench: $(BUILD)/bench $(PROGRAM) $(BUILD)/bench-fit.csv ## time everything against its target
	@PATH="$(abspath $(BUILD)):$$PATH" $< $(PART) $(BUILD)
