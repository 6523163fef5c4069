PYTHON ?= python3
CORES ?= all
DATA ?= $(firstword $(wildcard data ../shared/data) data)
BIN := .venv/bin
TRIALS ?= $(CURDIR)/.snakemake/trials
TRIAL := TRIALS=$(TRIALS) PATH="$$PATH:$(TRIALS)/conda/bin" $(BIN)/pytest --capture=no

.PHONY: run test test-conda test-cluster test-faults test-gpu bench bench-run lint format

run: .venv/installed  ## both studies on the bundled example
	@$(BIN)/lmgeom run --cores $(CORES)

test: lint  ## linters, types, unit tests and the real workflow on a small config
	$(BIN)/pytest -rfEs --numprocesses 2 --dist loadfile

test-conda: .venv/installed $(TRIALS)/conda $(TRIALS)/bare  ## --use-conda gives the tables that pip gives
	$(TRIAL) tests/cluster/check_conda.py

# Needs root and Debian. MODEL=NAME_OR_FOLDER replaces the example's model.
test-cluster: .venv/installed $(TRIALS)/conda $(TRIALS)/submit  ## the example through a one-node Slurm
	command -v slurmd || { apt-get update && apt-get install --yes --no-install-recommends \
		slurmctld slurmd slurm-client munge iproute2; }
	$(TRIAL) tests/cluster/check_slurm.py

test-faults: .venv/installed  ## 30 random kills and a filling disk; SEED=N for others
	$(TRIAL) tests/cluster/check_faults.py

test-gpu: .venv/installed  ## the CUDA tests, then GPU timings; needs no download
	$(BIN)/python -m benchmarks.gpu
	$(BIN)/pytest -k cuda

bench: .venv/installed  ## against the peers, side by side; ROWS="..." picks some
	$(BIN)/python -m benchmarks --data $(DATA) $(ROWS)

bench-run: .venv/installed  ## whole runs, beside those of the checkout in OTHER=FOLDER
	$(BIN)/python -m benchmarks.whole_run $(OTHER) --data $(DATA)

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

format: .venv/installed
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	$(BIN)/snakefmt Snakefile rules

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

$(TRIALS)/conda:
	mkdir -p $(TRIALS)
	command -v conda || micromamba create --yes --quiet --prefix $@ --channel conda-forge conda

# Jobs see the packages of the Python that runs Snakemake, which would hide a gap in envs/.
$(TRIALS)/submit: PLUGINS := snakemake-executor-plugin-slurm snakemake-executor-plugin-cluster-generic
$(TRIALS)/bare $(TRIALS)/submit:
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet snakemake $(PLUGINS) || { rm -r $@; false; }
