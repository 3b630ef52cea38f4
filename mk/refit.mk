# `make refit DATA=FOLDER` takes the steps below in order; ONLY=STEP takes one of them.
REFIT_STEPS := collectives training serving ground accuracy
refit_tables = $(foreach name,$1,$(DATA)/$(name).csv $(wildcard $(DATA)/$(name)-more.csv))
REFIT_TABLES_collectives = $(call refit_tables,collectives moe)
REFIT_TABLES_training = $(call refit_tables,training)
REFIT_TABLES_serving = $(call refit_tables,serving)
REFIT_TABLES_ground = $(REFIT_TABLES_collectives) $(REFIT_TABLES_training) $(REFIT_TABLES_serving)
REFIT_TABLES_accuracy = $(REFIT_TABLES_ground)

.PHONY: refit left-out

# A step changes files that are compiled in, so each has a make of its own.
refit: ## fit the shipped constants to the tables in DATA, and update docs/accuracy.md
	@set -ef; for step in $(if $(filter *,$(ONLY)),$(REFIT_STEPS),$(ONLY)); do \
	    $(MAKE) --no-print-directory refit-$$step; done
	@$(MAKE) --no-print-directory all

$(REFIT_STEPS:%=refit-%): refit-%: $(BUILD)/refit
	$< $* $(REFIT_TABLES_$*)

left-out: $(PROGRAM) ## errors with each publisher left out of the fit; ONLY=STEP for one kind
	$< validate --left-out $(REFIT_TABLES_$(if $(filter *,$(ONLY)),accuracy,$(ONLY)))

$(BUILD)/refit: $(call objects_of,$(wildcard tools/refit/*.c)) $(LIBRARY)
	$(LINK) $^ $(LDLIBS) -o $@

# What the measurements cover is turned into C tables at build time, like the presets.
$(BUILD)/compile_ground: $(BUILD)/tools/compile_ground.o $(BUILD)/catalog_data.o $(BUILD)/bootstrap.a
	$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/ground_data.c: $(BUILD)/compile_ground calibration/measured_ground.json
	@$^ > $@

$(BUILD)/ground_data.o: $(BUILD)/ground_data.c
	$(COMPILE) -c $< -o $@
