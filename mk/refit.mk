# `make refit DATA=FOLDER` takes the steps below in order; ONLY=STEP takes one of them.
REFIT_STEPS := collectives training accuracy
REFIT_TABLES_collectives = $(DATA)/collectives.csv $(DATA)/moe.csv
REFIT_TABLES_training = $(DATA)/training.csv
REFIT_TABLES_accuracy = $(REFIT_TABLES_collectives) $(REFIT_TABLES_training)

.PHONY: refit

# A step changes files that are compiled in, so each has a make of its own.
refit: ## fit the shipped constants to the tables in DATA, and update docs/accuracy.md
	@set -ef; for step in $(if $(filter *,$(ONLY)),$(REFIT_STEPS),$(ONLY)); do \
	    $(MAKE) --no-print-directory refit-$$step; done
	@$(MAKE) --no-print-directory all

$(REFIT_STEPS:%=refit-%): refit-%: $(BUILD)/refit
	$< $* $(REFIT_TABLES_$*)

$(BUILD)/refit: $(call objects_of,$(wildcard tools/refit/*.c)) $(LIBRARY)
	$(LINK) $^ $(LDLIBS) -o $@
