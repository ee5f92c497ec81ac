"""The commands that the rules become. Scenarios run the real ufw."""

import shlex

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.records import RecordStore
from ansible_collections.gpuhpc.cluster.plugins.module_utils._network import firewalls

SITES_RULES = {"ufw": "allow 22/tcp", "firewalld": 'rule family="ipv4" source address="192.0.2.1" drop'}


class Rules:
    def __init__(self, kind):
        self.running, self.permanent, self.edits = {SITES_RULES[kind]}, {SITES_RULES[kind]}, 0

    def run(self, command):
        rules = self.permanent if "--permanent" in command else self.running
        if command[1:] == ["show", "added"]:
            return "".join(f"ufw {rule}\n" for rule in rules)
        if "--list-rich-rules" in command:
            return "\n".join(rules)
        self.edits += 1
        if command[0] == "ufw":
            *words, comment = command[2:] if command[1] == "delete" else command[1:]
            (rules.remove if command[1] == "delete" else rules.add)(f"{shlex.join(words)} '{comment}'")
        for option, _, rule in (word.partition("=") for word in command if "-rich-rule=" in word):
            (rules.add if option == "--add-rich-rule" else rules.remove)(rule)
        return ""


@pytest.fixture(params=SITES_RULES)
def kind(request):
    return request.param


@pytest.fixture
def rules(kind, tmp_path, monkeypatch):
    rules = Rules(kind)
    monkeypatch.setattr(firewalls, "run", rules.run)
    monkeypatch.setattr(firewalls, "ip_json", lambda *_arguments: [])
    monkeypatch.setattr(firewalls, "LOCK", RecordStore(tmp_path))
    return rules


def keep(kind, sources, service="slurm", check_mode=False):
    return firewalls.keep(kind, service, "10.0.0.1", sources, ["6817", "61000-63999"], check_mode)


def test_rules_are_added_once_and_also_for_the_next_boot(kind, rules):
    keep(kind, ["10.0.0.0/24", "198.51.100.7/32"])
    edits = rules.edits
    assert [before == after for before, after in keep(kind, ["10.0.0.0/24", "198.51.100.7/32"])] == [True] * (
        2 if kind == "firewalld" else 1
    )
    assert (len(rules.running), rules.edits) == (5, edits)
    assert kind == "ufw" or rules.permanent == rules.running


def test_only_that_services_own_rules_are_removed(kind, rules):
    keep(kind, ["10.0.0.0/24"], "nfs")
    others = set(rules.running)
    keep(kind, ["10.0.0.0/24"])
    keep(kind, [])
    assert (rules.running, SITES_RULES[kind] in others, len(others)) == (others, True, 3)


def test_check_edits_nothing(kind, rules):
    before, after = keep(kind, ["10.0.0.0/24"], check_mode=True)[-1]
    assert (before, len(after), rules.edits) == (set(), 2, 0)
