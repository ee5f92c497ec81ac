"""The property test of the scenario `soak` can fail."""

import pytest
from jobs_site import empty_the_queue, run
from soak_run import Soak


def test_property_test_fails_without_the_rules_and_the_rehearsal():
    with pytest.raises(AssertionError, match=r"can no longer run|has vanished|NODE_FAIL") as failure:
        Soak(400, off=["rules", "rehearsal"]).run(1)
    print(failure.value)
    empty_the_queue()
    assert run("site").status == 0
