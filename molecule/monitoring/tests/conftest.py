import pytest
from monitoring_site import empty_the_queue, run
from support import root


@pytest.fixture(scope="session", autouse=True)
def added_node():
    if "n3" not in root("sinfo --noheader --Node --format=%N"):
        assert run("site", "--limit=n3", "--check", "--diff").status == 0
        assert run("site", "--limit=n3").status == 0


@pytest.fixture(autouse=True)
def empty_queue():
    """Each test can be run alone, and after one that failed."""
    empty_the_queue()
