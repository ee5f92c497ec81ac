.DEFAULT_GOAL := help
.PHONY: help setup preview gpu-check check demo scenario test test-all bench soak reference lab-check

# Container images often set it, and Python then compiles all of Ansible again for every run.
unexport PYTHONDONTWRITEBYTECODE

UV := $(shell command -v uv || echo $(HOME)/.local/bin/uv)
SCENARIO ?= default
PROFILE ?= gpu-profile.json
STEPS ?= 2000
SEED ?= 1
FLEET ?= examples/slurmd-C.txt
# Two labs run side by side, each with one list. `operations` needs the first, and a snapshot the lab that made it.
SCENARIOS := default soak
OTHER_SCENARIOS := single-node lifecycle
SLOW_SCENARIOS := operations localhost tutorial awx installed air-gap image any-os disks mig nvlink adoption upgrade jobs drift monitoring fabric
OTHER_SLOW_SCENARIOS := faults mixed-fleet gpu-stack driver driver-sources vm nfs across-nodes repair research-group directory two-controllers

help:
	@echo 'make setup     install Ansible into .venv'
	@echo 'make preview   print slurm.conf and gres.conf for saved `slurmd -C` output (FLEET=file VARS=file)'
	@echo 'make gpu-check try the GPU code on this machine, without root, and save its profile (PROFILE=file)'
	@echo 'make check     linters, unit tests and ansible-test sanity'
	@echo 'make demo      a four-host cluster in containers (needs root or sudo on Linux, as do the next five)'
	@echo 'make scenario  one molecule scenario (SCENARIO=name)'
	@echo 'make test      check, then the scenarios default, soak, single-node and lifecycle'
	@echo 'make test-all  check, then all scenarios'
	@echo 'make bench     speed, size and the NVLink guarantee against their targets (PART=demo, scale, fleet, fabric, nvlink, rehearsal, job-check or usage)'
	@echo 'make soak      random changes beside real jobs, none of which may come to harm (STEPS=2000 SEED=1)'
	@echo 'make reference write docs/reference/variables.md from the argument specs'

$(UV):
	@sh scripts/install-uv.sh

# Through `uv pip`, so that a site's own package index is honoured. The lock file still fixes each hash.
setup: $(UV)
	@echo 'Installing Ansible into .venv'
	@test -d .venv || $(UV) venv --quiet
	@$(UV) export --quiet --frozen --no-dev --no-emit-project --output-file .venv/requirements.txt
	@$(UV) pip install --quiet --python .venv --requirements .venv/requirements.txt
	@echo 'Ready: .venv/bin/ansible-playbook -i INVENTORY site.yml'

preview: setup
	@sh scripts/preview.sh "$(FLEET)" "$(VARS)"

# With the machine's own Python, so that it installs nothing.
gpu-check:
	@PYTHONPATH=collections python3 -B scripts/gpu_check.py "$(PROFILE)"

check: $(UV)
	@echo 'Installing the development tools into .venv, if they are missing'
	$(UV) run ruff check
	$(UV) run ruff format --check
	$(UV) run mypy
	PYTHONPATH=collections $(UV) run lint-imports --no-cache
	$(UV) run ansible-lint
	$(UV) run pytest

lab-check:
	@sh lab/check-machine.sh

demo: lab-check $(UV)
	@echo 'Installing the development tools into .venv, if they are missing'
	@$(UV) run lab demo

scenario: lab-check $(UV)
	$(UV) run molecule test --scenario-name $(SCENARIO)

test: lab-check check
	LAB_FRESH=1 $(UV) run lab test '$(SCENARIOS)' '$(OTHER_SCENARIOS)'

test-all: lab-check check
	$(UV) run lab test '$(SCENARIOS) $(SLOW_SCENARIOS)' '$(OTHER_SCENARIOS) $(OTHER_SLOW_SCENARIOS)'

bench: lab-check $(UV)
	$(UV) run lab bench $(PART)

soak: lab-check $(UV)
	SOAK_STEPS=$(STEPS) SOAK_SEED=$(SEED) $(UV) run molecule test --scenario-name soak

reference: $(UV)
	$(UV) run python scripts/variable_reference.py > docs/reference/variables.md
