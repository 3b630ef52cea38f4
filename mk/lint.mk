# `make lint FILES="a.c b.h"` checks only those files.
FILES ?= $(shell find $(wildcard $(LIBRARY_FOLDERS) cli tools tests examples) -name '*.[ch]' | sort)

.PHONY: lint format

lint: $(addprefix tidy/,$(filter %.c,$(FILES))) ## check formatting and run clang-tidy
	clang-format --dry-run --Werror $(FILES)
	sh tools/check-layers.sh

tidy/%.c:
	@clang-tidy --quiet $*.c -- $(LANGUAGE) -Iapi $(WARNINGS) -fno-caret-diagnostics

format: ## reformat the C files
	clang-format -i $(FILES)
