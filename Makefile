# `make demo` shows Garzone at work; `make test` needs no model. Each sets up what it needs under build/.

PYTHON ?= python3
VENV := build/venv
BIN := $(VENV)/bin
# Every debug build names the same packages and features, so that the dependencies compile once.
export CARGO_PACKAGES := -p garzone -p garzone-ffi --features garzone/full
PREFIX ?= /usr/local
# The C library: http for all of it, or host, agent or guard, as docs/c.md describes them.
C_BUILD ?= http
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
CONFIGURE = cmake --log-level=WARNING --no-warn-unused-cli -DGARZONE_TARGET_DIR="$(TARGET)"
BUILD = MAKEFLAGS=--no-print-directory cmake --build
export GARZONE_BIN := $(TARGET)/debug/garzone
export PYTHONDONTWRITEBYTECODE := 1

.PHONY: install header build-c-tests test-c test-c-sizes test-c-host install-for-tests build-qt-tests test-qt test-live-qt
.PHONY: test test-rust test-wire test-cli test-browser test-token-sets test-tailwind lint binary demo test-live test-live-rust test-live-seeing
.PHONY: check-crate bench bench-instructions module test-python test-packaging test-live-python test-live-ollama
.PHONY: test-server test-tools test-core test-release check-features check-fuzz
.PHONY: test-windows test-windows-rust test-windows-c check-macos

test: test-tools test-rust test-wire test-cli test-c test-python

# The library alone, without the corpus: about a minute, and nothing but Rust.
test-core:
	GARZONE_CORPUS= cargo test --quiet --lib --tests

# What ships, in the way that it is built. Slow: run it before a release.
test-release: check-crate test-c-sizes test-c-host test-packaging test-windows check-macos

test-tools:
	@PYTHON="$(PYTHON)" scripts/require rust cc binutils cmake python c-tests

$(VENV)/ready: tests/requirements.txt
	@PYTHON="$(PYTHON)" scripts/require python
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check -r $<
	touch $@

# With an example among the targets, the dependencies get the features that the tests give them.
binary:
	cargo build --quiet $(CARGO_PACKAGES) --bins --example edit

test-rust:
	cargo test $(CARGO_PACKAGES) --no-fail-fast

# Request bodies, held to the types of the vendors' own packages.
test-wire: $(VENV)/ready
	$(BIN)/pytest tests/wire

# The command on a terminal, under signals, and with the official MCP client; the manual's commands.
test-cli: binary $(VENV)/ready
	$(BIN)/pytest tests/cli

# The server's suite, which `make test` runs on SQLite, on a real PostgreSQL. Recordings test no database.
test-server:
	.ci/with-postgres cargo test $(CARGO_PACKAGES) --test server -- --include-ignored --skip recordings

# Needs Chromium on the PATH.
test-browser: binary module
	$(BIN)/pytest tests/browser --ignore tests/browser/test_tailwind.py

# The Python package, as a debug build in the virtual environment.
module: $(VENV)/ready
	VIRTUAL_ENV="$(CURDIR)/$(VENV)" $(BIN)/maturin develop --quiet

test-python: module
	$(BIN)/pytest tests/python

# Installs from the wheel, the folder, the sdist and git, on the oldest and the newest Python.
test-packaging: $(VENV)/ready
	scripts/with-pythons $(BIN)/pytest tests/packaging

# Roles and contexts of fifteen real design systems, fetched from npm.
test-token-sets:
	sets=$$(scripts/fetch-token-sets) && GARZONE_TOKEN_SETS=$$sets \
		cargo test $(CARGO_PACKAGES) --test tokens sets:: -- --ignored --nocapture

# Fixes of classes, built by Tailwind 3 and 4 from npm and compared in Chromium.
test-tailwind: binary $(VENV)/ready
	npm install --silent --no-save --ignore-scripts --prefix build/tailwind \
		tailwind3@npm:tailwindcss@3.4.19 tailwindcss@4.3.6
	NODE_PATH="$(CURDIR)/build/tailwind/node_modules" $(BIN)/pytest tests/browser/test_tailwind.py

# Few shells expand the tilde of `make install PREFIX=~/.local`.
install: prefix = $(if $(filter ~%,$(firstword $(PREFIX))),$(subst ~,$(HOME),$(PREFIX)),$(PREFIX))
install:
	@mkdir -p "$(DESTDIR)$(prefix)" && [ -w "$(DESTDIR)$(prefix)" ] || \
		{ echo "cannot write to $(PREFIX): choose another, as in PREFIX=~/.local" >&2; exit 2; }
	@scripts/require rust cc binutils cmake
	$(CONFIGURE) -B build/c/$(C_BUILD)$(C_PROFILE) -DGARZONE_BUILD=$(C_BUILD) -DGARZONE_PROFILE=$(C_PROFILE)
	$(BUILD) build/c/$(C_BUILD)$(C_PROFILE)
	cmake --install build/c/$(C_BUILD)$(C_PROFILE) --prefix "$(prefix)"

header:
	GARZONE_WRITE_HEADER=1 cargo test --quiet $(CARGO_PACKAGES) --test header

install-for-tests:
	@scripts/require cmake c-tests
	$(MAKE) install PREFIX=build/c/prefix DESTDIR= C_BUILD=http C_PROFILE=dev

build-c-tests: install-for-tests
	cmake -S tests/c -B build/c/tests -DCMAKE_PREFIX_PATH="$(CURDIR)/build/c/prefix" --log-level=WARNING
	$(BUILD) build/c/tests --parallel $$(getconf _NPROCESSORS_ONLN)

