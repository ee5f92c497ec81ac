"""Prints the CPU seconds that preflight takes for the facts and variables on standard input."""

import json
import sys
import time

from ansible.parsing.dataloader import DataLoader
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory.settings import RoleSettings
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory.site import Host, Site
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._preflight import preflight

CONTROLLER = "ctl"


def main() -> None:
    given, role_settings = json.load(sys.stdin), RoleSettings(DataLoader())
    names = list(given["facts"])
    groups = {
        "all": names,
        "slurm_controller": [CONTROLLER],
        "slurm_compute": [name for name in names if name != CONTROLLER],
    }
    start = time.process_time()
    hosts = {}
    for name, facts in given["facts"].items():
        facts.update(clock_offset=0, runs_ansible=False)
        hosts[name] = Host(name, facts, *role_settings.of_host(given["variables"]))
    if blockers := preflight.check(Site(hosts, CONTROLLER, groups, set(names))).blockers:
        sys.exit(blockers[0])
    print(time.process_time() - start)


if __name__ == "__main__":
    main()
