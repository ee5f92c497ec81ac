"""Records the demo's answers to an unchanged run, and makes a site of any size from them."""

import hashlib
import ipaddress
import json
import os
import shlex
from pathlib import Path
from typing import Any

from .. import commands, hosts
from . import timing
from .calls import NOW, name_of_call

INVENTORY = "inventories/demo"
CONTROLLER, MODEL = "ctl", "gpu01"
NETWORK = ipaddress.IPv4Network("10.213.0.0/16")
FIRST_NODE = NETWORK[1]
PYTHON = {"ansible_python_interpreter": "/usr/bin/python3"}
Recording = dict[str, Any]


def record(folder: Path) -> Recording:
    """For the controller and one node: its variables, its answers, and those of its files that name it."""
    os.environ["LAB_RECORDING"] = str(folder)
    timing.playbook(INVENTORY, "site.yml", ansible_ssh_executable=str(Path(__file__).with_name("record-ssh")), **PYTHON)
    recording: Recording = {}
    for name in (CONTROLLER, MODEL):
        address = hosts.overlay()[name]["ansible_host"]
        calls = [call for call in folder.glob("call-??????") if address in call.read_text().split()]
        answers = {
            name_of_call(call.with_suffix(".in").read_bytes()): json.loads(
                call.with_suffix(".out").read_text().split("\n", 1)[1]
            )
            for call in calls
        }
        search = f"grep --files-with-matches -e {name} -e {address} {shlex.join(answers['host']['files'])}; true"
        paths = commands.run(*hosts.ssh_command(name), search).decode().split()
        texts = {
            path: commands.run(*hosts.ssh_command(name), f"cat {path}").decode()
            for path in paths
            if name == MODEL and "gpuhpc-node" not in path
        }
        variables = hosts.overlay()[name]
        recording[name] = {"address": address, "answers": answers, "texts": texts, "variables": variables}
    return recording


def nodes(recording: Recording, count: int) -> dict[str, str]:
    addresses = (str(FIRST_NODE + number) for number in range(count + 1))
    free = [address for address in addresses if address != recording[CONTROLLER]["address"]]
    return {f"node{number:04}": address for number, address in enumerate(free[:count])}


def widened(answers: Any) -> Any:
    """With the lab's subnet as a larger one, and a clock that is right."""
    text = json.dumps(answers).replace(f"{hosts.SUBNET}.0/24", str(NETWORK)).replace('/24"', f'/{NETWORK.prefixlen}"')
    result = json.loads(text)
    result["facts"]["ansible_facts"]["gpuhpc"]["time"] = NOW
    return result


def answers_of_node(recording: Recording, name: str, address: str) -> Any:
    model = recording[MODEL]

    def renamed(text: str) -> str:
        return text.replace(model["address"], address).replace(MODEL, name)

    answers = widened(json.loads(renamed(json.dumps(model["answers"]))))
    for path, text in model["texts"].items():
        rest = answers["host"]["files"][path].partition(" ")[2]
        answers["host"]["files"][path] = f"{hashlib.sha256(renamed(text).encode()).hexdigest()} {rest}"
    return answers


def answers_of_controller(recording: Recording, addresses: dict[str, str]) -> Any:
    answers = widened(recording[CONTROLLER]["answers"])
    facts = answers["facts"]["ansible_facts"]["gpuhpc"]
    recorded = facts["recorded_hosts"]
    facts["recorded_hosts"] = {CONTROLLER: recorded[CONTROLLER]} | {
        name: {**recorded[MODEL], "inventory_name": name, "address": address} for name, address in addresses.items()
    }
    facts["known_nodes"] = list(addresses)
    for stage in ("before", "after"):
        cluster = answers[stage]["registered"]["_slurm_cluster"]
        cluster["expected"] = dict.fromkeys(addresses, cluster["expected"][MODEL])
        cluster["hosts_lines"] = [f"{address} {name}" for name, address in addresses.items()]
        cluster["hosts_block"] = "\n".join(cluster["hosts_lines"])
        cluster["host_count"] = len(addresses) + 1
    status = answers["after"]["registered"]["status_nodes"]
    status["hosts"] = dict.fromkeys(addresses, status["hosts"][MODEL])
    return answers


def write(recording: Recording, count: int, folder: Path) -> Path:
    """Returns the inventory."""
    addresses = nodes(recording, count)
    answers = {name: answers_of_node(recording, name, address) for name, address in addresses.items()}
    for name, own in {CONTROLLER: answers_of_controller(recording, addresses), **answers}.items():
        (folder / name).mkdir(parents=True)
        for call, answer in own.items():
            (folder / name / call).write_text(json.dumps(answer))
    replay = {
        "ansible_connection": "replay",
        "ansible_become": False,
        "ansible_replay_answers": f"{folder}/{{{{ inventory_hostname }}}}",
    }
    shared = {name: value for name, value in recording[MODEL]["variables"].items() if not name.startswith("ansible_")}
    groups = {"slurm_controller": [CONTROLLER], "slurm_login": [CONTROLLER], "slurm_compute": addresses}
    inventory = {
        "all": {"vars": shared | replay | PYTHON},
        **{group: {"hosts": dict.fromkeys(names)} for group, names in groups.items()},
    }
    (folder / "hosts.json").write_text(json.dumps(inventory))
    return folder / "hosts.json"
