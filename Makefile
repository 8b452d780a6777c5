# A short front to CMake. Each target first installs the packages that it needs (scripts/setup).
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
# A regular expression that picks tests by name: make test ONLY=hazards/longjmp
ONLY ?= .
# Options for bench, soak and suites: make bench ARGS='-p sqlite -m race'
ARGS ?=
# The scripts of bench/ that `make bench` runs: make bench BENCH=trace
BENCH ?= $(if $(ARGS),run,basket run servers sampled libhone record report accuracy trace view pipeline)
# How long each fuzz target runs: make fuzz FUZZ_SECONDS=600 ONLY=elf
FUZZ_SECONDS ?= 60
PREFIX ?= /usr/local
DESTDIR ?=
# Not every shell expands the tilde in PREFIX=~/.local.
prefix := $(patsubst ~/%,$(HOME)/%,$(PREFIX))

export HONE := $(abspath $(BUILD))/hone
MAKEFLAGS += --no-print-directory

.PHONY: all configure with-viewer install package test test-full test-sanitized lint format
.PHONY: demo bench soak suites fuzz scaling clean

all: configure
	@cmake --build $(BUILD) -j $(JOBS) --target hone

configure:
	@scripts/setup build
	@cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS) >/dev/null

# `all` builds the viewer only where Node.js is already there.
with-viewer:
	@scripts/setup viewer
	@$(MAKE) all

install: with-viewer
	@DESTDIR='$(DESTDIR)' cmake --install $(BUILD) --prefix '$(prefix)' >/dev/null
	@echo 'Installed hone, fdpr, fdprpro and libhone under $(DESTDIR)$(prefix)'

package: with-viewer
	@scripts/setup package
	@packaging/make-packages $(BUILD) $(BUILD)/packages

test: with-viewer
	@scripts/setup test
	@cmake --build $(BUILD) -j $(JOBS) --target unit_tests
	@ctest --test-dir $(BUILD) -j $(JOBS) -R '$(ONLY)' --no-tests=error --output-on-failure

test-full: test
	@tests/matrix --jobs $(JOBS)
	@scripts/setup guides
	@for test in tests/install/slow/*.sh; do tests/run $$test || [ $$? = 77 ] || exit; done

test-sanitized:
	@$(MAKE) test BUILD=$(BUILD)/sanitized \
		CMAKE_FLAGS='$(CMAKE_FLAGS) -DHONE_SANITIZE=address,undefined'

lint: with-viewer
	@scripts/setup test lint
	@cmake --build $(BUILD) -j $(JOBS) --target hone_runtime_sources hone_trace_sources >/dev/null
	@scripts/lint $(BUILD)

format:
	@scripts/setup lint
	@git ls-files -co --exclude-standard '*.c' '*.h' '*.cpp' | xargs clang-format -i
	@cd viewer && npm run -s format

demo: all
	@scripts/setup demo
	@bench/demo

bench: with-viewer
	@scripts/setup bench
	@cmake --build $(BUILD) --target grow_recording
	@status=0; for name in $(BENCH); do \
		echo "== $$name"; BENCH_WORK=$(BUILD)/bench bench/$$name $(ARGS) || status=1; \
	done; exit $$status

soak: all
	@scripts/setup soak
	@tests/field/run soak --work $(BUILD)/field $(ARGS)

suites: all
	@scripts/setup test suites
	@cmake --build $(BUILD) --target corrupt
	@tests/field/run suites --work $(BUILD)/field $(ARGS)

fuzz: all
	@scripts/setup fuzz
	@cmake -S . -B $(BUILD)/fuzz --log-level=WARNING $(CMAKE_FLAGS) -DCMAKE_C_COMPILER=clang \
		-DHONE_SANITIZE=address,undefined,fuzzer-no-link >/dev/null
	@cmake --build $(BUILD)/fuzz -j $(JOBS) --target fuzzers
	@tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) '$(ONLY)'

scaling: all
	@scripts/setup scaling
	@bench/scaling $(ARGS)

clean:
	rm -rf $(BUILD)
