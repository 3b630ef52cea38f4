# Each tests/NAME_test.c is one cmocka program; `make check ONLY=NAME` runs a single one.
ONLY ?= *
SHARED ?= ../shared
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
TEST_NAMES := $(patsubst tests/%.c,%,$(wildcard $(ONLY:%=tests/%_test.c)))
TEST_SUPPORT := $(call objects_of,$(call sources_in,tests/support))

.PHONY: test check check-sanitized check-reference check-install

test: ## run the tests, again under ASan and UBSan, and against an installed copy
	+@$(MAKE_IN_PARALLEL) --output-sync=target check check-reference check-cycles
	+@$(MAKE_IN_PARALLEL) --output-sync=target check-sanitized
	+@$(MAKE_IN_PARALLEL) check-install

check: $(TEST_NAMES:%=run-%) ## run the cmocka tests once

check-sanitized:
	@$(MAKE) check BUILD=$(BUILD)/sanitized CFLAGS="-O1 -g $(SANITIZERS)"

check-reference: $(BUILD)/reference.md
	@cmp $< docs/reference.md || { echo "docs/reference.md is stale; run make docs" >&2; exit 1; }

check-install: dist
	@sh tests/install_test.sh $(BUILD)/$(RELEASE).tar.gz

$(BUILD)/tests/%_test: $(BUILD)/tests/%_test.o $(TEST_SUPPORT) $(LIBRARY)
	$(LINK) $^ $(LDLIBS) -lcmocka -o $@

run-%_test: $(BUILD)/tests/%_test $(PROGRAM)
	@PATH="$(abspath $(BUILD)):$$PATH" FC_SHARED="$(abspath $(SHARED))" $<
