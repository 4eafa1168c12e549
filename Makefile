# Each target makes the virtual environment that it needs.
PYTHON ?= python3
GAME ?= odynadtsiat

.PHONY: run test test-every-game lint

run: .venv/installed
	.venv/bin/adut run $(GAME)

test: .venv/installed-dev
	.venv/bin/python -m compileall -q interpreter
	.venv/bin/pytest -n auto --dist worksteal -q -rs

# The costly tests that take any game, on all the bundled ones. It takes several times as long.
test-every-game:
	ADUT_TEST_EVERY_GAME=1 $(MAKE) test

lint: .venv/installed-dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy --strict interpreter
	.venv/bin/lint-imports
	.venv/bin/adut fmt --check games/*.game games/*/*.game

.venv/bin/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/bin/python
	@echo "Installing into .venv, which takes about a minute the first time."
	.venv/bin/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | .venv/bin/python
	.venv/bin/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
