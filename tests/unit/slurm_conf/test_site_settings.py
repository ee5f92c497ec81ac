"""Settings as admins type them, from YAML's text to Slurm's lines or to preflight's message."""

import pytest
import yaml
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.vault import VaultLib, VaultSecret
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base import hostlist
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import config_files, node_lines
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._inventory.settings import RoleSettings
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._preflight import inventory_checks
from builders import BASE_SLURM_CONF, ROLE_SETTINGS, cluster, findings, record

BASE = BASE_SLURM_CONF + (
    "Prolog=/h/prolog\nEpilog=/h/epilog\nTaskProlog=/h/task-prolog\nHealthCheckProgram=/h/health\nTmpFS=/run/tmp\n"
    "SelectTypeParameters=CR_Core_Memory\nTaskPlugin=task/cgroup,task/affinity\nPropagateResourceLimitsExcept=MEMLOCK\n"
)


def files(node=None, partition="{}", conf="{}"):
    settings = cluster(BASE, slurm_conf=yaml.safe_load(conf), partitions={"all": yaml.safe_load(partition)})
    settings["base_files"]["job_submit.lua"] = ""
    return config_files.render(settings, {"n1": node or record("n1", gpus=2)})


def values(text, key):
    return [line.partition("=")[2] for line in text.splitlines() if line.startswith(f"{key}=")]


@pytest.mark.parametrize(
    ("conf", "key", "expected"),
    [
        ("Prolog: /opt/site/prolog.sh", "Prolog", ["/h/prolog", "/opt/site/prolog.sh"]),
        ("prolog: [/a, /h/prolog, /b]", "Prolog", ["/h/prolog", "/a", "/b"]),
        ("Epilog: /a", "Epilog", ["/a", "/h/epilog"]),
        ("TaskProlog: /a", "TaskProlog", ["/h/task-prolog"]),
        ("HealthCheckProgram: /usr/sbin/nhc", "HealthCheckProgram", ["/h/health"]),
        ("TaskPlugin: task/affinity", "TaskPlugin", ["task/cgroup,task/affinity"]),
        ("SelectTypeParameters: CR_LLN", "SelectTypeParameters", ["CR_Core_Memory,CR_LLN"]),
        ("SelectTypeParameters: [CR_CPU_Memory, CR_LLN]", "SelectTypeParameters", ["CR_CPU_Memory,CR_LLN"]),
        ("PropagateResourceLimitsExcept: NOFILE", "PropagateResourceLimitsExcept", ["MEMLOCK,NOFILE"]),
        ("PropagateResourceLimits: NONE", "PropagateResourceLimitsExcept", []),
        ("SchedulerParameters: [bf_continue, bf_window=4320]", "SchedulerParameters", ["bf_continue,bf_window=4320"]),
        ("PluginDir: [/a, /b]", "PluginDir", ["/a:/b"]),
        ("PrologSlurmctld: [/a, /b]", "PrologSlurmctld", ["/a", "/b"]),
        ("PreemptMode: OFF", "PreemptMode", ["OFF"]),
        ("JobRequeue: no", "JobRequeue", ["0"]),
    ],
)
def test_key_means_what_was_typed_and_ours_stays(conf, key, expected):
    assert values(files(conf=conf)["slurm.conf"], key) == expected


def test_nodes_learn_of_the_programs_that_slurm_has_no_second_place_for():
    notes = files(conf="{TaskProlog: /opt/my site/t.sh, HealthCheckProgram: /usr/sbin/nhc}")["gpuhpc-nodes.conf"]
    assert notes.splitlines()[1:3] == ["#hook task-prolog /opt/my site/t.sh", "#hook health /usr/sbin/nhc"]


def test_scratch_is_not_held_against_the_sites_own_tmpfs():
    node = record("n1")
    node["found"]["scratch_mb"] = 100000
    assert ["TmpDisk" in files(node, conf=conf)["slurm.conf"] for conf in ("{}", "TmpFS: /tmp")] == [True, False]


@pytest.mark.parametrize(
    "variables",
    [
        {"slurm_conf": {"TaskProlog": None}},
        {"slurm_conf": {"Include": "own.conf"}, "slurm_extra_files": {"own.conf": "KillWait=9 taskprolog = /a"}},
    ],
)
def test_losing_a_hook_is_never_silent(variables):
    assert "jobs learn of neither their scratch" in " ".join(findings(variables).warnings)


def test_unquoted_off_in_a_partition():
    assert values(files(partition="PreemptMode: OFF")["slurm.conf"], "PartitionName")[0].endswith(" PreemptMode=OFF")


@pytest.mark.parametrize(
    ("partition", "is_exclusive"),
    [
        ("Exclusive: NODE", True),
        ("exclusive: topo", True),
        ("ExclusiveTopo: yes", True),
        ("OverSubscribe: EXCLUSIVE", True),
        ("Exclusive: USER", False),
    ],
)
def test_caps_count_whole_nodes_under_each_spelling(partition, is_exclusive):
    assert ('["is_exclusive"] = true' in files(partition=partition)["job_submit.lua"]) == is_exclusive


