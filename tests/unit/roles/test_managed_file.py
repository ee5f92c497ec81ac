"""A file that the template action wrote must count as right, or every run would call its host again."""

import json
import subprocess
import sys

from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.installed_files import fingerprint
from builders import REPO

TEMPLATES = {
    "blocks": "{% for each in ['a', 'b'] %}\n  {{ each }}\n{% endfor %}\n",
    "backslashes": "\\n {{ 'a\\tb' }} \\\n",
    "newlines": "{{ 'x' }}\n\n\n",
    "no-newline": "é {{ 1 }}",
    "number": "{{ 1 + 1 }}",
    "nothing": "{% if false %}x{% endif %}",
    "plain": "#!/bin/sh\n",
}


def run_for_each_template(folder, action, **variables):
    task = {action: {"src": "{{ item }}", "dest": f"{folder}/written/{{{{ item }}}}"}, "loop": list(TEMPLATES)}
    variables["ansible_python_interpreter"] = sys.executable
    play = {"hosts": "localhost", "gather_facts": False, "vars": variables, "tasks": [task]}
    (folder / "play.yml").write_text(json.dumps([play]))
    command = ["ansible-playbook", "-i", "localhost,", "--connection=local", folder / "play.yml"]
    done = subprocess.run(command, cwd=REPO, input="", capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_what_the_template_action_wrote_is_not_written_again(tmp_path):
    written = tmp_path / "written"
    written.mkdir()
    for name, text in TEMPLATES.items():
        (tmp_path / name).write_text(text)
    run_for_each_template(tmp_path, "ansible.builtin.template")
    files = {str(path): fingerprint(path.read_bytes(), 0o644) for path in written.iterdir()}
    assert len(files) == len(TEMPLATES)
    for path in written.iterdir():
        path.unlink()

    facts = {"gpuhpc": {"files": files}}
    run_for_each_template(tmp_path, "gpuhpc.cluster.managed_file", common_inspected=True, ansible_facts=facts)
    assert list(written.iterdir()) == []
