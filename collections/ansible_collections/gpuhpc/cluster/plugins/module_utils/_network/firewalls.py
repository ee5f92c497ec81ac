"""Keeps exactly our rules in firewalld or ufw, and touches no others."""

from __future__ import annotations

import ipaddress
import shlex
from contextlib import nullcontext
from pathlib import Path
from typing import Protocol

from .._base.records import RecordStore
from .._base.runner import attempt, run
from .._host.host_network import ip_json

PRIORITIES = {"slurm": 6817, "nfs": 2049, "peers": 6818}
COMMENTS = {"slurm": "gpuhpc", "nfs": "gpuhpc nfs", "peers": "gpuhpc peers"}
# NCCL, Gloo, PMIx and torchrun choose their own.
ALL_PORTS = ["1-65535"]
# A run and the path unit may both be at work.
LOCK = RecordStore(Path("/run/gpuhpc-firewall"))


class Firewall(Protocol):
    def rule(self, source: str, ports: str) -> str: ...
    def current(self) -> set[str]: ...
    def add(self, rules: list[str]) -> None: ...
    def remove(self, rules: list[str]) -> None: ...


class Firewalld:
    def __init__(self, service: str, address: str, permanent: bool) -> None:
        # Rich rules take no comment, so this priority marks ours.
        self.mark = f'rule priority="{PRIORITIES[service]}"'
        links = ip_json("address", "show", "to", address)
        zones = [attempt(["firewall-cmd", f"--get-zone-of-interface={link['ifname']}"]) for link in links if link]
        self.command = ["firewall-cmd", *(f"--zone={zone.stdout.strip()}" for zone in zones[:1] if zone.ok)]
        # Both sets are edited, because a reload would drop other programs' runtime rules.
        if permanent:
            self.command.append("--permanent")

    def rule(self, source: str, ports: str) -> str:
        return f'{self.mark} family="ipv4" source address="{source}" port port="{ports}" protocol="tcp" accept'

    def current(self) -> set[str]:
        return {rule for rule in run([*self.command, "--list-rich-rules"]).splitlines() if rule.startswith(self.mark)}

    def add(self, rules: list[str]) -> None:
        run([*self.command, *(f"--add-rich-rule={rule}" for rule in rules)])

    def remove(self, rules: list[str]) -> None:
        run([*self.command, *(f"--remove-rich-rule={rule}" for rule in rules)])


class Ufw:
    def __init__(self, service: str) -> None:
        self.mark = f"comment '{COMMENTS[service]}'"

    def rule(self, source: str, ports: str) -> str:
        network = ipaddress.ip_network(source)
        origin = network.network_address if network.num_addresses == 1 else network
        return f"allow from {origin} to any port {ports.replace('-', ':')} proto tcp {self.mark}"

    def current(self) -> set[str]:
        added = run(["ufw", "show", "added"]).splitlines()
        return {rule.removeprefix("ufw ") for rule in added if rule.endswith(self.mark)}

    def add(self, rules: list[str]) -> None:
        for rule in rules:
            run(["ufw", *shlex.split(rule)])

    def remove(self, rules: list[str]) -> None:
        for rule in rules:
            run(["ufw", "delete", *shlex.split(rule)])


def converge(firewall: Firewall, sources: list[str], ports: list[str], check_mode: bool) -> tuple[set[str], set[str]]:
    """Returns our rules before and after."""
    current = firewall.current()
    wanted = {firewall.rule(source, port_range) for source in sources for port_range in ports}
    if not check_mode:
        if wanted - current:
            firewall.add(sorted(wanted - current))
        if current - wanted:
            firewall.remove(sorted(current - wanted))
    return current, wanted


def keep(
    kind: str, service: str, address: str, sources: list[str], ports: list[str], check_mode: bool
) -> list[tuple[set[str], set[str]]]:
    """Returns what `converge` does for each set of rules. The last is the one in force."""
    rule_sets: list[Firewall] = [Ufw(service)]
    if kind == "firewalld":
        rule_sets = [Firewalld(service, address, permanent) for permanent in (True, False)]
    with nullcontext() if check_mode else LOCK.locked():
        return [converge(rules, sources, ports, check_mode) for rules in rule_sets]