@pytest.mark.parametrize(
    ("node_conf", "partition", "cpus", "per_gpu"),
    [
        ({}, "{}", 32, 16),
        ({"CPUs": 16}, "{}", 16, 8),
        ({"CoresPerSocket": 8}, "{}", 16, 8),
        ({"ThreadsPerCore": 1}, "{}", 16, 8),
        ({"CpuSpecList": "0-2,30"}, "{}", 32, 12),
        ({}, "MaxCPUsPerNode: 10", 32, 4),
    ],
)
def test_defaults_follow_what_jobs_can_get(node_conf, partition, cpus, per_gpu):
    text = files(record("n1", gpus=2, threads=2, node_conf=node_conf), partition)["slurm.conf"]
    assert f" CPUs={cpus} " in text
    assert f" DefCpuPerGPU={per_gpu} " in text


def test_a_line_that_slurm_would_correct_is_refused_but_a_stored_one_still_reads():
    node = record("n1", gpus=2, node_conf={"CPUs": 8})
    assert " DefCpuPerGPU=8 " in files(node)["slurm.conf"]
    with pytest.raises(ClusterError, match="would reset CPUs=8 to 16"):
        node_lines.refuse_corrections(node_lines.from_record(node))


def errors(tmp_path, text):
    (tmp_path / "all.yml").write_bytes(text.encode())
    return " ".join(ROLE_SETTINGS.of_host(DataLoader().load_from_file(str(tmp_path / "all.yml")))[1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("slurm_conf:\n  OverTimeLimit: 1:00:00\n", "slurm_conf.OverTimeLimit: YAML reads it as the number 3600"),
        ("slurm_partitions: {a: {MaxTime: 030}}", "slurm_partitions.a.MaxTime: YAML reads it as the number 24"),
        ("\ufeffslurm_conf: {KillWait: &wait 060}\r\n", "the number 48, not 060"),
        ("# \u00e9\u2028\nusers_local:\r\n  ada: {comment: \u00e9, uid: 02000}\r\n", "the number 1024, not 02000"),
        ("accounting_database_password: 0123", "accounting_database_password: YAML reads it as a number."),
        ("accounting_database_password: 1_000", "accounting_database_password: YAML reads it as a number."),
        ("accounting_dump_schedule: 3:00", "the number 180, not 3:00"),
    ],
)
def test_number_that_yaml_misreads_is_refused(tmp_path, text, message):
    found = errors(tmp_path, text)
    assert message in found
    assert "quote it" in found
    assert "0123" not in found


def test_number_in_a_vault_file_is_checked_too(tmp_path):
    secrets, loader = [("default", VaultSecret(b"secret"))], DataLoader()
    (tmp_path / "vault.yml").write_bytes(VaultLib(secrets).encrypt("accounting_database_password: 0123"))
    loader.set_vault_secrets(secrets)
    variables = loader.load_from_file(str(tmp_path / "vault.yml"))
    assert "quote it" in RoleSettings(loader).of_host(variables)[1][0]
    assert RoleSettings(DataLoader()).of_host(variables)[1] == []


def test_numbers_that_mean_what_they_say_pass(tmp_path):
    text = 'slurm_conf: {A: 3600, B: "1:00:00", C: 07, D: 1.50, E: 10_000, F: 0}\naccounting_database_password: 123\n'
    assert errors(tmp_path, text) == ""


@pytest.mark.parametrize(
    ("variables", "facts", "message"),
    [
        ({"slurm_partitions": {"a": {"Nodes": "gpu[01:02]"}}}, {}, "slurm_partitions.a: Nodes: [01:02] is no range"),
        ({"slurm_partitions": {"a": {"Nodes": "n[1-2"}}}, {}, "stray bracket"),
        ({"slurm_partitions": {"a": {"Nodes": "n[1-2]"}}}, {}, "names the node 'n2'"),
        ({"slurm_partitions": {"a": {"Nodes": ["n1", "ctl"]}}}, {}, "names the node 'ctl'"),
        ({"slurm_partitions": {"a": {"Nodes": "a[1-60000]b[1-60000]"}}}, {}, "stands for over"),
        ({"slurm_partitions": {"a": {"PreemptMode": True}}}, {}, "cannot be on or true"),
        ({"users_local": {"disk": {}}}, {}, "disk is the name of a system group"),
        ({"users_local": {"docker": {}}}, {"system_groups": ["docker"]}, "n1: users_local: docker is the name"),
    ],
)
def test_preflight_names_it(variables, facts, message):
    assert message in " ".join(findings(variables, **facts).blockers)


@pytest.mark.parametrize("nodes", ["n1", "n[1]", "ALL", "fast"])
def test_partition_may_name_nodes_and_sets(nodes):
    variables = {"slurm_partitions": {"a": {"Nodes": nodes}}, "slurm_conf": {"NodeSet": "fast Feature=l40"}}
    assert findings(variables).blockers == []


def test_a_name_may_have_several_ranges():
    assert hostlist.expand("r[1-2]n[01,03]-ib, c1") == ["r1n01-ib", "r1n03-ib", "r2n01-ib", "r2n03-ib", "c1"]


def test_a_misspelt_group_is_named_and_a_sites_own_is_not():
    groups = {"slurm_logins": ["a"], "slurm_compute": ["b"], "slurm_compute2": ["b"], "slurm_image": ["c"]}
    [warning] = inventory_checks.warnings(groups)
    assert "slurm_logins" in warning
    assert warning.endswith("Did you mean slurm_login?")
