# Fabricast. `make help` lists the targets; the rules for each group are in mk/.
VERSION := 1.1.0
BUILD ?= build
DATA ?= ../shared/measured

CFLAGS ?= -O3 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wformat=2
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -I. -DFC_VERSION='"$(VERSION)"' -fopenmp
# No fused multiply-adds, so that every compiler and processor gives the same digits.
ARITHMETIC := -ffp-contract=off -fno-math-errno
# One set of objects serves both libraries; only api/fabricast.h is exported.
LINKAGE := -fPIC -fvisibility=hidden
COMPILE = $(CC) $(LANGUAGE) $(ARITHMETIC) $(LINKAGE) $(WARNINGS) $(WERROR) $(CPPFLAGS) $(CFLAGS) \
    -MMD -MP
LINK = $(CC) -fopenmp $(CFLAGS) $(LDFLAGS)
LDLIBS := -lgsl -lgslcblas -lcjson -lcsv -lm
NAME_LIBRARY := -Wl,-soname,
EXPORTS := -Wl,--version-script=api/exports.map

# On macOS, iconv is a library of its own, and Homebrew's folders are not searched by default.
ifeq ($(shell uname),Darwin)
BREW := $(shell brew --prefix)
CPPFLAGS += -I$(BREW)/include -I$(BREW)/opt/libomp/include
LDFLAGS += -L$(BREW)/lib -L$(BREW)/opt/libomp/lib
LDLIBS += -liconv
NAME_LIBRARY := -Wl,-install_name,@rpath/
EXPORTS := -Wl,-exported_symbol,'_fc_*'
endif

# For targets that build through a second make: use every core, unless -j was given.
MAKE_IN_PARALLEL = $(MAKE) --no-print-directory \
    $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell getconf _NPROCESSORS_ONLN))

LIBRARY_FOLDERS := core model topologies workloads scenario reports analysis studies calibration api
sources_in = $(sort $(wildcard $(foreach depth,* */* */*/*,$(addsuffix /$(depth).c,$1))))
objects_of = $(patsubst %.c,$(BUILD)/%.o,$1)
LIBRARY_OBJECTS := $(call objects_of,$(call sources_in,$(LIBRARY_FOLDERS))) \
    $(BUILD)/catalog_data.o $(BUILD)/ground_data.o
PROGRAM_OBJECTS := $(call objects_of,$(call sources_in,cli))
CATALOG_FILES := $(sort $(wildcard */presets/*.json */constants/*.json))
LIBRARY := $(BUILD)/libfabricast.a
SONAME := libfabricast.so.$(firstword $(subst ., ,$(VERSION)))
SHARED_LIBRARY := $(BUILD)/libfabricast.so
PROGRAM := $(BUILD)/fabricast

.PHONY: all clean help
.DELETE_ON_ERROR:
.SECONDARY:

all: $(PROGRAM) $(LIBRARY) $(SHARED_LIBRARY) ## build the program and the libraries

$(BUILD)/%.o: %.c Makefile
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

$(BUILD)/catalog_data.o: $(BUILD)/catalog_data.c Makefile
	$(COMPILE) -c $< -o $@

$(LIBRARY): $(LIBRARY_OBJECTS)
	@$(RM) $@
	@$(AR) qcs $@ $^

$(SHARED_LIBRARY): $(LIBRARY_OBJECTS)
	$(LINK) -shared $(NAME_LIBRARY)$(SONAME) $(EXPORTS) $^ $(LDLIBS) -o $(@D)/$(SONAME)
	ln -sf $(SONAME) $@

# From the objects, not the archive, so that the linker refuses a name defined twice.
$(PROGRAM): $(PROGRAM_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK) $^ $(LDLIBS) -o $@

clean: ## remove everything built
	$(RM) -r $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' Makefile mk/*.mk | expand -t 14

include $(sort $(wildcard mk/*.mk))
-include $(wildcard $(BUILD)/*.d $(BUILD)/*/*.d $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)
