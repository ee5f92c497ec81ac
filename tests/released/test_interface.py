"""Playbooks and inventories that were written against a release keep working."""

import json
import subprocess
import sys
from pathlib import Path

import interface
import pytest
from builders import REPO, node_program

PINS = sorted(Path(__file__).parent.glob("interface-*.json"))
NODE_COMMANDS = [
    *("prepare-scratch", "recreate-slices", "report-lost-jobs", "prolog", "epilog", "enrol", "dump-accounting"),
    *("restore-accounting", "health", "refresh-names"),
]


@pytest.mark.parametrize("pin", PINS, ids=lambda pin: pin.stem)
def test_every_released_name_is_still_there(pin):
    released = json.loads(pin.read_text())
    assert {"role slurm", "module slurm_node", "filter hostlist", "tag mig", "artifact gpuhpc_summary"} < set(released)
    assert sorted(set(released) - set(interface.of(REPO))) == []


@pytest.mark.parametrize("command", NODE_COMMANDS)
def test_node_program_keeps_the_commands_that_installed_units_call(tmp_path, command):
    arguments = [sys.executable, "-I", node_program(tmp_path), command, "--help"]
    assert subprocess.check_output(arguments, text=True).startswith(f"usage: gpuhpc-node {command} ")
