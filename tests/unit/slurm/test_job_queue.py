"""squeue prints whatever users have typed."""

import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base import runner
from ansible_collections.gpuhpc.cluster.plugins.module_utils._base.errors import ClusterError
from ansible_collections.gpuhpc.cluster.plugins.module_utils._rehearsal import submissions
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm import job_losses, job_queue, job_updates
from ansible_collections.gpuhpc.cluster.plugins.module_utils._slurm_conf import node_lines
from builders import job, record
from hypothesis import given, settings
from hypothesis import strategies as st

USERS_FIELDS = [
    *("Partition", "Account", "QOS", "ReqNodes", "ExcNodes", "Feature", "Licenses", "Reason"),
    *(name for name in job_queue.FIELDS if "-per-" in name and name != "cpus-per-task"),
]
PIECES = ["gres/gpu", "gres/shard", ":", "=", ",", "|", "\n", "\r", " ", "[", "]", "-", "&", "*", "(", "n1", "0", "7"]
PIECES += ["9" * 5000, "0" * 5000, "\u0663", "\u00b2", "%", "[1-999999999]"]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)
NODES = list(node_lines.compute_nodes({"n1": record("n1", gpus=2)}).values())


@settings(deadline=None, derandomize=True, max_examples=300)
@given(st.lists(st.dictionaries(st.sampled_from(USERS_FIELDS), TEXT), max_size=3))
def test_no_text_in_a_job_hides_a_job_makes_one_up_or_raises(typed):
    def squeue(_command, environment):
        layout = [field.partition(":") for field in environment["SQUEUE_FORMAT2"].split(",")]
        rows = [{**own, "JobID": str(number), "State": "PENDING", "NodeList": ""} for number, own in enumerate(typed)]
        return "".join("".join(row.get(name, "1") + end for name, _colon, end in layout) + "\n" for row in rows)

    jobs = job_queue.read_all(squeue)
    assert [(each.id, each.is_pending) for each in jobs] == [(str(number), True) for number in range(len(typed))]
    for each in jobs:
        assert each.fits(NODES) in (True, False)
        options = submissions.command(each, {}, {})
        assert all(option.startswith("--") for option in options if option != "sbatch")
    assert set(job_updates.for_new_name(jobs, "n1", "n2")) <= {each.id for each in jobs}


@pytest.mark.parametrize(
    ("text", "read"),
    [("gres/shard:\n0", "shard:0"), ("gres/gpu: +02", "gpu:2"), ("gres/gpu:l40", "gpu:l40:1"), ("gres/gpu=3", "gpu:3")],
)
def test_count_is_read_as_slurm_reads_it(text, read):
    assert list(map(str, job(tres_per_node=text).requests)) == [read]


def test_text_too_long_for_a_command_line_is_a_failed_command():
    assert "cannot be started" in runner.attempt(["true", "x" * (1 << 20)]).stderr


def test_queued_job_follows_a_new_name():
    jobs = [
        job(1, ReqNodes="n[1-2]"),
        job(2, ExcNodes="n1"),
        job(3, ReqNodes="n10"),
        job(4, "ada", "FAILED", ReqNodes="n1"),
    ]
    assert job_updates.for_new_name(jobs, "n1", "a") == {"1": ("ReqNodeList=a,n2",), "2": ("ExcNodeList=a",)}


@pytest.mark.parametrize("text", ["all", "1-", "-5", "1_2", "true"])
def test_consent_takes_only_job_ids(text):
    with pytest.raises(ClusterError, match="Give job ids"):
        job_losses.parse_ids([text])
