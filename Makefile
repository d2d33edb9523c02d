# Each target sets up what it needs in .venv. PYTHON must be 3.11 or newer.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo check test lint bench pictures

run: .venv/has-bot
	@$(BIN)/pstro

demo: .venv/has-demo
	@$(BIN)/pstro demo

check: .venv/has-bot
	@$(BIN)/pstro check

# Without cached bytecode, every worker, process and reloaded cog would be compiled again.
test: .venv/has-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# ONLY names some of them, as in: make bench ONLY="latency load"
bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

pictures: .venv/has-dev
	$(BIN)/python -m scripts.animation

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Pstro needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.$(if $(filter bot,$*),,[$*])'
	@touch $@
