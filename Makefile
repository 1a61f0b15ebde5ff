PYTHON ?= python3
VENV ?= .venv
OUT ?= results
BIN := $(VENV)/bin

.PHONY: demo all test lint bench

demo: $(VENV)/.has-base  ## the main job: k-spacing from n = 100 to 1e12
	$(BIN)/partcons run configs/kspacing.yaml --out $(OUT)
	$(BIN)/partcons plot $(OUT)

all: $(VENV)/.has-base  ## every experiment, the report and the verdicts; SEED=1 for another seed
	$(BIN)/python -m experiments --out $(OUT) $(if $(SEED),--seed $(SEED))
	$(BIN)/partcons plot $(OUT)
	$(BIN)/partcons check $(OUT)

test: $(VENV)/.has-test
	$(BIN)/pytest -n auto --dist worksteal

lint: $(VENV)/.has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(VENV)/.has-bench  ## speed beside hand-written scripts
	$(BIN)/python benchmarks/workloads.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.$(if $(filter base,$*),,[$*])'
	$(BIN)/python -m compileall -q partcons
	touch $@
