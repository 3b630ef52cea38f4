PREFIX ?= /usr/local
SHARE := $(DESTDIR)$(PREFIX)/share
RELEASE := fabricast-$(VERSION)
RELEASE_FILES := Makefile README.md CHANGELOG.md LICENSE .ci .clang-format .clang-tidy mk packaging tools \
    tests examples docs cli $(LIBRARY_FOLDERS)

.PHONY: install dist deb docs tools

$(BUILD)/write_manual: $(BUILD)/tools/write_manual.o $(filter-out %/main.o,$(PROGRAM_OBJECTS)) $(LIBRARY)
	$(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/fabricast.1 $(BUILD)/fabricast.bash $(BUILD)/reference.md: $(BUILD)/write_manual
	$< $(@F) > $@

tools: $(BUILD)/write_manual

docs: $(BUILD)/reference.md ## regenerate docs/reference.md from the tables
	cp $< docs/reference.md

install: all $(BUILD)/fabricast.1 $(BUILD)/fabricast.bash ## install under DESTDIR and PREFIX
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/include" \
	    "$(DESTDIR)$(PREFIX)/lib/pkgconfig" "$(SHARE)/man/man1" \
	    "$(SHARE)/bash-completion/completions" "$(SHARE)/doc/fabricast" "$(SHARE)/fabricast"
	install -m 755 $(PROGRAM) "$(DESTDIR)$(PREFIX)/bin"
	install -m 644 $(LIBRARY) "$(DESTDIR)$(PREFIX)/lib"
	install -m 755 $(BUILD)/$(SONAME) "$(DESTDIR)$(PREFIX)/lib"
	ln -sf $(SONAME) "$(DESTDIR)$(PREFIX)/lib/libfabricast.so"
	install -m 644 api/fabricast.h "$(DESTDIR)$(PREFIX)/include"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@VERSION@|$(VERSION)|' -e 's|@LIBS@|$(LDLIBS)|' \
	    packaging/fabricast.pc.in > "$(DESTDIR)$(PREFIX)/lib/pkgconfig/fabricast.pc"
	install -m 644 $(BUILD)/fabricast.1 "$(SHARE)/man/man1"
	install -m 644 $(BUILD)/fabricast.bash "$(SHARE)/bash-completion/completions/fabricast"
	cp -R README.md CHANGELOG.md LICENSE docs "$(SHARE)/doc/fabricast"
	cp -R examples "$(SHARE)/fabricast"

dist: ## pack the sources as a tarball in the build folder
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(RELEASE).tar.gz --owner=0 --group=0 --sort=name \
	    --transform 's|^|$(RELEASE)/|' $(RELEASE_FILES)

deb: ## build a Debian package in the build folder
	$(RM) -r $(BUILD)/deb
	+$(MAKE_IN_PARALLEL) install PREFIX=/usr DESTDIR="$(abspath $(BUILD))/deb/debian/fabricast"
	sh packaging/make-deb.sh $(BUILD)/deb $(VERSION)
