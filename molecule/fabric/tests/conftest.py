import pytest
from held_jobs import cancel_all


@pytest.fixture(autouse=True)
def _empty_queue():
    yield
    cancel_all()
