import pytest
from jobs_site import empty_the_queue


@pytest.fixture(autouse=True)
def empty_queue():
    """Each test puts the rest of the cluster back itself."""
    empty_the_queue()
