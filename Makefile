# Fabricast. `make help` lists the targets; the rules for each group are in mk/.
VERSION := 1.0.0
BUILD ?= build
DATA ?= ../shared/measured

CFLAGS ?= -O3 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wformat=2
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -I. -DFC_VERSION='"$(VERSION)"' -fopenmp
# No fused multiply-adds, so that every compiler and processor gives the same digits.
ARITHMETIC := -ffp-contract=off -fno-math-errno
COMPILE = $(CC) $(LANGUAGE) $(ARITHMETIC) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -fopenmp $(CFLAGS) $(LDFLAGS)
LDLIBS := -lgsl -lgslcblas -lcjson -lcsv -lm

# For targets that build through a second make: use every core, unless -j was given.
MAKE_IN_PARALLEL = $(MAKE) --no-print-directory \
    $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell getconf _NPROCESSORS_ONLN))

LIBRARY_FOLDERS := core model topologies workloads scenario reports analysis studies calibration api
sources_in = $(sort $(wildcard $(foreach depth,* */* */*/*,$(addsuffix /$(depth).c,$1))))
objects_of = $(patsubst %.c,$(BUILD)/%.o,$1)
LIBRARY_OBJECTS := $(call objects_of,$(call sources_in,$(LIBRARY_FOLDERS)))
PROGRAM_OBJECTS := $(call objects_of,$(call sources_in,cli))
CATALOG_FILES := $(sort $(wildcard */presets/*.json */constants/*.json))
LIBRARY := $(BUILD)/libfabricast.a
PROGRAM := $(BUILD)/fabricast

.PHONY: all clean help
.DELETE_ON_ERROR:
.SECONDARY:

all: $(PROGRAM) $(LIBRARY) ## build the program and the library

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# Presets and fitted constants are checked and turned into C tables at build time.
$(BUILD)/bootstrap.a: $(call objects_of,$(call sources_in,core model topologies workloads scenario))
	@$(RM) $@
	@$(AR) qcs $@ $^

$(BUILD)/compile_catalog: $(BUILD)/tools/compile_catalog.o $(BUILD)/bootstrap.a
	$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/catalog_data.c: $(BUILD)/compile_catalog $(CATALOG_FILES)
	@$< $(CATALOG_FILES) > $@

$(BUILD)/catalog_data.o: $(BUILD)/catalog_data.c
	$(COMPILE) -c $< -o $@

$(LIBRARY): $(LIBRARY_OBJECTS) $(BUILD)/catalog_data.o $(BUILD)/ground_data.o
	@$(RM) $@
	@$(AR) qcs $@ $^

# From the objects, not the archive, so that the linker refuses a name defined twice.
$(PROGRAM): $(PROGRAM_OBJECTS) $(LIBRARY_OBJECTS) $(BUILD)/catalog_data.o $(BUILD)/ground_data.o
	$(LINK) $^ $(LDLIBS) -o $@

clean: ## remove everything built
	$(RM) -r $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' Makefile mk/*.mk | expand -t 14

include $(sort $(wildcard mk/*.mk))
-include $(wildcard $(BUILD)/*.d $(BUILD)/*/*.d $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)
