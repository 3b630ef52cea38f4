# Each tests/NAME_test.c is one cmocka program; `make check ONLY=NAME` runs a single one.
ONLY ?= *
SHARED ?= ../shared
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
TEST_NAMES := $(patsubst tests/%.c,%,$(wildcard $(ONLY:%=tests/%_test.c)))
TEST_SUPPORT := $(call objects_of,$(call sources_in,tests/support))

.PHONY: test check check-sanitized

test: ## run the tests, then run them again under ASan and UBSan
	$(MAKE) check
	$(MAKE) check-sanitized

check: $(TEST_NAMES:%=run-%) ## run the tests once

check-sanitized:
	$(MAKE) check BUILD=$(BUILD)/sanitized CFLAGS="-O1 -g $(SANITIZERS)"

$(BUILD)/tests/%_test: $(BUILD)/tests/%_test.o $(TEST_SUPPORT) $(LIBRARY)
	$(LINK) $^ $(LDLIBS) -lcmocka -o $@

run-%_test: $(BUILD)/tests/%_test $(PROGRAM)
	@PATH="$(abspath $(BUILD)):$$PATH" FC_SHARED="$(abspath $(SHARED))" $<
