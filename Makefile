# SPDX-License-Identifier: Apache-2.0
PYTHON ?= python3
BIN := .venv/bin
PYTHON_READY := .venv/.installed
NODE_READY := node_modules/.installed
CONSOLE := frontend/dist/index.html
CONSOLE_SOURCES := $(shell find frontend -type f -not -path '*/dist/*' -not -path '*/node_modules/*')
PYTEST := $(BIN)/pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder
FAULTS := e2e/lab/test_faults.py
GUIDES := e2e/manual/test_guides.py
PSBOX := $(wildcard e2e/firmware/test_psbox*.py)
SMOKE_CAMPAIGNS := $(wildcard lab/campaigns/*-smoke.yaml)

# Prints the folders of Debian tool sets for PATH, fetching them first. It needs no library.
DEBIAN := PYTHONPATH=lab $(PYTHON) -m boardyard_lab.debian
WITH_CHECKS = tools=$$($(DEBIAN) checks) && PATH="$$tools:$$PATH"

.DELETE_ON_ERROR:
.PHONY: up setup lab-tools test lint types test-python test-c test-console test-browser \
	test-operations test-firmware test-on-boards test-smokes bench generate lock wheel \
	baselines stored-fixture

up: setup
	@exec $(BIN)/boardyard up

setup:
	@$(MAKE) --no-print-directory --silent --jobs=2 lab-tools $(CONSOLE)

lab-tools: $(PYTHON_READY)
	$(BIN)/boardyard setup

# A fresh Debian has no pip, so uv is installed with the one from Debian's own wheel.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Boardyard needs Python 3.11 or later.")'
	@echo "Python: making .venv" >&2
	$(PYTHON) -m venv --without-pip .venv
	tools=$$($(DEBIAN) pip) && "$$tools/pip-from-wheel" $(BIN)/python install --quiet \
		--disable-pip-version-check "$$(grep -o '^uv==[^ ]*' requirements.txt)"

$(PYTHON_READY): pyproject.toml requirements.txt | $(BIN)/uv
	@echo "Python: installing libraries" >&2
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --require-hashes \
		-r requirements.txt
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --editable .
	touch $@

$(NODE_READY): package-lock.json
	@command -v npm >/dev/null || { echo "Boardyard needs Node 20.19 or later, with npm." >&2; exit 1; }
	@echo "Console: installing libraries" >&2
	npm ci --loglevel=error --no-audit --no-fund >&2
	touch $@

$(CONSOLE): $(NODE_READY) $(CONSOLE_SOURCES)
	@echo "Console: building" >&2
	log=$$(npm run --silent build 2>&1) || { echo "$$log" >&2; exit 1; }

# One after the other, even under -j: boards need the cores to themselves.
test: setup
	@$(MAKE) --no-print-directory --jobs=1 lint types test-c test-console test-python test-browser

lint: $(PYTHON_READY) $(NODE_READY)
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/lint-imports
	npm run --silent lint
	npm run --silent check:generated
	$(WITH_CHECKS) $(MAKE) -C firmware lint

types: $(PYTHON_READY) $(NODE_READY)
	$(BIN)/mypy
	npm run --silent typecheck

test-c:
	$(WITH_CHECKS) $(MAKE) --jobs=2 --output-sync -C firmware test

test-console: $(NODE_READY)
	npm run --silent test

test-python: setup
	$(PYTEST) --ignore=$(FAULTS) --ignore=$(GUIDES)

test-operations: setup
	$(PYTEST) --database=postgres $(FAULTS) $(GUIDES) e2e/compose backend/tests

test-browser: setup
	command -v chromium >/dev/null || { tools=$$($(DEBIAN) browser) && PATH="$$tools:$$PATH"; } && \
		npm run --silent test:browser

# psbox's tests judge the cores' idle time, so nothing runs beside them.
test-firmware: setup
	$(BIN)/python -m boardyard_lab.virtual.qemu_build
	$(BIN)/python -m boardyard_lab.building --except lab-hetero-small
	$(BIN)/pytest $(PSBOX)
	@$(MAKE) --no-print-directory --jobs=2 --output-sync test-on-boards test-smokes

test-on-boards: $(PYTHON_READY)
	$(BIN)/pytest e2e/firmware $(addprefix --ignore=,$(PSBOX))

# The campaigns run on a private lab with a data folder of its own, whatever lab is configured.
test-smokes: $(PYTHON_READY)
	$(BIN)/pytest e2e/install
	home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && for campaign in $(SMOKE_CAMPAIGNS); do \
		BOARDYARD_URL= BOARDYARD_HOME="$$home" $(BIN)/boardyard run $$campaign || exit; done

bench: $(PYTHON_READY)
	@test -n "$(NAME)" -a -d "e2e/bench/$(NAME)" || \
		{ echo "Give NAME= one of: $(notdir $(wildcard e2e/bench/*))" >&2; exit 2; }
	$(BIN)/python e2e/bench/$(NAME)

generate: $(PYTHON_READY) $(NODE_READY)
	$(BIN)/python -m boardyard_backend.contracts schemas/generated
	npm run --silent generate

lock: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --group dev --universal --python-version 3.11 \
		--generate-hashes --no-header --no-annotate --output-file requirements.txt

wheel: | $(BIN)/uv
	$(BIN)/uv build

baselines: $(PYTHON_READY)
	$(BIN)/python -m e2e.compatibility.interfaces.baselines

stored-fixture: setup
	$(BIN)/python -m e2e.compatibility.stored.making
