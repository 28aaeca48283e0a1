PYTHON ?= python3
BIN := .venv/bin
# One more process than two cores, since many tests wait for a server.
PYTEST = $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder
OPENAPI := $(BIN)/kingdom spectacular --validate --fail-on-warn --format openapi-json
GRAPHQL := $(BIN)/kingdom shell --no-imports --command 'from api.graphql.schema import schema; print(schema)'
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header pyproject.toml

.PHONY: run clients test test-full test-exhaustive test-postgres lint check format schemas bench chaos lock

run: .venv/runtime.stamp
	$(BIN)/kingdom serve $(ARGS)

# The generators have an environment of their own, since one needs an older httpx than ours.
clients: .venv/dev.stamp
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .venv/clients
	$(BIN)/uv pip install --quiet --python .venv/clients --requirement docs/examples/requirements.txt
	npm install --prefix docs/examples --no-audit --no-fund --loglevel error

# The quick suite. pyproject.toml lists its folders.
test: .venv/dev.stamp
	$(PYTEST) -m 'not slow and not installs and not exhaustive' $(ARGS)

# All the rest: slow tests, browsers and processes on SQLite, then PostgreSQL, Redis and installs.
# The engine and the pages behave alike on either database.
test-full: clients
	$(PYTEST) --dist worksteal -m slow
	$(PYTEST) tests/browser tests/e2e
	$(MAKE) test-postgres ARGS="tests --ignore tests/engine --ignore tests/browser -m 'not ignores_database_url'"

test-exhaustive: .venv/dev.stamp
	$(PYTEST) --dist worksteal -m exhaustive

test-postgres: .venv/dev.stamp
	$(BIN)/python -m tests.support.services $(PYTEST) $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/kingdom makemigrations --check --dry-run
	$(OPENAPI) | diff -u docs/openapi.json -
	$(GRAPHQL) | diff -u docs/schema.graphql -

check: lint test

format: .venv/dev.stamp
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .

schemas: .venv/dev.stamp
	$(OPENAPI) > docs/openapi.json
	$(GRAPHQL) > docs/schema.graphql

bench: .venv/dev.stamp
	$(BIN)/python -m tests.bench $(ARGS)

chaos: .venv/dev.stamp
	$(BIN)/python -m tests.chaos $(ARGS)

lock:
	$(COMPILE) --output-file requirements.txt
	$(COMPILE) --group dev --all-extras --constraint requirements.txt --output-file requirements-dev.txt

# `uv run` makes this environment without pip, so look for pip and not for the folder.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Kingdom needs Python 3.11 or later; try: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m ensurepip --default-pip >/dev/null

.venv/runtime.stamp: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	@touch $@

.venv/dev.stamp: requirements-dev.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint requirements-dev.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements-dev.txt --editable .
	@touch $@ .venv/runtime.stamp
