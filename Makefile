# GNU make. CC, CFLAGS, CPPFLAGS, LDFLAGS, PREFIX and DESTDIR are yours to set.
CFLAGS ?= -O2
# `make install` keeps the settings of the last build, but for those on its own command line.
SETTINGS = CC CFLAGS CPPFLAGS LDFLAGS LDLIBS AR
ifeq ($(MAKECMDGOALS),install)
$(foreach name,$(SETTINGS),$(if $(wildcard .build/$(name).setting),$(eval $(name) := $$(shell cat .build/$(name).setting))))
endif
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions

VERSION := $(shell sed -n 's/.*define PLA_VERSION "\(.*\)"/\1/p' lib/pla.h)
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wcast-qual -Wformat=2 -Wno-format-nonliteral
LANGUAGE = -std=c23 -D_GNU_SOURCE -Ilib -Ibin -pthread
# These come after CFLAGS: fusing or reordering arithmetic would change the answers.
EXACT = -fno-fast-math -ffp-contract=off -fno-math-errno
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXACT)
LINK = $(CC) $(filter-out -Ofast -ffast-math -funsafe-math-optimizations,$(CFLAGS)) -pthread $(LDFLAGS)

# Each kernel is compiled once for each instruction set, and only it gets that set's flags.
SETS := portable $(if $(filter x86_64% amd64%,$(shell $(CC) -dumpmachine)),avx2 avx512)
FLAGS_avx2 = -mavx2 -mbmi -mbmi2 -mpopcnt
FLAGS_avx512 = $(FLAGS_avx2) -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mavx512vbmi2
KERNELS = $(wildcard lib/*_simd.c bin/*/*_simd.c)
objects_of = $(patsubst %.c,.build/%.o,$(filter-out $(KERNELS),$(1))) \
	$(foreach set,$(SETS),$(patsubst %.c,.build/%-$(set).o,$(filter $(KERNELS),$(1))))

