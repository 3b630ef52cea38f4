# Each tests/fuzz/NAME_fuzz.c is one libFuzzer target; `make fuzz ONLY=log FUZZ_SECONDS=600` runs a
# single one for longer. A failing input is left in build/fuzz/, and the corpus grows there.
FUZZ_SECONDS ?= 30
FUZZ_CC ?= clang
FUZZ_TRACING := -fsanitize=fuzzer-no-link -fsanitize-coverage-ignorelist=tests/fuzz/untraced.txt
FUZZ_NAMES = $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard $(ONLY:%=tests/fuzz/%_fuzz.c)))

FUZZ_SEEDS_scenario := $(wildcard examples/*.json tests/fixtures/*.json)
FUZZ_SEEDS_csv := $(wildcard examples/*.csv)
FUZZ_SEEDS_log := $(wildcard tests/fixtures/logs/*.txt tests/fixtures/logs/*.json) examples/megatron-70b.txt
FUZZ_SEEDS_quote := $(wildcard examples/quote-*.csv tests/fixtures/quotes/*.csv)

.PHONY: fuzz

fuzz: ## fuzz the readers with libFuzzer under ASan and UBSan (needs clang)
	+@$(MAKE_IN_PARALLEL) --output-sync=target $(FUZZ_NAMES:%=fuzz-%) BUILD=$(BUILD)/fuzz \
	    CC=$(FUZZ_CC) CFLAGS="-O1 -g $(SANITIZERS) $(FUZZ_TRACING)"

$(BUILD)/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/tests/fuzz/harness.o $(LIBRARY)
	$(LINK) -fsanitize=fuzzer $^ $(LDLIBS) -o $@

# The readers' own words, for the fuzzer to splice in: every short string in their source.
$(BUILD)/words.dict: $(call sources_in,scenario calibration/logs topologies/files/formats)
	@grep -ohE '"[][A-Za-z0-9_./#:-]{2,32}"' $^ | sort -u > $@

fuzz-%: $(BUILD)/%_fuzz $(BUILD)/words.dict
	@mkdir -p $(BUILD)/corpus/$*
	@cp $(wildcard tests/fuzz/seeds/$*/*) $(FUZZ_SEEDS_$*) $(BUILD)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -max_len=8192 -dict=$(BUILD)/words.dict \
	    -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* > $(BUILD)/$*.log 2>&1 \
	    || { tail -n 40 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"
