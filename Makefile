# `make demo` shows Garzone at work; `make test` needs no model. Each sets up what it needs under build/.

PYTHON ?= python3
VENV := build/venv
BIN := $(VENV)/bin
FEATURES := server
PREFIX ?= /usr/local
# The C library: http for all of it, agent for all but HTTP and TLS, or guard.
C_BUILD ?= http
export GARZONE_BIN := $(abspath $(or $(CARGO_TARGET_DIR),target))/debug/garzone

.PHONY: install header build-c-tests test-c test-c-sizes test-live-c
.PHONY: test test-rust test-wire test-cli test-browser test-token-sets lint binary demo test-live test-live-rust
.PHONY: check-crate bench bench-instructions module test-python test-packaging test-live-python
.PHONY: test-server test-tools

test: test-tools test-rust test-wire test-cli test-c test-python

test-tools:
	@PYTHON="$(PYTHON)" scripts/require rust cc binutils python c-tests

$(VENV)/ready: tests/requirements.txt
	@PYTHON="$(PYTHON)" scripts/require python
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check -r $<
	touch $@

binary:
	cargo build --quiet --features $(FEATURES)

test-rust:
	cargo test --features $(FEATURES)

# Request bodies, held to the types of the vendors' own packages.
test-wire: $(VENV)/ready
	FEATURES=$(FEATURES) $(BIN)/pytest tests/wire

# The command on a terminal, under signals, and with the official MCP client; the manual's commands.
test-cli: binary $(VENV)/ready
	cargo build --quiet --features $(FEATURES) --example edit
	$(BIN)/pytest tests/cli

# The server's suite, which `make test` runs on SQLite, on a real PostgreSQL.
test-server:
	.ci/with-postgres cargo test --features server --test server

# Needs Chromium on the PATH.
test-browser: binary $(VENV)/ready
	$(BIN)/pytest tests/browser

# The Python package, as a debug build in the virtual environment.
module: $(VENV)/ready
	VIRTUAL_ENV="$(CURDIR)/$(VENV)" $(BIN)/maturin develop --quiet

test-python: module
	$(BIN)/pytest tests/python

# Slow: installs from the wheel, the folder, the sdist and git, on each interpreter that GARZONE_PYTHONS lists.
test-packaging: $(VENV)/ready
	$(BIN)/pytest tests/packaging

# Roles and contexts of fifteen real design systems, fetched from npm.
test-token-sets:
	sets=$$(scripts/fetch-token-sets) && GARZONE_TOKEN_SETS=$$sets \
		cargo test --features $(FEATURES) --test tokens sets:: -- --ignored --nocapture

install:
	scripts/install-c "$(PREFIX)" $(C_BUILD)

header:
	GARZONE_WRITE_HEADER=1 cargo test --quiet -p garzone-ffi --test header

build-c-tests:
	@scripts/require c-tests
	scripts/install-c build/c/prefix http dev
	cmake -S tests/c -B build/c/tests -DCMAKE_PREFIX_PATH="$(CURDIR)/build/c/prefix" --log-level=WARNING
	MAKEFLAGS=--no-print-directory cmake --build build/c/tests --parallel $$(getconf _NPROCESSORS_ONLN)

# Under AddressSanitizer and LeakSanitizer.
test-c: build-c-tests binary
	cargo test --quiet -p garzone-ffi
	cd build/c/tests && ctest --output-on-failure --timeout 300

test-c-sizes:
	tests/c/sizes "$(CURDIR)/build/c/dist"

lint: $(VENV)/ready
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --all-features -- -D warnings
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The crate as it is published: each feature alone, its docs, and its package.
check-crate:
	for feature in "" http cli mcp eval server; do \
		cargo clippy -p garzone --no-default-features --features "$$feature" -- -D warnings || exit; \
	done
	RUSTDOCFLAGS="-D warnings" cargo doc -p garzone --no-deps --all-features
	cargo package -p garzone --allow-dirty

# Every suite of bench/README.md, or the one that ARGS name.
bench:
	bench/run $(ARGS)

# Fails if a hot path has left its baseline; ARGS=--write rewrites that. Needs valgrind.
bench-instructions:
	bench/run instructions $(ARGS)

# With the model that GARZONE_MODEL names, or else with a small local one.

demo:
	cargo build --features cli
	@scripts/with-model scripts/demo

test-live:
	scripts/with-model $(MAKE) test-live-rust test-live-c test-live-python

test-live-rust:
	cargo test --features $(FEATURES) --test live -- --ignored --test-threads 1 $(ONLY)

test-live-python: module
	cargo build --quiet --features server
	$(BIN)/pytest tests/python -m live

test-live-c: build-c-tests
	build/c/tests/editor_test live
