import pytest
from jobs_site import empty_the_queue
from pair_site import await_both
from support import host

from lab import hosts


@pytest.fixture(autouse=True)
def _both_ready_and_no_jobs():
    hosts.power("ctl", True)
    await_both()
    empty_the_queue()
    yield
    host("cpu").run("systemctl kill --signal=KILL submitter")
