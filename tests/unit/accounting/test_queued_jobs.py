import pytest
from ansible_collections.gpuhpc.cluster.plugins.module_utils._accounting import queued_jobs
from ansible_collections.gpuhpc.cluster.plugins.module_utils._accounting.account_plan import Limits, Stored
from builders import job


def lab(most=None, each=None):
    return {("lab", ""): Limits(max_gpus=most), ("lab", "ada"): Limits(max_gpus=each)}


def stored(associations):
    return Stored(associations, ["lab"], {}, True)


@pytest.mark.parametrize(
    ("fields", "is_enforced", "moves"),
    [
        ({}, False, True),
        ({"Account": "typed"}, True, True),
        ({"Account": "typed"}, False, False),
        ({"Account": "lab", "AssocId": 4}, True, False),
        ({"state": "RUNNING", "NodeList": "n1"}, True, False),
        ({"user": "bob"}, True, False),
    ],
)
def test_job_that_is_older_than_its_users_account_moves_into_it(fields, is_enforced, moves):
    jobs = [job(**fields)]
    accounts = queued_jobs.accounts_after(jobs, stored({}), lab())
    assert queued_jobs.moves(jobs, accounts, is_enforced) == ({"7": ("Account=lab",)} if moves else {})


@pytest.mark.parametrize(
    ("old", "new", "is_lost"),
    [(lab(4), lab(1), True), (lab(4), lab(4, 1), True), (lab(4), lab(2), False), (lab(1), lab(0), False)],
)
def test_quota_below_a_queued_job_strands_it_unless_it_was_stranded(old, new, is_lost):
    jobs = [job(Account="lab", AssocId=4, Tres="cpu=1,node=1,gres/gpu=2")]
    assert bool(list(queued_jobs.losses(jobs, stored(old), new, was_enforced=True))) is is_lost