# Under AddressSanitizer and LeakSanitizer.
test-c: build-c-tests binary
	cd build/c/tests && ctest --output-on-failure --timeout 300
	$(CONFIGURE) -S tests/c/portable -B build/c/fetched -DFROM_SOURCE=ON -DGARZONE_PROFILE=dev
	$(BUILD) build/c/fetched --target shared static
	ctest --test-dir build/c/fetched --output-on-failure -R 'shared|static|notices'

build-qt-tests: install-for-tests
	@scripts/require qt
	cmake -S tests/qt -B build/qt -DCMAKE_PREFIX_PATH="$(CURDIR)/build/c/prefix" --log-level=WARNING
	$(BUILD) build/qt --parallel $$(getconf _NPROCESSORS_ONLN)

# The Qt editor with scripted turns, on no screen.
test-qt: build-qt-tests
	ctest --test-dir build/qt --output-on-failure --timeout 120

test-c-sizes:
	tests/c/sizes "$(CURDIR)/build/c/dist"

# The Qt editor on the build that is meant for it.
test-c-host: test-c-sizes
	@scripts/require qt
	cmake -S tests/qt -B build/qt-host -DCMAKE_PREFIX_PATH="$(CURDIR)/build/c/dist/host" --log-level=WARNING
	$(BUILD) build/qt-host --parallel $$(getconf _NPROCESSORS_ONLN)
	ctest --test-dir build/qt-host --output-on-failure --timeout 120

# The Windows build, under Wine. With rustup, first `rustup target add x86_64-pc-windows-gnu`.
WINDOWS := x86_64-pc-windows-gnu
MINGW = $(CONFIGURE) --toolchain "$(CURDIR)/tests/windows/mingw.cmake" -DGARZONE_PROFILE=dev
test-windows:
	@scripts/require rust cmake windows
	scripts/with-rust-target $(WINDOWS) tests/windows/with-wine "$(TARGET)/wine" \
		$(MAKE) --keep-going test-windows-rust test-windows-c

# These pass a root certificate, for which TLS uses a field of Windows 8 that Wine 8 refuses.
OWN_ROOT := over_tls proxy_behind_tls https_goes_through_a_tunnel tls_needs_a_trusted
test-windows-rust:
	cargo test $(CARGO_PACKAGES) --target $(WINDOWS) --tests --no-fail-fast $(ONLY) -- $(OWN_ROOT:%=--skip %)

test-windows-c:
	$(MINGW) -B build/windows/library
	$(BUILD) build/windows/library
	cmake --install build/windows/library --prefix build/windows/prefix
	$(MINGW) -S tests/c/portable -B build/windows/installed -DCMAKE_PREFIX_PATH="$(CURDIR)/build/windows/prefix"
	$(BUILD) build/windows/installed
	ctest --test-dir build/windows/installed --output-on-failure --timeout 300
	$(MINGW) -S tests/c/portable -B build/windows/fetched -DFROM_SOURCE=ON
	$(BUILD) build/windows/fetched --target dll static
	ctest --test-dir build/windows/fetched --output-on-failure -R 'shared|static|notices'

# Types only: linking needs Apple's frameworks. Zig compiles the dependencies' C.
# With rustup, first `rustup target add aarch64-apple-darwin`.
MACOS := aarch64-apple-darwin
check-macos: build/zig/ready
	PATH="$(CURDIR)/build/zig/bin:$$PATH" PYO3_NO_PYTHON=1 scripts/with-rust-target $(MACOS) \
		cargo-zigbuild check --target $(MACOS) --workspace --features garzone/full

build/zig/ready:
	$(PYTHON) -m venv build/zig
	build/zig/bin/pip install --quiet --disable-pip-version-check cargo-zigbuild==0.24.1 ziglang==0.17.1
	touch $@

lint: $(VENV)/ready
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --all-features -- -D warnings
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Each feature alone, and each smaller build of the C library. `make lint` has them all together.
check-features:
	for feature in "" document lint lint-code preview layout render compressed-fonts eval mcp http cli; do \
		cargo clippy --quiet -p garzone --no-default-features --features "$$feature" -- -D warnings || exit; \
	done
	for build in "" host agent; do \
		cargo clippy --quiet -p garzone-ffi --no-default-features --features "$$build" -- -D warnings || exit; \
	done

# The fuzz targets are a workspace of their own, which borrows this one's versions and compiled dependencies.
check-fuzz:
	cp Cargo.lock fuzz/
	cargo check --quiet --manifest-path fuzz/Cargo.toml --target-dir "$(TARGET)"

# The crate as it is published: its docs, and its package.
check-crate:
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
	scripts/with-model $(MAKE) test-live-rust test-live-qt test-live-python
	scripts/with-model --sees $(MAKE) test-live-seeing

test-live-rust:
	cargo test $(CARGO_PACKAGES) --test live -- --ignored --test-threads 1 --skip seeing:: --skip ollama:: $(ONLY)

test-live-seeing:
	cargo test $(CARGO_PACKAGES) --test live -- --ignored seeing::

# The small model through a real Ollama. It needs GARZONE_CORPUS.
test-live-ollama:
	scripts/with-ollama cargo test $(CARGO_PACKAGES) --test live -- --ignored --nocapture ollama::

test-live-python: module binary
	$(BIN)/pytest tests/python -m live

# The Qt editor on an X server of its own, with real key presses. It leaves screenshots in build/qt/shots.
test-live-qt: build-qt-tests
	@scripts/require x11
	scripts/with-model xvfb-run --auto-servernum build/qt/live build/qt/shots
