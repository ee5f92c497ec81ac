"""What a run says at its end."""

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._lifecycle import history
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import change_summary, conf_text
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._report import run_summary
from ansible_collections.gpuhpc.cluster.plugins.plugin_utils._report.journal import CLUSTER, Entry

OLD = """KillWait=60
NodeName=n[1-3] CPUs=4 Gres=gpu:a100:1 NodeAddr=a,b,c
PartitionName=gpu Nodes=ALL MaxTime=1-00:00:00
"""


def changes(new):
    return change_summary.describe(conf_text.file_settings(OLD), conf_text.file_settings(new))


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("1-00:00:00", "2-0", ["gpu: MaxTime 1 day to 2 days"]),
        (
            "KillWait=60",
            "killwait=90\nMpiDefault=pmix",
            ["slurm.conf: killwait 60 to 90", "slurm.conf: MpiDefault unset to pmix"],
        ),
        ("a100:1", "a100_3g.20gb:2", ["n[1-3]: Gres gpu:a100:1 to gpu:a100_3g.20gb:2"]),
        ("n[1-3]", "n[2-4]", ["n1: removed from Slurm", "n4: added to Slurm with Gres=gpu:a100:1"]),
        ("=gpu Nodes", "=all Nodes", ["partition gpu removed", "partition all added"]),
        (
            "KillWait=60",
            "KillWait=60\nAccountingStoragePass=hunter2",
            ["slurm.conf: AccountingStoragePass unset to a secret"],
        ),
    ],
)
def test_change_of_slurm_conf_is_told(old, new, lines):
    assert changes(OLD.replace(old, new)) == lines


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("90", "1 hour 30 minutes"),
        ("1:30", "1 minute 30 seconds"),
        ("3:00:00", "3 hours"),
        ("1-12", "1 day 12 hours"),
        ("0-1:05", "1 hour 5 minutes"),
        ("INFINITE", "INFINITE"),
    ],
)
def test_time_is_read_as_slurm_reads_it(text, words):
    assert change_summary.duration(text) == words


def test_like_changes_are_said_once_and_long_lists_are_counted():
    entries = [Entry(host, "change", "Apptainer installed", "Apptainer") for host in ("n1", "n2", "n1")]
    entries += [Entry("n2", "change", f"/etc/{number}", "Slurm", "written") for number in range(4)]
    entries += [Entry("n2", "change", "slurmd", "Slurm", "restarted"), Entry(CLUSTER, "change", "partition gpu added")]
    assert run_summary.report(entries)["changes"] == [
        "n[1-2]: Apptainer installed",
        "n2: Slurm: 4 files written; slurmd restarted",
        "partition gpu added",
    ]


def test_row_has_the_most_disruptive_action_and_a_held_node_outside_the_run_has_one_too():
    entries = [Entry("n1", "action", action) for action in ("restart", "drain, pending", "reconfigure")]
    states = {
        "n1": {"state": "busy", "reason": ""},
        "n2": {"state": "drained", "reason": "bad fan"},
        "n3": {"state": "idle", "reason": ""},
    }
    assert run_summary.rows(entries, {"n1": ["a new kernel"]}, states) == {
        "n1": {"state": "busy", "action": "drain, pending", "notes": ["needs a reboot: a new kernel"]},
        "n2": {"state": "drained", "action": "", "notes": ["bad fan"]},
    }


def test_history_keeps_the_newest_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "MOST_RUNS", 2)
    for number in range(3):
        history.add({"number": number}, tmp_path / "history.json")
    assert history.read(tmp_path / "history.json") == [{"number": 1}, {"number": 2}]
