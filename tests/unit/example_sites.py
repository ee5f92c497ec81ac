"""What the roles make of given hosts: the names of their builds, and Slurm's files for the example sites."""

import json
import subprocess

import builders
import role_variables
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import config_files

from lab import sites

FLEET = {"cuda_release": "12.9.1", "capabilities": [80, 90], "has_infiniband": False}


def build_names(folder, cases):
    """Each case has a `release`, and perhaps `facts`, `fleet` and `variables`."""
    hosts = {}
    for name, case in cases.items():
        system = {**builders.system(case["release"]), "platform": f"{case['release']}-x86_64"}
        facts = builders.facts(name, **{"os": system, "has_ofed": False, **case.get("facts", {})})
        hosts[name] = {"facts": facts, "_mpich_fleet": FLEET | case.get("fleet", {}), **case.get("variables", {})}
    expression = "[_slurm_build_plan.name, _mpich_plan.name]"
    return role_variables.evaluate(folder, folder / "given.json", hosts, expression)


def groups_by_host(site):
    command = ["ansible-inventory", "-i", f"inventories/{site}", "--list"]
    listing = json.loads(subprocess.check_output(command, cwd=builders.REPO, input=""))

    def members(group):
        own = listing.get(group, {})
        return {*own.get("hosts", []), *(host for child in own.get("children", []) for host in members(child))}

    return {host: sorted(group for group in listing if host in members(group)) for host in sorted(members("all"))}


def slurm_files(folder, site):
    """Each node has as many L40s as the lab gives it GPUs, or one."""
    groups, gpus = groups_by_host(site), {host.name: len(host.gpus) for host in sites.load(site)}
    records = {}
    for number, (name, own) in enumerate(groups.items(), 1):
        records[name] = builders.record(name, f"10.0.0.{number}", own, gpus=gpus.get(name, 1))
        if "slurm_compute" not in own:
            records[name]["found"] = {}
    [controller] = (name for name, own in groups.items() if "slurm_controller" in own)
    identity = {key: records[controller][key] for key in ("name", "hostname", "address")}
    given = {controller: {"facts": builders.facts(controller), "slurm_identities": {controller: identity}}}
    cluster = role_variables.evaluate(folder, f"inventories/{site}", given, "_slurm_cluster_settings")[controller]
    return config_files.render(cluster, records)
