"""Lists what the roles declare for each host of a running lab."""

import json
import shutil
import tempfile
from pathlib import Path

import yaml
from support import COLLECTION, playbook


def of(inventory, roles=(), **variables):
    """By (kind, name), the host with the most items among those that have it. Without `roles`, of all roles."""
    _preflight, build = yaml.safe_load((COLLECTION / "playbooks/site.yml").read_text())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(Path(__file__).with_name("action_plugins"), folder / "action_plugins")
        (folder / "hosts").mkdir()
        listing = [
            {"list_declared": {"folder": str(folder / "hosts"), "roles": list(roles)}},
            {"ansible.builtin.meta": "end_play"},
        ]
        play = {**build, "pre_tasks": [build["pre_tasks"][0], *listing], "tasks": []}
        (folder / "play.yml").write_text(json.dumps([{"import_playbook": "gpuhpc.cluster.preflight"}, play]))
        assert playbook(inventory, str(folder / "play.yml"), **variables).status == 0
        by_host = {path.name: json.loads(path.read_text()) for path in (folder / "hosts").iterdir()}
    return {
        tuple(item): host for host in sorted(by_host, key=lambda host: len(by_host[host])) for item in by_host[host]
    }
