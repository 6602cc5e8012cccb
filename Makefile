PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/app
	$(BIN)/ravine $(ARGS)

test: lint
	$(BIN)/pytest $(ARGS)

lint: .venv/checks
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent check

bench: .venv/checks .venv/peers
	$(BIN)/python -m benchmarks $(ARGS)

.venv/app: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/checks: .venv/app package-lock.json .ci/system-tools
	$(BIN)/pip install --quiet --upgrade 'pip>=25.1'
	$(BIN)/pip install --quiet --group test
	PATH="$(CURDIR)/$(BIN):$$PATH" sh .ci/system-tools
	npm ci --silent
	touch $@

.venv/peers: .venv/checks
	$(BIN)/pip install --quiet --group peers
	touch $@
