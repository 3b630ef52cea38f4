.PHONY: setup demo

# `make setup demo` must install before it compiles, even under -j.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

setup: ## install the libraries and tools that the build and the tests need
	@sh tools/setup.sh

# A command and the first paragraph of its answer.
opening = echo "\$$ fabricast $1"; $(PROGRAM) $1 2>/dev/null | awk '!NF { done = 1 } !done'; echo

demo: ## plan a cluster, weigh a fabric, check a delivery and write a report
	+@$(MAKE_IN_PARALLEL) --silent all
	@$(call opening,plan examples/cheapest-70b.json)
	@$(call opening,train examples/deepseek-fabric.json --versus network.oversubscription=4)
	@$(call opening,check examples/fabric-delivered.txt examples/fabric-order.json)
	@$(PROGRAM) report examples/cheapest-70b.json -o $(BUILD)/report.html
	@echo "The design review of the first answer is in $(BUILD)/report.html."
