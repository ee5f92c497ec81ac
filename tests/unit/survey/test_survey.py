"""What one call finds on a host."""

import ast
import importlib
import inspect
from types import SimpleNamespace

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._nvidia import apt_components
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import slurm_folders
from ansible_collections.gpuhpc.cluster.plugins.module_utils._survey import checks

MARKER = "# {mark} ours"


def survey(*steps, files=()):
    steps = [{"name": str(number), "register": f"r{number}", **step} for number, step in enumerate(steps)]
    return checks.apply(SimpleNamespace(params={"steps": steps, "files": files, "blocks": []}))


def script(text):
    return {"module": "check", "arguments": {"script": text}}


def test_first_difference_ends_the_survey(tmp_path):
    answer = survey(script("echo fine"), script("false\ntrue"), script(f"touch {tmp_path}/ran"))
    assert (answer["differences"], answer["registered"]["r0"]["stdout"], list(tmp_path.iterdir())) == (
        ["1: differs"],
        "fine",
        [],
    )


@pytest.mark.parametrize(
    "step",
    [{"module": "slurm_remove", "arguments": {}}, {"module": "munge_proof", "arguments": {"credential": "secret"}}],
)
def test_step_that_cannot_run_is_a_difference(step):
    [difference] = survey(step)["differences"]
    assert step["module"] in difference
    assert "secret" not in difference


def test_dangling_link_is_neither_absent_nor_right(tmp_path):
    (tmp_path / "link").symlink_to("nowhere")
    assert survey(files=[f"{tmp_path}/link", f"{tmp_path}/gone"])["files"] == {
        f"{tmp_path}/link": "no plain file of ours"
    }


@pytest.mark.parametrize(
    ("text", "block"),
    [
        ("a\n", ""),
        ("# BEGIN ours\nx\ny\n# END ours\nz\n", "x\ny"),
        ("# BEGIN ours\nx\n", ""),
        ("# BEGIN ours\n# END ours\n", "an empty block"),
    ],
)
def test_block_is_read(tmp_path, text, block):
    (tmp_path / "file").write_text(text)
    assert checks.block_in(str(tmp_path / "file"), MARKER) == block


def test_folders_and_links_are_held_against_their_rules(tmp_path):
    for name in ("right", "open"):
        (tmp_path / name).mkdir()
        (tmp_path / name).chmod(0o777 if name == "open" else 0o755)
        (tmp_path / f"to-{name}").symlink_to(name)
    owner = f"{tmp_path.owner()} {tmp_path.group()}"
    lines = [f"d {tmp_path}/{name} 0755 {owner}" for name in ("right", "open", "gone")]
    lines += [
        f"{kind} {tmp_path}/to-{name} - - - - right" for kind, name in (("L+", "right"), ("L+", "open"), ("L", "open"))
    ]
    (tmp_path / "rules").write_text("# Ours\n" + "\n".join(lines))
    assert slurm_folders.unkept(tmp_path / "rules") == [f"{tmp_path}/{name}" for name in ("open", "gone", "to-open")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("deb http://mirror.invalid trixie main\n", "deb http://mirror.invalid trixie main non-free contrib\n"),
        ("Components: main non-free-firmware contrib\n", "Components: main non-free non-free-firmware contrib\n"),
        ("deb http://other.invalid stable main\n", "deb http://other.invalid stable main\n"),
    ],
)
def test_components_are_added_to_the_distributions_lines_once(before, after):
    assert [apt_components.with_components(text, "trixie", ["contrib", "non-free"]) for text in (before, after)] == [
        after
    ] * 2


@pytest.mark.parametrize("place", checks.PROCEDURES.values())
def test_each_procedure_is_sent_to_the_hosts_and_can_be_called(place):
    sent = {
        f"{node.module}.{name.name}"
        for node in ast.walk(ast.parse(inspect.getsource(checks)))
        if isinstance(node, ast.ImportFrom)
        for name in node.names
    }
    procedure = importlib.import_module(f"..{place}", checks.__package__)
    assert place in sent
    assert isinstance(procedure.OPTIONS, dict)
    assert callable(procedure.apply)
