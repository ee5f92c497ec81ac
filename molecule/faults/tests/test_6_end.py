"""The jobs that have been through all of it run to their end."""

import pytest
from busy_site import root, run, wait_for
from held_jobs import HeldJob
from support import as_user, wait_until


@pytest.fixture
def no_job_is_lost():
    """They end here."""


def test_uninstall_is_refused_while_a_job_runs(workload):
    assert "Consent with -e uninstall_confirm=true" in run("uninstall").text
    result = run("uninstall", uninstall_confirm=True)
    assert f"n1 has running jobs: {workload.running.id} of demo" in result.text
    workload.assert_whole()
    # Slurm shows a node as silent from the end of its drain until it answers.
    wait_for("n1", "mixed")


def test_every_job_completes(workload):
    workload.finish()
    ids = ",".join(job.id for job in (workload.running, *workload.queued))
    wait_until(lambda: as_user("ctl", f"sacct -XnP --jobs={ids} --format=State").split() == ["COMPLETED"] * 3)


def test_uninstall_keeps_the_data_for_another_install():
    queued = HeldJob("--hold --nodelist=n1")
    assert run("uninstall", uninstall_confirm=True).status == 0
    for name in ("ctl", "n1"):
        assert root(name, "systemctl list-units --state=active --no-legend 'slurm*' 'munge*' 'gpuhpc-[ns]*'") == ""
        assert root(name, "apt-mark showhold") == ""

    assert run("site", "--limit=ctl,n1").status == 0
    as_user("ctl", f"scontrol release {queued.id}")
    queued.devices()
    queued.finish()
