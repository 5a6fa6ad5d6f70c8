# Needs Python 3.11 or later and make. Each target first creates .venv from the pinned versions.

PYTHON ?= python3
DATA ?= ../shared/data
WORK ?= build/models

BIN := .venv/bin
VENV := .venv/installed

.PHONY: demo test lint install lock galaxy test-galaxy test-containers models accuracy benchmark

demo: $(VENV)
	$(BIN)/python examples/demo.py demo

test: $(VENV)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

galaxy: $(VENV)
	galaxy/start.sh

test-galaxy: $(VENV)
	galaxy/test.sh

test-containers: $(VENV)
	containers/test.sh

models: $(VENV)
	$(BIN)/python -m recipes.models "$(DATA)" "$(WORK)"
	$(BIN)/python -m benchmarks.accuracy "$(DATA)" "$(WORK)"

accuracy: $(VENV)
	$(BIN)/python -m benchmarks.accuracy "$(DATA)" "$(WORK)" held-out

benchmark: $(VENV)
	$(BIN)/python -m benchmarks.speed "$(DATA)"

install: $(VENV)

# Needs uv. Pins that still satisfy pyproject.toml are kept.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --quiet --output-file requirements.lock

# Bytecode is compiled last, on all cores. Some packages ship files that are not meant to compile.
$(VENV): requirements.lock pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv, which takes a minute or two the first time."
	$(BIN)/pip install --quiet --no-compile --no-deps --requirement requirements.lock
	$(BIN)/pip install --quiet --no-compile --no-deps --editable .
	$(BIN)/python -W ignore -m compileall -qq -j 0 .venv/lib gust_models tools || true
	touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("GUST needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
