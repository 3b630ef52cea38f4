# `make lint FILES="a.c b.h"` checks only those files.
FILES ?= $(shell find $(wildcard $(LIBRARY_FOLDERS) cli tools tests examples) -name '*.[ch]' | sort)

.PHONY: lint format check-cycles

lint: $(addprefix tidy/,$(filter %.c,$(FILES))) ## check formatting and run clang-tidy
	clang-format --dry-run --Werror $(FILES)
	sh tools/check-layers.sh

check-cycles: $(LIBRARY_OBJECTS) $(PROGRAM_OBJECTS) ## check that no files include or call each other in a circle
	@sh tools/check-cycles.sh $^

tidy/%.c:
	@clang-tidy --quiet $*.c -- $(LANGUAGE) -Iapi $(WARNINGS) -fno-caret-diagnostics

format: ## reformat the C files
	clang-format -i $(FILES)
