from types import SimpleNamespace

import pytest
from group_site import attempt, running, submit, succeed
from support import cancel_every_job, root


@pytest.fixture(scope="session", autouse=True)
def first_change():
    """From a cluster without users, accounts and QOS to the example site, beside an outsider's jobs."""
    if "scavenger" in root("sacctmgr --noheader show qos format=name"):
        return None
    root("sacctmgr --immediate add qos by-hand Priority=7")
    options = ("--hold", "--hold --qos=by-hand", "--hold --account=a-label")
    jobs = [running("demo"), *(submit("demo", each) for each in options)]
    strange_qos = attempt("demo", "sbatch --qos=nonsense --wrap=true")
    return SimpleNamespace(
        jobs=jobs, strange_qos=strange_qos, check=succeed("--check", "--diff"), real=succeed("--diff")
    )


@pytest.fixture(autouse=True)
def empty_queue():
    """Each test but those of the first change can be run alone."""
    yield
    cancel_every_job()
