.PHONY: setup demo

# `make setup demo` must install before it compiles, even under -j.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

setup: ## install the libraries and tools that the build and the tests need
	@sh tools/setup.sh

demo: ## forecast a training run, plan a cluster and write its report
	+@$(MAKE_IN_PARALLEL) --silent all
	$(PROGRAM) train examples/llama-405b.json
	$(PROGRAM) plan examples/cheapest-70b.json
	$(PROGRAM) report examples/cheapest-70b.json -o $(BUILD)/report.html