TOOLS := $(basename $(notdir $(wildcard bin/*.c)))
PROGRAMS := $(TOOLS:%=bin/%)
PAGES := $(notdir $(wildcard man/*.[1357]))
DRIVERS := $(patsubst %.c,.build/%,$(filter-out tests/fuzz.c,$(wildcard tests/*.c)) $(wildcard examples/*.c))

.PHONY: all drivers check lint demo bench fuzz install uninstall dist clean
.DELETE_ON_ERROR:

all: $(PROGRAMS)

drivers: $(DRIVERS)

# Objects depend on this record of the flags, so that changing them rebuilds.
quoted = $(subst ','\'',$(1))
FLAGS_USED = $(call quoted,$(COMPILE) $(LINK))
.build/flags: FORCE
	@mkdir -p .build
	@printf '%s\n' '$(FLAGS_USED)' | cmp -s - $@ || { printf '%s\n' '$(FLAGS_USED)' >$@ && \
		$(foreach name,$(SETTINGS),printf '%s\n' '$(call quoted,$($(name)))' >.build/$(name).setting &&) true; }
FORCE:

# The library can go into a shared object, which then exports only the calls of pla.h.
.build/lib/%.o: PIC = -fPIC -fvisibility=hidden
.build/lib/pla.o: PIC = -fPIC

# Each step prints one short line, or with V=1 its command.
say = $(if $(filter 1,$(V))$(findstring s,$(firstword -$(MAKEFLAGS))),,@echo '$(1) $(@:.build/%=%)';)

.build/%.o: %.c .build/flags
	@mkdir -p $(@D)
	$(call say,CC) $(COMPILE) $(PIC) -MMD -MP -c -o $@ $<

define KERNEL_RULE
.build/%-$(1).o: %.c .build/flags
	@mkdir -p $$(@D)
	$$(call say,CC) $$(COMPILE) $$(PIC) -DPLA_SET_$(1) $$(FLAGS_$(1)) -MMD -MP -c -o $$@ $$<
endef
$(foreach set,$(SETS),$(eval $(call KERNEL_RULE,$(set))))

# The folders under bin/ go into an archive too, so that a tool links only the parts that it calls.
lib/libpla.a: $(call objects_of,$(wildcard lib/*.c))
.build/parts.a: $(call objects_of,$(wildcard bin/*/*.c))
lib/libpla.a .build/parts.a:
	@rm -f $@
	$(call say,AR) $(AR) rcs $@ $^

$(PROGRAMS): bin/%: .build/bin/%.o .build/parts.a lib/libpla.a
	$(call say,LD) $(LINK) -o $@ $^ -lm $(LDLIBS)

$(DRIVERS): %: %.o .build/parts.a lib/libpla.a
	$(call say,LD) $(LINK) -o $@ $^ -lm $(LDLIBS)

-include $(wildcard .build/*/*.d .build/bin/*/*.d)

check: all drivers
	@command -v bats >/dev/null || { \
		echo 'make check needs bats-core: install the package "bats" (apt, dnf) or "bats-core" (brew)' >&2; \
		exit 1; }
	bats $(BATSFLAGS) tests

lint:
	SETS='$(SETS)' KERNELS='$(KERNELS)' LANGUAGE='$(LANGUAGE)' WARNINGS='$(WARNINGS)' FLAGS_avx2='$(FLAGS_avx2)' \
		FLAGS_avx512='$(FLAGS_avx512)' tests/lint.sh

demo: all
	@PATH="$(CURDIR)/bin:$$PATH" examples/demo.sh

# PYTHON names an interpreter that has the peers; JOBS picks jobs by name.
PYTHON ?= python3
bench: all drivers
	PATH="$(CURDIR)/bin:$$PATH" $(PYTHON) tests/bench/race.py $(JOBS)

FUZZ_SECONDS ?= 600
fuzz:
	tests/fuzz.sh $(FUZZ_SECONDS) $(FUZZ_SEED)

page_path = "$(DESTDIR)$(MANDIR)/man$(subst .,,$(suffix $(1)))/$(1)"

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(LIBDIR)" "$(DESTDIR)$(INCLUDEDIR)" \
		"$(DESTDIR)$(COMPLETIONDIR)" $(foreach n,1 3 5 7,"$(DESTDIR)$(MANDIR)/man$(n)")
	install -m 755 $(PROGRAMS) "$(DESTDIR)$(BINDIR)"
	install -m 644 lib/libpla.a "$(DESTDIR)$(LIBDIR)"
	install -m 644 lib/pla.h "$(DESTDIR)$(INCLUDEDIR)"
	@$(foreach page,$(PAGES),install -m 644 man/$(page) $(call page_path,$(page)) &&) true
	@$(foreach tool,$(TOOLS),install -m 644 bin/completion.bash "$(DESTDIR)$(COMPLETIONDIR)/$(tool)" &&) true
	@$(INDEX_PAGES)

uninstall:
	rm -f $(foreach tool,$(TOOLS),"$(DESTDIR)$(BINDIR)/$(tool)" "$(DESTDIR)$(COMPLETIONDIR)/$(tool)") \
		$(foreach page,$(PAGES),$(call page_path,$(page))) \
		"$(DESTDIR)$(LIBDIR)/libpla.a" "$(DESTDIR)$(INCLUDEDIR)/pla.h"
	@$(INDEX_PAGES)

# For man -k. A staged install leaves this to the package manager.
INDEX_PAGES = [ -n "$(DESTDIR)" ] || mandb -q "$(MANDIR)" 2>/dev/null || makewhatis "$(MANDIR)" 2>/dev/null || true

TARBALL ?= pla-$(VERSION).tar.gz
SOURCES = Makefile README.md .ci/run .clang-format .clang-tidy .mypy.ini .ruff.toml \
	$(filter-out %/bench %/__pycache__,$(wildcard bin/*.* bin/*/* lib/*.[ch] man/* tests/* tests/bench/* examples/*))
dist:
	stage=$$(mktemp -d) && mkdir "$$stage/pla-$(VERSION)" && \
		tar -cf - $(SOURCES) | tar -xf - -C "$$stage/pla-$(VERSION)" && \
		tar -czf "$(TARBALL)" -C "$$stage" pla-$(VERSION) && rm -rf "$$stage"

clean:
	rm -rf .build $(PROGRAMS) lib/libpla.a pla-*.tar.gz
