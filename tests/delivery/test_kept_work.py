"""What is kept to make a run quick never outlasts a change. A read-only module looks at a temporary folder."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from builders import COLLECTION, REPO
from other_ansibles import OLDEST, install

PLAY = """
- hosts: localhost
  gather_facts: false
  tasks:
    - gpuhpc.cluster.survey_host: {{blocks: [{{path: {path}, marker: "# {{mark}}"}}]}}
      register: found
    - probe:
      vars: {{number: 1, twice: "{{{{ 2 * number }}}}", unused: "{{{{ missing.key }}}}"}}
      register: probed
    - ansible.builtin.copy: {{content: "{{{{ [found.blocks, probed.seen] | to_json }}}}", dest: {path}.json}}
"""
PROBE = """
from ansible.plugins.action import ActionBase
from ansible.template import trust_as_template
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._roles import declarations
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._roles.scope import Scope

class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        scope, twice = Scope(declarations.load("lmod"), self._templar, task_vars), trust_as_template("{{ twice }}")
        seen = [scope.value(twice), scope.given(number=2).value(twice), scope.value(twice)]
        scope.register("number", 3)
        by_lookup = "{{ lookup('template', 'twice.j2', template_vars={'number': 4}) | int }}"
        return {"seen": [*seen, scope.value(twice), scope.value(trust_as_template(by_lookup))]}
"""


@pytest.mark.parametrize("is_oldest", [False, True])
def test_changed_code_and_variables_are_seen(tmp_path, is_oldest):
    program = install(OLDEST, tmp_path / "oldest") if is_oldest else "ansible-playbook"
    for name in ("plugins", COLLECTION.relative_to(REPO)):
        shutil.copytree(REPO / name, tmp_path / name)
    shutil.copy(REPO / "ansible.cfg", tmp_path)
    files = {"play.yml": PLAY.format(path=tmp_path / "text"), "text": "# BEGIN\n# END\n", "twice.j2": "{{ twice }}"}
    for name, text in {**files, "action_plugins/probe.py": PROBE}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    def answer():
        command = [program, "-i", "localhost,", "-c", "local", "-e", f"ansible_python_interpreter={sys.executable}"]
        environment = {key: value for key, value in os.environ.items() if not key.startswith("ANSIBLE_")}
        subprocess.run([*command, "play.yml"], cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, check=True)
        return json.loads((tmp_path / "text.json").read_text())

    assert answer() == answer() == [{"# {mark}": "an empty block"}, [2, 4, 2, 6, 8]]
    assert len(list(tmp_path.glob(".cache/modules-*/*survey_host"))) == 1
    checks = tmp_path / COLLECTION.relative_to(REPO) / "plugins/module_utils/_survey/checks.py"
    checks.write_text(checks.read_text().replace("an empty block", "an EMPTY block"))
    assert answer()[0] == {"# {mark}": "an EMPTY block"}
