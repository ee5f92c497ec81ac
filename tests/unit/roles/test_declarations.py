import re

import pytest
import yaml
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import conf_text
from ansible_collections.gpuhpc.cluster.plugins.module_utils._survey import checks
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._roles import contributions, declarations
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._roles.packages import Request
from builders import COLLECTION

ROLES = sorted(path.name for path in (COLLECTION / "roles").iterdir())
SITE = declarations.of_site()


def texts_of(role):
    paths = [path for path in (COLLECTION / "roles" / role).rglob("*") if path.is_file() and "files" not in path.parts]
    return {path.name: path.read_text() for path in paths}


@pytest.mark.parametrize("role", ROLES)
def test_role_keeps_out_of_the_others_folders_and_private_variables(role):
    def owner(name):
        return max((each for each in ROLES if name.startswith(f"_{each}_")), key=len, default=role)

    for file, text in texts_of(role).items():
        assert [name for name in re.findall(r"(?<![\w.])_[a-z]\w+", text) if owner(name) != role] == [], file
        assert not re.search(r"role_path|(tasks|src): \W*\.\./", text), file


def test_every_role_of_site_yml_has_a_declaration():
    """Without one, each run would be a full one."""
    _preflight, build = yaml.safe_load((COLLECTION / "playbooks/site.yml").read_text())
    assert [declarations.PREFIX + each.role for each in SITE] == [entry["role"] for entry in build["roles"]]


@pytest.mark.parametrize("role", [role for role in ROLES if declarations.is_declared(role)])
def test_every_part_is_applied_by_a_task_and_can_be_surveyed(role):
    parts = declarations.load(role).parts
    tasks = "\n".join(path.read_text() for path in (COLLECTION / "roles" / role).glob("tasks/*.yml"))
    named = {name for names in re.findall(r"parts: \[(.*)\]", tasks) for name in names.split(", ")}
    applies_all = re.search(r"cluster\.converge:\n(?!\s+parts:)", tasks)
    owning = {
        name
        for name, part in parts.items()
        if part.keys() & {"packages", "node_program", "files", "absent", "blocks", "units"}
    }
    assert named <= parts.keys()
    assert applies_all or owning <= named
    assert {part["module"] for part in parts.values() if "module" in part} <= checks.PROCEDURES.keys()


@pytest.mark.parametrize("declaration", [declarations.load("common"), *SITE], ids=lambda each: each.role)
def test_survey_of_one_host_reads_all_hosts_only_through_shared_variables(declaration):
    """Otherwise its time grows with the square of the cluster."""
    every = [declarations.load("common"), *SITE]
    shared = {name for each in every for name in each.survey.get("shared", {})}
    definitions = {
        name: value
        for each in every
        for path in each.folder.glob("vars/main.yml")
        for name, value in yaml.safe_load(path.read_text()).items()
    }
    texts = [
        [declaration.content.get("when"), declaration.survey.get("values"), declaration.survey.get("pending")],
        [part for part in declaration.parts.values() if "stage" not in part],
        [path.read_text() for path in declaration.folder.glob("templates/**/*") if path.is_file()],
    ]
    read = set()
    while texts:
        names = set(re.findall(r"\w+", str(texts.pop()))) - shared - read
        read |= names
        texts += [definitions[name] for name in names & definitions.keys()]
    assert not read & {"common_batch", "common_fleet", "common_identities", "common_recorded_hosts", "common_renames"}


def test_uninstall_takes_our_services_and_leaves_the_sites():
    plan = declarations.to_uninstall(SITE)
    assert [unit for unit in plan["units"] if not unit.startswith("gpuhpc")] == [
        "sackd",
        "slurmd",
        "slurmctld",
        "slurmdbd",
        "slurmrestd",
        "munge",
    ]
    assert {"/etc/systemd/system/slurmd.service.d/gpuhpc-shares.conf", "/usr/local/sbin/gpuhpc-hide-gpus"} <= set(
        plan["files"]
    )
    assert [
        path for path in plan["files"] if re.search("slurmdbd.conf|modulefiles|sources.list|driver.json", path)
    ] == []


def test_inspection_looks_where_the_roles_write():
    assert {"/opt/gpuhpc/modulefiles/cuda/*", "/etc/slurm/hooks/dispatch", "/usr/local/sbin/gpuhpc-node"} <= set(
        declarations.file_patterns(SITE)
    )


@pytest.mark.parametrize(
    "content", [{"part": {}}, {"parts": {"a": {"package": []}}}, {"parts": {"a": {"files": [{"path": "/x"}]}}}]
)
def test_mistyped_key_is_refused(content):
    with pytest.raises(ClusterError, match="The declaration of new has the key pa"):
        declarations.Declaration("new", content).check_keys()


def test_uninstall_refuses_a_name_that_it_cannot_follow():
    with pytest.raises(ClusterError, match="uninstall: keep"):
        declarations.to_uninstall([declarations.Declaration("new", {"parts": {"a": {"units": [{"name": "{{ x }}"}]}}})])


def test_declared_keys_join_flags_and_stay_text():
    text = f"PrologFlags=Contain\n{contributions.PLACE_FOR_KEYS}KillWait=60\n"
    keys = {"New": {"prologflags": "X11", "MailProg": "/a b#c"}, "Quiet": {}}
    assert (
        conf_text.merge_into_file(contributions.with_slurm_keys(text, keys), {})
        == 'PrologFlags=Contain,X11\n\n# New\nMailProg="/a b\\#c"\nKillWait=60\n'
    )
    with pytest.raises(ClusterError, match="line break"):
        contributions.with_slurm_keys(text, {"New": {"MailProg": "a\nSlurmUser=root"}})


@pytest.mark.parametrize(("version", "missing"), [("", ["c"]), ("580.1-*", ["b", "c"]), ("580.10-1", ["a", "c"])])
def test_package_of_another_version_is_missing(version, missing):
    assert Request(["a", "b", "c"], version=version).missing({"a": "580.1-2", "b": "580.10-1"}) == missing
