# `make demo` shows Garzone at work; `make test` needs no model. Each sets up what it needs under build/.

PYTHON ?= python3
VENV := build/venv
BIN := $(CURDIR)/$(VENV)/bin
FEATURES := cli,mcp
export GARZONE_BIN := $(CURDIR)/target/debug/garzone

.PHONY: test test-rust test-cli test-token-sets lint binary demo test-live test-live-rust
.PHONY: module test-python test-packaging test-live-python

test: test-rust test-cli test-python

$(VENV)/ready: tests/requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check -r $<
	touch $@

binary:
	cargo build --quiet --features $(FEATURES)

test-rust:
	cargo test --features $(FEATURES)

# The command on a terminal, under signals, and with the official MCP client.
test-cli: binary $(VENV)/ready
	$(BIN)/pytest tests/cli

# The Python package, as a debug build in the virtual environment.
module: $(VENV)/ready
	VIRTUAL_ENV=$(CURDIR)/$(VENV) $(BIN)/maturin develop --quiet

test-python: module
	$(BIN)/pytest tests/python

# Slow: installs from the wheel, the folder, the sdist and git, on each interpreter that GARZONE_PYTHONS lists.
test-packaging: $(VENV)/ready
	$(BIN)/pytest tests/packaging

# Roles and contexts of fifteen real design systems, fetched from npm.
test-token-sets:
	sets=$$(scripts/fetch-token-sets) && GARZONE_TOKEN_SETS=$$sets \
		cargo test --features $(FEATURES) --test tokens sets:: -- --ignored --nocapture

lint: $(VENV)/ready
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --all-features -- -D warnings
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# With the model that GARZONE_MODEL names, or else with a small local one.

demo: binary
	@scripts/with-model scripts/demo

test-live:
	scripts/with-model $(MAKE) test-live-rust test-live-python

test-live-rust:
	cargo test --features $(FEATURES) --test live -- --ignored --test-threads 1 $(ONLY)

test-live-python: module
	$(BIN)/pytest tests/python -m live
